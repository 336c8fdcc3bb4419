"""Several targets: a two-dimensional y, and --target A B C."""

import json
import pickle

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from sklearn.base import clone

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    InputError,
    MLPCSRegressor,
    compare,
    load,
)
from csmtl_weka.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::csmtl_weka.DataWarning")

TARGETS = ["large", "scarce", "small"]
SCALES = np.array([1000, 5, 0.001])
SITE_OFFSETS = {"a": 0.0, "b": 1.0, "c": -1.0, "new": 2.0}


def create_rows(row_count, seed, sites=("a",)):
    """The inputs with a site column, and three targets of one signal on different scales."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(row_count, 3)), columns=["u", "v", "w"])
    X["site"] = np.resize(sites, row_count)
    signal = (X.u - X.v + X.site.map(SITE_OFFSETS)).to_numpy()[:, None]
    values = (10 + signal + rng.normal(0, 0.2, (row_count, 3))) * SCALES
    return X, pd.DataFrame(values, columns=TARGETS)


def create_training_rows(sites=("a",)):
    X, y = create_rows(90, 0, sites)
    y.loc[(y.index >= 24) | (X.site == "c"), "scarce"] = np.nan
    return X, y


def compute_errors(predictions, y):
    """Each target's RMSE in units of the signal, whose standard deviation is 1.4."""
    return np.sqrt(np.mean((predictions - y.to_numpy()) ** 2, axis=0)) / SCALES


@pytest.fixture(scope="module")
def model():
    X, y = create_training_rows()
    return CSMTLRegressor().fit(X.drop(columns="site"), y)


@pytest.fixture(scope="module")
def site_model():
    return CSMTLRegressor("site", "b", unknown_task="average").fit(
        *create_training_rows(list("abc"))
    )


def test_each_target_is_a_task_and_is_predicted_in_its_own_units(model):
    X, y = create_rows(200, 1)
    assert (model.targets_, model.primary_) == (TARGETS, "scarce")
    assert model.tasks_ == list(model.task_importances_.index) == ["scarce", "large", "small"]
    assert compute_errors(model.predict(X), y).max() < 0.3
    np.testing.assert_array_equal(model.predict(X, task="small"), model.predict(X)[:, 2])
    assert model.score(X, y.mask(np.eye(200, 3, dtype=bool))) > 0.95


def test_intervals_cover_each_target(model):
    X, y = create_rows(400, 1)
    bounds = model.predict_interval(X, 0.9)
    coverage = ((bounds[..., 0] < y) & (y < bounds[..., 1])).mean()
    assert bounds.shape == (400, 3, 2) and coverage.between(0.78, 0.99).all()
    means, deviations = model.predict(X, return_std=True)
    np.testing.assert_array_equal(means, model.predict(X))
    np.testing.assert_allclose(deviations / SCALES, 0.25, atol=0.12)


def test_each_pair_of_site_and_target_is_a_task(site_model):
    X, y = create_rows(200, 1, list("ab"))
    assert site_model.primary_ == "b/scarce" and "c/scarce" not in site_model.tasks_
    assert compute_errors(site_model.predict(X), y).max() < 0.45
    # A site without the target, like an unknown site, gets the fit on all sites.
    pooled = site_model.predict(X, task="(all)/scarce")
    np.testing.assert_array_equal(site_model.predict(X, task="c")[:, 1], pooled)
    np.testing.assert_array_equal(site_model.predict(X.assign(site="other"))[:, 1], pooled)


def test_a_primary_site_without_the_primary_target_uses_the_other_sites():
    fitted = CSMTLRegressor("site", "c/scarce").fit(*create_training_rows(list("abc")))
    X, _ = create_rows(20, 1, ["c"])
    np.testing.assert_array_equal(fitted.predict(X)[:, 1], fitted.predict(X, task="(all)/scarce"))


def test_saved_and_pickled_models_predict_alike(site_model, tmp_path):
    X, _ = create_rows(20, 1, list("abc"))
    site_model.save(tmp_path / "m.model")
    loaded = load(tmp_path / "m.model")
    for restored in (loaded, pickle.loads(pickle.dumps(site_model))):
        np.testing.assert_array_equal(restored.predict_interval(X), site_model.predict_interval(X))
    refitted = clone(loaded).fit(*create_training_rows(list("abc")))
    np.testing.assert_array_equal(refitted.predict(X), site_model.predict(X))


def run_onnx(estimator, X, path):
    estimator.export(path)
    session = onnxruntime.InferenceSession(path)
    return session.run(None, {one.name: X[[one.name]].to_numpy() for one in session.get_inputs()})


def test_onnx_predicts_every_target(model, site_model, tmp_path):
    X = create_rows(300, 1, ["a", "b", "c", "new"])[0]
    for estimator in (model, site_model):
        (predictions,) = run_onnx(estimator, X, tmp_path / "m.onnx")
        np.testing.assert_allclose(predictions, estimator.predict(X), rtol=1e-5)


def test_a_site_is_added_and_one_of_its_targets_is_replaced(site_model):
    X, y = create_rows(60, 2, ["new"])
    added = site_model.with_task(X[:20], y[:20])
    assert added.primary_ == "new/scarce"
    test, expected = create_rows(100, 3, ["new"])
    assert compute_errors(added.predict(test), expected).max() < 0.45
    known = create_rows(30, 4, list("abc"))[0]
    np.testing.assert_array_equal(added.predict(known), site_model.predict(known))
    with pytest.raises(InputError, match="already has the task 'new/scarce'"):
        added.with_task(X, y["scarce"])
    replaced = added.with_task(X, y["scarce"], replace=True).predict(test)
    np.testing.assert_array_equal(replaced[:, [0, 2]], added.predict(test)[:, [0, 2]])
    np.testing.assert_array_equal(replaced[:, 1], site_model.with_task(X, y).predict(test)[:, 1])


