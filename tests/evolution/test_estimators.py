import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from csmtl_weka.errors import InputError
from csmtl_weka.evolution import (
    EMTLClassifier,
    EMTLRegressor,
    _estimators,
    fit_and_test,
    load,
    run_studies,
    save,
)
from csmtl_weka.tables import read_table

FAST_OPTIONS = {"evaluations": 1000, "alpha": 0.02}
FROZEN_PATH = Path(__file__).parent / "frozen/network-v1.json"


@parametrize_with_checks([EMTLClassifier(**FAST_OPTIONS), EMTLRegressor(**FAST_OPTIONS)])
def test_scikit_learns_contract(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "size": rng.normal(5e6, 1e6, 300),
            "colour": rng.choice(["red", "grün", "blue"], 300),
            "grade": pd.Categorical(rng.choice(["1", "2"], 300)),
            "fresh": rng.random(300) < 0.5,
            "day": pd.date_range("2020-01-01", periods=300),
            "id": [f"row {number}" for number in range(300)],
            "empty": np.nan,
        }
    )
    amount = X["size"] / 1e6 + 2 * (X["colour"] == "red") + (X["grade"] == "2") + X["fresh"]
    X.loc[::50, ["size", "colour"]] = None
    return (
        X,
        1000 * amount.rename("amount"),
        pd.cut(amount, [0, 6, 7.5, 99], labels=["s", "m", "l"]),
    )


@pytest.fixture(scope="module", params=["classifier", "regressor"])
def fitted(request, table):
    X, amount, band = table
    estimator_class, y = (
        (EMTLClassifier, band) if request.param == "classifier" else (EMTLRegressor, amount)
    )
    return estimator_class(**FAST_OPTIONS).fit(X[:200], y[:200]), X, y


def compute_outputs(model, X):
    return getattr(model, "predict_proba", model.predict)(X)


def test_a_mixed_table_is_learned(fitted):
    model, X, y = fitted
    assert model.score(X[200:], y[200:]) > 0.85
    assert model.truncated(7).score(X[200:], y[200:]) > 0.85
    assert model.network_.neurons == 9 and model.truncated(7).network_.neurons == 7


def test_columns_are_matched_by_name(fitted):
    model, X, _ = fitted
    expected = compute_outputs(model, X)
    np.testing.assert_array_equal(
        compute_outputs(model, X.iloc[:, ::-1].assign(extra="x")), expected
    )
    retyped = X.assign(grade=X["grade"].astype(float), fresh=X["fresh"].astype(str).str.upper())
    np.testing.assert_array_equal(
        compute_outputs(model, retyped.assign(empty=5, id="new")), expected
    )
    with pytest.raises(InputError, match="missing column 'colour'"):
        model.predict(X.drop(columns="colour"))
    with pytest.raises(InputError, match="'size': 'big' is not a number"):
        model.predict(X.assign(size="big"))
    with pytest.raises(InputError, match="'day' of X must hold dates"):
        model.predict(X.assign(day=20200101))
    with pytest.raises(InputError, match="'size' has an infinite value"):
        model.predict(X.assign(size=np.inf))
    with pytest.raises(InputError, match="More than one column has the name 'size'"):
        model.predict(pd.concat([X, X["size"]], axis=1))


def test_the_order_of_columns_and_labels_changes_nothing(fitted):
    model, X, y = fitted
    other = X.assign(grade=X["grade"].cat.reorder_categories(["2", "1"])).iloc[:, ::-1]
    refitted = clone(model).fit(other[:200], y[:200])
    np.testing.assert_array_equal(compute_outputs(refitted, X), compute_outputs(model, X))


def test_the_header_guides_the_reading_of_a_file(fitted, tmp_path):
    model, X, _ = fitted
    X.rename(columns=str.upper).to_csv(tmp_path / "new.csv", index=False)
    rows = read_table(tmp_path / "new.csv", like=model.header())
    np.testing.assert_allclose(compute_outputs(model, rows), compute_outputs(model, X))


