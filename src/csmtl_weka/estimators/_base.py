"""The base classes of the four estimators."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import (
    Tags,
    assert_all_finite,
    check_consistent_length,
    check_random_state,
    column_or_1d,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from csmtl_weka._bridge.model import Learner, Model, check_unknown_task, format_class_weight
from csmtl_weka._bridge.tables import Sources, Table
from csmtl_weka._files import FilePath
from csmtl_weka._frames import ColumnType, format_label, is_frame, to_pandas
from csmtl_weka._sources import split_primary
from csmtl_weka.deployment import write_export
from csmtl_weka.errors import DataWarning, InputError
from csmtl_weka.estimators import _inputs
from csmtl_weka.estimators._targets import score_targets, stack_targets, to_target_frame
from csmtl_weka.tables import respell

# The relation name records the dtype kind of the classes in WEKA's model file.
_TYPED_RELATIONS = {"b": "boolean classes", "i": "integer classes", "f": "float classes"}
# check_classification_targets sorts its input, which is slow for text, where only the type matters.
_CHECKED_TEXT_TARGETS = 20


# A dataclass gives scikit-learn the explicit signature that it needs. Its class-level defaults also
# supply the parameters that an old pickle lacks.
@dataclass(eq=False, repr=False)
class Estimator(BaseEstimator):
    task_column: str | int | None = None
    primary: object = None
    _: KW_ONLY
    unknown_task: str = "error"
    random_state: Any = 0

    def _get_learner_options(self) -> tuple[str, tuple[str, ...]]:
        """The name of the Java classifier, and the options that are specific to it."""
        raise NotImplementedError

    def _create_learner(self) -> Learner:
        name, options = self._get_learner_options()
        class_weight = format_class_weight(getattr(self, "class_weight", None))
        return Learner(name, ("-S", str(self._draw_seed()), *options, *class_weight))

    def _encode_targets(self, y: Any) -> tuple[np.ndarray, ColumnType, str]:
        """The targets as floats (NaN if missing), their type, and the relation name."""
        raise NotImplementedError

    def _get_thread_count(self) -> int:
        return 1

    def _draw_seed(self) -> int:
        generator = check_random_state(self.random_state)
        if isinstance(self.random_state, Integral):
            return int(np.uint32(self.random_state).astype(np.int32))
        return int(generator.randint(2**31 - 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, X_val: Any = None, y_val: Any = None
    ) -> Self:
        """Learn every task in X. `X_val` and `y_val` are further rows of the primary task."""
        check_unknown_task(self.unknown_task)
        X = to_pandas(X) if is_frame(X) else X
        validate_data(self, X, y, skip_check_array=True)
        X = _inputs.validate_features(X)
        columns = _inputs.get_column_names(X)
        targets = to_target_frame(y)
        task_column, primary = "", "" if self.primary is None else format_label(self.primary)
        names: tuple[str, ...] = ()
        target_index, is_measured = 0, None
        if targets is not None:
            check_consistent_length(X, targets)
            names, has_sites = tuple(targets), self.task_column is not None
            primary, target = split_primary(primary, dict(targets.count()), has_sites)
            target_index, is_measured = names.index(target), targets[target].notna().to_numpy()
        if self.task_column is not None:
            task_column = columns[_inputs.find_task_index(X, self.task_column)]
            primary = self._choose_primary(X, self.task_column, primary, is_measured)
        elif primary:
            raise InputError(f"The primary task {self.primary!r} needs a task_column.")
        text_types: dict[str, ColumnType] = {task_column: []} if task_column else {}
        features = _inputs.create_table(X, "X", columns, text_types)
        table = self._append_targets(features, y, sample_weight)
        validation: tuple[Table, ...] = ()
        if X_val is not None or y_val is not None:
            rows = self._match_columns(X_val, "X_val", columns, features.get_column_types())
            validation = (self._append_targets(rows, y_val, None, table.columns[len(columns) :]),)
        sources = Sources(
            table, len(columns) + target_index, (), validation, task_column, primary, targets=names
        )
        return self._set_model(self._create_learner().fit(sources))

    def _choose_primary(
        self, X: Any, task_column: str | int, requested: str, is_measured: np.ndarray | None
    ) -> str:
        """`is_measured` marks the rows that have the primary one of several targets."""
        if requested and self.unknown_task == "error":
            return requested
        tasks = _inputs.get_task_values(X, task_column)
        counts = (tasks if requested or is_measured is None else tasks[is_measured]).value_counts()
        sizes = {format_label(task): count for task, count in counts.items() if count}
        smallest = min(sorted(sizes), key=sizes.__getitem__, default="")
        if not requested:
            return smallest
        if respell([requested], sizes, match_fractions=False)[0] in sizes:
            return requested
        # LeaveOneGroupOut removes the primary task in one fold.
        message = f"No row is of the task {requested!r}, so {smallest!r} is the primary task."
        warnings.warn(message, DataWarning, stacklevel=3)
        return smallest

    def _append_targets(
        self, table: Table, y: Any, weights: Any, known: Sequence[str] = ()
    ) -> Table:
        """`known` are the targets' names if they are already fixed."""
        targets = to_target_frame(y, known if len(known) > 1 else ())
        if targets is None:
            values, target_type, relation = self._encode_targets(y)
            values, names = values[:, None], list(known) or [_name_target(y, table.columns)]
        else:
            stacked = stack_targets(targets, isinstance(self, ClassifierMixin))
            values, target_type, relation = self._encode_targets(stacked)
            values, names = values.reshape(targets.shape, order="F"), list(targets)
        check_consistent_length(table.values, values)
        if missing_count := np.isnan(values).all(axis=1).sum():
            if self.task_column is None and targets is None:
                raise InputError("Input y contains NaN. Drop the rows that have no target.")
            message = f"Left out {missing_count} rows of {table.name} whose target is missing."
            warnings.warn(message, DataWarning, stacklevel=3)
        if weights is not None:
            weights = np.full(len(values), weights) if np.isscalar(weights) else np.asarray(weights)
            if weights.shape != (len(values),):
                raise InputError(f"sample_weight has shape {weights.shape}, not {(len(values),)}.")
        for name in (*names, *known):
            if name in table.columns:
                raise InputError(f"{table.name} holds the target, {name!r}. Drop that column.")
        table = _inputs.append_targets(table, names, values, target_type)
        return replace(table, weights=weights, relation=relation)

    def _matches_by_name(self, X: Any) -> bool:
        return is_frame(X) and hasattr(self, "feature_names_in_")

    def _match_columns(
        self, X: Any, name: str, columns: list[str], types: Mapping[str, ColumnType]
    ) -> Table:
        """Match by name if X and the training data both have names, and otherwise by index."""
        by_name = self._matches_by_name(X)
        X = _inputs.validate_features(X, name)
        if by_name:
            columns = _inputs.get_column_names(X)
        elif X.shape[1] != len(columns):
            raise InputError(
                f"{name} has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{len(columns)} features as input."
            )
        return _inputs.create_table(X, name, columns, types)

    def _set_model(self, model: Model) -> Self:
        self.model_ = model
        self.tasks_ = list(model.tasks)
        self.primary_ = model.primary
        self.targets_ = list(model.targets)
        return self

    def _create_prediction_table(self, X: Any) -> Table:
        if not hasattr(self, "model_"):
            check_is_fitted(self, "model_")
        model = self.model_
        is_matrix = type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and len(X) > 0
        if is_matrix and X.shape[1] == len(model.columns) and not model.has_dates:
            return Table("X", model.columns, model.numeric_types, X)
        if self._matches_by_name(X):
            return model.encode(X, "X")
        return self._match_columns(X, "X", model.columns, model.column_types)

    def _predict_outputs(self, X: Any, task: object, coverage: float | None = None) -> np.ndarray:
        table = self._create_prediction_table(X)
        name = None if task is None else format_label(task)
        threads = self._get_thread_count()
        return self.model_.predict(table, name, threads, self.unknown_task, coverage)

    def _split_targets(self, outputs: np.ndarray, width: int) -> np.ndarray:
        """Give outputs of several targets the shape rows by targets by `width`."""
        return outputs if outputs.shape[1] == width else outputs.reshape(len(outputs), -1, width)

    def _score(self, metric: Callable[..., float], X: Any, y: Any, sample_weight: Any) -> float:
        predictions = self.predict(X)
        if predictions.ndim == 1:
            return metric(y, predictions, sample_weight=sample_weight)
        return score_targets(metric, y, predictions, self.model_.targets, sample_weight)

    def describe(self) -> str:
        """The model as WEKA prints it."""
        check_is_fitted(self, "model_")
        return str(self.model_)

    def save(self, path: FilePath) -> None:
        """Write a model file, which `csmtl_weka.load`, `csmtl predict` and the Explorer open."""
        check_is_fitted(self, "model_")
        self.model_.save(path)

    def export(self, path: FilePath | None = None) -> dict[str, Any]:
        """The weights and scaling, also written to `path`: as ONNX for .onnx, otherwise as JSON."""
        check_is_fitted(self, "model_")
        export, labels = self.model_.export(), self.model_.classes
        if path is not None:
            classes = [labels[index] for index in self._order] if labels else None
            write_export(export, path, self.unknown_task, classes)
        return export


