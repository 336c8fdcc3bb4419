"""The output guard, directly and through the commands."""

import gzip
import os
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from csmtl_weka import InputError, MLPCSRegressor, _files, load, read_table
from csmtl_weka._files import atomic_path, check_distinct
from csmtl_weka.cli import main

posix_only = pytest.mark.skipif(os.name != "posix", reason="This needs POSIX files.")
TRAIN = "train base.csv --task site --primary A --learner paper"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def base_model():
    """Train base.model on base.csv, where y is 2x, plus 5 for "Male"."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"site": ["A", "B"] * 30, "x": rng.normal(size=60), "sex": rng.choice(["Male", "Fem"], 60)}
    )
    frame.assign(y=2 * frame.x + 5 * (frame.sex == "Male")).to_csv("base.csv", index=False)
    assert main([*TRAIN.split(), "--options", "-H 0 -L 0.05", "-o", "base.model"]) == 0


def write_text(path, text):
    with atomic_path(path) as temporary:
        temporary.write_text(text)


def read_all_files():
    return {path: path.read_bytes() for path in Path().iterdir()}


@posix_only
def test_the_mode_and_links_are_kept():
    target = Path("private")
    target.touch(0o600)
    Path("symbolic").symlink_to(target)
    write_text("symbolic", "first")
    assert Path("symbolic").is_symlink() and target.read_text() == "first"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600
    Path("hard").hardlink_to(target)
    write_text(target, "second")
    assert Path("hard").read_text() == "second"
    Path("dangling").symlink_to("new")
    write_text("dangling", "third")
    assert Path("new").read_text() == "third"


@posix_only
def test_a_fifo_receives_the_content():
    os.mkfifo("fifo")
    with ThreadPoolExecutor(1) as executor:
        writer = executor.submit(write_text, "fifo", "content")
        assert Path("fifo").read_text() == "content"
        writer.result()
    assert Path("fifo").is_fifo()


def test_an_interrupted_write_keeps_the_old_content():
    Path("out").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path("out") as temporary:
        temporary.write_text("new")
        raise KeyboardInterrupt
    assert read_all_files() == {Path("out"): b"old"}


@posix_only
@pytest.mark.parametrize("alias", ["./data", "child/../data", "symbolic", "hard"])
def test_an_input_is_recognised_under_any_name(alias):
    Path("data").touch()
    Path("child").mkdir()
    Path("symbolic").symlink_to("data")
    Path("hard").hardlink_to("data")
    with pytest.raises(InputError, match="overwrite the input data"):
        check_distinct([alias], [None, "data"])


def test_both_languages_list_the_same_format_extensions():
    (source,) = Path(__file__).parents[1].glob("java/*/src/main/**/OutputFile.java")
    literal = source.read_text().split("FORMAT_EXTENSIONS =")[1].split(".split")[0]
    assert set(re.findall(r'(?<=[" ])\.\w+', literal)) == _files._FORMAT_EXTENSIONS


@pytest.mark.parametrize("name", ["m.model", "m.model.gz"])
def test_save_and_load_follow_the_current_directory(tmp_path, monkeypatch, name):
    for directory, target in ("first", 1.0), ("second", 2.0):
        model = MLPCSRegressor(epochs=1).fit([[0], [1]], [target, target])
        (tmp_path / directory).mkdir()
        monkeypatch.chdir(tmp_path / directory)
        model.save(name)
    for directory, target in ("first", 1.0), ("second", 2.0):
        monkeypatch.chdir(tmp_path / directory)
        assert Path(name).is_file()
        assert load(name).predict([[0]]) == pytest.approx([target], abs=0.1)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{TRAIN} -o s.model --export ./s.model", "overwrite the output s.model"),
        (f"{TRAIN} -o ./base.csv", "overwrite the input base.csv"),
        (f"{TRAIN} -o other.csv", "not in .csv format"),
        (f"{TRAIN} -o s.model --export s.xlsx", "not in .xlsx format"),
        ("train base.csv --add-to base.model -o s.model --export base.model", "the input"),
        ("predict base.model base.csv -o ./base.model", "overwrite the input base.model"),
        ("predict base.model base.csv -o out.parquet", "not in .parquet format"),
        ("predict base.model base.csv -o out.csv --keep id", "no column 'id'"),
        ("weka J48 -t base.csv -d ./base.csv", "overwrite the input base.csv"),
        ("weka Normalize -i base.csv -o base.csv", "overwrite the input base.csv"),
    ],
)
def test_a_rejected_command_changes_no_file(base_model, capsys, command, cause):
    before = read_all_files()
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err
    assert read_all_files() == before


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("p.xlsx", b"PK"),
        ("p.tsv", b"x\tprediction"),
        ("p.arff", b"@rel"),
        ("p.csv.gz", b"\x1f\x8b"),
    ],
)
def test_predictions_have_the_format_of_the_extension(base_model, name, signature):
    Path("new.csv").write_text("site,x,sex\nA,1,Male\nA,-1,Fem\n")
    assert main(["predict", "base.model", "new.csv", "--keep", "x", "-o", name]) == 0
    assert Path(name).read_bytes().startswith(signature)
    assert list(read_table(name)["prediction"]) == pytest.approx([7, -2], abs=0.01)


def test_kept_cells_are_copied_as_written(base_model):
    lines = [
        "id,mrn,version,when,note,x,sex,site",
        "007,12345678901234567,1.10,03/02/2024,NA,0.0,male,A",
        "0070,12345678901234569,1.1,13/02/2024,?,-0,Male,A",
        "1e5,12345678901234568,-5,14/02/2024,,+0.50,Fem,A",
    ]
    Path("ids.csv").write_text("\n".join(lines))
    keep = ["--keep", *lines[0].split(",")]
    assert main(["predict", "base.model", "ids.csv", *keep, "-o", "p.csv.gz"]) == 0
    output = gzip.decompress(Path("p.csv.gz").read_bytes()).decode().splitlines()
    assert [line.rpartition(",")[0] for line in output] == lines
    assert list(read_table("p.csv.gz")["prediction"]) == pytest.approx([5, 5, 1], abs=0.01)


def test_unused_columns_are_not_parsed(base_model):
    Path("notes.csv").write_text(
        "code,site,x,sex,y\nAA,A,0,Male,pending\nAa,A,0,Fem,3\naa,A,1,Fem,soon\n"
    )
    assert main(["predict", "base.model", "notes.csv", "-o", "p.csv"]) == 0
    assert list(read_table("p.csv")["prediction"]) == pytest.approx([5, 0, 2], abs=0.01)


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_the_encoding_applies_to_every_data_file(capsys, encoding):
    Path("a.csv").write_text("âge,y\n0,né\n1,âgé\n", encoding=encoding)
    Path("b.csv").write_text("âge,y\n0.1,né\n0.9,âgé\n", encoding=encoding)
    train = ["train", "a.csv", "-T", "b.csv", "--learner", "paper", "-o", "m.model"]
    assert main(train) == 1
    assert "--encoding" in capsys.readouterr().err
    assert main([*train, "--encoding", encoding]) == 0
    assert main(["predict", "m.model", "b.csv", "--encoding", encoding, "-o", "p.csv"]) == 0
    assert list(read_table("p.csv")["prediction"]) == ["né", "âgé"]


def test_notices_are_plain_lines_on_stderr(base_model, capsys):
    frame = pd.read_csv("base.csv")
    frame.insert(0, "patient", [f"p{row}" for row in range(len(frame))])
    frame.to_csv("ids.csv", index=False)
    capsys.readouterr()
    assert main(["train", "ids.csv", "--task", "site", "--primary", "A", "-o", "m.model"]) == 0
    assert re.fullmatch(r"csmtl: .*'patient'.*\n", capsys.readouterr().err)
    frame.loc[0, "sex"] = "Other"
    frame.to_csv("ids.csv", index=False)
    assert main(["predict", "m.model", "ids.csv"]) == 0
    output = capsys.readouterr()
    assert re.fullmatch(r"csmtl: .*'sex'.*\n", output.err)
    assert len(output.out.splitlines()) == 1 + len(frame)


def test_task_names_are_text(capsys):
    rows = (f"{ward},{x},{2 * x}" for ward in ("1.1", "1.10", "1.2") for x in range(5))
    Path("wards.csv").write_text("\n".join(["ward,x,y", *rows]))
    command = "train wards.csv --task ward --primary 1.1 --learner paper -o m.model"
    assert main(command.split()) == 0
    assert "3 tasks" in capsys.readouterr().out
