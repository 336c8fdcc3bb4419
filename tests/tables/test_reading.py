import gzip
import pickle
import subprocess
import sys
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from csmtl_weka.errors import InputError
from csmtl_weka.tables import _text_source, find_name, get_weights, infer_column, read_table

ARFF = """@relation 'my data'
@attribute day date "dd/MM/yyyy HH:mm"
@attribute note string
@attribute y {b,a,unused}
@data
"02/01/2024 10:30",'x y',a,{2}
?,?,b
"""


@pytest.fixture
def write_file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def write_workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return write


def test_arff_keeps_its_dates_labels_weights_and_name(write_file):
    frame = read_table(write_file("a.arff.gz", gzip.compress(f"% é\n{ARFF}".encode("latin-1"))))
    assert frame.iloc[0].tolist() == [datetime(2024, 1, 2, 10, 30), "x y", "a"]
    assert frame.iloc[1].isna().tolist() == [True, True, False]
    assert list(frame["y"].cat.categories) == ["b", "a", "unused"]
    assert (frame.attrs["relation"], list(frame.attrs["weights"])) == ("my data", [2, 1])
    assert len(pd.concat([frame, frame])) == 4


def test_like_may_be_any_frame_and_its_categories_come_first(write_file):
    like = pd.DataFrame({"n": [1], "flag": [True], "y": ["b"], "day": [datetime(2024, 1, 1)]})
    frame = read_table(write_file("a.csv", "y,n,flag,day\na,2,TRUE,\nB,3,true,"), like=like)
    assert list(frame["y"].cat.categories) == ["b", "a"]
    assert list(frame["flag"]) == ["True", "True"]
    assert (frame["n"].dtype, frame["day"].dtype.kind) == (float, "M")
    with pytest.raises(InputError, match="'45292' is not a date"):
        read_table(write_file("a.csv", "day\n45292"), like=like)


@pytest.mark.parametrize(
    "day", ["2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "31 Jan 2024"]
)
def test_dates_are_read_in_common_forms(day, write_file):
    assert read_table(write_file("a.csv", f"day,x\n{day},1"))["day"][0] == datetime(2024, 1, 31)


def test_a_workbook_gives_its_one_visible_table(write_workbook):
    table = [["Title"], [], [None, "x", "y", "day"], [None, 1.5, True, datetime(2024, 1, 2)]]
    table += [[], [None, "2.5", False, "NA"]]
    frame = read_table(write_workbook(notes=[["Read me"], ["first"]], hidden=table, data=table))
    assert frame[["x", "y"]].to_dict("list") == {"x": [1.5, 2.5], "y": ["TRUE", "FALSE"]}
    assert frame["day"][0] == datetime(2024, 1, 2)


def test_a_merged_cell_fills_its_rows(write_workbook):
    book = openpyxl.load_workbook(path := write_workbook(data=[["task", "x"], ["a", 1], [None, 2]]))
    book["data"].merge_cells("A2:A3")
    book.save(path)
    assert list(read_table(path)["task"]) == ["a", "a"]


def test_a_workbook_with_two_tables_or_a_stray_cell_is_refused(write_workbook):
    table = [["x", "y"], [1, 2]]
    with pytest.raises(InputError, match="sheets 'one' and 'two' both hold a table"):
        read_table(write_workbook(one=table, two=table))
    with pytest.raises(InputError, match="reaches to cell XFD3002"):
        read_table(write_workbook(one=[*table, *[[]] * 2999, {"XFD": 1}]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "it is empty"),
        ("a.csv", "x,y\n1,é".encode("cp1252"), "line 2 is not UTF-8"),
        ("a.csv", "x,y\n1,a".encode("utf-16"), "line 1 is not UTF-8"),
        ("a.csv", "day,x\n01/02/2024,1", "line 2.*the day or the month first"),
        ("a.csv", "x,y\n" + "".join(f"{i} kg,a\n" for i in range(20)), "line 2.*not a number"),
        ("a.csv", "x," * 100_001, "100,002 columns"),
        ("a.arff.gz", gzip.compress(ARFF.encode())[:-4], "not a complete gzip"),
        ("a.xlsx", "x,y\n1,2", "not a complete xlsx"),
        ("a.parquet", "PAR1", "not supported"),
    ],
    ids=range(9),
)
def test_a_bad_file_gets_its_name_and_the_cause(name, content, cause, write_file):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_table(write_file(name, content))


def test_an_unreadable_path_gets_its_cause(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "typo.csv")
    with pytest.raises(InputError, match="a directory"):
        read_table(tmp_path)


