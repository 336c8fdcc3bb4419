"""The multi-task evolution strategy: MA-ES with restarts for each task, and transfer between them.

A task keeps its turn until it finishes or its strategy stagnates. Each start draws random networks
on many scales, adds the other tasks' best networks, and continues from the best of them.
"""

import heapq
from collections.abc import Sequence

import numpy as np

from csmtl_weka.evolution._layout import inherit_neurons
from csmtl_weka.evolution._search.base import Objective, Search, SearchResult
from csmtl_weka.evolution._search.incumbent import Incumbent, collect_result
from csmtl_weka.evolution._search.matrix_adaptation import MatrixAdaptation
from csmtl_weka.evolution._search.settings import SearchSettings

# A unit step changes a layer's sums by about this much, for inputs of about ±1.
_GAIN = 4.0
_OUTPUT_BIAS_GAIN = 0.3
# Smaller outgoing weights for the neurons that a modular network must be able to lose.
_OPTIONAL_NEURON_FACTOR = 0.3
# A random network's scale is log-uniform from 1 to this, and each of its inputs has a further
# log-uniform factor from 1 / _MAX_INPUT_FACTOR to _MAX_INPUT_FACTOR.
_MAX_SCALE = 4.0
_MAX_INPUT_FACTOR = 100.0
# One in this many instead has small weights of one scale, which suit smooth objectives.
_SMALL_NETWORK_PERIOD = 4
_SMALL_SCALE = 0.25
# No input's steps start below this fraction of the largest input's.
_MIN_INPUT_FRACTION = 0.1
# The initial step size, relative to the starting network's weights.
_RANDOM_STEP_SIZE = 0.7
_TRANSFER_STEP_SIZE = 0.2
# Every second start scales all inputs alike and takes large steps, for problems that need them all.
_ISOTROPIC_STEP_SIZE = 6.0
# A strategy has stagnated if a window of generations improves on the previous window by under
# this fraction of the total improvement. The window grows with the genes and the restarts.
_MIN_PROGRESS = 0.001
_MIN_WINDOW = 15
_MAX_PLATEAU_GENERATIONS = 5
_TIED_STARTS_PER_TURN = 25


class StrategySearch(Search[Objective]):
    """One run. With one task, this is an ordinary evolution strategy with restarts."""

    def _initialize_search(self, initial_genomes: Sequence[np.ndarray | None]) -> None:
        self._states = [
            _TaskStrategy(objective, self._settings, self._rng, genome)
            for objective, genome in zip(self._objectives, initial_genomes, strict=True)
        ]
        # Smaller networks go first: they are faster to train, and a larger one can contain them.
        self._queue = sorted(
            (0, objective.layout.gene_count, task)
            for task, objective in enumerate(self._objectives)
        )

    def run_generation(self) -> bool:
        _, gene_count, task = self._queue[0]
        state = self._states[task]
        keeps_turn = state.run_generation(self._states)
        evaluation_count = self._get_evaluation_count(task)
        self._curves.record_losses(task, evaluation_count, state.incumbent.loss)
        if state.incumbent.is_finished:
            heapq.heappop(self._queue)
        elif not keeps_turn:
            heapq.heapreplace(self._queue, (evaluation_count, gene_count, task))
        return bool(self._queue)

    def get_result(self) -> SearchResult:
        return collect_result([state.incumbent for state in self._states], self._curves)


