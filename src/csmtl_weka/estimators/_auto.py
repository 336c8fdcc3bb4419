"""The tuning-free estimators."""

import dataclasses
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from csmtl_weka._bridge.inspection import NO_IMPORTANCES_MESSAGE, Inspector
from csmtl_weka._bridge.launch import AUTO
from csmtl_weka._bridge.tables import Sources
from csmtl_weka._frames import format_label
from csmtl_weka._sources import split_primary
from csmtl_weka.estimators._base import Classifier, Estimator, Regressor
from csmtl_weka.estimators._targets import to_target_frame

if TYPE_CHECKING:
    from csmtl_weka.explanation import Explanation


@dataclass(eq=False, repr=False, kw_only=True)
class _Auto(Estimator):
    n_jobs: int | None = -1

    def _get_thread_count(self) -> int:
        return 0 if self.n_jobs == -1 else effective_n_jobs(self.n_jobs)

    def _get_learner_options(self) -> tuple[str, tuple[str, ...]]:
        return AUTO, ("-num-slots", str(self._get_thread_count()))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    @property
    def relatedness_(self) -> pd.Series:
        """The relatedness of each task to the primary, from -1 (opposite) to 1 (identical)."""
        check_is_fitted(self, "model_")
        return pd.Series(self.model_.compute_relatedness(), self.tasks_, name="relatedness")

    @property
    def task_importances_(self) -> pd.DataFrame:
        """Tasks by inputs, the primary first. A row sums to the task's held-out loss reduction."""
        check_is_fitted(self, "model_")
        importances = Inspector(self.model_).get_importances()
        if importances is None:
            raise AttributeError(NO_IMPORTANCES_MESSAGE)
        return importances

    @property
    def feature_importances_(self) -> np.ndarray:
        """The primary task's importance of each column of X, with 0 for the task column."""
        primary = self.task_importances_.iloc[0]
        return primary.reindex(self.model_.columns, fill_value=0.0).to_numpy()

    def explain(
        self,
        X: Any,
        y: Any = None,
        *,
        inputs: Sequence[str] | None = None,
        error_rate: float = 0.05,
    ) -> "Explanation":
        """Importances, partial-dependence curves, and the inputs on which the primary differs.

        Args:
            X: Rows of the primary task or of all tasks, such as the training rows.
            y: Their targets, which make the test more sensitive.
            inputs: The inputs that get curves; by default those that differ and the 12 most
                important.
            error_rate: The chance of reporting any difference between identical tasks.
        """
        from csmtl_weka.explanation import explain_model

        table = self._create_prediction_table(X)
        inspector = Inspector(self.model_, self._get_thread_count())
        return explain_model(inspector, table, y, inputs, error_rate)

    def with_task(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        name: object = None,
        replace: bool = False,
    ) -> Self:
        """A new estimator that also knows the task of these rows, as its primary.

        The other tasks predict as before, and their rows are not needed. `name` names the task if
        X has no task column. X may lack some of the model's columns, and may have new ones.
        With `replace`, the rows refit a known task, and take the place of its earlier rows.
        """
        check_is_fitted(self, "model_")
        rows = self._match_columns(X, "X", self.model_.columns, self.model_.column_types)
        known = self.model_.targets
        table = self._append_targets(rows, y, sample_weight, known)
        table = dataclasses.replace(table, relation=self.model_.relation)
        site, target = "" if name is None else format_label(name), known[0]
        targets = to_target_frame(y, known if len(known) > 1 else ())
        if targets is not None:
            site, target = split_primary(site, dict(targets.count()), True, self.model_.target)
        sources = Sources(
            table,
            table.columns.index(target),
            primary_task=site,
            targets=() if targets is None else tuple(targets),
        )
        extended = copy(self)._set_model(self._create_learner().fit(sources, self.model_, replace))
        extended.n_features_in_ = len(rows.columns)
        if hasattr(self, "feature_names_in_"):
            extended.feature_names_in_ = np.array(rows.columns, object)
        if self.task_column is not None:
            extended.primary = extended.primary_
        return extended


@dataclass(eq=False, repr=False)
class CSMTLClassifier(Classifier, _Auto):
    """Classifies rows of related tasks, with nothing to tune (MultilayerPerceptronCSAuto).

    Args:
        task_column: The column of X that names each row's task, by name or index. Without it,
            all rows are one task.
        primary: The task that matters most; by default the one with the fewest rows. For a y of
            several targets: a target, or with a task column a task or "task/target".
        unknown_task: "error" refuses to predict a task that training lacked, and "average" predicts
            it as the average task.
        class_weight: "balanced", or a dict from class to a factor for its rows' weights.
        random_state: The seed. The same seed gives the same model on any number of threads.
        n_jobs: The number of threads, as in joblib.
    """


@dataclass(eq=False, repr=False)
class CSMTLRegressor(Regressor, _Auto):
    """Predicts a number for rows of related tasks.

    Its arguments are those of `CSMTLClassifier`, without `class_weight`.
    """

    def predict(self, X: Any, task: object = None, return_std: bool = False) -> Any:
        """The predicted target, and with `return_std` also its predictive standard deviation.

        `task` overrides the task column of X.
        """
        if not return_std:
            return super().predict(X, task)
        # The standard deviation does not depend on the coverage.
        outputs = self._split_targets(self._predict_outputs(X, task, coverage=0.5), 4)
        return outputs[..., 0], outputs[..., 1]

    def predict_interval(self, X: Any, coverage: float = 0.9, task: object = None) -> np.ndarray:
        """Each row's lower and upper bound, which hold its target with probability `coverage`.

        For several targets, the shape is rows by targets by 2.
        """
        return self._split_targets(self._predict_outputs(X, task, coverage), 4)[..., 2:]
