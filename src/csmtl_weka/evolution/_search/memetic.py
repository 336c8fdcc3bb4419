"""The memetic method: variation within and between tasks, and a local search on each offspring."""

import heapq
from collections.abc import Sequence

import numpy as np

from csmtl_weka.evolution._layout import inherit_neurons
from csmtl_weka.evolution._objective.mse import MseObjective
from csmtl_weka.evolution._objective.supervised import SupervisedTask
from csmtl_weka.evolution._search.base import Search, SearchResult
from csmtl_weka.evolution._search.local import (
    LevenbergMarquardt,
    LimitedMemoryBfgs,
    LocalSearch,
    can_afford_jacobians,
)
from csmtl_weka.evolution._search.operators import PolynomialMutation
from csmtl_weka.evolution._search.settings import SearchSettings

# The probabilities that an offspring is random, and that it comes from another task. Otherwise it
# is the task's best network with one neuron redrawn.
_RESTART_PROBABILITY = 0.2
_TRANSFER_PROBABILITY = 0.4
_INITIAL_DEVIATION = 0.5
_NEW_NEURON_SCALE = 0.1
# Half of the random networks have hidden weights up to this many times larger, since small initial
# weights give a vanishing gradient on problems such as 12-bit parity.
_MAX_INITIAL_GAIN = 10
# With more neurons, the initial outgoing weights are scaled down to keep the outputs unsaturated.
_MAX_UNSCALED_NEURONS = 12
# The loss has converged when the later half of the evaluations reduced it by under this fraction
# of its distance from the baseline. On an initial plateau that distance is about 0.
_CONVERGENCE_TOLERANCE = 0.01
MIN_EVALUATIONS = 500
# Small networks have many poor minima and cheap restarts, so their minimum budget is larger: it is
# multiplied by the rows for each gene, with the rows clipped to this range.
_MIN_BUDGET_ROWS, _MAX_BUDGET_ROWS = 1_000, 10_000
# It has also converged if the first searches, from independent starts, agree within this fraction.
_INDEPENDENT_START_COUNT = 2
_AGREEMENT_TOLERANCE = 0.02
# With early stopping, L-BFGS ends when a step gains under this fraction.
_LOCAL_TOLERANCE = 0.005
# With more rows smaller gains generalise, so those two tolerances shrink in proportion.
_TOLERANCE_ROW_COUNT = 400


def get_min_evaluations(task: SupervisedTask) -> int:
    """The evaluations before which a network's loss does not count as converged."""
    row_count = min(max(len(task.y), _MIN_BUDGET_ROWS), _MAX_BUDGET_ROWS)
    return MIN_EVALUATIONS * max(row_count, task.layout.gene_count) // task.layout.gene_count


