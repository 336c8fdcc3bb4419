import gzip
from pathlib import Path
from urllib.error import URLError

import numpy as np
import pandas as pd
import pytest

from csmtl_weka import datasets
from csmtl_weka.cli import main
from csmtl_weka.errors import CsmtlError, InputError
from csmtl_weka.tables import read_table

DATASETS_DIRECTORY = Path(__file__).parents[1] / "datasets"


@pytest.fixture
def uci_rows():
    """Rows shaped like UCI's. The first input is the row's number, and the second its type."""
    rows = np.zeros((7000, 55), int)
    rows[:, 0] = range(7000)
    rows[:, 1] = rows[:, 54] = rows[:, 0] % 7 + 1
    return rows


@pytest.fixture
def uci_file(uci_rows, tmp_path):
    np.savetxt(tmp_path / "covtype.data.gz", uci_rows, "%d", ",")
    return tmp_path / "covtype.data.gz"


@pytest.mark.parametrize("name", ["logic", "band"])
def test_the_shipped_files_are_what_the_command_writes(name, csmtl, tmp_path):
    csmtl("dataset", name, "--out", "new")
    written = {path.name: path.read_text() for path in (tmp_path / "new").iterdir()}
    assert len(written) == 5
    assert written == {path.name: path.read_text() for path in DATASETS_DIRECTORY.glob(f"{name}*")}


def test_the_files_have_one_hot_contexts_and_share_no_row():
    parts = ("primary", "validation", "test", "secondary")
    rows = pd.concat(
        {part: read_table(DATASETS_DIRECTORY / f"logic-{part}.arff") for part in parts}
    )
    assert not rows.duplicated().any()
    assert rows.filter(regex=r"c\d").groupby(level=0).sum().T.to_dict("list") == {
        "primary": [50, 0, 0, 0, 0, 0],
        "validation": [20, 0, 0, 0, 0, 0],
        "test": [500, 0, 0, 0, 0, 0],
        "secondary": [0, 200, 200, 200, 200, 200],
    }
    table = datasets.logic()
    pd.testing.assert_frame_equal(read_table(DATASETS_DIRECTORY / "logic.csv", like=table), table)


def test_logic_follows_the_papers_rule():
    rows = datasets.logic([500], seed=3)
    expected = rows.eval("(I0 > 0.5 or I1 > 0.5) and (I2 > 0.5 or I3 > 0.5)")
    assert (expected == (rows["class"] == "yes")).all()


def test_band_has_a_diagonal_primary_and_a_level_fifth_task():
    rows = datasets.band([500, 0, 0, 0, 500], seed=3)
    expected = rows.eval("task == 'T0' and 0.75 < x + y < 1.25 or task == 'T4' and 0.3 < y < 0.7")
    assert (expected == (rows["class"] == "yes")).all()


def test_the_seed_changes_the_rows_and_the_primarys_size_does_not():
    secondary = datasets.logic([5, 9])[5:].to_numpy()
    assert (secondary == datasets.logic([8, 9])[8:].to_numpy()).all()
    assert (secondary != datasets.logic([5, 9], seed=1)[5:].to_numpy()).any()


def test_covertype_tasks_are_balanced_disjoint_and_rotate(uci_file):
    rows = datasets.covertype(primary=5, source=uci_file)
    assert rows["Elevation"].is_unique and 7 not in set(rows["Aspect"])
    for (_, task), cover_type in zip(
        rows.groupby("task", observed=True), [5, 6, 1, 2, 3, 4], strict=True
    ):
        assert ((task["Aspect"] == cover_type) == (task["class"] == "yes")).all()
        assert (task["class"] == "yes").mean() == (task["class"][:10] == "yes").mean() == 0.5


def test_every_source_gives_the_same_covertype(uci_rows, uci_file, tmp_path, monkeypatch):
    expected = datasets.covertype(source=uci_file)
    table = datasets.load_covertype(uci_file).assign(area="Rawah").iloc[:, ::-1]
    table.rename(columns=str.lower).to_csv(tmp_path / "cover.csv", index=False)
    assert datasets.covertype(source=tmp_path / "cover.csv").equals(expected)
    monkeypatch.setattr(
        "sklearn.datasets.fetch_covtype", lambda **_: (uci_rows[:, :54], uci_rows[:, 54])
    )
    assert datasets.covertype().equals(expected)


def test_the_command_writes_covertype(uci_file, tmp_path):
    options = ["--source", str(uci_file), "--primary", "3", "--out", str(tmp_path)]
    assert main(["dataset", "covertype", *options]) == 0
    primary = read_table(tmp_path / "covertype-primary.arff")
    assert primary.shape == (44, 17)
    assert list(primary.loc[primary["class"] == "yes", "Aspect"]) == [3] * 22


def test_a_failed_download_says_what_to_do(monkeypatch):
    def raise_url_error(**_):
        raise URLError("no network")

    monkeypatch.setattr("sklearn.datasets.fetch_covtype", raise_url_error)
    with pytest.raises(CsmtlError, match=r"no network.*local copy"):
        datasets.covertype()


def test_bad_requests_name_their_cause(uci_file, tmp_path):
    truncated_file = tmp_path / "cut.data"
    truncated_file.write_bytes(gzip.decompress(uci_file.read_bytes())[:-20])
    for call, message in [
        (lambda: datasets.logic([1] * 7), "has 6 tasks"),
        (lambda: datasets.band([-1]), "0 or more"),
        (lambda: datasets.band([10**9]), "Too many rows"),
        (lambda: datasets.covertype(primary=7), "from 1 to 6"),
        (lambda: datasets.covertype([4000], source=uci_file), "1,000 unused rows of cover type 1"),
        (lambda: datasets.covertype(source=truncated_file), "fewer than 55"),
        (
            lambda: datasets.covertype(source=DATASETS_DIRECTORY / "band.csv"),
            "no column 'Elevation'",
        ),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_the_command_overwrites_files_only_with_force(tmp_path, capsys):
    (tmp_path / "band.csv").write_text("mine")
    assert main(["dataset", "band", "--out", str(tmp_path)]) == 1
    assert "band.csv exists" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert main(["dataset", "band", "--out", str(tmp_path), "--force"]) == 0
    assert len(read_table(tmp_path / "band.csv")) == 316


def test_force_never_overwrites_the_source(uci_file, tmp_path, capsys):
    source = tmp_path / "covertype.csv"
    datasets.load_covertype(uci_file).to_csv(source, index=False, encoding="utf-16")
    content = source.read_bytes()
    command = ["dataset", "covertype", "--source", str(source), "--encoding", "utf-16", "--force"]
    assert main([*command, "--out", str(tmp_path)]) == 1
    assert "overwrite the input" in capsys.readouterr().err
    assert source.read_bytes() == content
    assert main([*command, "--out", str(tmp_path / "new")]) == 0
