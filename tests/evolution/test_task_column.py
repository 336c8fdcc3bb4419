"""A table's tasks as different problems."""

import io

import numpy as np
import pandas as pd
import pytest

from csmtl_weka.cli import main
from csmtl_weka.errors import InputError
from csmtl_weka.evolution import EMTLClassifier, EMTLRegressor, fit_and_test, load

SLOPES = {"1.1": 2, "1.10": -2, "2": 0.5}
OPTIONS = {"hidden": (2, 3), "evaluations": 600, "alpha": 0.001, "task_column": "ward"}


@pytest.fixture
def wards():
    x = np.random.default_rng(0).uniform(-1, 1, 90)
    frame = pd.DataFrame({"x": x, "ward": list(SLOPES) * 30})
    return frame, (frame["ward"].map(SLOPES) * x).rename("y")


def test_each_task_gets_its_own_modular_network(wards):
    X, y = wards
    model = EMTLRegressor(**OPTIONS).fit(X, y)
    assert list(model.networks_) == list(SLOPES) and model.n_features_in_ == 1
    assert model.score(X, y) > 0.99 and model.truncated(2).score(X, y) > 0.99
    np.testing.assert_allclose(model.predict(X[["x"]], task="1.10"), -2 * X["x"], atol=0.2)
    with pytest.raises(InputError, match=r"no network for the task '9'\. The tasks are '1\.1'"):
        model.predict(X.assign(ward="9"))
    with pytest.raises(InputError, match="task column 'ward'"):
        model.predict(X[["x"]])
    continued = EMTLRegressor(**{**OPTIONS, "evaluations": 30}).fit(X, y, initial=model)
    assert continued.score(X, y) > 0.99


def test_held_out_metrics_and_baselines_are_by_task(wards):
    X, y = wards
    labels = pd.Series(np.where(X["ward"] == "2", "other", y > 0))
    _, table = fit_and_test(EMTLClassifier(**OPTIONS), X, labels, 2)
    accuracy = table.set_index(["task", "neurons"])["accuracy"].unstack()
    assert accuracy[3].min() > 0.85 and accuracy[0]["2"] == 1 and accuracy[0]["1.1"] < 0.7


def test_unusable_task_columns_name_their_cause(wards):
    X, y = wards
    for labels, message in (
        (range(90), "identifier"),
        ([None] + ["a"] * 89, "missing in row 1"),
        (["rare"] + ["a"] * 89, "'rare' has one row"),
    ):
        with pytest.raises(InputError, match=message):
            fit_and_test(EMTLRegressor(**OPTIONS), X.assign(ward=labels), y)


def test_the_commands_keep_task_names_as_text(wards, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X, y = wards
    X.assign(y=y).rename(columns={"x": "größe"}).to_csv("w.csv", index=False, encoding="cp1252")
    options = "w.csv --encoding cp1252 --evaluations 600 --alpha 0.001 --jobs 1"
    assert main(f"evolve {options} --task ward --hidden 2 3 --folds 2 -o w.json".split()) == 0
    assert "3 tasks" in capsys.readouterr().out and list(load("w.json").networks_) == list(SLOPES)
    assert main(f"evolve {options} --initial w.json --test w.csv -o next.json".split()) == 0
    for option, expected in ("", y), ("--as-task 1.10", -2 * X["x"]):
        capsys.readouterr()
        assert main(f"predict next.json w.csv --encoding cp1252 {option}".split()) == 0
        actual = pd.read_csv(io.StringIO(capsys.readouterr().out))["prediction"]
        np.testing.assert_allclose(actual, expected, atol=0.2)
