import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    InputError,
    MLPCSClassifier,
    MLPCSRegressor,
    PrimaryKFold,
)

CLASSIFIERS = [CSMTLClassifier, MLPCSClassifier]


def get_expected_failures(estimator):
    if not type(estimator).__name__.startswith("MLPCS"):
        return {}
    reason = "As in WEKA's perceptron, a weight scales a row's step and does not repeat it."
    return {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }


@parametrize_with_checks(
    [CSMTLClassifier(), CSMTLRegressor(), MLPCSClassifier(), MLPCSRegressor()],
    expected_failed_checks=get_expected_failures,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture
def Xy(sites):
    return sites.drop(columns="sick"), sites["sick"]


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_frames_arrays_and_copies_predict_alike(kind, Xy):
    X, y = Xy
    model = kind("site", "a").fit(X, y)
    expected = model.predict_proba(X)
    assert model.score(X, y) > 0.9
    assert model.tasks_ == ["a", "b", "c"]
    for equivalent in (
        pickle.loads(pickle.dumps(model)),
        copy.deepcopy(model),
        clone(model).fit(X, y),
    ):
        np.testing.assert_array_equal(equivalent.predict_proba(X), expected)
    permuted = X[X.columns[::-1]].astype({"ward": "category"}).assign(extra=1)
    np.testing.assert_array_equal(model.predict_proba(permuted), expected)
    np.testing.assert_array_equal(model.predict_proba(X.to_numpy()), expected)
    assert kind(1, "a").fit(X.to_numpy(), y).score(X.to_numpy(), y) > 0.9


def test_sparse_rows_and_large_batches_predict_as_single_rows():
    rng = np.random.default_rng(0)
    X = rng.random((30_000, 4)) * (rng.random((30_000, 4)) < 0.5)
    X[:, 0] = rng.integers(0, 3, 30_000)
    model = CSMTLRegressor(0, 1).fit(sparse.csr_array(X[:90]), X[:90].sum(axis=1))
    batch = model.predict(X)
    np.testing.assert_array_equal(model.predict(sparse.csc_matrix(X)), batch)
    np.testing.assert_array_equal([model.predict(X[[i]])[0] for i in range(50)], batch[:50])
    np.testing.assert_array_equal(model.set_params(n_jobs=1).predict(X), batch)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_each_task_gets_its_own_predictions(kind):
    x = np.tile(np.linspace(-1, 1, 60), 2)
    X = pd.DataFrame({"x": x, "task": np.repeat([7, 9], 60)})
    y = (x > 0) == (X.task == 7)
    model = kind("task", 7).fit(X, y)
    assert model.score(X, y) > 0.9
    assert model.classes_.dtype == bool
    np.testing.assert_array_equal(model.predict(X[["x"]][:60], task=9), model.predict(X[60:]))


def test_the_primary_is_the_smallest_task_by_default(Xy):
    model = CSMTLClassifier("site").fit(*Xy)
    assert model.primary_ == "a"
    assert (model.relatedness_ > 0.5).all()
    assert "a (primary)" in model.describe()


def test_a_task_is_added_from_its_own_rows(sites):
    X, y, new = sites.drop(columns="sick"), sites["sick"], sites.site == "a"
    base = CSMTLClassifier("site", "b").fit(X[~new], y[~new])
    for extended in (
        base.with_task(X[new], y[new]),
        base.with_task(X[new].drop(columns="site"), y[new], name="a"),
    ):
        assert (extended.primary_, extended.tasks_, base.tasks_) == (
            "a",
            ["b", "c", "a"],
            ["b", "c"],
        )
        np.testing.assert_array_equal(extended.predict_proba(X[~new]), base.predict_proba(X[~new]))
        assert extended.score(X[new], y[new]) > 0.85
    with pytest.raises(InputError, match="already has the task 'b'"):
        base.with_task(X[20:30], y[20:30])


def test_validation_rows_stop_the_perceptron_early(Xy):
    X, y = Xy
    model = MLPCSClassifier("site", "a", hidden_layers=(4, 2), epochs=10**6, patience=5)
    model.fit(X[6:], y[6:], X_val=X[:6], y_val=y[:6].map({"yes": "no", "no": "yes"}))
    assert "-4-2-2" in model.describe()
    assert model.model_.get_measures()["measureEpochsRun"] < 1000


def test_each_frame_is_matched_by_its_own_columns_and_labels(Xy):
    X, y = Xy
    model = MLPCSClassifier("site", epochs=20).fit(X, y)
    expected = model.predict_proba(X)
    for changed in (X[::-1], X.iloc[:, ::-1], X.astype({"ward": "category"}), X):
        np.testing.assert_array_equal(model.predict_proba(changed), expected[changed.index])


def test_any_text_survives_as_a_class():
    classes = sorted(['a"b', "back\\slash", "line\nend\t\0", "\u00e9\U0001f600", "null"])
    model = MLPCSClassifier(epochs=1).fit(np.eye(5), np.array(classes, object))
    assert model.classes_.tolist() == classes


@pytest.mark.parametrize("kind", [CSMTLRegressor, MLPCSRegressor])
def test_degenerate_data_never_gives_nan(kind):
    X = pd.DataFrame({"task": list("aaabcc"), "constant": 1.0, "empty": np.nan, "x": range(6)})
    X["huge"] = X.x * 1e300
    X["day"] = pd.date_range("2020-01-01", periods=6, tz="UTC")
    assert np.isfinite(kind("task", "b").fit(X, X.x).predict(X.assign(x=1e308))).all()
    np.testing.assert_allclose(kind("task", "b").fit(X, np.full(6, 3.0)).predict(X), 3, atol=1e-3)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_bad_input_names_its_cause(kind, Xy):
    X, y = Xy
    model = kind("site", "a").fit(X, y)
    for action, cause in [
        (lambda: kind("site", "z").fit(X, y), "No row is of the task 'z'"),
        (lambda: kind("town", "a").fit(X, y), "no task column 'town'"),
        (lambda: kind(None, "a").fit(X, y), "needs a task_column"),
        (lambda: kind("site").fit(X.assign(age=np.inf), y), "'age' of X must hold finite"),
        (lambda: kind("site").fit(X, y, -np.ones(140)), "not negative"),
        (lambda: model.predict(X.assign(site="z")), "'site=z', which is none of"),
        (lambda: model.predict(X, task="z"), "no task 'z'"),
        (lambda: model.predict(X.drop(columns="age")), "no column 'age'"),
        (lambda: model.predict(X.drop(columns="site")), "no column 'site'"),
        (lambda: model.predict(X.assign(age="old")), "row 1, column 'age': 'old' is not a number"),
    ]:
        with pytest.raises(InputError, match=cause):
            action()


def test_the_splitter_tests_only_primary_rows(Xy):
    folds = list(PrimaryKFold("site", "a", 4).split(*Xy))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(20))
    for train, test in folds:
        assert sorted([*train, *test]) == list(range(140))
    with pytest.raises(InputError, match="0 rows"):
        cross_val_score(MLPCSClassifier("site"), *Xy, cv=PrimaryKFold("site", "z"))


def test_a_search_in_two_processes_equals_one_in_this(Xy):
    scale = make_column_transformer(
        (StandardScaler(), ["age"]), remainder="passthrough", verbose_feature_names_out=False
    ).set_output(transform="pandas")
    pipeline = make_pipeline(scale, MLPCSClassifier("site", "a", epochs=50))
    grid, folds = {"mlpcsclassifier__hidden_layers": [0, 3]}, PrimaryKFold("site", "a", 3)
    first, second = (
        GridSearchCV(
            pipeline, grid, cv=folds, n_jobs=jobs, scoring="neg_log_loss", error_score="raise"
        ).fit(*Xy)
        for jobs in (1, 2)
    )
    assert first.best_score_ == second.best_score_ > -0.7
