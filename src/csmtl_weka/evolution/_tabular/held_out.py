"""Fit an estimator, and measure it on held-out rows as modules are removed."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import KFold, StratifiedKFold

from csmtl_weka._files import FilePath, check_output
from csmtl_weka._frames import is_frame, to_pandas
from csmtl_weka._jobs import run_jobs
from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import check_integer, format_names
from csmtl_weka.evolution._estimators import EvolvedEstimator, FitPlan
from csmtl_weka.evolution._execution.checkpoint import CHECKPOINT_EXTENSION
from csmtl_weka.evolution._execution.runner import run_studies
from csmtl_weka.evolution._tabular.task_column import group_rows, match_tasks, split_task_column

Rows = tuple[pd.DataFrame, pd.Series]


def fit_and_test(
    estimator: EvolvedEstimator,
    X: pd.DataFrame,
    y: pd.Series,
    test: int | Rows = 5,
    *,
    initial: Any = None,
    checkpoint: FilePath | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
) -> tuple[EvolvedEstimator, pd.DataFrame]:
    """A copy of `estimator` fitted to all the rows, and a table of held-out metrics.

    `test` is a count of cross-validation folds, or the test rows as `(X, y)`. The table has a row
    for the network cut to each hidden size, and a row for 0 neurons, which is the baseline that
    predicts the training mean or the most frequent class. With a task column, it has those rows
    for each task. `initial` and `checkpoint` are as in the estimator's `fit`.
    """
    estimator.check_options()
    X, y = _to_pandas_rows(X, y)
    test = _to_pandas_rows(*test) if isinstance(test, tuple) else test
    check_output(checkpoint, CHECKPOINT_EXTENSION)
    initial = estimator.check_initial(initial)
    if initial and not isinstance(test, tuple):
        raise InputError(
            "An initial network may have been trained on these rows, so cross-validation would "
            "overrate it. Give separate test rows."
        )
    # A fold that lacks a rare class must still have the same sizes.
    sizes = estimator.get_hidden_sizes(y.nunique() if is_classifier(estimator) else 1, initial)
    estimator = clone(estimator).set_params(hidden=sizes)
    folds = [] if isinstance(test, tuple) else _split_folds(estimator, X, y, test)
    row_sets = [np.arange(len(y)), *(train for train, _ in folds)]
    dispatch = partial(run_jobs, jobs=jobs, scheduler=scheduler, progress=progress)
    prepare = partial(_prepare_fit, estimator, X, y, initial)
    if checkpoint is None:
        models = dispatch(partial(_fit_rows, estimator, X, y, initial), row_sets, label="evolving")
    else:
        # One checkpoint covers all folds, so their searches go through one queue in this process.
        prepared = dispatch(prepare, row_sets, label="preparing")
        studies = [plan.study for _, plan in prepared]
        results = run_studies(studies, jobs, scheduler, progress, checkpoint)
        models = [
            model._finish_fit(plan, result)
            for (model, plan), result in zip(prepared, results, strict=True)
        ]
    if isinstance(test, tuple):
        predictions = [_predict_test_rows(models[0], (X, y), test)]
    else:
        predictions = [
            _predict_test_rows(model, *((X.iloc[rows], y.iloc[rows]) for rows in fold))
            for model, fold in zip(models[1:], folds, strict=True)
        ]
    table = _compute_metrics(pd.concat(predictions), is_classifier(estimator))
    return models[0], table if estimator.task_column else table.drop(columns="task")


def _to_pandas_rows(X: Any, y: Any) -> Rows:
    frame = to_pandas(X) if is_frame(X) else pd.DataFrame(X)
    return frame, y if isinstance(y, pd.Series) else pd.Series(np.asarray(y))


def _get_task_labels(estimator: EvolvedEstimator, X: pd.DataFrame) -> np.ndarray:
    _, labels = split_task_column(X, estimator.task_column)
    return np.full(len(X), "", object) if labels is None else labels


def _split_folds(
    estimator: EvolvedEstimator, X: pd.DataFrame, y: pd.Series, fold_count: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    fold_count = check_integer(fold_count, "The number of folds", 2)
    if fold_count > len(y):
        raise InputError(f"{len(y)} rows are too few for {fold_count} folds.")
    codes, _ = pd.factorize(y)
    max_count, has_classes = np.bincount(codes + 1).max(), is_classifier(estimator)
    if has_classes and len(y) - max_count == 1:
        raise InputError("All rows but one have the same class, so none can be held out.")
    if has_classes and max_count == 1:
        raise InputError(f"The target {y.name!r} differs in every row, as an identifier does.")
    if estimator.task_column:
        return _split_by_task(_get_task_labels(estimator, X), codes * has_classes, fold_count)
    splitter = StratifiedKFold if has_classes and max_count >= fold_count else KFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return list(splitter(fold_count, shuffle=True, random_state=0).split(codes, codes))


def _split_by_task(
    labels: np.ndarray, classes: np.ndarray, fold_count: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Assign rows round-robin, by task and then class, so that each fold trains every task."""
    if single := [name for name, rows in group_rows(labels).items() if len(rows) == 1]:
        raise InputError(f"The task {format_names(single)} has one row, so none can be held out.")
    shuffled = np.random.default_rng(0).permutation(len(labels))
    folds = np.lexsort((shuffled, classes, pd.factorize(labels)[0])).argsort() % fold_count
    return [(np.flatnonzero(folds != i), np.flatnonzero(folds == i)) for i in range(fold_count)]


def _fit_rows(
    estimator: EvolvedEstimator, X: pd.DataFrame, y: pd.Series, initial: Any, rows: np.ndarray
) -> EvolvedEstimator:
    return clone(estimator).fit(X.iloc[rows], y.iloc[rows], initial)


def _prepare_fit(
    estimator: EvolvedEstimator, X: pd.DataFrame, y: pd.Series, initial: Any, rows: np.ndarray
) -> tuple[EvolvedEstimator, FitPlan]:
    model = clone(estimator)
    return model, model._prepare_fit(X.iloc[rows], y.iloc[rows], initial)


def _predict_test_rows(model: EvolvedEstimator, train: Rows, test: Rows) -> pd.DataFrame:
    """Each test row's task and target, and its prediction for each count of neurons."""
    groups = group_rows(_get_task_labels(model, train[0]))
    targets = [train[1].iloc[rows] for rows in groups.values()]
    baselines = [
        part.astype(object).mode().iloc[0] if is_classifier(model) else part.mean()
        for part in targets
    ]
    tasks = match_tasks(_get_task_labels(model, test[0]), list(groups))
    columns: dict[Any, Any] = {
        "task": np.array(list(groups))[tasks],
        "target": np.asarray(test[1]),
        **{size: model.truncated(size).predict(test[0]) for size in model.hidden_[::-1]},
        0: np.array(baselines, object)[tasks],
    }
    return pd.DataFrame(columns, dtype=object)


def _compute_metrics(predictions: pd.DataFrame, has_classes: bool) -> pd.DataFrame:
    tables = []
    for task, group in predictions.groupby("task"):
        predicted, actual = group.iloc[:, 2:].to_numpy().T, group["target"].to_numpy()
        table = pd.DataFrame({"task": task, "neurons": list(group.columns[2:])})
        if has_classes:
            table["accuracy"] = (predicted == actual).mean(axis=1)
        else:
            errors = (predicted - actual).astype(float)
            table["rmse"] = np.hypot.reduce(errors, axis=1, initial=0) / len(actual) ** 0.5
            table["mae"] = np.abs(errors).mean(axis=1)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)
