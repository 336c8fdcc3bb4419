"""Test whether transfer helps a task."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any, Literal

from joblib import effective_n_jobs
from tqdm import tqdm

from csmtl_weka._bridge.experiment import Experiment, Outcome
from csmtl_weka._bridge.model import choose_learner, warn_of_notices
from csmtl_weka._jobs import check_jobs, run_jobs
from csmtl_weka._sources import Data, TableOptions, list_tables, read_sources
from csmtl_weka.comparison import Comparison, TaskComparisons
from csmtl_weka.errors import InputError
from csmtl_weka.report.provenance import describe_run
from csmtl_weka.tables import find_name

_MAX_JAVA_INT = 2**31 - 1


def compare(
    data: Data,
    secondary: Data | Sequence[Data] | None = None,
    *,
    validation: Data | None = None,
    task: str | None = None,
    primary: object = None,
    target: str | Sequence[str] | None = None,
    classify: bool | None = None,
    nominal: Sequence[str] = (),
    ignore: Sequence[str] = (),
    encoding: str = "utf-8",
    group: str | None = None,
    time: str | None = None,
    test: Data | None = None,
    all_tasks: bool = False,
    learner: str = "auto",
    options: str | Sequence[str] = (),
    class_weight: str | Mapping[Any, float] | None = None,
    baselines: bool = False,
    folds: int | None = None,
    repeats: int = 1,
    sizes: Sequence[int] | Literal["auto"] = (),
    refit: bool = False,
    seed: int = 0,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Comparison | TaskComparisons:
    """Test single-task learning and csMTL on the same held-out rows of the primary task.

    Args:
        data: A file or frame with the primary task, or with all tasks if `task` is given.
        secondary: Files or frames of related tasks: one task each, or with context columns.
        validation: Further primary rows, on which the paper's learner stops early.
        task: The column that names each row's task.
        primary: That column's value for the task to test.
        target: The column to predict, by default the last; or a list of several.
        classify: Whether a target of numbers holds classes; by default only if it has two values.
        nominal: Columns of numbers that are codes for categories.
        ignore: Columns to leave out, such as an identifier.
        encoding: The text encoding of the files.
        group: The column that names each row's subject, or "none". By default they are detected.
        time: A column of dates or numbers. Later rows are tested, and only earlier rows train.
        test: A file or frame of test rows, in place of folds.
        all_tasks: Test every task as the primary, and return a `TaskComparisons`.
        learner: "auto", the tuning-free learner, or "paper", for both arms.
        options: The learner's WEKA options, such as "-H 20,1 -L 0.01".
        class_weight: "balanced", or each class's weight in training.
        baselines: Also test pooling, which ignores the task, and standard MTL.
        folds: By default 10, 5 or 3: the larger the primary task, the fewer.
        repeats: How often to cross-validate, each time on other folds.
        sizes: Numbers of primary training rows for a learning curve of both arms, or "auto".
        refit: Train the whole model in each fold, even if the folds could share the secondary fit.
        seed: Seeds the learner and the folds.
        jobs: The cores to use, counted as joblib does. It never changes the result.
        scheduler: The address of a Dask scheduler, whose workers then do the work.
        progress: Whether to show a progress bar; by default in a terminal or a notebook.
    """
    secondary = list_tables(secondary)
    arguments = dict(locals())
    check_jobs(jobs)
    if folds == 0:
        raise InputError("There must be at least 2 folds, not 0.")
    if isinstance(sizes, str) and sizes != "auto":
        raise InputError(f"The sizes must be numbers of rows or 'auto', not {sizes!r}.")
    row_counts = () if isinstance(sizes, str) else tuple(map(int, sizes))
    if any(abs(number) > _MAX_JAVA_INT for number in (folds or 0, repeats, seed, *row_counts)):
        raise InputError(f"Folds, repeats, sizes and the seed must be at most {_MAX_JAVA_INT:,}.")
    configured_learner = choose_learner(learner, options, seed, class_weight)

    # Python reads ignored columns as text. Java drops a time column, which must keep its type.
    ignored = [ignore] if isinstance(ignore, str) else list(map(str, ignore))
    ignored_time = None if time is None else find_name(str(time), ignored)
    table_options = {option.name: arguments[option.name] for option in fields(TableOptions)}
    table_options["ignore"] = [name for name in ignored if name != ignored_time]
    non_targets = [str(name) for name in (group, time) if name is not None]
    sources = read_sources(
        data, secondary, validation, test=test, non_targets=non_targets, **table_options
    )
    features = {
        "BASELINES": baselines,
        "ALL_TASKS": all_tasks,
        "AUTOMATIC_SIZES": isinstance(sizes, str),
        "REFIT": refit,
    }
    experiment = Experiment(
        configured_learner,
        replace(sources, group="" if group is None else str(group)),
        folds or 0,
        repeats,
        # WEKA's defaults are seed 0 for the learner and 1 for the folds.
        seed + 1,
        tuple(name for name, is_enabled in features.items() if is_enabled),
        row_counts,
        "" if time is None else str(time),
        () if ignored_time is None else (ignored_time,),
    )
    run = describe_run(arguments, compare.__kwdefaults__ or {})
    outcome = _run_experiment(experiment, jobs, scheduler, progress)
    warn_of_notices(outcome.details[0]["notices"])
    figures = outcome.figures | {"run": run}
    if all_tasks:
        return TaskComparisons(figures, outcome.text, outcome.details)
    return Comparison(figures, outcome.text, outcome.details[0])


def _run_experiment(
    experiment: Experiment, jobs: int, scheduler: str | None, progress: bool | None
) -> Outcome:
    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules
    if scheduler:
        dispatch = partial(run_jobs, scheduler=scheduler, progress=progress, label="Comparing")
        return experiment.run_with(dispatch)
    with tqdm(
        total=100,
        bar_format="Comparing |{bar:30}| {n}% [{elapsed}]",
        disable=not progress,
        delay=0.2,
        miniters=0,
        leave=False,
    ) as bar:
        return experiment.run_locally(
            effective_n_jobs(jobs), lambda share: bar.update(int(100 * share) - bar.n)
        )
