"""Files of every released format open whole. Never write the files in models/ again."""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from csmtl_weka import load, start_jvm

DIRECTORY = Path(__file__).with_name("models")
MODELS = sorted(path.name.split(".")[0] for path in DIRECTORY.glob("*.model.gz"))


def read_expected(name):
    return json.loads((DIRECTORY / f"{name}.json").read_text())


def read_rows():
    """Some models also read the columns n0 to n119."""
    table = pd.read_csv(DIRECTORY / "rows.csv")
    extra = np.outer(np.arange(1, len(table) + 1), np.arange(3, 123)) % 7 / 7
    return table.join(pd.DataFrame(extra).add_prefix("n"))


def predict_rows(model, task):
    return getattr(model, "predict_proba", model.predict)(read_rows(), task=task)


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_predicts_as_it_did_also_after_saving_again(name, tmp_path):
    version, kind = name.split("-", 1)
    expected = (read_expected("2-expected-more") | read_expected(f"{version}-expected"))[kind]
    original = load(DIRECTORY / f"{name}.model.gz")
    original.save(tmp_path / "migrated.model")
    migrated = load(tmp_path / "migrated.model")
    assert original.tasks_ == list(expected)
    for task, predictions in expected.items():
        np.testing.assert_allclose(predict_rows(original, task), predictions, rtol=1e-5, atol=1e-9)
        np.testing.assert_array_equal(predict_rows(migrated, task), predict_rows(original, task))
    assert migrated.export() == original.export()
    assert migrated.describe() == original.describe()


def test_the_current_format_is_frozen():
    current = load(DIRECTORY / f"{MODELS[0]}.model.gz").export()["format"]
    assert {int(name.split("-")[0]) for name in MODELS} == set(range(1, current + 1))


@pytest.mark.parametrize(("name", "expected"), read_expected("expected-new-task").items())
def test_a_saved_model_takes_a_new_task(name, expected):
    model = load(DIRECTORY / f"{name}.model.gz")
    rows = read_rows().assign(site="new")
    if not hasattr(model, "classes_"):
        y = rows.age / 10
    elif len(model.classes_) > 2:
        y = ((rows.age - 30) * 1.5).astype(int).clip(0, 59).map("c{:02}".format)
    else:
        y = rows.sick
    extended = model.with_task(rows[model.feature_names_in_], y)
    # The heads are those of 2.1.0. The task's forest has larger leaves, which moves the weights.
    heads = extended.export()["learner"]["tasks"][-1]["heads"]
    pairs = zip(heads, read_expected("expected-new-task-heads")[name], strict=True)
    shared_heads = [(actual, frozen) for actual, frozen in pairs if actual and frozen]
    assert shared_heads
    # The new targets of these two are in other units, which now gives the task its own scale.
    is_rescaled = name in ("1-auto-numbers", "2-auto-numbers")
    assert all(actual == frozen for actual, frozen in shared_heads) != is_rescaled
    np.testing.assert_allclose(predict_rows(extended, "new"), expected, rtol=0.04, atol=0.05)
    for task in model.tasks_:
        np.testing.assert_array_equal(predict_rows(extended, task), predict_rows(model, task))


@pytest.mark.parametrize(("name", "expected"), read_expected("2-expected-pickles").items())
def test_a_pickle_predicts_as_it_did(name, expected):
    model = pickle.loads(gzip.decompress((DIRECTORY / f"2-{name}.pickle.gz").read_bytes()))
    assert type(model).__name__ == name
    assert model.get_params()["primary"] == "a"
    assert "primary='a'" in repr(model)
    np.testing.assert_allclose(predict_rows(model, "b"), expected, rtol=1e-9)


@pytest.mark.parametrize(("name", "expected"), read_expected("weka/2-expected").items())
def test_wekas_own_loader_opens_contexts_and_filtered_classifiers(name, expected, tmp_path):
    start_jvm()
    import jpype

    path = tmp_path / "plain.model"
    path.write_bytes(gzip.decompress((DIRECTORY / f"weka/2-{name}.model.gz").read_bytes()))
    classifier = jpype.JClass("weka.core.SerializationHelper").read(str(path))
    text = (DIRECTORY / f"weka/{name.split('-', 1)[1]}.arff").read_text()
    rows = jpype.JClass("weka.core.Instances")(jpype.JClass("java.io.StringReader")(text))
    rows.setClassIndex(rows.numAttributes() - 1)
    copy = jpype.JClass("weka.classifiers.AbstractClassifier").makeCopy(classifier)
    for loaded in (classifier, copy):
        predictions = [list(loaded.distributionForInstance(row)) for row in rows]
        np.testing.assert_allclose(predictions, expected, rtol=1e-9)


def test_format_1_leaves_products_unbounded():
    members = load(DIRECTORY / "1-auto-numbers.model.gz").export()["learner"]["members"]
    assert members[1]["bases"] == [{"kind": "quadratic", "reach": 1000}]
