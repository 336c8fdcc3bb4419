"""A value means the same in every container and dtype, for every estimator."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from csmtl_weka import (
    CSMTLClassifier,
    CSMTLRegressor,
    DataWarning,
    InputError,
    MLPCSRegressor,
    read_table,
)
from csmtl_weka._sources import read_sources
from csmtl_weka.evolution import EMTLRegressor

ESTIMATORS = {
    "auto": lambda: CSMTLRegressor("site", "a"),
    "paper": lambda: MLPCSRegressor("site", "a", epochs=30),
    "emtl": lambda: EMTLRegressor(3, evaluations=200, alpha=0.02),
}
each_estimator = pytest.mark.parametrize("create", ESTIMATORS.values(), ids=ESTIMATORS)


def create_table(seed, row_count=300):
    """Every number is exact in float32, and 300 rows exceed the size of the small-frame path."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "site": rng.choice(["a", "b"], row_count),
            "dose": rng.integers(-40, 40, row_count) / 8,
            "visits": rng.integers(0, 9, row_count),
            "smoker": rng.random(row_count) < 0.4,
            "ward": rng.choice(["north", "south", "east"], row_count),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(row_count), "D"),
            "weight": rng.integers(100, 200, row_count) / 2,
        }
    )
    days = (X.day - X.day.min()).dt.days
    y = X.dose + 4 * X.smoker + 3 * (X.ward == "east") + days / 50 + X.visits / 3
    X.loc[[3, 17], "dose"] = X.loc[5, "ward"] = None
    X.loc[7, "day"] = pd.NaT
    return X, y.rename("y")


def to_text(column, missing):
    return column.astype(object).map(str, na_action="ignore").fillna(missing)


COLUMN_CONVERSIONS = {
    "site": [lambda c: c.astype("category"), lambda c: c.astype(object)],
    "dose": [
        lambda c: c.astype("float32"),
        lambda c: c.astype("Float64"),
        lambda c: c.astype("double[pyarrow]"),
        lambda c: c.astype(object).where(c.notna(), "?"),
        lambda c: c.map(Decimal, na_action="ignore").astype(object).where(c.notna(), None),
        lambda c: to_text(c, "NA"),
    ],
    "visits": [lambda c, to=to: c.astype(to) for to in ("uint8", "Int64", float, object, str)],
    "smoker": [
        lambda c, to=to: c.astype(to)
        for to in (int, float, "boolean", "bool[pyarrow]", object, str, "category")
    ],
    "ward": [
        lambda c: c.astype("category"),
        lambda c: c.astype(pd.CategoricalDtype(["south", "unused", "north", "east"])),
        lambda c: c.astype("string"),
        lambda c: c.astype(pd.ArrowDtype(pa.string())),
        lambda c: to_text(c, "?"),
        lambda c: to_text(c, "").astype("category"),
    ],
    "day": [
        lambda c: c.dt.date,
        lambda c: c.dt.to_period("D"),
        lambda c: c.dt.as_unit("s"),
        lambda c: c.dt.as_unit("ns").astype(object),
        lambda c: c.dt.tz_localize("UTC").dt.tz_convert("America/Los_Angeles"),
        lambda c: c.astype(pd.ArrowDtype(pa.date32())),
        lambda c: c.dt.strftime("%Y-%m-%d"),
    ],
}


def list_variants(X, rng, directory):
    """X with each conversion at least once, in random combinations, and in each container."""
    orders = {name: rng.permutation(len(all_)) for name, all_ in COLUMN_CONVERSIONS.items()}
    for index in range(max(map(len, orders.values()))):
        converted = {
            name: COLUMN_CONVERSIONS[name][order[index % len(order)]](X[name])
            for name, order in orders.items()
        }
        yield X.assign(**converted)[rng.permutation(X.columns)]
    polars = pl.from_pandas(X).select(rng.permutation(X.columns))
    yield polars
    yield polars.cast({"day": pl.Date, "ward": pl.Categorical, "site": pl.Enum(["b", "a"])})
    yield pa.table(X.assign(day=X.day.dt.date, ward=X.ward.astype("category")))
    yield pa.RecordBatch.from_pandas(X)
    X.to_csv(directory / "table.csv", index=False)
    X.to_excel(directory / "table.xlsx", index=False)
    yield read_table(directory / "table.csv")
    yield read_table(directory / "table.xlsx")


@each_estimator
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.filterwarnings("error::csmtl_weka.errors.DataWarning")
def test_one_table_in_every_container_gives_one_prediction(create, seed, tmp_path):
    X, y = create_table(seed)
    model = create().fit(X, y)
    expected = model.predict(X)
    assert np.corrcoef(expected, y)[0, 1] > 0.9
    for index, variant in enumerate(list_variants(X, np.random.default_rng(seed), tmp_path)):
        np.testing.assert_allclose(model.predict(variant), expected, rtol=1e-9)
        for rows in slice(0, 8), slice(3, 4), slice(5, 6), slice(7, 8):
            np.testing.assert_allclose(model.predict(variant[rows]), expected[rows], atol=1e-5)
        # The ensemble is slow to fit, and shares its encoding with the perceptron.
        if index == 0 or (seed == 0 and not isinstance(model, CSMTLRegressor)):
            np.testing.assert_allclose(create().fit(variant, y).predict(X), expected, rtol=1e-9)
    np.testing.assert_allclose(model.predict(X.to_numpy()), expected, rtol=1e-9)
    np.testing.assert_allclose(model.predict(X.to_numpy().tolist()), expected, rtol=1e-9)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("kind", [CSMTLRegressor, MLPCSRegressor, EMTLRegressor])
