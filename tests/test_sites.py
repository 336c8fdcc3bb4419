"""Sites without labels, with other columns, or with rare classes."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.utils.class_weight import compute_sample_weight

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    DataWarning,
    InputError,
    MLPCSClassifier,
    MLPCSRegressor,
    load,
)
from csmtl_weka.cli import main

pytestmark = pytest.mark.filterwarnings("error::csmtl_weka.errors.DataWarning")

OFFSETS = {"a": 0.0, "b": -1.0, "c": 0.0, "d": 1.0}


@pytest.fixture
def table():
    """y is 2 age + dose + the site's offset, with noise of 0.1."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"site": np.repeat(list(OFFSETS), [30, 60, 60, 60])})
    frame[["age", "dose"]] = rng.normal(size=(210, 2))
    noise = rng.normal(0, 0.1, 210)
    return frame.assign(y=2 * frame.age + frame.dose + frame.site.map(OFFSETS) + noise)


@pytest.fixture
def Xy(table):
    return table.drop(columns="y"), table.y


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in this process, with each keyword's frame as a CSV file. Return its stderr."""
    monkeypatch.chdir(tmp_path)

    def run_command(command, status=0, **frames):
        for name, frame in frames.items():
            frame.to_csv(f"{name}.csv", index=False)
        actual, errors = main(command.split()), capsys.readouterr().err
        assert actual == status, errors
        return errors

    return run_command


def compute_rmse(actual, expected):
    return np.sqrt(np.mean((np.asarray(actual) - np.asarray(expected)) ** 2))


@pytest.mark.parametrize("kind", [CSMTLRegressor, MLPCSRegressor])
def test_an_unknown_task_is_the_average_task_on_request(kind, Xy):
    X, y = Xy
    model = kind("site").fit(X[30:], y[30:])
    with pytest.raises(InputError, match=r"'site=a'.*unknown_task='average'"):
        model.predict(X[:30])
    model.set_params(unknown_task="average")
    average = np.mean([model.predict(X[:30], task=task) for task in "bcd"], axis=0)
    np.testing.assert_allclose(model.predict(X)[:30], average, atol=0.2)
    np.testing.assert_allclose(model.predict(X[:30], task="z"), model.predict(X)[:30], atol=1e-9)
    assert compute_rmse(model.predict(X[:30]), y[:30]) < 0.3
    with pytest.raises(InputError, match="unknown_task must be 'error' or 'average', not 'mean'"):
        kind("site", unknown_task="mean").fit(X, y)


@pytest.mark.parametrize("primary", [None, "a"])
def test_each_site_can_be_left_out(primary, Xy):
    model = CSMTLRegressor("site", primary, unknown_task="average")
    with pytest.warns(DataWarning, match="No row is of the task 'a'") if primary else nullcontext():
        scores = cross_val_score(
            model,
            *Xy,
            groups=Xy[0].site,
            cv=LeaveOneGroupOut(),
            scoring="neg_root_mean_squared_error",
            error_score="raise",
        )
    # The error is the distance of a site's offset from the mean of the others.
    np.testing.assert_allclose(-scores, [0.1, 4 / 3, 0.1, 4 / 3], atol=0.25)


def test_a_primary_without_labels_trains(Xy):
    X, y = Xy
    with pytest.warns(DataWarning, match="Left out 30 rows"):
        model = CSMTLRegressor("site", "a").fit(X, y.mask(X.site == "a"))
    assert (model.primary_, model.tasks_) == ("a", ["a", "b", "c", "d"])
    assert compute_rmse(model.predict(X[:30]), y[:30]) < 0.3
    with pytest.warns(DataWarning), pytest.raises(InputError, match="perceptron needs one"):
        MLPCSRegressor("site", "a").fit(X, y.mask(X.site == "a"))


@pytest.mark.parametrize("classes", [(0, 1), ("no", "yes")])
def test_a_primary_file_without_labels_takes_the_classes_of_the_others(classes, table, run):
    table = table.drop(columns="site").assign(y=np.take(classes, table.y > 0))
    run("train new.csv -T old.csv -o m.model", new=table[:30].assign(y=None), old=table[30:])
    run("predict m.model new.csv -o out.csv")
    predictions = pd.read_csv("out.csv")
    assert list(predictions) == ["prediction", *(f"p({label})" for label in classes)]
    assert (predictions.prediction == table.y[:30]).mean() >= 0.9