@pytest.mark.parametrize(
    "container", [list, np.array, lambda rows: pd.DataFrame(rows, dtype=object)]
)
def test_numbers_beside_text_stay_numbers(container):
    rows = [[x / 7, "ab"[x % 2]] for x in range(40)]
    model = EMTLRegressor(**FAST_OPTIONS).fit(
        container(rows), [x + 3 * (c == "b") for x, c in rows]
    )
    assert model.predict(container([[2.5, "a"], [2.5, "b"]])) == pytest.approx([2.5, 5.5], abs=0.2)


def test_thousands_of_categories_are_held_as_sparse_rows():
    codes = np.arange(6000) % 2000
    X = pd.DataFrame({"shop": pd.Categorical(codes)})
    X.attrs["nominal"] = ["shop"]
    model = EMTLClassifier(2, evaluations=500, alpha=0.02).fit(X, codes % 3 == 0)
    assert sparse.issparse(model.encoding_.encode_table(X)) and model.score(X, codes % 3 == 0) == 1


def test_many_classes_get_more_neurons():
    X, y = datasets.make_blobs(600, 12, centers=12, cluster_std=3, random_state=0)
    model = EMTLClassifier(**FAST_OPTIONS).fit(X[:400], y[:400])
    assert model.hidden_ == (12, 18, 24) and model.score(X[400:], y[400:]) > 0.9


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_the_default_budget_ends_once_the_loss_has_converged(container, monkeypatch):
    results = []

    def record_results(*arguments, **options):
        results.extend(run_studies(*arguments, **options))
        return results[-1:]

    monkeypatch.setattr(_estimators, "run_studies", record_results)
    X, y = datasets.make_classification(400, 300, random_state=0)
    for evaluations in None, 3000:
        EMTLClassifier(alpha=3, evaluations=evaluations).fit(container(X), y)
    converged, full = results
    assert full.evaluations.tolist() == [[3000] * 3]
    assert 500 <= converged.evaluations.max() < 3000
    assert converged.curves[0, -1, -1] < 1.05 * full.curves[0, -1, -1]


def test_a_slow_start_is_not_taken_for_convergence():
    X = np.random.default_rng(0).choice([-1.0, 1.0], (3000, 100))
    y = X[:, :3].prod(axis=1)
    assert EMTLClassifier(alpha=0.5).fit(X[:2500], y[:2500]).score(X[2500:], y[2500:]) > 0.9


def test_the_chosen_decay_learns_a_signal_and_not_noise():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3))
    for y, min_score in (X[:, 0] * X[:, 1], 0.95), (rng.normal(size=300), -0.1):
        model = EMTLRegressor(evaluations=2000).fit(X[:150], y[:150])
        assert model.score(X[150:], y[150:]) > min_score


def test_a_grid_search_over_the_methods():
    grid = {"emtlclassifier__method": ["emtl", "estl", "memetic"]}
    pipeline = make_pipeline(EMTLClassifier(evaluations=2000, alpha=0.02, runs=2))
    search = GridSearchCV(pipeline, grid, cv=2).fit(*datasets.load_iris(return_X_y=True))
    assert search.cv_results_["mean_test_score"].min() > 0.8


def test_held_out_rows_never_reach_training():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(100, 30))), pd.Series(rng.integers(0, 2, 100))
    model, metrics = fit_and_test(EMTLClassifier(**FAST_OPTIONS), X, y)
    assert metrics["neurons"].tolist() == [9, 8, 7, 0]
    assert model.score(X, y) == 1 and metrics["accuracy"].max() < 0.65
    tested, metrics = fit_and_test(EMTLRegressor(**FAST_OPTIONS), X, y, (1000 * X, y + 1))
    np.testing.assert_array_equal(
        tested.predict(X), EMTLRegressor(**FAST_OPTIONS).fit(X, y).predict(X)
    )
    assert metrics["rmse"].iloc[-1] == pytest.approx(np.mean((y + 1 - y.mean()) ** 2) ** 0.5)


