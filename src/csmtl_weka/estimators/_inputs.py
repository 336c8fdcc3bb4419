"""Convert what scikit-learn's users pass as X to tables."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from csmtl_weka._bridge.tables import Table
from csmtl_weka._frames import (
    ColumnType,
    check_not_empty,
    encode_frame,
    get_declared_columns,
    is_frame,
    to_pandas,
)
from csmtl_weka.errors import InputError
from csmtl_weka.tables import find_name


def validate_features(X: Any, name: str = "X") -> Any:
    """Return X as a pandas DataFrame, an array of floats or a CSR matrix."""
    if is_frame(X):
        frame = to_pandas(X)
        check_not_empty(frame, name)
        return frame
    array = check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False)
    if sparse.issparse(array):
        array = sparse.csr_array(array, dtype=float, copy=True)
        array.sum_duplicates()
        return array
    if array.dtype.kind in "biuf":
        return array.astype(float, copy=False)
    # NumPy converts every cell of a list to text if one is text.
    return pd.DataFrame(np.array(X, object) if isinstance(X, list) else array).add_prefix("x")


def get_column_names(X: Any) -> list[str]:
    """The names of the columns of a validated X."""
    if isinstance(X, pd.DataFrame):
        return list(map(str, X.columns.tolist()))
    return [f"x{index}" for index in range(X.shape[1])]


def create_table(
    X: Any, name: str, columns: list[str], expected_types: Mapping[str, ColumnType]
) -> Table:
    """The table for a validated X, whose columns are named `columns` in order."""
    if not isinstance(X, pd.DataFrame):
        for column in columns:
            if expected_types.get(column) == "date":
                raise InputError(f"Column {column!r} of {name} must hold dates, not numbers.")
        return Table(name, columns, ["numeric"] * len(columns), X)
    if columns != get_column_names(X):
        X = X.set_axis(columns, axis=1)
    encoded = encode_frame(X, name, expected_types)
    return Table(name, columns, encoded.types, encoded.values, declared=get_declared_columns(X))


def append_targets(
    table: Table, names: list[str], values: np.ndarray, column_type: ColumnType
) -> Table:
    """`values` is rows by `names`."""
    if sparse.issparse(table.values):
        joined = sparse.csr_array(sparse.hstack([table.values, values])).sorted_indices()
    else:
        input_count = len(table.columns)
        joined = np.empty_like(table.values, shape=(len(values), input_count + len(names)))
        joined[:, :input_count], joined[:, input_count:] = table.values, values
    types = [*table.types, *[column_type] * len(names)]
    return replace(table, columns=[*table.columns, *names], types=types, values=joined)


def find_task_index(X: Any, column: str | int) -> int:
    """The index of the task column in a validated X. `column` is its name or index."""
    names = list(X.columns) if isinstance(X, pd.DataFrame) else []
    if column in names:
        return names.index(column)
    if isinstance(column, Integral) and -X.shape[1] <= column < X.shape[1]:
        return int(column) % X.shape[1]
    texts = list(map(str, names))
    if isinstance(column, str) and (match := find_name(column, texts)) is not None:
        return texts.index(match)
    hint = "" if names else " For an array, give its index."
    raise InputError(f"X has no task column {column!r}.{hint}")


def get_task_values(X: Any, column: str | int) -> pd.Series:
    X = validate_features(X)
    index = find_task_index(X, column)
    if isinstance(X, pd.DataFrame):
        return X.iloc[:, index]
    return pd.Series((X[:, [index]].toarray() if sparse.issparse(X) else X[:, index]).ravel())