def test_the_command_predicts_an_unknown_task_on_request(table, run):
    run("train old.csv --task site --primary c -o m.model", old=table[30:], new=table[:30])
    assert "--unknown-task average" in run("predict m.model new.csv", 1)
    command = "predict m.model new.csv --unknown-task average -o out.csv"
    run(command)
    assert compute_rmse(pd.read_csv("out.csv").prediction, table.y[:30]) < 0.3
    assert "no column 'dose'" in run(command, new=table[:30].drop(columns="dose"))
    assert "but there is 'dsoe'" in run(command, 1, new=table.rename(columns={"dose": "dsoe"})[:30])


def test_a_task_needs_only_the_columns_that_it_had(Xy, tmp_path):
    X, y = Xy
    X = X.assign(dose=X.dose.mask(X.site == "a"))
    with pytest.warns(DataWarning, match="Task 'a' has no value in column 'dose'"):
        CSMTLRegressor("site", "a").fit(X, y).save(tmp_path / "m.model")
    model = load(tmp_path / "m.model")
    assert "Task 'a' has no value in column 'dose'" in model.describe()
    with pytest.warns(DataWarning, match="no column 'dose' in X, so it counts as missing"):
        predictions = model.predict(X[:30].drop(columns="dose"))
    np.testing.assert_array_equal(predictions, model.predict(X[:30]))
    with pytest.raises(InputError, match=r"no column 'dose'.*Task 'b' had it in training"):
        model.predict(X.drop(columns="dose"))
    with pytest.raises(InputError, match=r"no column 'age'.*Task 'a' had it in training"):
        model.predict(X[:30].drop(columns="age"))


def test_files_may_have_different_columns(table, run):
    table = table.drop(columns="site")
    first, second, third = table[:30], table[30:90], table[90:150]
    errors = run(
        "train a.csv -T b.csv -T c.csv -o m.model",
        a=first.drop(columns="dose"),
        b=second.assign(bmi=np.arange(60) % 7),
        c=third,
    )
    assert "Task 'primary' has no value in column 'bmi', 'dose'" in errors
    assert "Task 'c' has no value in column 'bmi'" in errors
    run("predict m.model c.csv --as-task c -o out.csv")
    assert compute_rmse(pd.read_csv("out.csv").prediction, third.y) < 0.3
    run("predict m.model a.csv -o out.csv")
    assert compute_rmse(pd.read_csv("out.csv").prediction, 2 * first.age) < 0.7


def test_misspelt_unrelated_and_copied_files_are_refused(table, run):
    table = table.drop(columns="site")
    command, first, second = "train a.csv -T b.csv -o m.model", table[:30], table[30:]
    for name in "dosage", "Dose_mg", "do se", "dos":
        errors = run(command, 1, a=first, b=second.rename(columns={"dose": name}))
        assert f"no column 'dose' in b.csv, but there is '{name}'" in errors
    assert "none of the inputs" in run(command, 1, b=second.set_axis(["u", "v", "y"], axis=1))
    assert "holds 30 of the primary rows" in run(command, 1, b=table.drop(columns="dose"))


def test_a_new_task_may_lack_columns_and_bring_its_own(Xy, tmp_path):
    X, y = Xy
    with pytest.warns(DataWarning, match="Left out column 'marker', which has no value"):
        base = CSMTLRegressor("site").fit(X[60:].assign(marker=np.nan), y[60:])
    marker = np.random.default_rng(1).normal(size=30)
    new, new_y = X[:30].drop(columns="dose").assign(marker=marker), 2 * X.age[:30] + 3 * marker
    with pytest.warns(DataWarning) as caught:
        base.with_task(new[:20], new_y[:20]).save(tmp_path / "m.model")
    assert [str(warning.message) for warning in caught] == [
        "Added column 'marker', which only task 'a' has.",
        "Task 'a' has no value in column 'dose', which counts as missing there.",
    ]
    model = load(tmp_path / "m.model")
    assert [column["name"] for column in model.export()["inputs"]] == ["age", "dose", "marker"]
    with pytest.warns(DataWarning, match="no column 'marker'"):
        np.testing.assert_array_equal(model.predict(X[60:]), base.predict(X[60:]))
    with pytest.raises(InputError, match=r"no column 'marker'.*Task 'a' had it"):
        model.predict(X[:30])
    with pytest.raises(InputError, match="no column 'dose' in X, but there is 'doze'"):
        base.with_task(X[:30].rename(columns={"dose": "doze"}), y[:30])


