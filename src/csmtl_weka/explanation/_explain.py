"""Compute an explanation from a model and rows."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from csmtl_weka._bridge.inspection import NO_IMPORTANCES_MESSAGE, Inspector
from csmtl_weka._bridge.tables import Table
from csmtl_weka._frames import encode_column, format_label
from csmtl_weka._progress import ProgressBar
from csmtl_weka.errors import InputError
from csmtl_weka.explanation import _dependence
from csmtl_weka.explanation._basis import InputBasis
from csmtl_weka.explanation._differences import Sample, compute_p_values, match_class_frequencies
from csmtl_weka.explanation._result import Explanation
from csmtl_weka.tables import find_name, respell

_MAX_DEFAULT_CURVES = 12
_MAX_OTHER_TASKS = 20
_MAX_CLASSES = 12
_MAX_TESTED_ROWS = 5000
_MAX_BACKGROUND_ROWS = 60
_MIN_PRIMARY_ROWS = 5
_BAND_Z_SCORE = special.ndtri(0.975)


def explain_model(
    inspector: Inspector,
    table: Table,
    y: Any = None,
    inputs: Sequence[str] | None = None,
    error_rate: float = 0.05,
) -> Explanation:
    """Explain a model on the rows of `table`. The estimators' `explain` describes the options."""
    if not (isinstance(error_rate, Real) and 0 < error_rate < 1):
        raise InputError(f"The error rate must be above 0 and below 1, not {error_rate!r}.")
    if len(inspector.model.targets) > 1:
        raise InputError(
            f"explain compares tasks of one target, but the model has {inspector.model.targets}. "
            "Use task_importances_ or the printed model, or train a model of one target."
        )
    importances = inspector.get_importances()
    if importances is None:
        raise InputError(NO_IMPORTANCES_MESSAGE)
    analysis = _Analysis(inspector, table, y)
    if not analysis.bases:
        raise InputError(f"No input of the model varies in {table.name}, so nothing is explained.")
    ranked = [name for name in _rank_inputs(importances) if name in analysis.indices]
    with ProgressBar() as bar:
        p_values = pd.Series(analysis.test_inputs(error_rate, bar), dtype=float).reindex(ranked)
        differences = pd.DataFrame({"p_value": p_values, "differs": p_values <= error_rate})
        differences = differences.sort_values("p_value", kind="stable").rename_axis("input")
        if inputs is None:
            names = [*differences.index[differences.differs], *ranked[:_MAX_DEFAULT_CURVES]]
        else:
            names = [analysis.find_input(name) for name in np.atleast_1d(inputs).tolist()]
        tracked_names = bar.track_items("Computing curves", dict.fromkeys(names))
        curves = [analysis.compute_dependence(name) for name in tracked_names]
    if not curves:
        raise InputError("inputs must name at least one input.")
    summaries, task_curves = zip(*curves, strict=True)
    return Explanation(
        target=inspector.model.target,
        primary=inspector.model.primary,
        other_tasks=[inspector.model.tasks[task] for task in analysis.others],
        row_count=analysis.observation_count,
        uses_labels=analysis.targets is not None,
        error_rate=error_rate,
        importances=importances,
        differences=differences,
        partial_dependence=pd.concat(summaries, ignore_index=True),
        task_partial_dependence=pd.concat(task_curves, ignore_index=True),
    )


def _rank_inputs(importances: pd.DataFrame) -> list[str]:
    """An input may matter for the primary only, or for the other tasks only."""
    scores = importances.iloc[0] + importances.mean()
    return scores.sort_values(ascending=False, kind="stable").index.tolist()


