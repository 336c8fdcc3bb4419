"""Run Java's transfer experiment, whole or one job at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import jpype
import numpy as np

from csmtl_weka._bridge.jvm import (
    get_java_class,
    to_java_list,
    to_python,
    translate_java_errors,
    wait_for_result,
)
from csmtl_weka._bridge.model import Learner
from csmtl_weka._bridge.tables import Sources, Table, to_java_doubles

# A worker keeps its latest Java experiment, so that it reads the rows and finds the subjects once.
_worker_experiments: dict[UUID, Any] = {}
_WORKER_LOCK = Lock()


class Outcome(NamedTuple):
    """`details` has, for each primary task, its text and its predictions."""

    figures: dict[str, Any]
    text: str
    details: list[dict[str, Any]]


@dataclass(frozen=True)
class Experiment:
    """It holds no Java object, so it can be pickled for a worker.

    `folds` is 0 for the default, and `features` names constants of CrossValidationConfig.Feature.
    """

    learner: Learner
    sources: Sources
    folds: int
    repeats: int
    seed: int
    features: tuple[str, ...] = ()
    sizes: tuple[int, ...] = ()
    time_column: str = ""
    ignored_columns: tuple[str, ...] = ()
    _identifier: UUID = field(default_factory=uuid4, init=False)

    def _create_in_java(self) -> Any:
        classifier = self.learner.to_java(self.sources)
        test = self.sources.test
        split = get_java_class("csmtl.evaluation.SplitOptions")(
            self.time_column,
            to_java_list(list(self.ignored_columns)),
            _to_java_table(test),
            _to_java_table(test.ignored if test else None),
        )
        feature_class = get_java_class("csmtl.evaluation.CrossValidationConfig$Feature")
        features = to_java_list([feature_class.valueOf(name) for name in self.features])
        config = get_java_class("csmtl.evaluation.CrossValidationConfig")(
            self.folds,
            self.repeats,
            self.seed,
            features,
            split,
            jpype.JArray(jpype.JInt)(self.sizes),
        )
        background_task = get_java_class("csmtl.bridge.BackgroundTask")
        return wait_for_result(
            background_task.experiment(classifier, self.sources.to_java(), config)
        )

    def run_locally(self, thread_count: int, report_progress: Callable[[float], object]) -> Outcome:
        """Run on this machine. `report_progress` gets the finished share of the work."""
        with translate_java_errors():
            experiment = self._create_in_java()
            task = get_java_class("csmtl.bridge.BackgroundTask").compare(experiment, thread_count)
            result = wait_for_result(task, lambda: report_progress(task.getFinishedShare()))
            report_progress(1)
            return _create_outcome(result)

    def run_with(self, dispatch: Callable[[Any, range], Sequence[list[np.ndarray]]]) -> Outcome:
        """Run through `dispatch(function, items)`, which may work on other machines."""
        with translate_java_errors():
            experiment = self._create_in_java()
            results = dispatch(self._run_job, range(experiment.getJobCount()))
            arrays = [to_java_list(list(map(to_java_doubles, result))) for result in results]
            return _create_outcome(experiment.assembleResults(to_java_list(arrays)))

    def _run_job(self, index: int) -> list[np.ndarray]:
        with translate_java_errors():
            with _WORKER_LOCK:
                if self._identifier not in _worker_experiments:
                    _worker_experiments.clear()
                    _worker_experiments[self._identifier] = self._create_in_java()
                experiment = _worker_experiments[self._identifier]
            return [np.array(values, float) for values in experiment.runJob(index)]


def _to_java_table(table: Table | None) -> Any:
    return None if table is None else table.to_java(table.create_header())


def _create_outcome(result: Any) -> Outcome:
    figures = _replace_nulls(to_python(result.export()))
    return Outcome(figures, str(result.toString()), to_python(result.exportDetails()))


def _replace_nulls(value: Any) -> Any:
    """JSON has null for NaN. Restoring NaN keeps the frames' columns float."""
    if isinstance(value, dict):
        return {key: _replace_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace_nulls(item) for item in value]
    return math.nan if value is None else value