def test_a_boolean_column_equals_zeros_and_ones_in_an_array(kind):
    X = create_table(0, 60)[0][["visits", "smoker"]]
    y = 5.0 * X.smoker
    model = kind().fit(X, y)
    np.testing.assert_array_equal(model.predict(X.to_numpy(float)), model.predict(X))
    np.testing.assert_allclose(model.predict(X), y, atol=0.2)


@each_estimator
def test_a_column_of_the_wrong_type_is_refused(create):
    X, y = create_table(0, 40)
    model = create().fit(X, y)
    for row_count in 1, 400:
        rows = X.sample(row_count, replace=True, random_state=0)
        with pytest.raises(InputError, match="'day' of X must hold dates, not numbers"):
            model.predict(rows.assign(day=20200101))
        with pytest.raises(InputError, match="'dose' of X must hold numbers, not dates"):
            model.predict(rows.assign(dose=datetime.date(2020, 1, 1)))
        with pytest.raises(InputError, match=r"row 1, column 'dose'.*'high'"):
            model.predict(rows.assign(dose="high"))
    with pytest.raises(InputError, match=r"row 3, column 'weight'.*'heavy'.*categorical dtype"):
        create().fit(X.assign(weight=X.weight.astype(object).mask(X.index == 2, "heavy")), y)


@each_estimator
def test_a_column_that_the_model_lacks_may_hold_anything(create):
    X, y = create_table(0)
    model = create().fit(X, y)
    extended = X.assign(notes=[*range(299), "see chart"], phase=1j)
    np.testing.assert_array_equal(model.predict(extended), model.predict(X))
    np.testing.assert_array_equal(model.predict(extended[-2:]), model.predict(X[-2:]))


@pytest.mark.parametrize("create", [*ESTIMATORS.values(), lambda: MLPCSRegressor(epochs=5)])
@pytest.mark.filterwarnings("ignore::csmtl_weka.errors.DataWarning")
def test_a_column_that_was_empty_in_training_may_hold_anything(create):
    X, y = create_table(0, 40)
    model = create().fit(X.assign(extra=None), y)
    np.testing.assert_array_equal(
        model.predict(X.assign(extra="shed")), model.predict(X.assign(extra=None))
    )


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table])
def test_any_frame_is_a_source_and_keeps_its_column_names(convert):
    X, y = create_table(0, 40)
    model = CSMTLRegressor("site").fit(convert(X), pl.Series("y", y))
    assert model.feature_names_in_.tolist() == X.columns.tolist()
    table = X.assign(y=y)
    sources = read_sources(convert(table[:20]), convert(table[20:]))
    np.testing.assert_array_equal(sources.secondary[0].values[:, -1], y[20:])


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_the_text_na_is_missing_unless_its_column_is_declared(dtype):
    X = pd.DataFrame({"region": pd.Series(["NA", "EU"] * 10, dtype=dtype)})
    y = np.tile([1.0, 0.0], 10)
    with pytest.warns(DataWarning, match="'NA' in column 'region' counts as missing"):
        assert MLPCSRegressor().fit(X, y).export()["inputs"][0]["labels"] == ["EU"]
    X.attrs["nominal"] = ["region"]
    np.testing.assert_allclose(MLPCSRegressor().fit(X, y).predict(X), y, atol=0.01)


def test_a_task_name_is_text(tmp_path):
    offsets = {"1.1": 0.0, "1.10": 10.0, "2": 20.0}
    X = pd.DataFrame({"site": np.repeat(list(offsets), 20), "x": np.tile(np.arange(20.0), 3)})
    y = X.site.map(offsets) + X.x / 10
    X.assign(y=y).to_csv(tmp_path / "wards.csv", index=False)
    sources = read_sources(tmp_path / "wards.csv", task="site", primary="1.1")
    assert sources.primary.types[0] == list(offsets)
    for data, task_column in (X, "site"), (X.to_numpy(str), 0):
        model = CSMTLRegressor(task_column, "1.10").fit(data, y)
        assert model.tasks_ == ["1.10", "1.1", "2"]
        np.testing.assert_allclose(model.predict(data), y, atol=0.5)


def test_an_unused_category_of_the_target_is_no_class():
    X = pd.DataFrame({"x": np.arange(40.0)})
    y = pd.Series(np.where(X.x < 20, "low", "high")).astype(
        pd.CategoricalDtype(["low", "medium", "high"])
    )
    model = CSMTLClassifier().fit(X, y)
    assert model.classes_.tolist() == ["high", "low"]
    assert model.predict_proba(X).shape == (40, 2)
    assert model.predict(X[::39]).tolist() == ["low", "high"]