class MemeticSearch(Search[MseObjective]):
    """The task with the fewest evaluations goes next, so that all transfer recent networks."""

    def _initialize_search(self, initial_genomes: Sequence[np.ndarray | None]) -> None:
        self._states = [
            _TaskSearchState(objective, self._run_count, self._settings, self._rng, genome)
            for objective, genome in zip(self._objectives, initial_genomes, strict=True)
        ]
        for task, state in enumerate(self._states):
            self._curves.record_losses(task, state.evaluation_count, state.best_losses)
        last = len(self._states) - 1
        # With early stopping only the last task matters. The others are of no use to it during
        # its independent starts, so they wait until then.
        self._stopping_task = last if self._settings.min_evaluations else None
        self._waiting = [] if self._stopping_task is None else list(range(last))
        self._queue = [(0, task) for task in range(len(self._waiting), last + 1)]

    def run_generation(self) -> bool:
        priority, task = heapq.heappop(self._queue)
        state = self._states[task]
        start_count = state.evaluation_count
        if start_count >= self._settings.evaluations:
            return task != self._stopping_task and bool(self._queue)
        if task == self._stopping_task and self._has_converged(task):
            return False
        state.run_generation(self._states)
        self._curves.record_losses(task, state.evaluation_count, state.best_losses)
        heapq.heappush(self._queue, (priority + state.evaluation_count - start_count, task))
        if self._waiting and state.offspring_count >= _INDEPENDENT_START_COUNT:
            self._queue, self._waiting = [(0, index) for index in (*self._waiting, task)], []
        return True

    def _has_converged(self, task: int) -> bool:
        state = self._states[task]
        distances = abs(self._objectives[task].baseline_loss - state.best_losses)
        if len(state.start_losses) == _INDEPENDENT_START_COUNT and self._run_count == 1:
            disagreement = max(state.start_losses) - state.best_losses[0]
            if disagreement <= _AGREEMENT_TOLERANCE * state.tolerance_factor * distances[0]:
                return True
        if state.evaluation_count < self._settings.min_evaluations:
            return False
        reductions = self._curves.get_losses(task, state.evaluation_count // 2) - state.best_losses
        return bool((reductions <= _CONVERGENCE_TOLERANCE * distances).all())

    def get_result(self) -> SearchResult:
        return SearchResult([state.best_genomes for state in self._states], self._curves.to_array())


class _TaskSearchState:
    """One task's best network in each run, and the offspring under local search."""

    def __init__(
        self,
        objective: MseObjective,
        run_count: int,
        settings: SearchSettings,
        rng: np.random.Generator,
        initial_genome: np.ndarray | None,
    ) -> None:
        self.layout = objective.layout
        self._objective, self._settings, self._rng = objective, settings, rng
        self.tolerance_factor = min(1, _TOLERANCE_ROW_COUNT / len(objective.task.y))
        tolerance = _LOCAL_TOLERANCE * self.tolerance_factor if settings.min_evaluations else 0
        self._local_search: LocalSearch = (
            LevenbergMarquardt(objective, run_count, settings.bound)
            if can_afford_jacobians(objective.task, settings.evaluations)
            else LimitedMemoryBfgs(objective, settings.bound, tolerance)
        )
        self.best_genomes = np.zeros((run_count, self.layout.gene_count), np.float32)
        self.best_losses = np.full(run_count, np.inf)
        self.offspring_count = 0
        self.start_losses: list[float] = []
        """With early stopping, the final losses of the first local searches."""
        candidates = np.array([self._draw_genomes(settings.population) for _ in range(run_count)])
        if initial_genome is not None:
            candidates[:, 0] = initial_genome
        self._select_best(candidates)
        self._offspring = (self.best_genomes if initial_genome is None else candidates[:, 0]).copy()

    @property
    def evaluation_count(self) -> int:
        return self._objective.evaluation_count // len(self.best_genomes)

    def run_generation(self, states: list["_TaskSearchState"]) -> None:
        budget = self._settings.evaluations - self.evaluation_count
        if budget < self._local_search.cost:
            count = min(budget, self._settings.population)
            mutants = np.repeat(self.best_genomes[:, None], count, axis=1)
            PolynomialMutation(mutants.shape, 1, self._settings, self._rng).mutate_genomes(
                mutants, 0
            )
            self._select_best(mutants)
            return
        self._offspring, losses, converged = self._local_search.improve_genomes(
            self._offspring, budget
        )
        self._update_best(self._offspring, losses)
        for run in np.flatnonzero(converged).tolist():
            if self._settings.min_evaluations and self.offspring_count < _INDEPENDENT_START_COUNT:
                self.start_losses.append(losses[run])
            self._offspring[run] = self._generate_offspring(run, states)
            self.offspring_count += 1

    def _select_best(self, candidates: np.ndarray) -> None:
        losses = self._objective.compute_losses(candidates)
        best = candidates[np.arange(len(losses)), losses.argmin(axis=1)]
        self._update_best(best, losses.min(axis=1))

    def _update_best(self, genomes: np.ndarray, losses: np.ndarray) -> None:
        improved = losses < self.best_losses
        self.best_genomes[improved], self.best_losses[improved] = (
            genomes[improved],
            losses[improved],
        )

    def _draw_genomes(self, count: int) -> np.ndarray:
        """Random networks that predict about the mean, with hidden sums centred on the rows."""
        shape, objective = (count, self.layout.gene_count), self._objective
        genomes = self._rng.normal(0, _INITIAL_DEVIATION, shape).astype(np.float32)
        incoming, outgoing, biases = self.layout.split_genes(genomes)
        incoming[..., 1:] /= max(1, _INITIAL_DEVIATION * objective.rms_row_norm)
        incoming *= _MAX_INITIAL_GAIN ** self._rng.uniform(-1, 1, (count, 1, 1)).clip(0)
        incoming[..., 0] -= incoming[..., 1:] @ objective.mean_row
        biases[:] = objective.baseline_biases
        outgoing /= max(1, self.layout.hidden_count / _MAX_UNSCALED_NEURONS)
        return genomes.clip(-self._settings.bound, self._settings.bound)

    def _generate_offspring(self, run: int, states: list["_TaskSearchState"]) -> np.ndarray:
        """A random network, or some task's best with neurons added, removed or redrawn."""
        rng = self._rng
        (child,), draw = self._draw_genomes(1), rng.random()
        if draw < _RESTART_PROBABILITY or 0 < len(self.start_losses) < _INDEPENDENT_START_COUNT:
            return child
        source = self
        is_transfer = len(states) > 1 and draw < _RESTART_PROBABILITY + _TRANSFER_PROBABILITY
        while is_transfer and source is self:
            source = states[rng.integers(len(states))]
        count = min(self.layout.hidden_count, source.layout.hidden_count) - (source is self)
        neurons = np.sort(rng.permutation(source.layout.hidden_count)[:count])
        parent = source.best_genomes[run]
        inherit_neurons(child, self.layout, parent, source.layout, neurons, _NEW_NEURON_SCALE)
        return child
