"""The CSV fast path gives the same result as the general path."""

import random
import sys

import pandas as pd
import pyarrow as pa
import pytest

from csmtl_weka.errors import InputError
from csmtl_weka.tables import (
    _chunks,
    _column_parser,
    _csv_dialect,
    _csv_fast_path,
    _csv_file,
    read_table,
)

COLUMN_VALUES = [
    ["1", "20", "-3"],
    ["1.234", "5.678"],
    ["0.5", "1e3", "+.25"],
    ["no", "yes", '"a, b"'],
]
IRREGULAR_CELLS = [
    *"NA ? nan NAN inf 1e999 0x1F 1_0 Total Yes 5% 1.234.567 1.000 don't 'c' 2024-01-31".split(),
    *["NO", "no.", "mV"],
    *["", " ", " 7 ", " NA", '"8"', '""', '"1,5"', '"1,234"', "1 234", '"x""y"', '5"', '"open'],
    *['"a\nb"', "é", "'=1", "\ufeff1"],
]
LIKE = pd.DataFrame({"A": pd.Categorical([], ["1", "20"]), "b": pd.Series(dtype=float)})


def create_random_table(rng):
    separator, kinds = rng.choice(",;\t"), rng.choices(COLUMN_VALUES, k=rng.randint(1, 4))
    rows = [[rng.choice(kind) for kind in kinds] for _ in range(12)]
    for _ in range(rng.randint(0, 2)):
        rng.choice(rows)[rng.randrange(len(kinds))] = rng.choice(IRREGULAR_CELLS)
    if rng.random() < 0.2:
        rows[rng.randrange(12)] = [rng.choice(["", "NA", '"1,5"'])] * len(kinds)
    if rng.random() < 0.2:
        for row in rows:
            row[-1] = row[-1].replace("0.5", '"0,5"').replace("1e3", "2").replace("+.", "")
    if separator != "," and rng.random() < 0.4:
        rows = [[c.replace(".", ",") if rng.random() < 0.98 else c for c in row] for row in rows]
    header = [rng.choice(["a", "a", "a", ""]), "b", "c", "d"][: len(kinds)]
    return "\n".join(map(separator.join, [header, *rows]))


def read_or_get_error(path, like):
    try:
        return read_table(path, like=like)
    except InputError as error:
        return str(error)


@pytest.fixture
def small_chunks(monkeypatch):
    """A few rows per chunk, and threads for everything."""
    monkeypatch.setattr(_chunks, "_CHUNK_BYTES", 30)
    monkeypatch.setattr(_chunks, "_CHUNK_BYTES_PER_COLUMN", 0)
    monkeypatch.setattr(_column_parser, "_MIN_ROWS_FOR_THREADS", 1)
    monkeypatch.setattr(_csv_dialect, "_WINDOW_BYTES", 16)
    monkeypatch.setattr(pa, "cpu_count", lambda: 3)


@pytest.mark.parametrize("large", [False, True])
def test_both_paths_agree_on_random_tables(large, tmp_path, monkeypatch, request):
    if large:
        request.getfixturevalue("small_chunks")
        # As before pandas 3.
        monkeypatch.setitem(sys.modules, "pandas.api.internals", None)
    rng, path, frames = random.Random(0), tmp_path / "table.csv", []

    def record_result(*arguments):
        frames.append(_csv_fast_path.try_fast_path(*arguments))
        return frames[-1]

    monkeypatch.setattr(_csv_file, "try_fast_path", record_result)
    for _ in range(400):
        path.write_text(create_random_table(rng))
        like = rng.choice([None, None, LIKE])
        actual = read_or_get_error(path, like)
        with monkeypatch.context() as patch:
            patch.setattr(_csv_file, "try_fast_path", lambda *_: None)
            patch.setattr(_csv_file, "has_standard_quotes", lambda *_: False)
            patch.setattr(_column_parser, "parse_plain_labels", lambda *_: None)
            expected = read_or_get_error(path, like)
        if isinstance(expected, str):
            assert str(actual) == expected
        else:
            pd.testing.assert_frame_equal(actual, expected, check_exact=True)
    assert sum(frame is not None for frame in frames) > 80


@pytest.mark.parametrize("word", ["one", '"two\nlines"'])
def test_a_file_of_many_chunks_keeps_its_rows_in_order(word, tmp_path, small_chunks):
    path = tmp_path / "table.csv"
    text = "x,word,y\n" + "".join(f"{i / 8},{word},{i % 7 or 'NA'}\n" for i in range(500))
    path.write_text(text)
    frame = read_table(path)
    pd.testing.assert_frame_equal(frame, pd.read_csv(path, dtype={"word": "category"}))
    path.write_text(text + "inf,one,1\n")
    with pytest.raises(InputError, match=f"line {text.count(chr(10)) + 1}, column 'x'"):
        read_table(path)


def test_a_stray_quote_does_not_cut_a_value_in_two(tmp_path, small_chunks):
    # Both lines of the long value could pass for rows.
    value = "a" * 40 + "\n2,b"
    (tmp_path / "table.csv").write_text(f'x,word\n0,5"\n1,"{value}"\n3,c\n')
    assert read_table(tmp_path / "table.csv")["word"].tolist() == ['5"', value, "c"]


def test_many_columns_of_words_and_numbers_keep_their_order(tmp_path):
    columns = {f"c{i}": [i + 0.5, 1] if i % 2 else pd.Categorical(["a", "b"]) for i in range(300)}
    pd.DataFrame(columns).to_csv(tmp_path / "table.csv", index=False)
    pd.testing.assert_frame_equal(read_table(tmp_path / "table.csv"), pd.DataFrame(columns))
