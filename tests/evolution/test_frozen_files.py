"""Files that release 2.1.0 wrote load, and give the values that it computed."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from csmtl_weka.evolution import load, parity

DIRECTORY = Path(__file__).parent / "frozen/2.1.0"
EXPECTED = json.loads((DIRECTORY / "expected.json").read_text())
ROWS = pd.DataFrame(
    {
        "size": [40.0, np.nan, 61.5],
        "colour": ["red", "blue", None],
        "fresh": [True, False, True],
        "day": pd.to_datetime(["2020-01-05", "2020-02-01", "2020-03-01"]),
    }
)


def load_frozen_file(name):
    path = DIRECTORY / name
    return load(path) if path.suffix == ".json" else pickle.loads(path.read_bytes())


@pytest.mark.parametrize("extension", ["json", "pickle"])
@pytest.mark.parametrize("name", ["classifier", "regressor"])
def test_a_frozen_estimator_predicts_the_same(name, extension):
    estimator = load_frozen_file(f"{name}.{extension}")
    for model, expected in zip((estimator, estimator.truncated(2)), EXPECTED[name], strict=True):
        actual = getattr(model, "predict_proba", model.predict)(ROWS)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-12)
    assert clone(estimator).get_params()["evaluations"] == 1000


def test_a_pickled_network_and_result_are_complete():
    result = load_frozen_file("result.pickle")
    for network in load_frozen_file("network.pickle"), result.network(1, 1):
        np.testing.assert_allclose(network.predict(parity(3)[0]), EXPECTED["network"], atol=1e-12)
    np.testing.assert_array_equal(result.mse, EXPECTED["mse"])
    np.testing.assert_allclose(result.safe_mode()["mse"], EXPECTED["safe_mode_mse"])
