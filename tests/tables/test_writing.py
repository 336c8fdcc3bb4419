import csv
import io
import random

import arff
import numpy as np
import openpyxl
import pandas as pd
import pytest

from csmtl_weka._csv_text import format_csv
from csmtl_weka.errors import InputError
from csmtl_weka.tables import read_table, write_arff, write_csv, write_table


@pytest.mark.parametrize(("write", "name"), [(write_csv, "a.csv"), (write_arff, "a.arff")])
def test_random_frames_round_trip(write, name, tmp_path):
    rng = random.Random(1)

    def create_text(number):
        characters = "".join(rng.choices("ab,;|\t\n \"'\\{}%?=é", k=rng.randint(0, 4)))
        return rng.choice(["", "=", "@", "-", '"']) + f"w{characters}{number}"

    for _ in range(150):
        numbers = [rng.gauss(0, 1) * 10 ** rng.randint(-30, 30) for _ in range(5)]
        frame = pd.DataFrame(
            {
                create_text(0): pd.Categorical([*map(create_text, range(5)), None]),
                create_text(1): [np.nan, *numbers],
                create_text(2): pd.date_range("2024-01-02 03:04:05", periods=6, unit="us"),
            }
        )
        write(frame, tmp_path / name)
        pd.testing.assert_frame_equal(
            read_table(tmp_path / name, like=frame), frame, check_exact=True
        )


def test_formulas_stay_text_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=name": ["=1+1", "@a", "+cmd|x", "-1"], "x": [-1.5, 2, np.nan, 4]})
    write_csv(frame, out := io.StringIO())
    assert list(csv.reader(out.getvalue().splitlines())) == [
        ["'=name", "x"],
        ["'=1+1", "-1.5"],
        ["'@a", "2"],
        ["'+cmd|x", ""],
        ["-1", "4"],
    ]


def test_liac_arff_reads_the_output(tmp_path):
    write_arff(pd.DataFrame({"x 1": [1.5, np.nan], "y": ["it's", "b, c"]}), tmp_path / "a.arff")
    loaded = arff.loads((tmp_path / "a.arff").read_text())
    assert loaded["attributes"] == [("x 1", "NUMERIC"), ("y", ["b, c", "it's"])]
    assert loaded["data"] == [[1.5, "it's"], [None, "b, c"]]


def test_weights_are_written_and_stale_ones_leave_the_file_alone(tmp_path):
    frame = pd.DataFrame({"x": [1.0, 2.0]})
    frame.attrs["weights"] = [0.5, 2]
    write_arff(frame, tmp_path / "a.arff")
    with pytest.raises(InputError, match="2 weights for 1 rows"):
        write_arff(frame[:1], tmp_path / "a.arff")
    assert list(read_table(tmp_path / "a.arff").attrs["weights"]) == [0.5, 2]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.arff", "a.xlsx"])
def test_the_extension_selects_the_format(name, tmp_path):
    frame = pd.DataFrame(
        {
            "x": [1.5, np.nan],
            "y": pd.Categorical(["=1+1", "b"]),
            "day": pd.date_range("2024-01-02 03:04:05", periods=2, unit="us"),
        }
    )
    write_table(frame, tmp_path / name)
    pd.testing.assert_frame_equal(read_table(tmp_path / name), frame)


def test_a_workbook_keeps_text_as_text(tmp_path):
    write_table(pd.DataFrame({"id": ["007", "=1+1"]}, index=[5, 5]), tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [(c.value, c.data_type) for c in cells] == [("id", "s"), ("007", "s"), ("=1+1", "s")]


def test_an_unsupported_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"not in \.parquet format"):
        write_table(pd.DataFrame({"x": [1]}), tmp_path / "a.parquet")
    assert not list(tmp_path.iterdir())


def test_format_csv_equals_write_csv():
    rng = np.random.default_rng(0)
    numbers = [0.0, -0.0, 5e-324, *(float(f"1e{power}") for power in range(-25, 25))]
    numbers += (rng.normal(size=500) * 10.0 ** rng.integers(-12, 20, 500)).tolist()
    columns = {"a,b": numbers, "=c": rng.choice(["x", "-y", 'q"', "1\n2"], len(numbers)).tolist()}
    stream = io.StringIO()
    write_csv(pd.DataFrame(columns), stream)
    assert format_csv(columns) == stream.getvalue()
