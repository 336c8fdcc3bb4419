"""The labels that a model stores, and those that it does not know at prediction."""

import json
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    DataWarning,
    InputError,
    MLPCSRegressor,
    evolution,
    load,
)
from csmtl_weka.cli import main

pytestmark = pytest.mark.filterwarnings("error::csmtl_weka.errors.DataWarning")

ESTIMATORS = {
    "auto": CSMTLRegressor,
    "paper": lambda: MLPCSRegressor(epochs=60),
    "emtl": lambda: evolution.EMTLRegressor(3, evaluations=400, alpha=0.02),
}
each_estimator = pytest.mark.parametrize("create", ESTIMATORS.values(), ids=ESTIMATORS)


def save_and_load(model, directory):
    """Everything that the model can write, as bytes, and the model as loaded again."""
    path = directory / "saved.model"
    if isinstance(model, evolution.EMTLRegressor):
        evolution.save(model, path)
        return path.read_bytes() + pickle.dumps(model), evolution.load(path)
    model.save(path)
    texts = json.dumps(model.export()) + model.describe()
    return path.read_bytes() + pickle.dumps(model) + texts.encode(), load(path)


@pytest.fixture
def people():
    """y is 2x, plus 5 for males."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=120), "sex": rng.choice(["Female", "Male"], 120)})
    return X, (2 * X.x + 5 * (X.sex == "Male")).rename("y")


@each_estimator
@pytest.mark.parametrize(("rows_per_patient", "declared"), [(1, []), (1, ["patient"]), (5, [])])
def test_an_identifier_column_is_not_stored(create, rows_per_patient, declared, people, tmp_path):
    X, y = people
    patients = pd.Categorical([f"MRN-{row // rows_per_patient}" for row in range(120)])
    identified = X.assign(patient=patients)
    identified.attrs["nominal"] = declared
    with pytest.warns(DataWarning, match="Left out column 'patient'"):
        model = create().fit(identified, y)
    content, loaded = save_and_load(model, tmp_path)
    assert b"MRN-" not in content
    expected = create().fit(X, y).predict(X)
    np.testing.assert_allclose(loaded.predict(X.assign(patient=patients)), expected, atol=1e-9)
    np.testing.assert_allclose(loaded.predict(X), expected, atol=1e-9)


@each_estimator
def test_frequent_labels_count_and_rare_ones_are_not_stored(create, people, tmp_path):
    X, y = people
    X = X.assign(postcode=["BIG-A", "BIG-B"] * 45 + [f"RARE-{i}" for i in range(30)])
    with pytest.warns(DataWarning, match="Left out 30 of the 32 labels of column 'postcode'"):
        model = create().fit(X, y + 3 * (X.postcode == "BIG-A"))
    content, loaded = save_and_load(model, tmp_path)
    assert b"BIG-A" in content and b"RARE-" not in content
    first, second = (loaded.predict(X.assign(postcode=code)) for code in ("BIG-A", "BIG-B"))
    assert np.mean(first - second) == pytest.approx(3, abs=0.3)
    # Such a column is open: only new labels are no error.
    with pytest.warns(DataWarning, match="in 30 of 30 rows"):
        np.testing.assert_array_equal(
            loaded.predict(X[90:]), loaded.predict(X[90:].assign(postcode=None))
        )


@each_estimator
def test_labels_of_removed_rows_are_not_stored(create, people, tmp_path):
    X, y = people
    X = X.assign(ward=pd.Categorical(["north", "south", "SECRET"] * 40))
    is_kept = X.ward != "SECRET"
    content, _ = save_and_load(create().fit(X[is_kept], y[is_kept]), tmp_path)
    assert b"north" in content and b"SECRET" not in content


def test_labels_and_tasks_of_unlabelled_rows_are_not_stored(people, tmp_path):
    X, y = people
    X = X.assign(site=["a", "b", "SECRET-SITE"] * 40, ward=["x", "x", "SECRET-WARD"] * 40)
    with pytest.warns(DataWarning, match="Left out 40 rows"):
        model = CSMTLRegressor("site", "a").fit(X, y.mask(X.site == "SECRET-SITE"))
    assert b"SECRET" not in save_and_load(model, tmp_path)[0]


def test_a_new_task_stores_no_identifier(people, tmp_path):
    X, y = people
    X = X.assign(patient=[f"MRN-{row}" for row in range(120)])
    with pytest.warns(DataWarning, match="Left out column 'patient'"):
        base = CSMTLRegressor().fit(X[:100], y[:100])
    new = X[100:].assign(patient=["MRN-A", "MRN-B"] * 10, order=[f"ORD-{i}" for i in range(20)])
    new.loc[100, "sex"] = "SECRET"
    with pytest.warns(DataWarning) as caught:
        extended = base.with_task(new, y[100:], name="new")
    assert "in 1 of 20 rows" in str(caught[0].message)
    assert "Left out column 'order'" in str(caught[1].message)
    content, _ = save_and_load(extended, tmp_path)
    assert not any(text in content for text in (b"MRN-", b"ORD-", b"SECRET"))


@each_estimator
def test_a_declared_column_is_used_as_given(create):
    X = pd.DataFrame({"shop": pd.Categorical([f"s{row % 24}" for row in range(192)])})
    X.attrs["nominal"] = ["shop"]
    y = np.arange(192) % 24 % 3
    with warnings.catch_warnings(action="ignore"):
        model = create().fit(X, y)
    assert model.score(X, y) > 0.9


def test_an_identifier_reveals_no_diagnosis_on_the_command_line(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    patients = pd.DataFrame({"patient": [f"P{i:03}" for i in range(150)], "age": np.nan})
    patients["diagnosis"] = np.where(np.arange(150) < 27, "pos", "neg")
    patients.to_csv("ids.csv", index=False)
    pd.concat([patients] * 5).assign(age=rng.integers(20, 80, 750)).to_csv("all.csv", index=False)

    def compute_accuracy(*options):
        assert main(["train", "all.csv", "-o", "m.model", *options]) == 0
        assert main(["predict", "m.model", "ids.csv", "-o", "out.csv"]) == 0
        return (pd.read_csv("out.csv").prediction == patients.diagnosis).mean()

    assert compute_accuracy() == 0.82
    assert all("Left out column 'patient'" in text for text in capsys.readouterr())
    assert compute_accuracy("--nominal", "patient") == 1
    assert "Stored 150 of the 150 labels of column 'patient'" in capsys.readouterr().err


@each_estimator
def test_a_column_that_matches_nothing_is_an_error(create, people, tmp_path):
    X, y = people
    _, model = save_and_load(create().fit(X, y), tmp_path)
    for labels, listed in [
        (["M", "F"], "'M', 'F'"),
        (["M"], "'M'"),
        (["man"] * 5, "'man'"),
        ([1], "'1'"),
    ]:
        with pytest.raises(InputError, match=f"'sex'.* {listed}, but the model's are .*'Female'"):
            model.predict(pd.DataFrame({"x": 0.0, "sex": labels}))


@each_estimator
def test_a_rare_new_label_is_missing_and_counted(create, people):
    model = create().fit(*people)
    rows = pd.DataFrame({"x": 0.0, "sex": ["Other", "male", "?", None]})
    with pytest.warns(DataWarning, match="'sex' .* in 1 of 4 rows.*: 'Other'"):
        predictions = model.predict(rows)
    assert predictions[0] == predictions[2] == predictions[3]
    assert predictions[1] == pytest.approx(5, abs=0.3)
    with pytest.warns(DataWarning, match="in 1 of 1 rows"):
        assert model.predict(rows[:1]) == pytest.approx(predictions[0])


def test_other_labels_are_refused_in_a_new_task_and_a_secondary_file(people, tmp_path, capsys):
    X, y = people
    recoded = X.assign(sex=X.sex.str[0], x=X.x + 1)
    with pytest.raises(InputError, match="'M', 'F', but the model's are 'Female', 'Male'"):
        CSMTLRegressor().fit(X, y).with_task(recoded, y)
    X.assign(y=y).to_csv(first := tmp_path / "a.csv", index=False)
    recoded.assign(y=y).to_csv(second := tmp_path / "b.csv", index=False)
    assert main(["train", str(first), "-T", str(second), "-o", str(tmp_path / "m.model")]) == 1
    assert "holds 'M', 'F', but that of" in capsys.readouterr().err


def test_a_new_site_may_have_its_own_wards(sites):
    X = sites.drop(columns="sick").assign(ward=sites.site + sites.ward.fillna("east"))
    model = CSMTLClassifier("site", unknown_task="average").fit(X[20:], sites.sick[20:])
    with pytest.warns(DataWarning, match="'ward' .* in 20 of 20 rows"):
        assert model.score(X[:20], sites.sick[:20]) >= 0.7


def test_a_linear_perceptron_prints_its_weights_in_the_units_of_the_data():
    X = pd.DataFrame({"x": np.linspace(10, 50, 40)})
    text = MLPCSRegressor(hidden_layers=0).fit(X, 2 * X.x.to_numpy() + 1).describe()
    assert text.split("in the data's units:")[1].split() == [
        "target",
        "(bias)",
        "1.00",
        "x",
        "2.00",
    ]


def test_the_printed_model_names_its_target_and_escapes_control_characters(people):
    X, y = people
    X = X.assign(site=["a", "\x1b[2Jb\nc"] * 60)
    text = MLPCSRegressor("site", "a", epochs=1).fit(X, y).describe()
    assert "Target: 'y' (numeric)" in text
    assert "\\x1b[2Jb\\x0ac" in text and "\x1b" not in text