class _TaskStrategy:
    def __init__(
        self,
        objective: Objective,
        settings: SearchSettings,
        rng: np.random.Generator,
        initial_genome: np.ndarray | None,
    ) -> None:
        self.layout = layout = objective.layout
        self.incumbent = Incumbent(objective, settings, rng)
        self._settings, self._rng, self._initial_genome = settings, rng, initial_genome
        core_size = objective.sizes[0]
        self._gains = np.full(layout.gene_count, _OUTPUT_BIAS_GAIN)
        incoming, outgoing, _ = layout.split_genes(self._gains)
        incoming[:] = _GAIN / layout.input_count**0.5
        outgoing[:] = _GAIN / core_size**0.5
        outgoing[core_size:] *= _OPTIONAL_NEURON_FACTOR
        self._core_outgoing = layout.split_genes(np.arange(layout.gene_count))[1][:core_size].copy()
        """The gene indices of the outgoing weights that every prefix has."""
        self._strategy: MatrixAdaptation | None = None
        self._mean, self._step_gains = np.zeros(layout.gene_count), self._gains
        self._history: list[float] = []
        """The loss of each generation of the current strategy."""
        self._plateau_count = self._tied_start_count = self._strategy_count = 0
        self._transferred_losses: dict[int, float] = {}
        """For each other task, the loss that its incumbent had when it was last transferred."""

    def run_generation(self, states: list["_TaskStrategy"]) -> bool:
        """Run one generation. Return False if the task should give up its turn."""
        if self._strategy is None:
            return self._restart_strategy(states)
        normals, steps = self._strategy.sample_steps(self._rng)
        genomes = self._add_changes(
            self._mean, steps[: self.incumbent.remaining] * self._step_gains
        )
        losses = self.incumbent.evaluate_genomes(genomes)
        if len(losses) == len(steps):
            mean_step = self._strategy.update_distribution(normals, steps, losses)
            self._mean = self._add_changes(self._mean, mean_step * self._step_gains)
        self.incumbent.update_best(genomes, losses, self._mean)
        if self._has_stagnated(losses):
            self._strategy = None
        return self._strategy is not None

    def _restart_strategy(self, states: list["_TaskStrategy"]) -> bool:
        """Sample starting points, and start a strategy at the best unless all of them tie."""
        is_isotropic = self._strategy_count % 2 == 1
        count = min(self._settings.population, self.incumbent.remaining)
        genomes = self._draw_genomes(count, 1 if is_isotropic else _MAX_INPUT_FACTOR)
        transfer_count = self._insert_transfers(genomes, states)
        losses = self.incumbent.evaluate_genomes(genomes)
        self.incumbent.update_best(genomes, losses)
        best = int(losses.argmin())
        if self.incumbent.is_noisy and transfer_count:
            # One evaluation cannot distinguish a trained network from a lucky random one.
            for genome in genomes[:transfer_count]:
                self.incumbent.admit_network(genome)
            matches = (genomes[:transfer_count] == self.incumbent.genome).all(axis=1)
            best = int(matches.argmax()) if matches.any() else best
        if best >= transfer_count and losses.min() == losses.max():
            self._tied_start_count += 1
            # Isotropic networks explore a plateau poorly, so the next start is of the other kind.
            self._strategy_count += is_isotropic
            return self._tied_start_count % _TIED_STARTS_PER_TURN != 0
        self._mean = genomes[best].copy()
        self._step_gains = self._gains * self._measure_scales(self._mean)
        step_size = _ISOTROPIC_STEP_SIZE if is_isotropic else _RANDOM_STEP_SIZE
        step_size = _TRANSFER_STEP_SIZE if best < transfer_count else step_size
        self._strategy_count += 1
        self._strategy = MatrixAdaptation(len(self._mean), self._settings.population, step_size)
        self._history, self._plateau_count = [], 0
        return True

    def _draw_genomes(self, count: int, max_input_factor: float) -> np.ndarray:
        """Random networks that each weight the inputs differently.

        Many are dominated by one or two inputs, which explores a sparse reward far better than
        weights of one scale do.
        """
        rng, layout = self._rng, self.layout
        changes = rng.standard_normal((count, layout.gene_count)) * self._gains
        exponents = rng.uniform(-1, 1, (count, 1, 1 + layout.input_count))
        exponents[..., 0] = np.minimum(exponents[..., 0], 0)  # A large bias only saturates.
        scales = _MAX_SCALE ** rng.random((count, 1))
        is_small = np.arange(count) % _SMALL_NETWORK_PERIOD == _SMALL_NETWORK_PERIOD - 1
        scales[is_small], exponents[is_small] = _SMALL_SCALE, 0
        changes *= scales
        layout.split_genes(changes)[0][:] *= max_input_factor**exponents
        return self._add_changes(0, changes)

    def _measure_scales(self, genome: np.ndarray) -> np.ndarray:
        """For each gene, the root mean square of its input's weights, or of the outgoing ones."""
        incoming, outgoing, _ = self.layout.split_genes(np.square(genome / self._gains))
        scales = np.full(len(genome), max(outgoing.mean() ** 0.5, _MIN_INPUT_FRACTION))
        input_scales = incoming.mean(axis=0) ** 0.5
        floor = _MIN_INPUT_FRACTION * max(input_scales.max(), 1)
        self.layout.split_genes(scales)[0][:] = np.maximum(input_scales, floor)
        return scales

    def _insert_transfers(self, genomes: np.ndarray, states: list["_TaskStrategy"]) -> int:
        """Overwrite the first genomes with networks that this task has not tried; count them."""
        count = 0
        if self._initial_genome is not None:
            genomes[0], self._initial_genome, count = self._initial_genome, None, 1
        limit = max(1, len(genomes) // 2)
        for task in self._rng.permutation(len(states))[: 4 * limit].tolist():
            source = states[task]
            is_new = source.incumbent.loss != self._transferred_losses.get(task, np.inf)
            if source is not self and is_new and count < limit:
                self._transferred_losses[task] = source.incumbent.loss
                neurons = np.arange(min(self.layout.hidden_count, source.layout.hidden_count))
                parent = source.incumbent.genome
                inherit_neurons(genomes[count], self.layout, parent, source.layout, neurons, 0)
                count += 1
        return count

    def _has_stagnated(self, losses: np.ndarray) -> bool:
        lowest, history = float(losses.min()), self._history
        self._plateau_count = self._plateau_count + 1 if lowest == losses.max() else 0
        history.append(float(losses.mean()) if self.incumbent.is_noisy else lowest)
        if self._plateau_count >= _MAX_PLATEAU_GENERATIONS:
            return True
        window = (
            _MIN_WINDOW * self._strategy_count
            + 10 * self.layout.gene_count // self._settings.population
        )
        if len(history) <= 2 * window + 10:
            return False
        # The first generation and two windows are kept, so the test runs every ten generations.
        del history[1 : -2 * window]
        earlier, recent = np.reshape(history[1:], (2, -1)).mean(axis=1)
        return earlier - recent <= _MIN_PROGRESS * abs(history[0] - recent)

    def _add_changes(self, origin: np.ndarray | float, changes: np.ndarray) -> np.ndarray:
        """`origin` plus `changes`, which are for activations centred on 0, within the bounds.

        A sigmoid's mean is 0.5, so an outgoing weight would otherwise also act as an output bias.
        """
        offsets = changes.take(self._core_outgoing, -1).sum(axis=-2)
        changes[..., : self.layout.output_count] -= 0.5 * offsets
        changes += origin
        np.minimum(changes, self._settings.bound, out=changes)
        return np.maximum(changes, -self._settings.bound, out=changes)
