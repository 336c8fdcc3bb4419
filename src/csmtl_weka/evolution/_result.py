"""The result of evolution: networks, metrics and convergence curves."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from csmtl_weka.evolution._checks import check_integer
from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._network import Network
from csmtl_weka.evolution._objective.supervised import SupervisedTask
from csmtl_weka.evolution._search.methods import METHODS

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MAX_LEGEND_ENTRIES = 12


@dataclass(frozen=True, eq=False)
class ScoredTask:
    """A task whose metrics are stored, in place of its rows or its function."""

    layout: GenomeLayout
    sizes: tuple[int, ...]
    linear: bool
    alpha: float
    metric_names: tuple[str, ...]
    truncated_scores: np.ndarray
    """Runs by hidden sizes, increasing up to the task's own, by metrics."""

    @classmethod
    def from_task(cls, task: Any, truncated_scores: np.ndarray) -> "ScoredTask":
        return cls(
            task.layout, task.sizes, task.linear, task.alpha, task.metric_names, truncated_scores
        )


@dataclass(frozen=True, eq=False, repr=False)
class Evolution:
    """The best network of each run for each task.

    The metrics are for the training rows, or for new evaluations of an objective function.
    """

    method: str
    evaluations: np.ndarray
    """The evaluations that were spent, runs by tasks."""
    checkpoints: np.ndarray
    """The evaluation counts, for each task, at which `curves` are sampled."""
    curves: np.ndarray
    """The search's loss for its best network so far: runs by tasks by checkpoints."""
    _scores: np.ndarray
    _tasks: list[SupervisedTask] | list[ScoredTask]
    _genomes: list[np.ndarray]
    validation_evaluations: np.ndarray | None = None
    """The part of `evaluations` that only re-estimated a noisy loss."""
    solved: np.ndarray | None = None
    """Whether the search reached its `target`, runs by tasks; None if it had none."""

    @cached_property
    def hidden(self) -> tuple[int, ...]:
        return tuple(task.layout.hidden_count for task in self._tasks)

    @property
    def loss(self) -> np.ndarray:
        """The objective's mean value, or the MSE, of each whole network: runs by tasks."""
        return self._scores[..., 0]

    @property
    def mse(self) -> np.ndarray:
        """The mean squared error, runs by tasks; NaN for an objective function."""
        return self._get_metric("mse")

    @property
    def accuracy(self) -> np.ndarray:
        """The fraction of correct rows, runs by tasks; NaN unless `y` is zeros and ones."""
        return self._get_metric("accuracy")

    def _get_metric(self, name: str) -> np.ndarray:
        names = self._tasks[0].metric_names
        return self._scores[..., names.index(name)] if name in names else self.loss * np.nan

    def network(self, run: int, task: int) -> Network:
        """The best network of a run for a task. Negative indices count from the end."""
        run_count = len(self.evaluations)
        check_integer(run, "run", -run_count, run_count - 1)
        definition = self._get_task(task)
        return Network.from_genome(self._genomes[task][run], definition.layout, definition.linear)

    def best_network(self, task: int = -1) -> Network:
        """The network of the run whose search ended with the lowest loss for `task`."""
        self._get_task(task)
        return self.network(int(self.curves[:, task, -1].argmin()), task)

    def _get_task(self, task: int) -> SupervisedTask | ScoredTask:
        return self._tasks[check_integer(task, "task", -len(self._tasks), len(self._tasks) - 1)]

    def summary(self) -> "pd.DataFrame":
        """The mean and standard deviation over the runs, for each task."""
        table = self._tabulate_scores(self.hidden, self._scores)
        if self.solved is not None:
            table["solved"] = self.solved.mean(axis=0)
            table["evaluations"] = self.evaluations.mean(axis=0).round().astype(int)
        return table

    def safe_mode(self, task: int = -1) -> "pd.DataFrame":
        """As `summary`, for one task's networks cut to each hidden size, with no retraining."""
        scores = self._score_task(task).truncated_scores
        return self._tabulate_scores(self._get_prefix_sizes(task)[::-1], scores[:, ::-1])

    def _get_prefix_sizes(self, task: int) -> tuple[int, ...]:
        return tuple(sorted({size for size in self.hidden if size <= self.hidden[task]}))

    def _score_task(self, task: int) -> ScoredTask:
        definition = self._get_task(task)
        if isinstance(definition, ScoredTask):
            return definition
        sizes, genomes = self._get_prefix_sizes(task), self._genomes[task]
        scores = [
            [definition.compute_metrics(genome, size) for size in sizes] for genome in genomes
        ]
        return ScoredTask.from_task(definition, np.array(scores))

    def _tabulate_scores(self, sizes: tuple[int, ...], scores: np.ndarray) -> "pd.DataFrame":
        import pandas as pd

        table, names = pd.DataFrame({"neurons": sizes}), self._tasks[0].metric_names
        for name, values in zip(names, np.moveaxis(self._sign * scores, -1, 0), strict=True):
            table[name], table[f"{name}_sd"] = values.mean(axis=0), pd.DataFrame(values).std()
        return table.dropna(axis="columns", how="all")

    @property
    def _sign(self) -> int:
        """An environment's loss is displayed as its return."""
        return -1 if self._tasks[0].metric_names == ("return",) else 1

    def plot(self, axes: "Axes | None" = None, linestyle: str = "-", spread: bool = True) -> "Axes":
        """Draw each task's mean convergence curve, and with `spread` its interquartile range."""
        if axes is None:
            from matplotlib import pyplot

            axes = pyplot.subplots()[1]
        curves, has_band = self._sign * self.curves, spread and len(self.curves) > 1
        has_equal_sizes = len(set(self.hidden)) < len(self.hidden)
        for task, size in enumerate(self.hidden):
            label = (
                f"{METHODS[self.method].label}, {f'task {task}, ' * has_equal_sizes}{size} neurons"
            )
            means, color = curves[:, task].mean(axis=0), f"C{task}"
            axes.plot(self.checkpoints, means, linestyle=linestyle, color=color, label=label)
            if has_band:
                low, high = np.percentile(curves[:, task], (25, 75), axis=0)
                axes.fill_between(self.checkpoints, low, high, color=color, alpha=0.15, linewidth=0)
        quantity = self._tasks[0].metric_names[0]
        if quantity == "mse":
            is_plain = all(len(task.sizes) == 1 and not task.alpha for task in self._tasks)
            quantity = "MSE" if is_plain else "loss"
        axes.set(
            xlabel="Evaluations for each task",
            ylabel=f"Mean {quantity}" + " (band: middle half of the runs)" * has_band,
        )
        if self.solved is not None and self.solved.all():
            axes.set_xlim(0, 1.05 * max(self.evaluations.max(), self.checkpoints[:2].max()))
        if len(self.hidden) <= _MAX_LEGEND_ENTRIES:
            axes.legend()
        return axes

    def __repr__(self) -> str:
        table = self.summary().to_string(float_format="{:.4f}".format, index=False)
        run_count, count = len(self.evaluations), self.evaluations.max()
        return f"{self.method}, runs: {run_count}, evaluations for each task: {count:,}\n{table}"
