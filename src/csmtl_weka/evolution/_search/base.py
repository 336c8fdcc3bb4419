"""The interfaces between a search method, its objectives and its caller."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._search.settings import SearchSettings


class Objective(Protocol):
    layout: GenomeLayout
    sizes: tuple[int, ...]
    """The nested prefixes that the loss averages; the last is the whole network."""
    evaluation_count: int
    """The total over all runs that share the objective."""
    noisy: bool | None
    """Whether the loss of one genome varies; None if that is unknown."""

    def compute_losses(self, genomes: np.ndarray, seeds: np.ndarray | None = None) -> np.ndarray:
        """The loss of each genome. A noisy objective may take its noise from the genome's seed."""


ObjectiveT = TypeVar("ObjectiveT", bound=Objective)


class ConvergenceCurves:
    """The loss of each run's best network for each task, at each of `settings.curve_points`."""

    def __init__(self, run_count: int, task_count: int, settings: SearchSettings) -> None:
        self._points = settings.curve_points
        self._losses = np.full((run_count, task_count, len(self._points)), np.nan)

    def record_losses(self, task: int, evaluation_count: int, losses: np.ndarray | float) -> None:
        self._losses[:, task, self._points.searchsorted(evaluation_count)] = losses

    def get_losses(self, task: int, evaluation_count: int) -> np.ndarray:
        """Each run's lowest loss up to the first point at or after `evaluation_count`."""
        end = self._points.searchsorted(evaluation_count) + 1
        return np.fmin.reduce(self._losses[:, task, :end], axis=1, initial=np.inf)

    def to_array(self) -> np.ndarray:
        """A point with no record takes the previous value, or else the first."""
        is_recorded = ~np.isnan(self._losses)
        first = is_recorded.argmax(axis=-1)[..., None]
        indices = np.where(is_recorded, np.arange(len(self._points)), first)
        return np.take_along_axis(self._losses, np.maximum.accumulate(indices, axis=-1), axis=-1)


@dataclass(frozen=True, eq=False)
class SearchResult:
    genomes: list[np.ndarray]
    """For each task, the best genome of each run, in the task's own layout."""
    curves: np.ndarray
    validation_counts: Sequence[int] = ()
    """For each task, the evaluations that only re-estimated a candidate's loss."""
    solved: Sequence[bool] = ()
    """For each task, whether it reached `settings.target`."""
    noisy: Sequence[bool] = ()


class Search(ABC, Generic[ObjectiveT]):
    """`run_count` independent runs of one method, with an objective for each task.

    A checkpoint stores the attributes between two steps, so none may be a view of another or a
    closure. `initial_genomes` has a genome or None for each task.
    """

    def __init__(
        self,
        objectives: Sequence[ObjectiveT],
        run_count: int,
        settings: SearchSettings,
        rng: np.random.Generator,
        initial_genomes: Sequence[np.ndarray | None],
    ) -> None:
        self._objectives, self._run_count = objectives, run_count
        self._settings, self._rng = settings, rng
        self._curves = ConvergenceCurves(run_count, len(objectives), settings)
        self._initialize_search(initial_genomes)

    @abstractmethod
    def _initialize_search(self, initial_genomes: Sequence[np.ndarray | None]) -> None: ...

    @abstractmethod
    def run_generation(self) -> bool:
        """Advance by about one generation. Return False once the search has finished."""

    @abstractmethod
    def get_result(self) -> SearchResult: ...

    def _get_evaluation_count(self, task: int) -> int:
        return self._objectives[task].evaluation_count // self._run_count
