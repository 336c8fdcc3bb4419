"""A task's best network so far, chosen by racing if the objective is noisy.

The lowest of many noisy losses is mostly luck. A challenger therefore replaces the incumbent only
if its mean is lower on the incumbent's own seeds, and it is dropped as soon as it falls behind.
This is the intensification of SMAC (Hutter, Hoos & Leyton-Brown 2011).
"""

from collections.abc import Sequence

import numpy as np

from csmtl_weka.evolution._search.base import ConvergenceCurves, Objective, SearchResult
from csmtl_weka.evolution._search.settings import SEED_LIMIT, SearchSettings

# No race starts while races have used more than this fraction of the evaluations.
_RACE_FRACTION = 0.2
# If the noise is unknown, this many of the first incumbents are evaluated twice to detect it.
_NOISE_TEST_COUNT = 5
_MIN_ADMISSION_SAMPLE = 8


class Incumbent:
    """Every evaluation of one task in one run goes through this, and counts against the budget."""

    def __init__(
        self, objective: Objective, settings: SearchSettings, rng: np.random.Generator
    ) -> None:
        self._objective, self._settings, self._rng = objective, settings, rng
        self.genome = np.zeros(objective.layout.gene_count)
        self.loss = np.inf
        self.is_noisy = bool(objective.noisy)
        self.is_solved = False
        self.validation_count = 0
        self._noise_tests_left = _NOISE_TEST_COUNT if objective.noisy is None else 0
        self._seeds = rng.integers(SEED_LIMIT, size=settings.sample_size)
        self._sample = np.empty(0)
        """The incumbent's losses on the first of `_seeds`."""
        self._race_cost = 0

    @property
    def remaining(self) -> int:
        return self._settings.evaluations - self._objective.evaluation_count

    @property
    def is_finished(self) -> bool:
        return self.is_solved or self.remaining <= 0

    def evaluate_genomes(self, genomes: np.ndarray) -> np.ndarray:
        """The losses on one new seed. Common random numbers reduce the noise in their ranking."""
        if not self.is_noisy:
            return self._objective.compute_losses(genomes)
        seeds = np.full(len(genomes), self._rng.integers(SEED_LIMIT))
        return self._objective.compute_losses(genomes, seeds)

    def update_best(
        self, genomes: np.ndarray, losses: np.ndarray, challenger: np.ndarray | None = None
    ) -> None:
        """Consider the best of `genomes`. Under noise, race `challenger` instead if it is given."""
        best = losses.argmin()
        if self.loss == np.inf or (not self.is_noisy and losses[best] < self.loss):
            self.genome, self.loss = genomes[best].copy(), float(losses[best])
            if self._noise_tests_left and self.remaining:
                self._test_for_noise()
        elif self.is_noisy and self._race_cost <= _RACE_FRACTION * self._objective.evaluation_count:
            self._race_challenger(genomes[best] if challenger is None else challenger)
        self._check_target()

    def _test_for_noise(self) -> None:
        """Repeat the incumbent's evaluation: once, or for all remaining tests at the target."""
        target = self._settings.target
        count = self._noise_tests_left if target is not None and self.loss <= target else 1
        count = min(count, self.remaining, self._settings.sample_size)
        self._noise_tests_left -= count
        self._sample = self._evaluate_on_seeds(self.genome, 0, count)
        if not np.allclose(self._sample, self.loss, rtol=1e-6, atol=1e-12):
            self.is_noisy, self.loss = True, float(self._sample.mean())

    def admit_network(self, genome: np.ndarray) -> None:
        """Race a network that was trained elsewhere, regardless of the cost of earlier races."""
        if not self.is_finished and not np.array_equal(genome, self.genome):
            self._extend_sample(_MIN_ADMISSION_SAMPLE)
            self._race_challenger(genome)
            self._check_target()

    def _race_challenger(self, challenger: np.ndarray) -> None:
        """Compare on doubling numbers of seeds, after one more evaluation of the incumbent."""
        start_count = self.validation_count
        self._extend_sample(len(self._sample) + 1)
        sample, size = np.empty(0), len(self._sample)
        while 0 < size - len(sample) <= self.remaining:
            end = min(size, max(1, 2 * len(sample)))
            sample = np.append(sample, self._evaluate_on_seeds(challenger, len(sample), end))
            if sample.sum() > self._sample[:end].sum():
                break
            if end == size:
                self.genome, self._sample = challenger.copy(), sample
                self.loss = float(sample.mean())
        self._race_cost += self.validation_count - start_count

    def _check_target(self) -> None:
        """A noisy loss reaches the target only as the mean of a full sample."""
        target, full_size = self._settings.target, self._settings.sample_size
        if target is None:
            return
        if self.is_noisy:
            self._extend_sample(1)
            while self.loss <= target and len(self._sample) < full_size and self.remaining:
                self._extend_sample(2 * len(self._sample))
        is_estimated = not self.is_noisy or len(self._sample) == full_size
        self.is_solved = is_estimated and self.loss <= target

    def _extend_sample(self, size: int) -> None:
        start = len(self._sample)
        end = min(size, self._settings.sample_size, start + self.remaining)
        if end > start:
            self._sample = np.append(self._sample, self._evaluate_on_seeds(self.genome, start, end))
            self.loss = float(self._sample.mean())

    def _evaluate_on_seeds(self, genome: np.ndarray, start: int, end: int) -> np.ndarray:
        self.validation_count += end - start
        copies = np.repeat(genome[None], end - start, axis=0)
        return self._objective.compute_losses(copies, self._seeds[start:end])


def collect_result(incumbents: Sequence[Incumbent], curves: ConvergenceCurves) -> SearchResult:
    return SearchResult(
        [incumbent.genome[None] for incumbent in incumbents],
        curves.to_array(),
        [incumbent.validation_count for incumbent in incumbents],
        [incumbent.is_solved for incumbent in incumbents],
        [incumbent.is_noisy for incumbent in incumbents],
    )
