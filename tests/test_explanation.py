"""Importances, `explain`, and the inspection tools of scikit-learn and shap."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shap
from sklearn.inspection import partial_dependence, permutation_importance

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    InputError,
    MLPCSClassifier,
    MLPCSRegressor,
    load,
)
from csmtl_weka._progress import ProgressBar
from csmtl_weka.cli import main
from csmtl_weka.explanation._basis import InputBasis
from csmtl_weka.explanation._dependence import compute_bounds, compute_effective_rows
from csmtl_weka.explanation._differences import Sample, compute_p_values

MARKUP = "<b>ward</b>"


def generate_sites(primary_dose_effect):
    """The target depends on age, dose and the ward. `proxy` only correlates with dose."""
    rng = np.random.default_rng(0)
    site = np.repeat(["b", "mine", "c"], [70, 50, 70])
    age, dose, noise, proxy = rng.normal(size=(4, len(site)))
    ward = rng.choice(["east", "north", "<i>"], len(site))
    X = pd.DataFrame(
        {
            "noise": noise,
            "site": site,
            "age": age,
            "dose": dose,
            "proxy": dose + proxy,
            MARKUP: ward,
        }
    )
    slope = np.where(site == "mine", primary_dose_effect, 1)
    y = 2 * age + slope * dose + (ward == "east") + rng.normal(0, 0.4, len(site))
    return X, pd.Series(y, name="outcome")


@pytest.fixture(scope="module")
def planted():
    X, y = generate_sites(-1)
    return CSMTLRegressor("site", "mine").fit(X, y), X, y


def test_importances_follow_the_true_effects_and_sum_to_the_held_out_r_squared(planted):
    model, X, y = planted
    frame = model.task_importances_
    assert list(frame.index) == ["mine", "b", "c"]
    assert list(frame) == [name for name in X if name != "site"]
    assert (frame.idxmax(axis=1) == "age").all()
    assert (frame["dose"] > 0.08).all() and (frame[["noise", "proxy"]] < 0.02).all(axis=None)
    np.testing.assert_allclose(frame.sum(axis=1), 1 - 0.4**2 / y.var(), atol=0.04)
    np.testing.assert_array_equal(model.feature_importances_, np.insert(frame.iloc[0], 1, 0))
    assert f"{frame.loc['mine', 'age']:.3f}" in model.describe().split("Input importances")[1]
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).task_importances_, frame)


def test_a_random_target_has_no_important_input(planted):
    _, X, _ = planted
    model = CSMTLClassifier("site").fit(X, np.random.default_rng(1).random(len(X)) < 0.5)
    assert model.task_importances_.to_numpy().max() < 0.02


@pytest.mark.filterwarnings("ignore::csmtl_weka.DataWarning")
def test_an_added_task_gets_importances_and_the_others_keep_theirs(planted):
    model, X, _ = planted
    rows = X[:60].assign(site="new", extra=np.random.default_rng(1).normal(size=60))
    frame = model.with_task(rows, 3 * rows.noise).task_importances_
    assert frame.index[0] == "new" and frame.loc["new"].idxmax() == "noise"
    pd.testing.assert_frame_equal(
        frame[1:].loc[["mine", "b", "c"]], model.task_importances_.assign(extra=0.0)
    )


def test_a_model_of_format_2_says_that_it_has_no_importances():
    directory = Path(__file__).with_name("models")
    model = load(directory / "2-auto-numbers.model.gz")
    with pytest.raises(AttributeError, match="Train it again"):
        _ = model.feature_importances_
    with pytest.raises(InputError, match="Train it again"):
        model.explain(pd.read_csv(directory / "rows.csv"))


@pytest.mark.parametrize("uses_labels", [False, True])
def test_a_planted_difference_is_found_and_its_proxy_is_not(planted, uses_labels):
    model, X, y = planted
    explanation = model.explain(X, y if uses_labels else None, inputs=["DOSE"])
    assert explanation.differing_inputs == ["dose"]
    assert (explanation.uses_labels, explanation.row_count) == (uses_labels, 50)
    curve = explanation.partial_dependence.astype({"value": float})
    assert np.polyfit(curve.value, curve.primary, 1)[0] == pytest.approx(-1, abs=0.2)
    assert np.polyfit(curve.value, curve.others, 1)[0] == pytest.approx(1, abs=0.2)
    assert curve.primary_high.iloc[-1] < curve.others_low.iloc[-1]
    rows = X[X.site == "mine"].assign(dose=curve.value[0])
    assert curve.primary[0] == pytest.approx(model.predict(rows).mean())


def test_tasks_that_differ_only_in_level_have_no_differing_input():
    X, y = generate_sites(1)
    y = pd.cut(
        y + 1.5 * (X.site == "mine"), [-np.inf, -1, 1.5, np.inf], labels=["low", "mid", "high"]
    )
    X["seen"] = pd.Timestamp("2020") + pd.to_timedelta(np.arange(len(X)) * 37 % 100, "D")
    X.loc[::9, "age"] = np.nan
    model = CSMTLClassifier("site", "mine").fit(X, y)
    for targets in (None, y):
        explanation = model.explain(X, targets, inputs=["age", "seen", MARKUP])
        assert explanation.verdict == "No input has a clearly different effect in 'mine'."
    totals = explanation.partial_dependence.groupby(["input", "value"], sort=False).primary.sum()
    np.testing.assert_allclose(totals, 1)
    assert "2020-04" in explanation._repr_html_()


def test_a_single_task_from_an_array_has_curves_and_no_test():
    values = np.random.default_rng(0).normal(size=(40, 2))
    explanation = CSMTLRegressor().fit(values, values[:, 1]).explain(values)
    assert explanation.differing_inputs == [] and "others" not in explanation.partial_dependence
    assert list(explanation.summary.index) == ["x1", "x0"]
    assert explanation.verdict in str(explanation) and "<svg" in explanation._repr_html_()


@pytest.mark.parametrize("is_numeric", [True, False])
def test_the_test_keeps_its_error_rate(is_numeric):
    rng, reports = np.random.default_rng(0), []
    for _ in range(150):
        values, noise = rng.normal(size=(3, 60)), rng.normal(size=(60, 1))
        offsets = np.full((60, 1), 0.3)
        sample = Sample(noise if is_numeric else (noise > 0) * 1.0, offsets, is_numeric, 1.0)
        alternatives = [InputBasis.fit(one, False).list_alternatives(one) for one in values]
        p_values = compute_p_values(sample, dict(enumerate(alternatives)), 0.2, ProgressBar())
        reports.append(min(p_values.values()))
    assert 0.08 < np.mean(np.array(reports) <= 0.2) < 0.25


def test_a_labels_band_is_the_interval_of_its_rows():
    values = np.repeat([0.0, 1.0], [3, 1])
    row_counts = compute_effective_rows(InputBasis.fit(values, True), values, 132)
    np.testing.assert_allclose(row_counts, [100, 34])
    low, high = compute_bounds(np.array([[0.5], [0.0]]), row_counts, None, 1.96)
    np.testing.assert_allclose([low[:, 0], high[:, 0]], [[0.4038, 0], [0.5962, 0.1015]], atol=1e-4)


def test_bad_arguments_name_the_cause(planted):
    model, X, y = planted
    for options, message in [
        ({"y": y[:5]}, r"y has shape \(5,\)"),
        ({"y": X.site}, "'b' is not a number"),
        ({"inputs": ["site"]}, "'site' is not an input"),
        ({"error_rate": 5}, "above 0 and below 1"),
    ]:
        with pytest.raises(InputError, match=message):
            model.explain(X, **options)
    with pytest.raises(InputError, match="no column 'age'"):
        model.explain(X.drop(columns="age"))


def test_the_command_writes_a_page_in_which_names_stay_text(planted, tmp_path, monkeypatch, capsys):
    model, X, y = planted
    monkeypatch.chdir(tmp_path)
    model.save("m.model")
    X.assign(outcome=y, id="unused").to_csv("rows.csv", index=False)
    assert main("explain m.model rows.csv --report page.html".split()) == 0
    assert "on 'dose'.\nTested on the labels of 50 rows" in capsys.readouterr().out
    page = Path("page.html").read_text("utf-8")
    assert page.count("<svg") == 5 and page.count("<mark>differs") == 1
    assert MARKUP not in page and "<i>" not in page and "&lt;b&gt;ward" in page
    X[X.site == "mine"].drop(columns="site").to_csv("rows.csv", index=False)
    assert main("explain m.model rows.csv --inputs age".split()) == 0
    assert "on 'dose'.\nTested on the model's predictions" in capsys.readouterr().out
    assert main("explain m.model rows.csv --report m.model".split()) == 1
    assert "would overwrite the input" in capsys.readouterr().err


@pytest.mark.parametrize(
    "estimator", [CSMTLRegressor, CSMTLClassifier, MLPCSRegressor, MLPCSClassifier]
)
def test_scikit_learn_and_shap_inspect_the_estimators(estimator, planted):
    model, X, y = planted
    is_classifier = "Classifier" in estimator.__name__
    y = y > 0 if is_classifier else y
    if estimator is not CSMTLRegressor:
        model = estimator("site", "mine").fit(X, y)
    rows, targets = X[X.site == "mine"], y[X.site == "mine"]
    permuted = permutation_importance(model, rows, targets, n_repeats=2, random_state=0)
    assert X.columns[permuted.importances_mean.argmax()] == "age"
    curve = partial_dependence(model, rows, ["age"], grid_resolution=4)["average"][0]
    assert (np.diff(curve) > 0).all()
    wards = partial_dependence(model, rows, [MARKUP], categorical_features=[MARKUP])
    assert wards["grid_values"][0][wards["average"][0].argmax()] == "east"

    def predict(values):
        frame = pd.DataFrame(values, columns=X.columns)
        return model.predict_proba(frame)[:, 1] if is_classifier else model.predict(frame)

    explainer = shap.KernelExplainer(predict, rows[:10])
    shapley_values = explainer.shap_values(rows[10:16], silent=True)
    np.testing.assert_allclose(
        shapley_values.sum(axis=1) + explainer.expected_value, predict(rows[10:16]), atol=1e-6
    )
    assert X.columns[np.abs(shapley_values).mean(axis=0).argmax()] == "age"