def test_the_command_adds_a_task_whose_name_is_text(table, run):
    table = table.assign(site=table.site.map({"a": "1.10", "b": "1.1", "c": "2", "d": "3"}))
    run("train old.csv --task site --primary 1.1 -o m.model", old=table[30:], new=table[:30])
    assert "'site=1.10', which is none" in run("predict m.model new.csv", 1)
    errors = run("train new.csv --add-to m.model -o m.model", new=table[:30].assign(bmi=range(30)))
    assert "Added column 'bmi'" in errors
    assert load("m.model").tasks_ == ["1.1", "2", "3", "1.10"]


@pytest.fixture
def imbalanced():
    rng = np.random.default_rng(0)
    y = np.where(np.arange(300) % 10 == 0, "a,=\\b", "common")
    return pd.DataFrame({"x": rng.normal(size=300) + 1.5 * (y != "common")}), y


@pytest.mark.parametrize("kind", [CSMTLClassifier, MLPCSClassifier])
@pytest.mark.parametrize("class_weight", ["balanced", {"a,=\\b": 9}])
def test_class_weights_equal_those_of_scikit_learn(kind, class_weight, imbalanced):
    X, y = imbalanced
    weighted = kind(class_weight=class_weight).fit(X, y)
    expected = kind().fit(X, y, compute_sample_weight(class_weight, y))
    np.testing.assert_allclose(weighted.predict_proba(X), expected.predict_proba(X), atol=1e-6)


def test_the_command_weights_classes(imbalanced, run):
    X, y = imbalanced
    predictions = []
    for option in "", "--class-weight balanced":
        run(f"train a.csv -o m.model {option}", a=X.assign(y=y))
        predictions.append(list(load("m.model").predict(pd.DataFrame({"x": [0.0, 1.5]}))))
    # The Bayes boundary is at 2.2, and at 0.75 once the classes are balanced.
    assert predictions == [["common", "common"], ["common", y[0]]]
    assert load("m.model").class_weight == "balanced"
    for weights, cause in [
        ("rare=2", "names 'rare', but the classes are"),
        ("common=-1", "weights of at least 0"),
        ("heavy", "must be 'balanced' or pairs"),
        ("balanced --target x", "needs classes, but 'x' is numeric"),
    ]:
        assert cause in run(f"train a.csv -o m.model --class-weight {weights}", 1)


def test_intervals_cover_the_noise_and_widen_for_an_unknown_task(Xy):
    X, y = Xy
    model = CSMTLRegressor("site", "b", unknown_task="average").fit(X, y)
    rng = np.random.default_rng(1)
    test = pd.DataFrame(rng.normal(size=(3000, 2)), columns=["age", "dose"]).assign(site="b")
    actual = 2 * test.age + test.dose + OFFSETS["b"] + rng.normal(0, 0.1, 3000)
    mean, std = model.predict(test, return_std=True)
    np.testing.assert_allclose(mean, model.predict(test), atol=1e-9)
    assert np.median(std) == pytest.approx(0.1, abs=0.03)
    for coverage in 0.5, 0.9:
        lower, upper = model.predict_interval(test, coverage).T
        assert actual.between(lower, upper).mean() == pytest.approx(coverage, abs=0.1)
    np.testing.assert_allclose(model.predict_interval(test[:1]), [[lower[0], upper[0]]])
    assert np.median(model.predict(test, task="new", return_std=True)[1]) > 0.5
    for coverage in 0, 1, 90, "0.9":
        with pytest.raises(InputError, match="coverage must be above 0 and below 1"):
            model.predict_interval(test, coverage)


def test_the_command_writes_intervals(table, run):
    run("train all.csv --task site --primary a -o m.model", all=table)
    run("predict m.model all.csv --interval 0.8 -o out.csv")
    result, model = pd.read_csv("out.csv"), load("m.model")
    assert list(result) == ["prediction", "lower", "upper"]
    np.testing.assert_allclose(result.prediction, model.predict(table))
    np.testing.assert_allclose(result[["lower", "upper"]], model.predict_interval(table, 0.8))
    run("train all.csv --learner paper -o m.model")
    assert "Only the tuning-free" in run("predict m.model all.csv --interval 0.8", 1)


def test_a_new_task_learns_from_its_own_column(Xy):
    X, y = Xy
    marker = np.random.default_rng(1).normal(size=30)
    new, new_y = X[:30].assign(marker=marker), y[:30] + 3 * marker
    with pytest.warns(DataWarning, match="Added column 'marker'"):
        model = CSMTLRegressor("site").fit(X[30:], y[30:]).with_task(new[:20], new_y[:20])
    assert compute_rmse(model.predict(new[20:]), new_y[20:]) < 1
