"""Evolved networks as scikit-learn estimators."""

import datetime
import os
from collections.abc import Sequence
from copy import copy
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from csmtl_weka._files import FilePath
from csmtl_weka._frames import check_not_empty, create_empty_frame, is_frame, to_pandas
from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import (
    MAX_CLASSES,
    check_hidden_sizes,
    check_limit,
    format_names,
    to_finite_array,
)
from csmtl_weka.evolution._encoding import Encoding, Scaling, Table, select_columns
from csmtl_weka.evolution._execution.runner import run_studies
from csmtl_weka.evolution._execution.study import OPERATOR_OPTIONS, Study
from csmtl_weka.evolution._execution.threads import limit_blas_threads
from csmtl_weka.evolution._network import Network
from csmtl_weka.evolution._result import Evolution
from csmtl_weka.evolution._storage.files import load
from csmtl_weka.evolution._tabular.decay import choose_alpha
from csmtl_weka.evolution._tabular.span import RowSpan
from csmtl_weka.evolution._tabular.task_column import group_rows, match_tasks, split_task_column

_DEFAULT_EVALUATIONS = 10_000


class FitPlan(NamedTuple):
    """What `fit` has prepared before its search."""

    study: Study
    task_names: list[str] | None
    span: RowSpan | None


class EvolvedEstimator(BaseEstimator):
    """The base class of the classifier and the regressor."""

    _linear = False
    # The values for pickles that are older than these options.
    task_column: str | None = None
    crossover_probability: float | None = None
    crossover_index: float | None = None
    mutation_probability: float | None = None
    mutation_index: float | None = None
    random_mating_probability: float | None = None

    def __init__(
        self,
        hidden: int | Sequence[int] | None = None,
        *,
        method: str = "memetic",
        modular: bool = True,
        evaluations: int | None = None,
        runs: int = 1,
        alpha: float | str = "auto",
        bound: float | None = None,
        task_column: str | None = None,
        crossover_probability: float | None = None,
        crossover_index: float | None = None,
        mutation_probability: float | None = None,
        mutation_index: float | None = None,
        random_mating_probability: float | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.method = method
        self.modular = modular
        self.evaluations = evaluations
        self.runs = runs
        self.alpha = alpha
        self.bound = bound
        self.task_column = task_column
        self.crossover_probability = crossover_probability
        self.crossover_index = crossover_index
        self.mutation_probability = mutation_probability
        self.mutation_index = mutation_index
        self.random_mating_probability = random_mating_probability
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, initial: Any = None, checkpoint: FilePath | None = None) -> Self:
        """Evolve a network of each hidden size, and keep the largest of the best run.

        `initial` is a fitted estimator, or the path of a saved one. The search starts from its
        network, and keeps its columns, scaling and classes. `checkpoint` is as in `evolve`.
        """
        plan = self._prepare_fit(X, y, initial)
        (result,) = run_studies([plan.study], self.n_jobs or 1, checkpoint=checkpoint)
        return self._finish_fit(plan, result)

    def _prepare_fit(self, X: Any, y: Any, initial: Any) -> FitPlan:
        """Fit the encoding and choose alpha."""
        initial = copy(self.check_initial(initial))
        for name in "network_", "networks_", "feature_names_in_":
            self.__dict__.pop(name, None)
        self.check_options()
        X, task_labels = split_task_column(X, self.task_column)
        inputs, targets = self._encode_training_rows(X, y, initial)
        self.hidden_ = self.get_hidden_sizes(targets.shape[1], initial)
        seed: Any = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        groups = None if task_labels is None else group_rows(task_labels)
        problems = [(inputs[rows], targets[rows]) for rows in (groups or {}).values()]
        problems = problems or [(inputs, targets)]
        networks = initial and initial._get_initial_networks(groups)
        # The limits apply to the network that is kept, and are checked before any search.
        self._create_study(problems, self.hidden_, 0, seed, networks)
        # The other methods, a given bound and an initial network need each input's own weight.
        is_wide = isinstance(inputs, np.ndarray) and inputs.shape[1] > len(inputs)
        can_project = self.method == "memetic" and self.bound is None and not (groups or initial)
        with limit_blas_threads():
            span = RowSpan(inputs) if is_wide and can_project else None
            problems = [(span.coordinates, targets)] if span else problems
            alphas: Any = [
                choose_alpha(*problem, self.hidden_[-1], self._linear, seed)
                if self.alpha == "auto"
                else float(self.alpha)
                for problem in problems
            ]
        self.alpha_ = dict(zip(groups, alphas, strict=True)) if groups else alphas[0]
        alpha = alphas if len(alphas) > 1 else alphas[0]
        study = self._create_study(problems, self.hidden_, alpha, seed, networks)
        return FitPlan(study, list(groups) if groups else None, span)

    def _encode_training_rows(self, X: Any, y: Any, initial: Any) -> tuple[Any, np.ndarray]:
        if initial:
            fitted = {name: value for name, value in vars(initial).items() if name.endswith("_")}
            self.__dict__.update({name: fitted[name] for name in fitted if "network" not in name})
        table = self._to_table(X, reset=not initial)
        if y is None:
            raise InputError("Fitting requires y to be passed, but the target y is None.")
        name = getattr(y, "name", None)
        self.target_name_ = name if isinstance(name, str) else None
        y = column_or_1d(y, warn=True)
        check_consistent_length(table, y)
        if pd.isna(y).any():
            raise InputError(f"The target is missing (NaN) in row {pd.isna(y).argmax() + 1}.")
        targets = self._encode_targets(y, reset=not initial)
        if not initial:
            self.encoding_ = Encoding.from_table(table)
        if not self.encoding_.input_count:
            raise InputError(
                "There is nothing to learn from: every column looks like an identifier."
            )
        return self.encoding_.encode_table(table, check_labels=bool(initial)), targets

    def _finish_fit(self, plan: FitPlan, result: Evolution) -> Self:
        if plan.task_names:
            # One problem has a task for each size, so the indices count from the end.
            indices = enumerate(plan.task_names, -len(plan.task_names))
            self.networks_ = {name: result.best_network(index) for index, name in indices}
        else:
            with limit_blas_threads():
                network = result.best_network()
                self.network_ = plan.span.expand_network(network) if plan.span else network
        return self

    def check_options(self) -> None:
        """Raise InputError for an option that no data could make valid."""
        seed = self.random_state if isinstance(self.random_state, Integral) else 0
        alpha = 0 if self.alpha == "auto" else self.alpha
        problem = np.zeros((1, 1)), np.zeros((1, 1))
        self._create_study([problem], self.get_hidden_sizes(1), alpha, seed)

    def check_initial(self, initial: Any) -> Any:
        """`initial` as a fitted estimator of this class, or None."""
        if initial is None:
            return None
        source = load(initial) if isinstance(initial, str | os.PathLike) else initial
        if not isinstance(source, EvolvedEstimator) or source._linear != self._linear:
            raise InputError(
                f"initial must be a fitted {type(self).__name__}, not a {type(source).__name__}."
            )
        check_is_fitted(source)
        return source

    def _get_initial_networks(self, task_names: Any) -> Any:
        if not hasattr(self, "networks_"):
            return self.network_
        if not task_names:
            raise InputError("The initial estimator has tasks, so task_column must be given.")
        first = next(iter(self.networks_.values()))
        networks = [self.networks_.get(name, first) for name in task_names]
        return networks if len(networks) > 1 else networks[0]

    def get_hidden_sizes(self, output_count: int, initial: Any = None) -> tuple[int, ...]:
        """The hidden sizes that a fit would use."""
        if self.hidden is not None:
            return check_hidden_sizes(self.hidden)
        if initial:
            return initial.hidden_
        # The paper's sizes are a bottleneck for many classes.
        largest = min(2 * output_count, 64)
        return (7, 8, 9) if largest <= 9 else (largest // 2, 3 * largest // 4, largest)

    def _create_study(
        self,
        problems: list[Any],
        sizes: tuple[int, ...],
        alpha: Any,
        seed: Any,
        initial: Any = None,
    ) -> Study:
        """One problem has a task for each size. Several problems each have the largest size."""
        is_single = len(problems) == 1
        return Study(
            problems,
            sizes if is_single else sizes[-1],
            self.method,
            self.runs,
            _DEFAULT_EVALUATIONS if self.evaluations is None else self.evaluations,
            seed,
            modular=self.modular and sizes,
            bound=self.bound,
            alpha=alpha,
            linear=self._linear,
            initial=initial,
            early_stopping=self.evaluations is None and is_single,
            **{name: getattr(self, name) for name in OPERATOR_OPTIONS},
        )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_") or hasattr(self, "networks_")

    def truncated(self, neurons: int) -> Self:
        """A copy in safe mode: only the first `neurons` hidden neurons, with no retraining."""
        check_is_fitted(self)
        result = copy(self)
        if hasattr(self, "networks_"):
            result.networks_ = {
                name: network.truncated(neurons) for name, network in self.networks_.items()
            }
        else:
            result.network_ = self.network_.truncated(neurons)
        result.hidden_ = (*(size for size in self.hidden_ if size < neurons), neurons)
        return result

    def header(self) -> pd.DataFrame:
        """The training columns with their types and no rows, for `read_table(path, like=...)`."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        types: dict[Any, Any] = dict(zip(names, self.encoding_.get_column_types(), strict=True))
        if hasattr(self, "networks_"):
            types[self.task_column] = list(self.networks_)
        return create_empty_frame(types)

    def _encode_targets(self, y: np.ndarray, reset: bool) -> np.ndarray:
        """The targets as rows by outputs. With `reset`, their encoding is fitted first."""
        raise NotImplementedError

    def _compute_outputs(self, X: Any, task: Any) -> np.ndarray:
        check_is_fitted(self)
        networks: dict[str, Network] = getattr(self, "networks_", {})
        if task is not None and not networks:
            raise InputError(f"The network has no tasks, so it cannot predict as {task!r}.")
        X, labels = split_task_column(X, self.task_column if networks else None, task)
        inputs = self.encoding_.encode_table(self._to_table(X, reset=False), check_labels=True)
        if labels is None:
            return self.network_.predict(inputs)
        indices = match_tasks(labels, list(networks))
        outputs = np.empty(
            (len(indices), *next(iter(networks.values())).predict(inputs[:0]).shape[1:])
        )
        for index, network in enumerate(networks.values()):
            rows = np.flatnonzero(indices == index)
            outputs[rows] = network.predict(inputs[rows])
        return outputs

    def _to_table(self, X: Any, reset: bool) -> Table:
        """`X` with the training columns in their training order."""
        if is_frame(X):
            X = to_pandas(X)
        elif _has_text_or_dates(X) if reset else self.encoding_.nominal or self.encoding_.dates:
            cells = check_array(X, dtype=object, ensure_all_finite=False)
            X = pd.DataFrame(
                cells, columns=None if reset else self._get_column_names(cells.shape[1])
            )
        else:
            return validate_data(
                self,
                X,
                reset=reset,
                dtype=float,
                accept_sparse="csr",
                ensure_all_finite="allow-nan",
            )
        if reset:
            check_not_empty(X, "X")
        elif hasattr(self, "feature_names_in_"):
            X = select_columns(X, self.feature_names_in_.tolist(), self.encoding_)
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def _get_column_names(self, columns: int) -> np.ndarray | None:
        if columns != self.n_features_in_:
            raise InputError(
                f"X has {columns} columns, but the network takes {self.n_features_in_}."
            )
        return getattr(self, "feature_names_in_", None)


class EMTLClassifier(ClassifierMixin, EvolvedEstimator):
    """A modular network, evolved to classify.

    It takes arrays, sparse matrices and DataFrames, with text, categories and missing values.
    `hidden=None` is (7, 8, 9), or up to two neurons a class from five classes on. Otherwise
    `hidden`, `method`, `modular`, `evaluations`, `bound` and the operators are as in `evolve`.
    `evaluations=None` is 10,000, but ends the memetic search once its loss has converged.
    `alpha="auto"` chooses the weight decay by cross-validation on the training rows. Of several
    `runs`, shared among `n_jobs` processes, the one with the lowest training loss is kept as
    `network_`. With `task_column`, each of that column's labels is a problem with its own network
    in `networks_`.
    """

    def _encode_targets(self, y: np.ndarray, reset: bool) -> np.ndarray:
        y = pd.Series(y).infer_objects().to_numpy() if y.dtype == object else y
        check_classification_targets(y)
        if reset:
            self.classes_ = np.unique(y)
        count, codes = len(self.classes_), pd.Index(self.classes_).get_indexer(y)
        if count < 2:
            raise InputError(f"There is only one class, {format_names(self.classes_.tolist())}.")
        if (codes < 0).any():
            unknown = format_names(np.unique(y[codes < 0]).tolist())
            raise InputError(f"The initial network has no output for the class {unknown}.")
        check_limit(count, MAX_CLASSES, "The number of classes", "Is the target an identifier?")
        outputs = [1] if count == 2 else np.arange(count)
        return (codes[:, None] == outputs).astype(np.float32)

    def predict_proba(self, X: Any, task: Any = None) -> np.ndarray:
        """The probability of each of `classes_`. `task` overrides the task column."""
        outputs = self._compute_outputs(X, task)
        if outputs.ndim == 1:
            return np.column_stack([1 - outputs, outputs])
        outputs += np.finfo(float).tiny
        return outputs / outputs.sum(axis=1, keepdims=True)

    def predict(self, X: Any, task: Any = None) -> np.ndarray:
        indices = self.predict_proba(X, task).argmax(axis=1)
        return self.classes_[indices]


class EMTLRegressor(RegressorMixin, EvolvedEstimator):
    """A modular network, evolved to predict a quantity. The options are `EMTLClassifier`'s."""

    _linear = True

    def _encode_targets(self, y: np.ndarray, reset: bool) -> np.ndarray:
        targets = to_finite_array(y, "y").astype(float)[:, None]
        if reset:
            self.target_scaling_ = Scaling.from_values(targets)
        return self.target_scaling_.scale_values(targets)

    def predict(self, X: Any, task: Any = None) -> np.ndarray:
        outputs = self._compute_outputs(X, task)
        return outputs * self.target_scaling_.scales + self.target_scaling_.centres


def _has_text_or_dates(X: Any) -> bool:
    cells = np.asarray(X)
    if cells.dtype == object:
        return any(isinstance(cell, str | datetime.date) for cell in cells.flat)
    return cells.dtype.kind in "SU"
