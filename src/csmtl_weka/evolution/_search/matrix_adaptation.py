"""The matrix adaptation evolution strategy, MA-ES (Beyer & Sendhoff 2017).

It samples steps `step_size * M z`, for standard normal z, and adapts M as CMA-ES adapts the
covariance M Mᵀ, but needs no matrix decomposition. The worst samples have negative weights, as in
active CMA-ES. With many dimensions M is diagonal, as in sep-CMA-ES (Ros & Hansen 2008).
"""

import numpy as np

# A full matrix takes time in the square of the dimension, and as many evaluations to learn.
_MAX_FULL_DIMENSION = 300
# The step size grows by this factor after a generation whose losses are all equal.
_PLATEAU_GROWTH = 1.5
# CMA-ES's rank-μ rate suits budgets far above the square of the dimension. Ours are smaller.
_RANK_MU_FACTOR = 4


class MatrixAdaptation:
    """The mutation distribution. The caller holds the mean, and adds the steps to it."""

    def __init__(self, dimension: int, population: int, step_size: float) -> None:
        self.step_size = step_size
        self._is_diagonal = dimension > _MAX_FULL_DIMENSION
        self._matrix = np.ones(dimension) if self._is_diagonal else np.eye(dimension)
        self._path = np.zeros(dimension)
        preferences = np.log((population + 1) / 2 / np.arange(1, population + 1))
        positive, negative = np.maximum(preferences, 0), np.minimum(preferences, 0)
        positive /= positive.sum()
        # The effective number of parents, and the default learning rates of CMA-ES.
        effective = 1 / (positive @ positive)
        speedup = (dimension + 2) / 3 if self._is_diagonal else 1
        self._path_rate = (effective + 2) / (dimension + effective + 5)
        self._rank_one_rate = speedup * 2 / ((dimension + 1.3) ** 2 + effective)
        rank_mu_rate = 2 * (effective - 2 + 1 / effective) / ((dimension + 2) ** 2 + effective)
        # At higher rates, the negative weights make M degenerate.
        max_rate = 0.1 if self._is_diagonal else 1 / dimension
        self._rank_mu_rate = min(max_rate, _RANK_MU_FACTOR * speedup * rank_mu_rate)
        self._weights = np.array([positive, positive - negative / negative.sum()])
        """By rank: the weights for the mean, and those for M, which are negative for the worst."""

    def sample_steps(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The normal vectors z and their steps, one to a row."""
        normals = rng.standard_normal((self._weights.shape[1], len(self._path)))
        return normals, self.step_size * self._transform_vectors(normals)

    def update_distribution(
        self, normals: np.ndarray, steps: np.ndarray, losses: np.ndarray
    ) -> np.ndarray:
        """Adapt to the ranking of the samples, and return the step of the mean."""
        order = losses.argsort()
        sorted_losses, weights = losses[order], self._weights
        if sorted_losses[0] == sorted_losses[-1]:
            self.step_size *= _PLATEAU_GROWTH
            return np.zeros(len(self._path))
        if (is_tied := sorted_losses[1:] == sorted_losses[:-1]).any():
            # Tied samples share their weights, so that an arbitrary order moves nothing.
            groups = np.append(0, np.cumsum(~is_tied))
            weights = np.array([np.bincount(groups, row) for row in weights]) / np.bincount(groups)
            weights = weights[:, groups]
        mean_weights, matrix_weights = weights.take(order.argsort(), 1)

        rate = self._path_rate
        gain = (rate * (2 - rate) / (mean_weights @ mean_weights)) ** 0.5
        self._path *= 1 - rate
        self._path += gain * mean_weights @ normals
        # M += Σ c (M z zᵀ - M) / 2, over the samples z and the path, with their rates c.
        rates = np.append(self._rank_mu_rate / 2 * matrix_weights, self._rank_one_rate / 2)
        vectors = np.concatenate([normals, self._path[None]])
        terms = self._transform_vectors(vectors).T * rates
        self._matrix *= 1 - rates.sum()
        self._matrix += np.vecdot(terms, vectors.T) if self._is_diagonal else terms @ vectors
        excess = self._path @ self._path / len(self._path) - 1
        self.step_size *= np.exp(min(1, rate / 2 * excess))
        return mean_weights @ steps

    def _transform_vectors(self, vectors: np.ndarray) -> np.ndarray:
        return vectors * self._matrix if self._is_diagonal else vectors @ self._matrix.T