def _name_target(y: Any, columns: list[str]) -> str:
    name = getattr(y, "name", None)
    target = name if isinstance(name, str) and name else "target"
    while target in columns:
        target += "_"
    return target


@dataclass(eq=False, repr=False, kw_only=True)
class Classifier(ClassifierMixin, Estimator):
    class_weight: Mapping[Any, float] | str | None = None

    def _encode_targets(self, y: Any) -> tuple[np.ndarray, ColumnType, str]:
        values = column_or_1d(y, warn=True)
        is_known = ~pd.isna(values)
        known = values[is_known]
        if known.dtype.kind == "f":
            assert_all_finite(known, input_name="y")
        if known.dtype == object:
            known = pd.Series(known, dtype=object).infer_objects().to_numpy()
        check_classification_targets(
            known[:_CHECKED_TEXT_TARGETS] if known.dtype == object else known
        )
        # A single task follows a categorical's order of classes, as WEKA follows a header's.
        if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
            categorical = pd.Categorical(y).remove_unused_categories()
            known_codes, classes = categorical.codes[is_known], np.asarray(categorical.categories)
        else:
            known_codes, classes = pd.factorize(known, sort=True)
        codes = np.full(len(values), np.nan)
        codes[is_known] = known_codes
        kind = np.array(classes.tolist()).dtype.kind
        labels = [str(int(label) if kind == "f" else label) for label in classes]
        return codes, labels or "numeric", _TYPED_RELATIONS.get(kind, "data")

    def _set_model(self, model: Model) -> Self:
        classes: np.ndarray = np.array(model.classes, object)
        if model.relation == _TYPED_RELATIONS["b"]:
            classes = classes == "True"
        elif model.relation in _TYPED_RELATIONS.values():
            classes = classes.astype(int if model.relation == _TYPED_RELATIONS["i"] else float)
        self._order = np.argsort(classes)
        classes, target_count = classes[self._order], len(model.targets)
        self.classes_: Any = classes if target_count == 1 else [classes] * target_count
        return super()._set_model(model)

    def _predict_probabilities(self, X: Any, task: object) -> np.ndarray:
        outputs = self._predict_outputs(X, task)
        return self._split_targets(outputs, len(self._order)).take(self._order, axis=-1)

    def predict_proba(self, X: Any, task: object = None) -> Any:
        """The probability of each of `classes_`; for several targets, a list of such arrays.

        `task` overrides the task column of X.
        """
        probabilities = self._predict_probabilities(X, task)
        return probabilities if probabilities.ndim == 2 else list(probabilities.swapaxes(0, 1))

    def predict(self, X: Any, task: object = None) -> np.ndarray:
        """The most probable class of each target. `task` overrides the task column of X."""
        class_indices = self._predict_probabilities(X, task).argmax(axis=-1)
        classes = self.classes_[0] if isinstance(self.classes_, list) else self.classes_
        return classes[class_indices]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy; for several targets, the mean over those that y has values of."""
        return self._score(accuracy_score, X, y, sample_weight)


class Regressor(RegressorMixin, Estimator):
    def _encode_targets(self, y: Any) -> tuple[np.ndarray, ColumnType, str]:
        values = check_array(
            column_or_1d(y, warn=True),
            ensure_2d=False,
            dtype=float,
            ensure_all_finite="allow-nan",
            input_name="y",
        )
        return values, "numeric", "data"

    def predict(self, X: Any, task: object = None) -> np.ndarray:
        """The predicted target, or rows by targets. `task` overrides the task column of X."""
        outputs = self._predict_outputs(X, task)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²; for several targets, the mean over those that y has values of."""
        return self._score(r2_score, X, y, sample_weight)
