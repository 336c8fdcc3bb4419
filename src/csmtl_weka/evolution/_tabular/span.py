"""Project the inputs onto the span of the rows, when there are more inputs than rows.

Only the part of a neuron's weights that lies in the span of the training rows affects the errors,
and weight decay removes the rest. Coordinates in an orthonormal basis of that span thus give the
same loss, with as many inputs as rows.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular

from csmtl_weka.evolution._network import Network

# Added to the diagonal, relative to its mean, since centred or repeated rows are dependent.
_JITTER = 1e-10


class RowSpan:
    def __init__(self, X: np.ndarray) -> None:
        self._X = X
        gram = X @ X.T
        gram[np.diag_indices(len(X))] += _JITTER * max(gram.diagonal().mean(), 1)
        self.coordinates = np.linalg.cholesky(gram)

    def expand_network(self, network: Network) -> Network:
        """The network on the original inputs that equals one on the coordinates."""
        coefficients = solve_triangular(
            self.coordinates, network.hidden_weights, trans="T", lower=True
        )
        return replace(network, hidden_weights=self._X.T @ coefficients)
