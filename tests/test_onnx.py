"""onnxruntime predicts as the model does, from the JSON export alone."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    InputError,
    MLPCSClassifier,
    MLPCSRegressor,
    load,
    read_table,
)
from csmtl_weka._json import to_json
from csmtl_weka.cli import main
from csmtl_weka.deployment import to_onnx

pytestmark = pytest.mark.filterwarnings("ignore::csmtl_weka.DataWarning")

MODELS = Path(__file__).with_name("models")
ESTIMATORS = [CSMTLClassifier, CSMTLRegressor, MLPCSClassifier, MLPCSRegressor]


def assert_roots_have_distinct_children(graph):
    """onnxruntime 1.22 to 1.25 take any other root for a leaf."""
    for node in graph.node:
        fields = {field.name: onnx.helper.get_attribute_value(field) for field in node.attribute}
        for root in fields.get("tree_roots", ()):
            assert fields["nodes_truenodeids"][root] != fields["nodes_falsenodeids"][root]
        for value in fields.values():
            if isinstance(value, onnx.GraphProto):
                assert_roots_have_distinct_children(value)


def create_session(export, **options):
    model = to_onnx(json.loads(to_json(export)), **options)
    onnx.checker.check_model(model, full_check=True)
    assert_roots_have_distinct_children(model.graph)
    return onnxruntime.InferenceSession(model.SerializeToString())


def run_session(session, frame):
    feeds = {}
    for column in session.get_inputs():
        values = frame[column.name]
        if column.type == "tensor(string)":
            values = values.astype("string").fillna("").to_numpy(object)
        elif values.dtype.kind == "M":
            values = ((values - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1)).to_numpy(float)
        else:
            values = values.to_numpy(float)
        feeds[column.name] = values[:, None]
    return session.run(None, feeds)


def assert_same_predictions(model, frame, session=None):
    if session is None:
        classes = list(map(str, model.classes_)) if hasattr(model, "classes_") else None
        session = create_session(model.export(), unknown_task=model.unknown_task, classes=classes)
    outputs = run_session(session, frame)
    expected = getattr(model, "predict_proba", model.predict)(frame)
    assert outputs[-1].shape == expected.shape
    np.testing.assert_allclose(outputs[-1], expected, rtol=1e-7, atol=1e-7)
    if hasattr(model, "classes_"):
        np.testing.assert_array_equal(outputs[0], model.classes_[outputs[1].argmax(1)].astype(str))


def fit_sites(estimator, sites, **options):
    y = sites.sick if "Classifier" in estimator.__name__ else sites.age**2
    return estimator("site", "a", **options).fit(sites.drop(columns="sick"), y)


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.model.gz")), ids=lambda path: path.name)
def test_released_models_convert(path):
    model = load(path).set_params(unknown_task="average")
    rows = pd.read_csv(MODELS / "rows.csv")
    noise = np.random.default_rng(0).random((len(rows), 120))
    rows = rows.join(pd.DataFrame(noise).add_prefix("n"))
    frame = pd.concat([rows.assign(site=task) for task in [*model.tasks_, "other"]])
    assert_same_predictions(model, frame.sample(frac=1, random_state=0))


@pytest.mark.parametrize("name", ["auto-one-hot", "auto-real", "paper-one-hot", "paper-real"])
def test_context_columns_select_the_task(name):
    model = load(MODELS / f"weka/2-{name}.model.gz").set_params(unknown_task="average")
    rows = read_table(MODELS / f"weka/{name.split('-', 1)[1]}.arff")
    if "depth" in rows:
        unknown = [rows.assign(depth=0.123), rows.assign(depth=np.nan)]
    else:
        unknown = [rows.assign(c0=value, c1=value, c2=0.0) for value in (0.0, 0.5, 1.0, np.nan)]
    assert_same_predictions(model, pd.concat([rows, *unknown]))


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_dates_outliers_and_unknown_values(estimator, sites, tmp_path):
    sites["seen"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(sites.age * 7, "D").dt.round("s")
    sites.loc[::7, "dose"] = np.nan
    model = fit_sites(estimator, sites, unknown_task="average")
    frame = pd.concat([sites.drop(columns="sick")] * 5, ignore_index=True)
    frame.loc[:2, "age"] = [5000, -1e300, np.nan]
    frame.loc[4:8, "ward"] = ["east ", "west", "NORTH", "NA", None]
    frame.loc[9:11, "site"] = ["other", None, "B"]
    # These numbers are also the export's codes for kinds of input.
    frame.loc[13:14, "dose"] = [-1, -2]
    frame.loc[12, "seen"] = pd.NaT
    model.export(tmp_path / "m.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    assert_same_predictions(model, frame, session)
    assert_same_predictions(model, frame[:1], session)
    assert len(run_session(session, frame[:0])[0]) == 0
    assert {column.name: (column.type, column.shape) for column in session.get_inputs()} == {
        name: ("tensor(string)" if name in ("site", "ward") else "tensor(double)", ["rows", 1])
        for name in frame
    }


def test_target_encoding_and_an_added_task_with_its_own_column():
    rng = np.random.default_rng(0)
    code = np.concatenate([np.arange(220) % 10, np.arange(110)])
    frame = pd.DataFrame({"site": rng.choice(["a", "b"], 330), "x": rng.normal(size=330)})
    frame["code"] = pd.Categorical([f"c{value}" for value in code])
    frame.attrs["nominal"] = ["code"]
    model = CSMTLRegressor("site").fit(frame, np.sin(code) + frame.x / 10)
    assert any(model.export()["learner"]["inputs"]["tables"])
    frame = frame[:200].assign(extra=rng.normal(size=200)).astype({"code": object})
    frame.loc[:59, "site"] = "new"
    frame.loc[[0, 100], "code"] = [None, "c999"]
    assert_same_predictions(model.with_task(frame[:60], frame.extra[:60] * 3), frame)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("columns", [["site"], ["constant"]])
def test_a_model_without_informative_inputs(estimator, columns, sites):
    X = sites.assign(constant=1.0)[columns]
    y = sites.ward.fillna("east") if "Classifier" in estimator.__name__ else sites.age
    assert_same_predictions(estimator("site" if "site" in X else None).fit(X, y), X)


def test_probabilities_follow_the_estimators_classes(sites, tmp_path):
    X = sites.drop(columns="sick")
    model = MLPCSClassifier("site").fit(X, pd.cut(X.age, 3, labels=["c2", "c10", "B"]).astype(str))
    model.export(tmp_path / "m.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == ["B", "c10", "c2"]
    assert_same_predictions(model, X, session)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"site": "other"}, "in column 'site', is none of the model's"),
        ({"site": ""}, "in column 'site', is none of the model's"),
        ({"ward": "N"}, "Column 'ward' has none of the model's labels"),
        ({"age": np.inf}, "infinite value"),
    ],
)
def test_the_graph_refuses_what_the_model_refuses(change, message, sites):
    model = fit_sites(MLPCSClassifier, sites)
    with pytest.raises(InputError):
        model.predict(sites.assign(**change))
    with pytest.raises(InvalidArgument, match=message):
        run_session(create_session(model.export()), sites.assign(**change))


def test_an_export_that_cannot_convert_names_the_cause(sites):
    export = load(MODELS / "2-auto-numbers.model.gz").export()
    with pytest.raises(InputError, match="format 99"):
        to_onnx(export | {"format": 99})
    with pytest.raises(InputError, match="unknown_task must be"):
        to_onnx(export, unknown_task="mean")
    for member in export["learner"]["members"]:
        member["bases"][0]["kind"] = "wavelet"
    with pytest.raises(InputError, match="kind 'wavelet'"):
        to_onnx(export)
    model = fit_sites(MLPCSClassifier, sites.rename(columns={"dose": "prediction"}))
    with pytest.raises(InputError, match="cannot be named 'prediction'"):
        to_onnx(model.export())


def test_the_train_command_exports(sites, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sites.rename(columns={"dose": "_1"}).to_csv("sites.csv", index=False)
    command = "train sites.csv --task site --primary a -o m.model --export m.onnx --learner paper"
    assert main([*command.split(), "--unknown-task", "average"]) == 0
    frame = pd.read_csv("sites.csv").replace({"site": {"b": "other"}})
    model = load("m.model").set_params(unknown_task="average")
    assert_same_predictions(model, frame, onnxruntime.InferenceSession("m.onnx"))


def test_skewed_inputs_and_targets():
    rng = np.random.default_rng(0)
    log_size = rng.normal(size=300)
    X = pd.DataFrame({"site": np.repeat(list("abc"), 100), "size": np.exp(1.5 * log_size)})
    y = np.exp(log_size + np.repeat([0, 0.5, 3], 100) + 0.1 * rng.normal(size=300))
    model = CSMTLRegressor("site", "a", random_state=0).fit(X, y)
    model = model.with_task(X[:20].assign(site="d"), 1000 * y[:20])
    learner = model.export()["learner"]
    assert any(learner["tasks"][0]["inverse_warps"])
    assert any(member["bases"][0].get("warp") for member in learner["members"])
    rows = pd.DataFrame({"site": np.repeat(list("abcd"), 4), "size": [-5, 0.1, 3, 1e9] * 4})
    assert_same_predictions(model, rows)
