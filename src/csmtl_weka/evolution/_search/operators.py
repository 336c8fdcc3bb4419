"""The genetic operators, in place on genes in [-bound, bound].

Each draws the random numbers for `use_count` uses at once, since the cost of a draw is mostly
overhead.
"""

from functools import lru_cache
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from csmtl_weka.evolution._search.settings import SearchSettings

_TABLE_SIZE = 2**16


@lru_cache(maxsize=8)
def _get_step_windows(distribution_index: float, gene_count: int) -> np.ndarray:
    """Windows over a shuffled table of SBX steps, (1 - β) / 2, and a last window of zeros.

    The spread factor β is taken at evenly spaced quantiles, and also negated, which swaps the
    children's genes. Copying a window is much faster than computing as many steps.
    """
    quantiles = (np.arange(_TABLE_SIZE // 2) + 0.5) / (_TABLE_SIZE // 2)
    factors = np.where(quantiles <= 0.5, 2 * quantiles, 1 / (2 - 2 * quantiles))
    factors **= 1 / (distribution_index + 1)
    steps = np.random.default_rng(0).permutation((1 - np.concatenate([factors, -factors])) / 2)
    table = np.append(np.resize(steps, _TABLE_SIZE + gene_count), np.zeros(gene_count))
    return sliding_window_view(table.astype(np.float32), gene_count)


class SimulatedBinaryCrossover:
    """SBX (Deb & Agrawal 1995) on every gene, which the children then swap with probability 0.5.

    `probabilities` is uses by pairs, and gives the probability that each pair crosses.
    """

    def __init__(
        self, probabilities: np.ndarray, settings: SearchSettings, rng: np.random.Generator
    ) -> None:
        self._window_indices = rng.integers(_TABLE_SIZE, size=probabilities.shape)
        if probabilities.min() < 1:
            self._window_indices[rng.random(probabilities.shape) >= probabilities] = -1
        self._index, self._bound = settings.operators.crossover_index, np.float32(settings.bound)

    def cross_parents(self, parents: np.ndarray, use: int) -> None:
        """Replace the pairs `parents[0]` and `parents[1]` by their children."""
        first, second = parents[0], parents[1]
        steps = _get_step_windows(self._index, parents.shape[-1])[self._window_indices[use]]
        steps *= second - first
        first += steps
        second -= steps
        parents.clip(-self._bound, self._bound, out=parents)


class PolynomialMutation:
    """Polynomial mutation (Deb & Deb 2014) of arrays of `shape`, whose last axis is the genes."""

    def __init__(
        self,
        shape: tuple[int, ...],
        use_count: int,
        settings: SearchSettings,
        rng: np.random.Generator,
    ) -> None:
        size, probability = prod(shape), settings.operators.mutation_probability
        probability = 1 / shape[-1] if probability is None else probability
        # The gaps between mutated genes are geometric. Ten deviations above the mean suffice.
        mean_count = use_count * size * probability
        count = round(mean_count) + 10 * int(mean_count**0.5 + 1)
        gaps = rng.geometric(probability, count) if probability else np.empty(0, int)
        indices = np.minimum(gaps, use_count * size + 1).cumsum() - 1
        self._offsets = indices.searchsorted(size * np.arange(use_count + 1)).tolist()
        self._indices = indices % size
        draws = rng.uniform(-1, 1, len(indices))
        # A gene retains this fraction of its distance from the lower or the upper bound.
        self._factors = np.abs(draws) ** (1 / (settings.operators.mutation_index + 1))
        self._shifts = np.copysign(settings.bound, draws) * (1 - self._factors)

    def mutate_genomes(self, genomes: np.ndarray, use: int) -> None:
        part = slice(self._offsets[use], self._offsets[use + 1])
        indices = self._indices[part]
        genomes.put(indices, genomes.take(indices) * self._factors[part] + self._shifts[part])
