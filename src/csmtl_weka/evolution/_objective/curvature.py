"""A Kronecker-factored preconditioner for L-BFGS, as in K-FAC (Martens & Grosse 2015).

Each layer's block of the Gauss-Newton matrix is approximated by the second moments of the layer's
inputs, times the mean sensitivity of each of its units.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from csmtl_weka.evolution._checks import Matrix
from csmtl_weka.evolution._layout import GenomeLayout

# For more variables, the eigendecomposition costs more than it saves.
_MAX_EIGENVECTOR_COUNT = 200


class SecondMoments(NamedTuple):
    """The eigendecomposition of a matrix of second moments."""

    eigenvalues: np.ndarray
    eigenvectors: np.ndarray | None
    """None for a diagonal approximation."""


def compute_second_moments(values: Matrix, factors: np.ndarray | float = 1) -> SecondMoments:
    """`values` are variables by rows. `factors` multiply the matrix of moments elementwise."""
    variable_count, row_count = values.shape
    if variable_count > _MAX_EIGENVECTOR_COUNT or not isinstance(values, np.ndarray):
        diagonal = np.diagonal(factors) if isinstance(factors, np.ndarray) else factors
        moments = diagonal * (values * values).sum(axis=1) / row_count
        return SecondMoments(moments.astype(np.float32), None)
    eigenvalues, eigenvectors = np.linalg.eigh(values @ values.T * factors / row_count)
    eigenvalues = np.maximum(eigenvalues, 1e-6 * eigenvalues[-1])
    return SecondMoments(eigenvalues.astype(np.float32), eigenvectors.astype(np.float32))


class KroneckerPreconditioner:
    """`layers` holds, for each layer, the moments of its inputs and its units' sensitivities."""

    def __init__(
        self, layout: GenomeLayout, layers: list[tuple[SecondMoments, np.ndarray]], damping: float
    ) -> None:
        self._eigenvectors = [moments.eigenvectors for moments, _ in layers]
        self._inverse_eigenvalues = [
            (1 / (np.outer(sensitivities, moments.eigenvalues) + damping)).astype(np.float32)
            for moments, sensitivities in layers
        ]
        self._layer_indices, self._inverse_order = _get_layer_indices(layout)

    def apply_inverse(self, *vectors: np.ndarray) -> np.ndarray:
        """The inverse of the approximation, times each vector."""
        stack, parts = np.array(vectors), []
        for indices, basis, gains in zip(
            self._layer_indices, self._eigenvectors, self._inverse_eigenvalues, strict=True
        ):
            part = stack.take(indices, 1)
            part = part * gains if basis is None else (part @ basis * gains) @ basis.T
            parts.append(part.reshape(len(stack), -1))
        return np.concatenate(parts, 1).take(self._inverse_order, 1)


@lru_cache(maxsize=8)
def _get_layer_indices(layout: GenomeLayout) -> tuple[list[np.ndarray], np.ndarray]:
    """Each layer's gene indices as units by inputs, and the inverse of that permutation."""
    incoming, outgoing, biases = layout.split_genes(np.arange(layout.gene_count))
    indices = [incoming.copy(), np.vstack([biases, outgoing]).T.copy()]
    return indices, np.concatenate(indices, axis=None).argsort()
