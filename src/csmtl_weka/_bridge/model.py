"""Configure, train, use and store the Java classifiers."""

import re
import shlex
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, NamedTuple

import jpype
import numpy as np
import pandas as pd

from csmtl_weka._bridge.jvm import (
    from_json,
    get_java_class,
    start_jvm,
    to_python,
    translate_java_errors,
    wait_for_result,
    wait_with_progress,
)
from csmtl_weka._bridge.launch import AUTO, LEARNERS
from csmtl_weka._bridge.model_file import load_classifier, save_classifier
from csmtl_weka._bridge.tables import Sources, Table, to_java_doubles
from csmtl_weka._files import FilePath
from csmtl_weka._frames import ColumnType, FrameEncoder, create_empty_frame, format_label
from csmtl_weka.errors import DataWarning, InputError

# Up to this size, a prediction is too short to need a thread that Ctrl-C can interrupt.
_MAX_SYNCHRONOUS_CELLS = 4096

_DATA_OPTIONS = {
    *("-T", "-secondary-training", "-X", "-validation-set"),
    *("-task-attribute", "-primary-task", "-targets", "-group"),
}


@dataclass(frozen=True)
class Learner:
    """A classifier's name, with options in the syntax of WEKA's command line."""

    name: str
    options: tuple[str, ...] = ()

    def to_java(self, sources: Sources) -> Any:
        if misplaced := _DATA_OPTIONS.intersection(self.options):
            raise InputError(f"{min(misplaced)} has an argument of its own, outside the options.")
        classifier = get_java_class(self.name)()
        try:
            classifier.setOptions(jpype.JArray(jpype.JString)(self.options))
        except jpype.JException as error:
            raise InputError(f"{self.name}: {str(error.getMessage()).strip()}") from None
        classifier.setTaskAttribute(sources.task_column)
        classifier.setPrimaryTask(sources.primary_task)
        if sources.targets:
            if self.name != AUTO:
                raise InputError(
                    "Only the tuning-free learner takes several targets, and this is the paper's "
                    "perceptron."
                )
            classifier.setTargets(",".join(map(_escape_commas, sources.targets)))
        return classifier

    def fit(self, sources: Sources, base: "Model | None" = None, replace: bool = False) -> "Model":
        """Train a model, or add the sources' task to `base` or replace it there."""
        with translate_java_errors():
            tasks, classifier = get_java_class("csmtl.bridge.BackgroundTask"), self.to_java(sources)
            if base is None:
                task = tasks.fit(classifier, sources.to_java())
            else:
                task = tasks.addTask(classifier, base.trained, sources.to_java(), replace)
            model = Model(wait_with_progress(task, "Preparing the data"))
        warn_of_notices(one for one in model.notices if not base or one not in base.notices)
        if base and (added := model.targets[len(base.targets) :]):
            warn_of_notices([f"Added the target {', '.join(map(repr, added))} to the model."])
        return model


def choose_learner(
    learner: str, options: str | Sequence[str], seed: int, class_weight: Any = None
) -> Learner:
    """The learner with the short name `learner`. `-S` in `options` overrides `seed`."""
    if learner not in LEARNERS:
        raise InputError(f"The learner must be 'auto' or 'paper', not {learner!r}.")
    try:
        words = shlex.split(options) if isinstance(options, str) else list(map(str, options))
    except ValueError as error:
        raise InputError(f"Cannot read the options {options!r}: {error}.") from None
    seed_option = () if "-S" in words else ("-S", str(seed))
    return Learner(LEARNERS[learner], (*words, *seed_option, *format_class_weight(class_weight)))


def format_class_weight(class_weight: Any) -> tuple[str, ...]:
    """The WEKA option for None, "balanced", a mapping, or text such as "yes=5,no=1"."""
    if isinstance(class_weight, Mapping):
        class_weight = ",".join(
            _escape_commas(format_label(label)) + f"={weight}"
            for label, weight in class_weight.items()
        )
    if class_weight is not None and not isinstance(class_weight, str):
        raise InputError(f"class_weight must be None, 'balanced' or a dict, not {class_weight!r}.")
    return ("-class-weight", class_weight) if class_weight else ()


def _escape_commas(text: str) -> str:
    return re.sub(r"[\\,]", r"\\\g<0>", text)


def warn_of_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(str(notice), DataWarning, stacklevel=4)


class _CachedHeader(NamedTuple):
    """Java matches a header to the model once, so tables with the same columns share one."""

    columns: list[str]
    types: list[ColumnType]
    header: Any
    may_have_notices: bool


