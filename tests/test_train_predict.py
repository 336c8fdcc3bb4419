import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    MLPCSClassifier,
    MLPCSRegressor,
    load,
    read_table,
)
from csmtl_weka._bridge import file_prediction
from csmtl_weka.cli import main, predict

TASK_OPTIONS = ("--task", "site", "--primary", "a")


def parse_predictions(process):
    return pd.read_csv(io.BytesIO(process.stdout.encode()), engine="pyarrow")


@pytest.fixture
def saved_model(sites, tmp_path):
    sites.to_csv(tmp_path / "s.csv", index=False)
    model = MLPCSClassifier("site", "a", epochs=20).fit(sites.drop(columns="sick"), sites.sick)
    model.save(tmp_path / "m.model")
    return model


@pytest.mark.parametrize(
    ("learner", "estimator_class"), [("auto", CSMTLClassifier), ("paper", MLPCSClassifier)]
)
def test_one_seed_gives_one_model_everywhere(csmtl, datasets, tmp_path, learner, estimator_class):
    primary, secondary, test = (
        datasets / f"band-{part}.arff" for part in ("primary", "secondary", "test")
    )
    csmtl("weka", learner, "-t", primary, "-T", secondary, "-S", 3, "-no-cv", "-d", "w.model")
    csmtl("train", primary, "-T", secondary, "--learner", learner, "--seed", 3, "-o", "t.model")
    table, rows = read_table(datasets / "band.csv"), read_table(test)
    model = estimator_class("task", "T0", random_state=3).fit(
        table.drop(columns="class"), table["class"]
    )
    expected = model.predict_proba(rows, task="T0")
    np.testing.assert_array_equal(load(tmp_path / "w.model").predict_proba(rows), expected)
    np.testing.assert_array_equal(
        parse_predictions(csmtl("predict", "t.model", test)).iloc[:, 1:], expected
    )
    assert "Error on test data" in csmtl("weka", learner, "-l", "t.model", "-T", test).stdout


@pytest.mark.parametrize("classes", [[10, 9], [True, False], [2.0, 1.0], ["=1+1", "b"]])
def test_a_model_file_keeps_the_classes_and_settings(tmp_path, classes):
    X, y = np.arange(20.0)[:, None], np.repeat(classes, 10)
    model = MLPCSClassifier(hidden_layers="2", decay=True, random_state=2**32 - 1).fit(X, y)
    model.save(tmp_path / "m.model")
    loaded = load(tmp_path / "m.model")
    assert loaded.get_params() == model.get_params()
    assert loaded.classes_.tolist() == sorted(classes)
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))


def test_dates_are_predicted_from_a_file(csmtl, tmp_path):
    frame = pd.DataFrame({"day": pd.date_range("2021-03-01", periods=20)})
    frame.to_csv(tmp_path / "d.csv", index=False)
    model = MLPCSRegressor().fit(frame, np.arange(20))
    model.save(tmp_path / "m.model")
    predicted = parse_predictions(csmtl("predict", "m.model", "d.csv")).prediction
    np.testing.assert_array_equal(predicted, model.predict(frame))


def test_a_site_adds_its_task_to_a_shared_model(csmtl, sites, tmp_path):
    sites[20:].to_csv(tmp_path / "old.csv", index=False)
    sites[:20].drop(columns="site").iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    csmtl("train", "old.csv", "--task", "site", "--primary", "b", "-o", "m.model")
    before = csmtl("predict", "m.model", "old.csv").stdout
    command = "train new.csv --add-to m.model --primary a -o m.model --export m.json"
    assert "a (primary)" in csmtl(*command.split()).stdout
    assert csmtl("predict", "m.model", "old.csv").stdout == before
    new = parse_predictions(csmtl("predict", "m.model", "new.csv", "--keep", "sick"))
    assert (new.sick == new.prediction).mean() > 0.85
    assert json.loads((tmp_path / "m.json").read_text())["tasks"]["names"] == ["b", "c", "a"]