def test_the_size_limit_counts_decompressed_bytes(write_file, monkeypatch):
    monkeypatch.setattr(_text_source, "_GZIP_PREFIX_BYTES", 100)
    monkeypatch.setattr(_text_source, "MAX_BYTES", 1000)
    assert (
        len(read_table(write_file("a.csv.gz", gzip.compress(b"x\n" + b"123456789\n" * 99)))) == 99
    )
    with pytest.raises(InputError, match="larger than the limit"):
        read_table(write_file("a.csv.gz", gzip.compress(b"x\n" + b"123456789\n" * 100)))
    with pytest.raises(InputError, match="more cells than the limit"):
        read_table(write_file("a.csv", "x\n" + "1\n" * 200))


def test_the_libraries_of_one_format_load_only_on_use():
    code = "import sys, csmtl_weka.tables; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pandas" in loaded and not {"arff", "python_calamine"}.intersection(loaded)


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_decodes_only_the_given_encoding(encoding, write_file):
    path = write_file("a.csv", "x,y\r\n1,é€".encode(encoding))
    assert read_table(path, encoding=encoding)["y"].tolist() == ["é€"]
    with pytest.raises(InputError, match="--encoding"):
        read_table(path)
    with pytest.raises(InputError, match="'latin-99' is unknown"):
        read_table(path, encoding="latin-99")


def test_text_columns_are_the_cells_as_typed(write_file):
    ids = ["007", "1.10", "NA", "", "12345678901234567891", "01/02/2024", "Total"]
    path = write_file("a.csv", "ID,x,note\n" + "".join(f"{i},1.5,a\n" for i in ids))
    frame = read_table(path, columns=["x", "id"], text=["id"])
    assert frame.to_dict("list") == {"ID": ids, "x": [1.5] * 7}
    assert frame.attrs["skipped"] == ["note"]
    assert read_table(path, columns=[]).shape == (7, 0)
    frame = read_table(write_file("a.arff", ARFF), columns=["day"], text=["day"])
    assert frame.to_dict("list") == {"day": ["02/01/2024 10:30", "?"]}


def test_attrs_list_only_declared_nominal_columns(write_file):
    assert read_table(write_file("a.arff", ARFF)).attrs["nominal"] == ["y"]
    assert read_table(write_file("a.csv", "x,y\n1,a"), nominal=["X"]).attrs["nominal"] == ["x"]


@pytest.mark.parametrize(
    ("values", "like", "expected"),
    [
        ([1.234, "?", None, " 2 ", np.float64(3)], None, [1.234, None, None, 2, 3]),
        (["5%", np.nan], None, [0.05, None]),
        ([date(2024, 1, 2), pd.NaT], None, [datetime(2024, 1, 2), None]),
        (["Male", "male", "NA", None], None, ["Male", "Male", None, None]),
        ([True, False], "numeric", [1, 0]),
        ([1.0, 0], ["False", "True"], ["True", "False"]),
        ([None, None], "date", [None, None]),
        ([], None, []),
        (["a", 1, "b"], None, ["a", "1", "b"]),
    ],
)
def test_objects_are_typed_as_csv_cells(values, like, expected):
    actual = infer_column(pd.Series(values, dtype=object), "x", like)
    assert [None if pd.isna(value) else value for value in actual] == expected


def test_arff_booleans_match_a_numeric_column(write_file):
    path = write_file("a.arff", "@relation r\n@attribute x {TRUE,FALSE}\n@data\nTRUE\nFALSE")
    assert read_table(path, like=pd.DataFrame({"x": [0.5]}))["x"].tolist() == [1, 0]


def test_a_name_matches_only_if_unambiguous():
    assert find_name(" Size", ["size", "x"]) == "size"
    assert find_name("1.0", ["1", "2"]) == "1"
    assert find_name("SIZE", ["size", "Size"]) is None


def test_arff_weights_follow_their_rows(write_file):
    rows = "".join(f"{x},{x % 2},{{{x}}}\n" for x in (3, 1, 4, 2))
    text = f"@relation r\n@attribute x real\n@attribute y {{0,1}}\n@data\n{rows}"
    frame = pickle.loads(pickle.dumps(read_table(write_file("a.arff", text))))
    assert get_weights(frame.sort_values("x")).tolist() == [1, 2, 3, 4]
    assert get_weights(frame[frame["x"] < 3].assign(x=0.5)).tolist() == [1, 2]
    assert get_weights(frame.set_axis(list("abcd"))).tolist() == [3, 1, 4, 2]
    with pytest.raises(InputError, match="no longer match the rows"):
        get_weights(frame.sort_values("x", ignore_index=True))


def test_random_tables_have_no_summary_rows(write_file):
    rng = np.random.default_rng(0)
    for _ in range(300):
        count = rng.integers(3, 60)
        columns = {
            "rating": rng.integers(1, 6, count),
            "rare": rng.poisson(0.1, count) * 100,
            "x": rng.normal(size=count).round(1),
        }
        frame = pd.DataFrame(dict(list(columns.items())[: rng.integers(1, 4)]))
        frame["grade"] = rng.choice(["poor", "average", "good", None], count)
        assert len(read_table(write_file("a.csv", frame.to_csv(index=False)))) == count
