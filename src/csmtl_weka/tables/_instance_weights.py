"""Keep ARFF instance weights with their rows when a frame is filtered or reordered."""

from array import array
from typing import Any

import numpy as np
import pandas as pd

from csmtl_weka.errors import InputError


class _FileWeights(array):
    """One weight for each row of `rows`, the frame as it was read.

    pandas copies and compares attrs, which is slow for a list and fails for an ndarray.
    """

    rows: pd.DataFrame

    def __deepcopy__(self, memo: Any) -> "_FileWeights":
        return self


def set_weights(frame: pd.DataFrame, weights: Any) -> None:
    file_weights = _FileWeights("d", weights)
    file_weights.rows = frame.copy()
    frame.attrs["weights"] = file_weights


def get_weights(frame: pd.DataFrame) -> np.ndarray | None:
    """Return the weight of each row of `frame`, or None if it has no `attrs["weights"]`.

    Weights from `read_table` follow the index. Any others apply by position.
    """
    if (weights := frame.attrs.get("weights")) is None:
        return None
    if not isinstance(weights, _FileWeights):
        if len(weights) != len(frame):
            raise InputError(f"The frame has {len(weights)} weights for {len(frame)} rows.")
        return np.asarray(weights, float)
    for indices in weights.rows.index.get_indexer(frame.index), np.arange(len(weights)):
        is_valid = len(indices) == len(frame) and (indices >= 0).all()
        if is_valid and _has_same_rows(frame, weights.rows, indices):
            return np.asarray(weights)[indices]
    raise InputError(
        'The ARFF weights in attrs["weights"] no longer match the rows. Keep the index when you '
        'select or sort rows, or set attrs["weights"] to one weight for each row.'
    )


def _has_same_rows(frame: pd.DataFrame, file_rows: pd.DataFrame, indices: np.ndarray) -> bool:
    """False if over a third of the comparable columns have the file's values in other rows.

    That indicates a stale index. A transformed column has new values, and does not count.
    """
    balance = 0
    for name in frame.columns.intersection(file_rows.columns):
        actual, original = frame[name], file_rows[name]
        if actual.dtype == original.dtype and original.nunique(dropna=False) > 1:
            if actual.array.equals(original.array.take(indices)):
                balance += 1
            elif actual.isin(original).all():
                balance -= 2
    return balance >= 0
