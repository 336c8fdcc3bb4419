import io
import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from csmtl_weka.cli import main
from csmtl_weka.evolution import EMTLRegressor, load
from csmtl_weka.paper.emtl import compare_cells
from csmtl_weka.paper.emtl_published import CELL, find_inconsistent_cells, get_published_cells
from csmtl_weka.tables import write_arff

FAST_OPTIONS = "--evaluations 1000 --alpha 0.02"


@pytest.fixture
def iris(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = load_iris()
    frame = pd.DataFrame(data.data, columns=list("abcd"))
    frame["kind"] = data.target_names[data.target]
    frame.to_csv("iris.csv", index=False)
    return frame


@pytest.fixture
def run_evolve(capsys):
    def run_command(line, status=0):
        assert main(["evolve", "--jobs", "1", *line.split()]) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return run_command


def test_a_file_gives_held_out_metrics_and_a_network(iris, run_evolve):
    output = run_evolve("iris.csv --folds 2 -o iris.json")
    metrics = dict(line.strip().rsplit(maxsplit=1) for line in output.splitlines()[3:7])
    assert list(metrics) == ["9", "8", "7", "commonest class"]
    assert float(metrics["7"]) > 0.9 and metrics["commonest class"] == "0.3333"
    assert load("iris.json").score(iris, iris["kind"]) > 0.95


def test_predict_uses_the_saved_network(iris, run_evolve, capsys):
    run_evolve(f"iris.csv --test iris.csv -o iris.json {FAST_OPTIONS}")
    iris[list("dcba")].rename(columns=str.upper).to_csv("new.csv", index=False)
    assert main(["predict", "iris.json", "new.csv"]) == 0
    predicted = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_allclose(predicted.iloc[:, 1:], load("iris.json").predict_proba(iris))


def test_other_spellings_of_the_file_give_the_same_network(iris, run_evolve, tmp_path):
    write_arff(iris[["kind", *"dcba"]], "iris.arff")
    iris.to_csv("de.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    results = []
    for name in "iris.csv", "iris.arff", "de.csv":
        metrics = run_evolve(
            f"{name} --target kind --folds 2 -o n.json {FAST_OPTIONS}"
        ).splitlines()[1:]
        results.append((metrics, load("n.json").predict_proba(iris).tolist()))
    assert results[0] == results[1] == results[2]


def test_a_cluster_gives_the_local_metrics(iris, run_evolve, scheduler):
    assert run_evolve(f"iris.csv {FAST_OPTIONS} --scheduler {scheduler}") == run_evolve(
        f"iris.csv {FAST_OPTIONS}"
    )


def test_a_quantity_with_a_test_file(iris, run_evolve):
    iris[::2].assign(d=iris["d"].mask(iris.index < 6)).to_csv("train.csv", index=False)
    iris[1::2].drop(columns="kind").to_csv("test.csv", index=False)
    output = run_evolve(
        f"train.csv --target d --ignore kind --test test.csv -o d.json {FAST_OPTIONS}"
    )
    model = load("d.json")
    rmse = np.mean((model.predict(iris[1::2]) - iris["d"][1::2]) ** 2) ** 0.5
    assert isinstance(model, EMTLRegressor) and list(model.feature_names_in_) == list("abc")
    assert "left out 3 rows" in output and f"{rmse:.4g}" in output and rmse < 0.3


@pytest.mark.parametrize(
    ("values", "option", "classes"),
    [
        ((0, 1), "", [0, 1]),
        ((2, 10, 3), "--classify", [2, 3, 10]),
        ((2, 10, 3), "--nominal x y", [2, 3, 10]),
        ((0.5, 1), "", ["0.5", "1.0"]),
    ],
)
def test_numeric_classes(values, option, classes, iris, run_evolve):
    pd.DataFrame({"x": values * 10, "y": values * 10}).to_csv("n.csv", index=False)
    output = run_evolve(f"n.csv {option} --test n.csv -o n.json {FAST_OPTIONS}")
    assert load("n.json").classes_.tolist() == classes
    assert float(output.splitlines()[3].split()[-1]) == 1


def test_parity_alone_and_together(run_evolve):
    assert "modules are removed" in run_evolve("--parity 3 --hidden 2 3 --runs 2 --evaluations 300")
    lines = run_evolve("--parity 2 3 4 --runs 2 --evaluations 300").splitlines()
    assert [line.split()[:2] for line in lines[2:]] == [["2", "2"], ["3", "3"], ["4", "4"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("absent.csv", "absent.csv"),
        ("iris.csv --target species", "no column 'species' in iris.csv"),
        ("iris.csv --ignore z", "no column 'z'"),
        ("iris.csv --ignore a b c d", "0 columns"),
        ("iris.csv --no-classify", "holds labels"),
        ("iris.csv --hidden 9 8", "must increase"),
        ("iris.csv --evaluations 5", "below one population"),
        ("iris.csv --folds 151", "too few for 151 folds"),
        ("iris.csv -o iris.csv", "would overwrite the input"),
        ("iris.csv -o nowhere/n.json", "no directory"),
        ("--parity 40", "from 1 to 20"),
        ("--parity 4 --folds 2", "--folds is for a file"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(line, message, iris, run_evolve, tmp_path):
    error = run_evolve(line, status=1)
    assert message in error and error.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["iris.csv"]
    pd.testing.assert_frame_equal(pd.read_csv("iris.csv"), iris)


def test_the_paper_is_the_same_locally_and_on_a_cluster(tmp_path, scheduler, capsys):
    for name, option in ("local", "--jobs=1"), ("cluster", f"--scheduler={scheduler}"):
        assert main(["paper", "emtl", "--quick", "--out", str(tmp_path / name), option]) == 0
    output = capsys.readouterr()
    assert "100%" in output.err and "only a trial" in output.out
    assert all(f"## Table {number}." in output.out for number in range(1, 7))
    assert "0.0618 (0.0161)" in output.out
    files = sorted((tmp_path / "local").iterdir())
    assert [path.suffix for path in files] == [".csv", ".png", ".png", ".csv", ".md"]
    for path in files:
        assert path.read_bytes() == (tmp_path / "cluster" / path.name).read_bytes()


def test_ctrl_c_stops_the_paper_and_keeps_the_old_files(tmp_path):
    (tmp_path / "emtl.md").write_text("old")
    with subprocess.Popen(
        [sys.executable, "-m", "csmtl_weka", "paper", "emtl", "--jobs", "1", "--out", tmp_path],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stderr.read(len("evolving"))
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=20)[1].endswith(b"csmtl: stopped\n")
    assert process.returncode == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_significance_tests_on_a_worked_cell():
    cell = "mse", 8, "(7, 8, 9)", 9
    values = {"emtl": [0.04, 0.05, 0.06], "estl": [0.1, 0.2, 0.3]}
    rows = [(*cell, method, value) for method in values for value in values[method]]
    emtl = compare_cells(pd.DataFrame(rows, columns=[*CELL, "value"])).iloc[0]
    error = (0.01**2 / 3 + 0.0161**2 / 30) ** 0.5
    assert emtl["errors_from_paper"] == pytest.approx((0.05 - 0.0618) / error)
    # 2 of the 20 ways to share six ranks are this uneven.
    assert emtl["p_estl"] == pytest.approx(0.1)


def test_the_published_cells():
    cells = get_published_cells()
    assert len(cells) == 72
    # A mean accuracy of 30 runs is a whole number of correct rows, which catches a mistyped digit.
    accuracy = cells[cells["measure"] == "accuracy"]
    correct_counts = accuracy["paper_mean"] / 100 * 30 * 2 ** accuracy["bits"]
    np.testing.assert_allclose(correct_counts, correct_counts.round(), atol=0.005)
    inconsistent = (
        find_inconsistent_cells()[["method", "bits", "hidden", "neurons"]].to_numpy().tolist()
    )
    assert inconsistent == [["emtl", 4, "(6, 7, 8)", neurons] for neurons in (6, 7, 8)]