def test_labels_stay_text_in_the_output(csmtl, sites, tmp_path):
    sites.assign(sick=sites.sick.replace("yes", "=1+1")).to_csv(tmp_path / "s.csv", index=False)
    csmtl("train", "s.csv", *TASK_OPTIONS, "--learner", "paper", "-o", "m.model")
    csmtl("predict", "m.model", "s.csv", "-o", "p.csv")
    assert set(pd.read_csv(tmp_path / "p.csv").prediction) == {"'=1+1", "no"}


def test_an_evolved_network_predicts(csmtl, sites, tmp_path):
    sites.to_csv(tmp_path / "s.csv", index=False)
    csmtl(
        *["evolve", "s.csv", "--evaluations", "500", "--folds", "2", "--jobs", "1", "-o", "n.json"]
    )
    assert (
        parse_predictions(csmtl("predict", "n.json", "s.csv")).prediction == sites.sick
    ).mean() > 0.8


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("predict cut.model s.csv -o out.csv", "cut.model: it is cut short"),
        ("predict s.csv s.csv -o out.csv", "not a model file"),
        ("predict m.model narrow.csv -o out.csv", "no column 'age' in narrow.csv"),
        ("predict m.model siteless.csv -o out.csv", "--as-task"),
        ("predict m.model s.csv -o s.csv", "would overwrite"),
        ("train s.csv -o s.csv", "would overwrite"),
        ("train s.csv -o absent/m.model", "no directory"),
        ("train s.csv --task site --primary z -o m.model", "No row is of the task 'z'"),
        ("train s.csv --add-to m.model -o m.model", "Only a model of"),
        ("weka -t absent.arff", "absent.arff"),
        ("weka auto -t s.csv -secondary-training narrow.csv", "140 of the primary rows"),
    ],
)
def test_a_failure_is_one_line_and_loses_nothing(
    csmtl, saved_model, sites, tmp_path, command, cause
):
    (tmp_path / "cut.model").write_bytes((tmp_path / "m.model").read_bytes()[:900])
    sites.drop(columns="age").to_csv(tmp_path / "narrow.csv", index=False)
    sites.drop(columns="site").to_csv(tmp_path / "siteless.csv", index=False)
    (tmp_path / "out.csv").write_text("old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    message = csmtl(*command.split(), check=False).stderr
    assert cause in message
    assert message.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("targets", "options"),
    [
        (["sick"], ["--keep", "age", "-o", "p.tsv"]),
        (["sick"], ["--as-task", "new", "--unknown-task", "average"]),
        (["age", "dose"], ["--interval", "0.8"]),
    ],
)
def test_a_small_file_is_predicted_as_a_large_one(
    sites, tmp_path, monkeypatch, capsys, targets, options
):
    monkeypatch.chdir(tmp_path)
    sites = sites.assign(
        day=pd.date_range("2021-03-01", periods=len(sites)),
        sick=sites.sick.replace("yes", '=é,"'),
    )
    estimator_class = MLPCSClassifier if targets == ["sick"] else CSMTLRegressor
    model = estimator_class("site", "a").fit(sites.drop(columns=targets), sites[targets].squeeze())
    model.save("m.model")
    sites.assign(ward=sites.ward.str.upper()).to_csv("s.csv", index=False, sep=";", decimal=",")

    def run_predict():
        assert main(["predict", "m.model", "s.csv", *options]) == 0
        return Path("p.tsv").read_bytes() if "-o" in options else capsys.readouterr().out

    with monkeypatch.context() as patch:
        patch.delattr(predict, "_predict_csmtl")
        small_output = run_predict()
    monkeypatch.setattr(file_prediction, "_MAX_DATA_BYTES", 0)
    assert small_output == run_predict()
    assert len(small_output.splitlines()) == len(sites) + 1


def test_a_small_prediction_imports_no_large_library(python, saved_model):
    script = """
        import sys
        from csmtl_weka.cli import main
        main(["predict", "m.model", "s.csv", "-o", "p.csv"])
        print(len(open("p.csv").readlines()), {"jpype", "numpy", "pandas"} & set(sys.modules))
    """
    assert python(script).stdout == "141 set()\n"


def test_a_small_file_still_gets_its_warnings(csmtl, saved_model, sites, tmp_path):
    sites.replace("east", "west").to_csv(tmp_path / "new.csv", index=False)
    assert "'west'" in csmtl("predict", "m.model", "new.csv").stderr
