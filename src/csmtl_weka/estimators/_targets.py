"""Read a y of several targets, and score predictions of it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy import sparse

from csmtl_weka._frames import is_frame, to_pandas
from csmtl_weka.errors import InputError

_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")


def to_target_frame(y: Any, names: Sequence[str] = ()) -> pd.DataFrame | None:
    """Return y with a named column for each target, or None if it is a single target.

    `names` are the targets of a fitted model that has several. They name an array's columns, and
    make one named column a subset of the targets.
    """
    if is_frame(y):
        frame = to_pandas(y)
    elif names and isinstance(getattr(y, "name", None), str):
        frame = pd.DataFrame({y.name: y if isinstance(y, pd.Series) else np.asarray(y)})
    else:
        values = y.toarray() if sparse.issparse(y) else np.asarray(y)
        if values.ndim != 2 and not names:
            return None
        if names and values.shape[1:] != (len(names),):
            raise InputError(
                f"y has shape {values.shape}, but the model has the targets {list(names)}. Give a "
                "column for each, or a frame or Series that names its targets."
            )
        # NumPy converts every cell of a list to text if one is text.
        cells = np.array(y, object) if values.dtype.kind == "U" else values
        columns = list(names) or [f"y{index}" for index in range(values.shape[1])]
        frame = pd.DataFrame(cells, columns=columns)
    if frame.shape[1] < (1 if names else 2):
        return None
    frame = frame.rename(columns=str)
    if frame.columns.has_duplicates:
        duplicate = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"y has more than one column {duplicate!r}.")
    return frame


def stack_targets(targets: pd.DataFrame, expects_classes: bool) -> np.ndarray:
    """Concatenate the columns, after checking that all hold numbers or all hold classes."""
    known = {name: column.dropna().astype(object) for name, column in targets.items()}
    measured = [name for name in known if len(known[name])]
    numeric = [name for name in measured if infer_dtype(known[name]) in _NUMBER_KINDS]
    labelled = [name for name in measured if name not in numeric]
    if expects_classes and not labelled:
        labelled = [name for name in numeric if not (known[name].astype(float) % 1).any()]
        numeric = [name for name in numeric if name not in labelled]
    if numeric and labelled:
        raise InputError(
            f"The target {numeric[0]!r} holds numbers and {labelled[0]!r} holds classes, but "
            "several targets must be all numbers or all classes. Fit a model for each kind, or "
            "code the classes as numbers for a regressor."
        )
    cells = targets.astype(object).to_numpy(object, na_value=np.nan)
    return cells.ravel("F") if expects_classes else cells.ravel("F").astype(float)


def score_targets(
    metric: Callable[..., float],
    y: Any,
    predictions: np.ndarray,
    names: list[str],
    sample_weight: Any,
) -> float:
    """Average `metric` over the targets in y, each on the rows that have it."""
    targets = to_target_frame(y, names)
    if targets is None or not set(targets) <= set(names):
        raise InputError(f"y must hold some of the model's targets, {names}, and no others.")
    scores = []
    for name, column in targets.items():
        is_known = column.notna().to_numpy()
        if is_known.any():
            weights = None if sample_weight is None else np.asarray(sample_weight)[is_known]
            actual = np.asarray(column[is_known].tolist())
            predicted = predictions[is_known, names.index(str(name))]
            scores.append(metric(actual, predicted, sample_weight=weights))
    if not scores:
        raise InputError("y has no value to score.")
    # R² is undefined for a target with one row.
    return float(np.nanmean(scores))
