"""The three task domains of the csMTL paper, reconstructed.

Each function takes one row count for each task and returns a frame with the columns `task` (T0, T1
and so on, where T0 is the primary), the inputs and `class` (no or yes). Rows are grouped by task,
and within a task any slice of them is a random sample, so a slice of T0 can serve as a test set.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from csmtl_weka.errors import CsmtlError, InputError
from csmtl_weka.tables import read_table

MAX_ROWS = 10_000_000

# Each task joins two clauses with "and". Clause k is: I(2k) > 0.5 or I(2k+1) > 0.5.
_CLAUSES = ((0, 1), (0, 2), (1, 2), (0, 3), (1, 4), (3, 4))
# Each task's (a, b, w) in |a(x - 0.5) + b(y - 0.5)| < w.
_BANDS = (
    (1, 1, 0.25),
    (1, -0.2, 0.2),
    (1, -1, 0.25),
    (-0.5, 1, 0.225),
    (0, 1, 0.2),
    (0.5, 1, 0.2),
    (1, 0.2, 0.2),
)
_COVER_TYPES = (1, 2, 3, 4, 5, 6)
_COVER_TYPE_COLUMN = "Cover_Type"
_COVER_INPUTS = (
    "Elevation",
    "Aspect",
    "Slope",
    "Horizontal_Distance_To_Hydrology",
    "Vertical_Distance_To_Hydrology",
    "Horizontal_Distance_To_Roadways",
    "Hillshade_9am",
    "Hillshade_Noon",
    "Hillshade_3pm",
    "Horizontal_Distance_To_Fire_Points",
)
_COVER_COLUMNS = (*_COVER_INPUTS, _COVER_TYPE_COLUMN)
# UCI's file has 44 indicator columns between the inputs and the type.
_UCI_COLUMN_INDICES = (*range(10), 54)

_TaskData = tuple[np.ndarray, np.ndarray]


def logic(sizes: Sequence[int] = (50, *[200] * 5), seed: int = 0) -> pd.DataFrame:
    """Draw up to six tasks, each a logical rule over four of ten uniform inputs."""

    def compute_labels(task: int, inputs: np.ndarray) -> np.ndarray:
        clauses = (inputs[:, 0::2] > 0.5) | (inputs[:, 1::2] > 0.5)
        first, second = _CLAUSES[task]
        return clauses[:, first] & clauses[:, second]

    _check_sizes(sizes, len(_CLAUSES), seed)
    return _generate_synthetic(compute_labels, [f"I{i}" for i in range(10)], sizes, seed)


def band(sizes: Sequence[int] = (16, *[50] * 6), seed: int = 0) -> pd.DataFrame:
    """Draw up to seven tasks, each a band through the middle of the unit square."""

    def compute_labels(task: int, inputs: np.ndarray) -> np.ndarray:
        a, b, half_width = _BANDS[task]
        x, y = inputs.T - 0.5
        return abs(a * x + b * y) < half_width

    _check_sizes(sizes, len(_BANDS), seed)
    return _generate_synthetic(compute_labels, ["x", "y"], sizes, seed)


def covertype(
    sizes: Sequence[int] = (44, *[300] * 5),
    seed: int = 0,
    *,
    primary: int = 1,
    source: str | os.PathLike[str] | pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Draw up to six tasks, each one forest cover type against the other five, half and half.

    T0 is the type `primary`, and the other types follow it in rotation. No row is used twice.
    `source` is what `load_covertype` takes or, to save time over many draws, what it returns.
    """
    _check_sizes(sizes, len(_COVER_TYPES), seed)
    if primary not in _COVER_TYPES:
        raise InputError(f"The primary cover type must be from 1 to 6, not {primary}.")
    table = source if isinstance(source, pd.DataFrame) else load_covertype(source)
    inputs, cover_types = (
        table[list(_COVER_INPUTS)].to_numpy(float),
        table[_COVER_TYPE_COLUMN].to_numpy(),
    )
    rng = np.random.default_rng(seed)
    is_unused = np.isin(cover_types, _COVER_TYPES)

    def sample_task(cover_type: int, row_count: int) -> _TaskData:
        # Rows come in pairs of one yes and one no, so every slice is balanced too.
        first = rng.random((row_count + 1) // 2) < 0.5
        is_positive = np.column_stack([first, ~first]).ravel()[:row_count]
        rows = np.empty(row_count, int)
        for label in (True, False):
            candidate_rows = np.flatnonzero(is_unused & ((cover_types == cover_type) == label))
            required_count = np.count_nonzero(is_positive == label)
            if required_count > len(candidate_rows):
                relation = "of" if label else "outside"
                raise InputError(
                    f"The data has {len(candidate_rows):,} unused rows {relation} cover "
                    f"type {cover_type}, and its task needs {required_count:,}. Ask for fewer rows."
                )
            rows[is_positive == label] = rng.choice(candidate_rows, required_count, replace=False)
        is_unused[rows] = False
        return inputs[rows], is_positive

    return _build_frame(
        list(map(sample_task, np.roll(_COVER_TYPES, 1 - primary), sizes)), _COVER_INPUTS
    )


def load_covertype(
    path: str | os.PathLike[str] | None = None, *, encoding: str = "utf-8"
) -> pd.DataFrame:
    """Return the ten quantitative inputs and `Cover_Type` of UCI's Covertype data.

    `path` is UCI's own covtype.data or covtype.data.gz, or a table with those columns among others.
    Without it, scikit-learn downloads the data once and keeps it in its data directory.
    """
    if path is None:
        return _download_covertype()
    if ".data" in Path(path).suffixes:
        try:
            table = pd.read_csv(path, header=None, usecols=_UCI_COLUMN_INDICES, dtype=float)
        except (EOFError, ValueError):
            raise InputError(f"Cannot read {path}: it is not rows of 55 numbers.") from None
        if table.isna().any(axis=None):
            raise InputError(f"Cannot read {path}: a row has fewer than 55 numbers.")
        return table.set_axis(_COVER_COLUMNS, axis=1)
    schema = pd.DataFrame(columns=_COVER_COLUMNS, dtype=float)
    table = read_table(path, like=schema, encoding=encoding, columns=_COVER_COLUMNS)
    if missing_columns := [name for name in _COVER_COLUMNS if name not in table]:
        raise InputError(f"{path} is not Covertype data: it has no column {missing_columns[0]!r}.")
    return table[list(_COVER_COLUMNS)]


def with_contexts(frame: pd.DataFrame) -> pd.DataFrame:
    """Replace `task` with the paper's one-hot context columns: c0, c1 and so on."""
    contexts = pd.get_dummies(frame["task"], dtype=float)
    contexts.columns = [f"c{task}" for task in range(contexts.shape[1])]
    return pd.concat([contexts, frame.drop(columns="task")], axis=1)


def _download_covertype() -> pd.DataFrame:
    from sklearn.datasets import fetch_covtype

    try:
        inputs, cover_types = fetch_covtype(return_X_y=True)
    except OSError as error:
        raise CsmtlError(
            f"Cannot download the Covertype data: {error}. Give a local copy of covtype.data.gz."
        ) from None
    return pd.DataFrame(np.column_stack([inputs[:, :10], cover_types]), columns=_COVER_COLUMNS)


def _check_sizes(sizes: Sequence[int], max_task_count: int, seed: int) -> None:
    if not 1 <= len(sizes) <= max_task_count:
        raise InputError(
            f"This domain has {max_task_count} tasks, and there are {len(sizes)} sizes."
        )
    if min(sizes) < 0 or seed < 0:
        raise InputError("Sizes and the seed must be 0 or more.")
    if sum(sizes) > MAX_ROWS:
        raise InputError(f"Too many rows: {sum(sizes):,}, and the limit is {MAX_ROWS:,}.")


def _generate_synthetic(
    compute_labels: Callable[[int, np.ndarray], np.ndarray],
    names: Sequence[str],
    sizes: Sequence[int],
    seed: int,
) -> pd.DataFrame:
    tasks = []
    for task, row_count in enumerate(sizes):
        # A separate random stream makes each task's rows independent of the other sizes.
        inputs = np.random.default_rng([seed, task]).random((row_count, len(names))).round(4)
        tasks.append((inputs, compute_labels(task, inputs)))
    return _build_frame(tasks, names)


def _build_frame(tasks: Sequence[_TaskData], names: Sequence[str]) -> pd.DataFrame:
    inputs, is_positive = map(np.concatenate, zip(*tasks, strict=True))
    codes = np.repeat(range(len(tasks)), [len(rows) for rows, _ in tasks])
    frame = pd.DataFrame(inputs, columns=names)
    frame.insert(0, "task", pd.Categorical.from_codes(codes, [f"T{i}" for i in range(len(tasks))]))
    frame["class"] = pd.Categorical.from_codes(is_positive.astype(int), ["no", "yes"])
    return frame