def test_a_target_is_added_and_replaced(model):
    X, y = create_rows(40, 2)
    X, extra = X.drop(columns="site"), (7 - y["large"]).rename("extra")
    added = model.with_task(X, extra)
    assert added.targets_ == [*TARGETS, "extra"] and added.score(X, extra) > 0.9
    replaced = model.with_task(X[:10], extra[:10]).with_task(X, extra, replace=True)
    np.testing.assert_array_equal(replaced.predict(X), added.predict(X))
    np.testing.assert_array_equal(replaced.predict(X)[:, :3], model.predict(X))


def test_several_targets_of_classes(tmp_path):
    X, y = create_training_rows()
    X, labels = X.drop(columns="site"), (y > 10 * SCALES).astype("boolean").mask(y.isna())
    fitted = CSMTLClassifier().fit(X, labels)
    test, values = create_rows(200, 1)
    predictions, probabilities = fitted.predict(test), fitted.predict_proba(test)
    assert predictions.dtype == bool
    assert (predictions == (values > 10 * SCALES)).mean().min() > 0.85
    assert [one.tolist() for one in fitted.classes_] == [[False, True]] * 3
    np.testing.assert_array_equal(probabilities[1][:, 1] > 0.5, predictions[:, 1])
    names, exported = run_onnx(fitted, test, tmp_path / "m.onnx")
    np.testing.assert_array_equal(names, predictions.astype(str))
    np.testing.assert_allclose(exported, np.stack(probabilities, 1), atol=1e-5)


@pytest.mark.parametrize(
    ("estimator", "columns", "message"),
    [
        (CSMTLRegressor(), {"p": [0.5, 1.5], "q": ["x", "y"]}, "'p' holds numbers and 'q' holds"),
        (CSMTLClassifier(), {"p": [0.5, 1.5], "q": [0, 1]}, "'p' holds numbers and 'q' holds"),
        (CSMTLClassifier(), {"p": ["m", "n"], "q": ["x", "y"]}, "must share their classes"),
        (CSMTLRegressor(), {"p": [1, 2], "q": [3, np.nan]}, "'q' needs at least two different"),
        (CSMTLRegressor(), {"p": [1, 2], "q": [np.nan] * 2}, "No row has a value for the target"),
        (CSMTLRegressor(), {"p": [1, 2], "u": [1, 2]}, "X holds the target, 'u'"),
        (CSMTLRegressor(primary="r"), {"p": [1, 2], "q": [1, 2]}, "must be one of the targets"),
        (MLPCSRegressor(), {"p": [1, 2], "q": [1, 2]}, "Only the tuning-free learner"),
    ],
)
def test_invalid_targets_are_refused(estimator, columns, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(pd.DataFrame({"u": [0.0, 1.0]}), pd.DataFrame(columns))


def test_explain_refuses_several_targets(model):
    with pytest.raises(InputError, match="task_importances_"):
        model.explain(create_rows(20, 1)[0])


def test_commands_train_update_and_predict(site_model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command):
        return main(command.split())

    pd.concat(create_training_rows(list("abc")), axis=1).to_csv("all.csv", index=False)
    X, y = create_rows(20, 2, ["b"])
    X.assign(scarce=y["scarce"]).to_csv("more.csv", index=False)
    data = "all.csv --task site --primary b --target large scarce"
    assert run(f"train {data} small -o m.model --export m.json") == 0
    assert json.loads((tmp_path / "m.json").read_text())["outcomes"]["names"] == TARGETS
    assert run("train more.csv --add-to m.model --replace -o m.model") == 0
    assert run("predict m.model more.csv --interval 0.8 -o p.csv") == 0
    result = pd.read_csv("p.csv")
    expected = site_model.with_task(X, y["scarce"], replace=True).predict_interval(X, 0.8)
    assert list(result)[:4] == [
        "large_prediction",
        "large_lower",
        "large_upper",
        "scarce_prediction",
    ]
    np.testing.assert_allclose(result.filter(like="_upper"), expected[..., 1], rtol=1e-6)
    assert run("train --target large all.csv --learner paper -o m.model") == 0
    assert run("train all.csv --target large site -o m.model") != 0
    assert "'large' holds numbers and 'site' holds classes" in capsys.readouterr().err


@pytest.mark.parametrize("refit", [False, True])
def test_compare_trains_on_no_target_of_a_test_row(refit):
    X, y = create_rows(160, 0)
    table = X.drop(columns="site").join(y).assign(scarce=y["scarce"][:12])
    options = {"target": TARGETS, "folds": 2, "refit": refit, "group": "none"}
    result = compare(table, **options)
    predictions = result.predictions
    assert "with 0, it matched" not in result.text
    rows = predictions[predictions.arm == "csMTL"].set_index("row")
    np.testing.assert_array_equal(rows.actual, table.scarce[rows.index])
    assert np.abs(rows.predicted - rows.actual).mean() < 0.6 * SCALES[1]
    tested = rows.index[rows.fold == rows.fold.min()]
    table.loc[tested, TARGETS] *= 3
    changed = compare(table, **options).predictions.query("arm == 'csMTL'").set_index("row")
    np.testing.assert_array_equal(changed.predicted[tested], rows.predicted[tested])
