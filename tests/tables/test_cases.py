"""The cases that the Java reader runs too, and corrupted copies of them."""

import random
import re
from pathlib import Path

import pandas as pd
import pytest

from csmtl_weka._csv_text import escape_formula, unescape_formula
from csmtl_weka.errors import InputError
from csmtl_weka.tables import read_table

(RESOURCES,) = Path(__file__).parents[2].glob("java/*/src/test/resources/**/data/io")
CHARACTERS = {"TAB": "\t", "CR": "\r", "LF": "\n", "NBSP": "\u00a0", "BOM": "\ufeff"}
PRIMARY = pd.DataFrame(
    {
        "x": pd.Series(dtype=float),
        "size class": pd.Categorical([], ["1", "2", "NA"]),
        "y": pd.Categorical([], ["no", "yes"]),
        "ward": pd.Categorical([], ["1.1"]),
        "day": pd.Series(dtype="datetime64[us]"),
    }
)


def expand_characters(text):
    return re.sub("<([A-Z]+)>", lambda name: CHARACTERS[name[1]], text)


CASES = {
    title: (file_name, options, expand_characters(text), expand_characters(expected))
    for title, file_name, options, text, expected in re.findall(
        r"(?ms)^== (.*?): (\S+)([^\n]*)\n(.*?)\n=> (.*?)$",
        (RESOURCES / "cases.txt").read_text("utf-8"),
    )
}
FORMULAS = re.findall("(?m)^(.*) -> (.*)$", (RESOURCES / "formulas.txt").read_text("utf-8"))


def format_value(value):
    if pd.isna(value):
        return "?"
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return f"'{value}'" if isinstance(value, str) else str(value)


def read_and_format(path, options, text):
    path.write_bytes(text.encode())
    keywords = {name: value.split(",") for name, value in re.findall(r"(\w+)=(\S+)", options)}
    frame = read_table(path, like=PRIMARY if path.stem == "secondary" else None, **keywords)
    return " ".join(f"{name}=[{', '.join(map(format_value, frame[name]))}]" for name in frame)


@pytest.mark.parametrize(("file_name", "options", "text", "expected"), CASES.values(), ids=CASES)
def test_gives_the_expected_result(file_name, options, text, expected, tmp_path):
    if expected.startswith("error "):
        message = re.escape(expected.removeprefix("error "))
        with pytest.raises(InputError, match=f"{file_name}: .*{message}"):
            read_and_format(tmp_path / file_name, options, text)
    else:
        assert read_and_format(tmp_path / file_name, options, text) == expected


@pytest.mark.parametrize(("text", "escaped"), FORMULAS)
def test_the_formula_guard_is_reversible(text, escaped):
    text, escaped = expand_characters(text), expand_characters(escaped)
    assert (escape_formula(text), unescape_formula(escaped)) == (escaped, text)


def test_corrupted_files_give_rows_or_one_message(tmp_path):
    rng = random.Random(1)
    readable_count = 0
    for file_name, options, text, _ in rng.choices(list(CASES.values()), k=2000):
        for _ in range(rng.randint(1, 3)):
            offset = rng.randint(0, len(text))
            character = rng.choice(",;\t\n\r \"'\\{}%?.-e01a@\0é")
            text = text[:offset] + rng.choice(
                ["", *[text[offset + 2 :], character + text[offset:]] * 3]
            )
        try:
            assert "=[]" not in read_and_format(tmp_path / file_name, options, text)
            readable_count += 1
        except InputError as error:
            assert file_name in str(error) and "\n" not in str(error)
    assert readable_count > 200
