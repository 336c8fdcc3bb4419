"""A table's task column, whose labels are different problems."""

from typing import Any

import numpy as np
import pandas as pd

from csmtl_weka._frames import format_label, is_frame, to_pandas
from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import MAX_TASKS, check_limit, format_names
from csmtl_weka.tables import respell

# Fewer rows could not be both trained on and held out, and suggest an identifier.
_MIN_MEAN_ROW_COUNT = 2


def split_task_column(
    X: Any, column: str | None, task: Any = None
) -> tuple[Any, np.ndarray | None]:
    """`X` without `column`, and each row's task as text. `task` overrides the column's labels."""
    if column is None:
        return X, None
    if not is_frame(X):
        raise InputError(f"task_column={column!r} needs a DataFrame, not a {type(X).__name__}.")
    X = to_pandas(X)
    inputs = X.drop(columns=column, errors="ignore")
    if task is not None:
        return inputs, np.full(len(X), format_label(task), object)
    if list(X.columns).count(column) != 1:
        raise InputError(f"There must be exactly one task column {column!r}.")
    if (is_missing := X[column].isna().to_numpy()).any():
        raise InputError(f"The task column {column!r} is missing in row {is_missing.argmax() + 1}.")
    codes, names = pd.factorize(X[column])
    return inputs, np.array(list(map(format_label, names.tolist())), object)[codes]


def group_rows(labels: np.ndarray) -> dict[str, np.ndarray]:
    """The row indices of each task, in the order of their names."""
    groups = pd.Series(labels).groupby(labels).indices
    advice = "Is the task column an identifier?"
    check_limit(len(groups), MAX_TASKS, "The number of tasks", advice)
    if len(groups) > 1 and len(labels) < _MIN_MEAN_ROW_COUNT * len(groups):
        raise InputError(f"{len(labels)} rows are too few for {len(groups)} tasks. {advice}")
    return {name: groups[name] for name in sorted(groups)}


def match_tasks(labels: np.ndarray, task_names: list[str]) -> np.ndarray:
    """Each label's index in `task_names`."""
    codes, distinct = pd.factorize(labels)
    indices = pd.Index(task_names).get_indexer(
        respell(list(distinct), task_names, match_fractions=False)
    )
    if (indices < 0).any():
        raise InputError(
            f"There is no network for the task {format_names(list(distinct[indices < 0]))}. "
            f"The tasks are {format_names(task_names)}."
        )
    return indices[codes]