@pytest.mark.parametrize(
    ("y", "message"),
    [(["a"] * 4, "only one class, 'a'"), (["a", None, "b", "a"], r"missing \(NaN\) in row 2")],
)
def test_bad_targets_name_their_cause(y, message):
    with pytest.raises(InputError, match=message):
        EMTLClassifier().fit(np.eye(4), y)


def test_targets_that_cannot_be_held_out_are_refused():
    for labels, message in ("abcdef", "identifier"), ("aaaaab", "All rows but one"):
        with pytest.raises(InputError, match=message):
            fit_and_test(EMTLClassifier(), pd.DataFrame(np.eye(6)), pd.Series(list(labels)))


def test_saving_changes_no_prediction(fitted, tmp_path):
    model, X, y = fitted
    save(model, tmp_path / "network.json")
    loaded = load(tmp_path / "network.json")
    assert (tmp_path / "network.json").read_bytes().startswith(b"{")
    assert loaded.get_params() == model.get_params() and loaded.target_name_ == y.name
    np.testing.assert_array_equal(compute_outputs(loaded, X), compute_outputs(model, X))
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))


@pytest.mark.parametrize("labels", [[3, 7], [False, True], [1.0, 2.0], ["é", "=b"]])
def test_saved_labels_keep_their_type(labels, tmp_path):
    X, y = np.arange(10.0)[:, None], np.repeat(labels, 5)
    save(
        EMTLClassifier(np.arange(1, 3), **FAST_OPTIONS).fit(X, y).truncated(1), tmp_path / "n.json"
    )
    assert repr(load(tmp_path / "n.json").predict(X).tolist()) == repr(y.tolist())


def test_a_frozen_file_still_loads():
    model = load(FROZEN_PATH)
    rows = pd.DataFrame({"colour": ["red", "blue", None], "size": [1.0, 9.0, np.nan]})
    assert model.classes_.tolist() == ["keep", "sell"]
    assert model.predict_proba(rows)[:, 1] == pytest.approx(
        [0.346097, 0.740291, 0.591517], abs=1e-6
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FROZEN_PATH.read_bytes()[:300], "cut short"),
        (b"", "not a saved network"),
        (b"\xac\xed\x00\x05", "not a saved network"),
        (b'{"a":' * 100_000, "not a saved network"),
        (b'{"type": "FeatureCollection"}', "not a network saved by csmtl evolve"),
        (FROZEN_PATH.read_bytes().replace(b'"version": 1', b'"version": 2'), "format version 2"),
    ],
    ids=range(6),
)
def test_a_foreign_file_gets_one_message(content, message, tmp_path):
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(InputError, match=rf"other\.json.*{message}"):
        load(tmp_path / "other.json")


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize("key", json.loads(FROZEN_PATH.read_bytes()))
def test_a_damaged_file_is_refused_or_still_predicts(key, tmp_path):
    document, path = json.loads(FROZEN_PATH.read_bytes()), tmp_path / "damaged.json"
    rows = pd.DataFrame({"size": [1.0], "colour": ["red"]})
    without = {name: value for name, value in document.items() if name != key}
    changes = None, 1, "x", [], {}, [[1], 2], [None, None], [np.nan] * 3
    for damaged in without, *({**document, key: value} for value in changes):
        path.write_text(json.dumps(damaged))
        try:
            model = load(path)
        except InputError as error:
            assert "damaged.json" in str(error)
        else:
            actual = model.predict_proba(rows)
            np.testing.assert_array_equal(actual, load(FROZEN_PATH).predict_proba(rows))


def test_more_inputs_than_rows_are_searched_in_the_span_of_the_rows():
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(100, 2))
    X = causes @ rng.normal(size=(2, 300)) + rng.normal(size=(100, 300))
    y = causes[:, 0] - causes[:, 1]
    # Repeated rows leave the span without a full basis.
    train = np.arange(60) % 50
    model = EMTLRegressor(evaluations=1500, alpha=0.02).fit(X[train], y[train])
    assert model.network_.hidden_weights.shape == (300, 9)
    assert model.score(X[train], y[train]) > 0.99
    assert model.score(X[50:], y[50:]) > 0.9