class Model:
    """A trained classifier. It pickles as the bytes of its model file."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier
        self.trained = classifier.requireModel()
        summary = from_json(get_java_class("csmtl.bridge.ModelMetadata").getSummary(classifier))
        self.name: str = summary["classifier"]
        self.relation: str = summary["relation"]
        # The columns of the training table, in its order, without the target.
        self.columns: list[str] = summary["columns"]
        self.target: str = summary["target"]
        self.targets: list[str] = summary["targets"]
        self.classes: list[str] | None = summary["classes"]
        # With several targets, a task is one target at one site.
        self.tasks: list[str] = summary["tasks"]
        self.primary: str = summary["primary"]
        self.primary_site: str = summary["primary_site"]
        self.task_column: str | None = summary["task_column"]
        self.needs_task_column: bool = summary["needs_task_column"]
        self.numeric_types: list[ColumnType] = ["numeric"] * len(self.columns)
        self.notices: list[str] = summary["notices"]
        self._cached_header: _CachedHeader | None = None

    @classmethod
    def load(cls, path: FilePath) -> "Model":
        return cls(load_classifier(path))

    def save(self, path: FilePath) -> None:
        save_classifier(self.classifier, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (
            bytes(get_java_class("csmtl.persistence.ModelFile").toBytes(self.classifier)),
        )

    def __str__(self) -> str:
        start_jvm()
        return str(self.classifier.toString())

    def get_option(self, name: str) -> Any:
        """The value of one of the classifier's properties, such as "LearningRate"."""
        return to_python(getattr(self.classifier, f"get{name}")())

    def get_measures(self) -> dict[str, float]:
        start_jvm()
        names = map(str, self.classifier.enumerateMeasures())
        return {name: float(self.classifier.getMeasure(name)) for name in names}

    def compute_relatedness(self) -> list[float]:
        start_jvm()
        return to_python(
            self.trained.getPredictor().computeRelatedness(self.tasks.index(self.primary))
        )

    def export(self) -> dict[str, Any]:
        with translate_java_errors():
            return to_python(self.trained.export())

    @cached_property
    def column_types(self) -> dict[str, ColumnType]:
        """The type of each input and context column, by name."""
        with translate_java_errors():
            return from_json(
                get_java_class("csmtl.bridge.ModelMetadata").getColumnTypes(self.trained)
            )

    @cached_property
    def has_dates(self) -> bool:
        return "date" in self.column_types.values()

    @cached_property
    def _frame_encoder(self) -> FrameEncoder:
        return FrameEncoder(self.column_types)

    def create_empty_frame(self) -> pd.DataFrame:
        """A frame with no rows and the columns that the model uses, for `read_table(like=)`."""
        target_type: ColumnType = self.classes or "numeric"
        return create_empty_frame(self.column_types | dict.fromkeys(self.targets, target_type))

    def encode(self, frame: Any, name: str) -> Table:
        """The table to predict for a frame, whose columns are matched by name."""
        encoded = self._frame_encoder.encode(frame, name)
        return Table(name, encoded.names, encoded.types, encoded.values)

    def predict(
        self,
        table: Table,
        task: str | None = None,
        threads: int = 0,
        unknown_task: str = "error",
        coverage: float | None = None,
    ) -> np.ndarray:
        """For each row, the probabilities of `classes` or one number.

        With a `coverage`, each row has the mean, standard deviation, lower and upper bound.
        Several targets follow each other in a row, unless `task` names one of `tasks`.
        """
        check_unknown_task(unknown_task)
        if coverage is not None and not (isinstance(coverage, Real) and 0 < coverage < 1):
            raise InputError(f"The coverage must be above 0 and below 1, not {coverage!r}.")
        with translate_java_errors():
            options = _create_options(
                task, unknown_task == "average", float(coverage or 0), threads
            )
            _, _, header, may_have_notices = self._get_header(table)
            values = table.values
            notices = self.trained.listNotices(table.to_java(header)) if may_have_notices else ()
            if isinstance(values, np.ndarray) and 0 < values.size <= _MAX_SYNCHRONOUS_CELLS:
                flat = get_java_class("csmtl.bridge.Buffers").predict(
                    self.trained, table.name, header, to_java_doubles(values.ravel()), options
                )
            else:
                tasks = get_java_class("csmtl.bridge.BackgroundTask")
                flat = wait_for_result(tasks.predict(self.trained, table.to_java(header), options))
        if may_have_notices:
            warn_of_notices(notices)
        return np.array(flat, float).reshape(values.shape[0], -1)

    def _get_header(self, table: Table) -> _CachedHeader:
        cached = self._cached_header
        if cached is None or cached.columns != table.columns or cached.types != table.types:
            header = table.create_header()
            may_have_notices = bool(self.trained.mayHaveNotices(header))
            cached = _CachedHeader(table.columns, table.types, header, may_have_notices)
            self._cached_header = cached
        return cached


def check_unknown_task(unknown_task: object) -> None:
    if unknown_task not in ("error", "average"):
        raise InputError(f"unknown_task must be 'error' or 'average', not {unknown_task!r}.")


@lru_cache(maxsize=256)
def _create_options(task: str | None, average: bool, coverage: float, threads: int) -> Any:
    return get_java_class("csmtl.model.PredictionOptions")(task, average, coverage, threads)


def _from_bytes(content: bytes) -> Model:
    with translate_java_errors():
        return Model(get_java_class("csmtl.persistence.ModelFile").fromBytes(content))