def _sample_indices(indices: np.ndarray, max_count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(indices)[:max_count]


def _encode_targets(y: Any, row_count: int, classes: list[str] | None) -> np.ndarray:
    """Return rows by outputs: the number, or an indicator of each class. A missing row is NaN."""
    values = np.asarray(y, object)
    if values.shape not in ((row_count,), (row_count, 1)):
        raise InputError(f"y has shape {values.shape}, but X has {row_count} rows.")
    series = pd.Series(values.ravel())
    if classes is None:
        numbers, column_type = encode_column(series.infer_objects(), "y", "y", "numeric")
        if column_type != "numeric" or np.isinf(numbers).any():
            raise InputError("The target must hold finite numbers, as it did in training.")
        return numbers[:, None]
    codes, found = pd.factorize(series)
    labels = respell([format_label(label) for label in found], classes)
    if unknown := [label for label in labels if label not in classes]:
        raise InputError(f"The target has the class {unknown[0]!r}, but the model's are {classes}.")
    indicators = [[label == name for name in classes] for label in labels]
    return np.array([*indicators, [np.nan] * len(classes)], float)[codes]


class _Analysis:
    """The primary's rows, and the other tasks that it is compared with."""

    def __init__(self, inspector: Inspector, table: Table, y: Any) -> None:
        self._inspector, self._table_name = inspector, table.name
        self._classes, primary = inspector.model.classes, inspector.primary
        values, tasks = inspector.read_rows(table)
        rows = np.flatnonzero(tasks == primary)
        self.targets: np.ndarray | None = None
        if y is not None:
            targets = _encode_targets(y, len(values), self._classes)
            labelled = rows[~np.isnan(targets[rows, 0])]
            if len(labelled) >= _MIN_PRIMARY_ROWS:
                rows = _sample_indices(labelled, _MAX_TESTED_ROWS)
                self.targets = targets[rows]
        if self.targets is None:
            rows = rows if len(rows) >= _MIN_PRIMARY_ROWS else np.arange(len(values))
            rows = _sample_indices(rows, _MAX_TESTED_ROWS)
        self._values = values[rows]
        self._all_values = values[_sample_indices(np.arange(len(values)), _MAX_TESTED_ROWS)]
        self.observation_count = len(rows)
        if self.targets is None:
            # Predictions carry no more information than the rows that trained them.
            self.observation_count = min(len(rows), int(inspector.task_rows[primary]))

        largest = np.argsort(-inspector.task_rows, kind="stable").tolist()
        others = [task for task in largest if task != primary and inspector.task_rows[task]]
        self.others = others[:_MAX_OTHER_TASKS]
        self._other_rows = inspector.task_rows[self.others]

        self._predictions = inspector.predict(self._values, primary)
        self._outputs = self._select_outputs()
        self._variances = {
            "primary": self._estimate_noise([primary]),
            "others": self._estimate_noise(self.others),
        }
        self.bases = self._fit_bases()
        self.indices = {inspector.inputs[index]: index for index in self.bases}

    def _select_outputs(self) -> list[int]:
        """Two classes need only one curve. Of many, the primary's most probable are kept."""
        output_count = self._predictions.shape[1]
        if output_count <= 2:
            return [output_count - 1]
        return sorted(np.argsort(-self._predictions.mean(axis=0))[:_MAX_CLASSES].tolist())

    def _estimate_noise(self, tasks: list[int]) -> float | None:
        """The mean predictive variance of a number."""
        if self._classes or not tasks:
            return None
        rows = self._values[:_MAX_BACKGROUND_ROWS]
        deviations = [self._inspector.predict(rows, task, 0.9)[:, 1] for task in tasks]
        return float(np.mean(np.square(deviations)))

    def _fit_bases(self) -> dict[int, InputBasis]:
        """Curves span the primary's values, or those of all rows if the primary has only one."""
        bases = {}
        for index, column_type in enumerate(self._inspector.types):
            for values in (self._values, self._all_values):
                basis = InputBasis.fit(values[:, index], isinstance(column_type, list))
                if len(basis.grid) > 1 and index not in self._inspector.context_inputs:
                    bases[index] = basis
                    break
        return bases

    def find_input(self, name: object) -> str:
        if (found := find_name(str(name), self.indices)) is None:
            raise InputError(
                f"{name!r} is not an input of the model that varies in {self._table_name}."
            )
        return found

    def test_inputs(self, error_rate: float, bar: ProgressBar) -> dict[str, float]:
        """Return the adjusted p-values, or none if there is no other task."""
        if not self.others:
            return {}
        tasks = bar.track_items("Predicting other tasks", self.others)
        predictions = [self._inspector.predict(self._values, task) for task in tasks]
        offsets = np.average(predictions, axis=0, weights=self._other_rows)
        responses = self._predictions if self.targets is None else self.targets
        if responses.shape[1] > 2:
            offsets = match_class_frequencies(offsets, responses)
        # The offsets are estimates too, which inflates the variance as in a two-sample test.
        # The factor 2 allows for a squared bias as large as their variance.
        inflation = 1 + 2 * self.observation_count / self._other_rows.sum()
        sample = Sample(
            responses[:, self._outputs],
            offsets[:, self._outputs],
            is_numeric=not self._classes,
            row_weight=self.observation_count / len(self._values) / inflation,
            noise_variance=self._variances["primary"] if self.targets is None else None,
        )
        alternatives = {
            index: basis.list_alternatives(self._values[:, index])
            for index, basis in self.bases.items()
        }
        p_values = compute_p_values(sample, alternatives, error_rate, bar)
        return {self._inspector.inputs[index]: value for index, value in p_values.items()}

    def compute_dependence(self, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the curves of the primary and the others' mean with bounds, and of each task."""
        inspector, index = self._inspector, self.indices[name]
        basis, tasks = self.bases[index], [inspector.primary, *self.others]
        background = self._values[:_MAX_BACKGROUND_ROWS]
        curves = _dependence.compute_curves(inspector, background, index, basis.grid, tasks)
        curves = curves[:, :, self._outputs]
        groups = {"primary": (curves[0], self._values, inspector.task_rows[inspector.primary])}
        if self.others:
            mean_curve = np.average(curves[1:], axis=0, weights=self._other_rows)
            groups["others"] = (mean_curve, self._all_values, self._other_rows.sum())
        keys = self._create_keys(index)
        summary = keys.copy()
        for group, (curve, values, count) in groups.items():
            variance = self._variances[group]
            row_counts = _dependence.compute_effective_rows(basis, values[:, index], count)
            low, high = _dependence.compute_bounds(curve, row_counts, variance, _BAND_Z_SCORE)
            for suffix, column in (("", curve), ("_low", low), ("_high", high)):
                summary[group + suffix] = column.ravel()
        frames = [
            keys.assign(task=inspector.model.tasks[task], prediction=curve.ravel())
            for task, curve in zip(tasks, curves, strict=True)
        ]
        return summary, pd.concat(frames)

    def _create_keys(self, index: int) -> pd.DataFrame:
        """One row for each grid value and output."""
        column_type, grid = self._inspector.types[index], self.bases[index].grid
        values: Any = grid
        if isinstance(column_type, list):
            values = [column_type[int(code)] for code in grid]
        elif column_type == "date":
            values = grid.astype("datetime64[ms]")
        levels = {"input": [self._inspector.inputs[index]], "value": values}
        if self._classes:
            levels["class"] = [self._classes[output] for output in self._outputs]
        return pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
