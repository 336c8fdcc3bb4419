"""Read the training and test files of `csmtl evolve`."""

import argparse
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from csmtl_weka._sources import find_column, is_nominal_target
from csmtl_weka.errors import InputError
from csmtl_weka.tables import read_table

Rows = tuple[pd.DataFrame, pd.Series]


class TrainingTable(NamedTuple):
    X: pd.DataFrame
    y: pd.Series
    test: Rows | None
    task_column: str | None
    classify: bool


def read_training_table(arguments: argparse.Namespace, initial: Any) -> TrainingTable:
    """The file is parsed as the `initial` estimator's training file was, if there is one."""
    path, read = arguments.file, partial(read_table, encoding=arguments.encoding)
    if initial is not None and not hasattr(initial, "header"):
        raise InputError(f"{arguments.initial} was not evolved on a table, so it has no columns.")
    names = read(path, columns=[]).attrs["skipped"]
    nominal = [find_column(names, name, path) for name in arguments.nominal or ()]
    ignored = [find_column(names, name, path) for name in arguments.ignore or ()]
    task = arguments.task or (initial and initial.task_column)
    task = task and find_column(names, task, path)
    candidates = [name for name in names if name not in (*ignored, task)]
    target = arguments.target or (initial and initial.target_name_) or (candidates or names)[-1]
    target = find_column(names, target, path)
    if target == task:
        raise InputError(f"The column {task!r} cannot be both the target and the task.")
    frame = read(
        path,
        like=initial and initial.header(),
        columns=[*candidates, target, *[task] * bool(task)],
        nominal=[name for name in (*nominal, task) if name and name != target],
    )
    # `like` renames the columns to its own spelling.
    target, task = find_column(frame, target, path), task and find_column(frame, task, path)
    if frame[target].dtype.kind == "M":
        raise InputError(f"The target {target!r} holds dates. Choose another with --target.")
    classify = arguments.classify
    if initial and classify is None:
        classify = hasattr(initial, "classes_")
    classify = target in nominal or is_nominal_target([frame[target]], classify)
    inputs = [name for name in frame.columns if name != target]
    X, y = _select_rows(frame, inputs, target, path)
    test = None
    if arguments.test:
        test_frame = read(arguments.test, like=frame, columns=list(frame.columns))
        test = _select_rows(test_frame, inputs, target, arguments.test)
    if classify and y.dtype.kind == "f":
        # scikit-learn rejects fractional class labels.
        if all(value.is_integer() and abs(value) < 2**53 for value in y.unique().tolist()):
            y = y.astype(int)
        else:
            y, test = y.astype(str), test and (test[0], test[1].astype(str))
    return TrainingTable(X, y, test, task, classify)


def _select_rows(frame: pd.DataFrame, inputs: list[str], target: str, path: str) -> Rows:
    """The inputs and targets of the rows that have a target."""
    for name in *inputs, target:
        if name not in frame:
            raise InputError(f"There is no column {name!r} in {path}.")
    if "weights" in frame.attrs:
        raise InputError(f"{path} has instance weights, which evolution cannot use. Remove them.")
    labelled = frame.dropna(subset=[target])
    if labelled.empty:
        raise InputError(f"{path} has no row with a value for {target!r}.")
    if len(labelled) < len(frame):
        print(f"{path}: left out {len(frame) - len(labelled):,} rows that have no {target!r}.")
    return labelled[inputs], labelled[target]
