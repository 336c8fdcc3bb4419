"""Networks with one sigmoid hidden layer, singly and as a population."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from csmtl_weka.errors import InputError
from csmtl_weka.evolution._activation import sigmoid
from csmtl_weka.evolution._checks import to_finite_array, to_finite_matrix
from csmtl_weka.evolution._layout import GenomeLayout

# The maximum number of hidden activations in memory during prediction.
_BLOCK_SIZE = 2**18
WEIGHT_NAMES = ("hidden_weights", "hidden_biases", "output_weights", "output_biases")


@dataclass(frozen=True, eq=False)
class Network:
    """An evolved network: `sigmoid(X @ hidden_weights + hidden_biases)`, then the output layer."""

    hidden_weights: np.ndarray
    hidden_biases: np.ndarray
    output_weights: np.ndarray
    output_biases: np.ndarray
    linear: bool = False

    @classmethod
    def from_genome(cls, genome: np.ndarray, layout: GenomeLayout, linear: bool) -> "Network":
        incoming, outgoing, biases = layout.split_genes(genome.astype(float))
        return cls(incoming[:, 1:].T.copy(), incoming[:, 0], outgoing.copy(), biases, linear)

    def to_genome(self) -> np.ndarray:
        blocks = np.column_stack([self.hidden_biases, self.hidden_weights.T, self.output_weights])
        return np.concatenate([self.output_biases, blocks.ravel()], dtype=float)

    @property
    def neurons(self) -> int:
        return len(self.hidden_biases)

    @property
    def layout(self) -> GenomeLayout:
        return GenomeLayout(len(self.hidden_weights), self.neurons, len(self.output_biases))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The outputs for each row: a vector if the network has one output, else a matrix."""
        rows = to_finite_matrix(X, "X")
        if rows.shape[1] != len(self.hidden_weights):
            raise InputError(
                f"The network takes rows of {len(self.hidden_weights)} inputs, "
                f"but X has the shape {rows.shape}."
            )
        outputs = np.empty((rows.shape[0], len(self.output_biases)))
        step = _BLOCK_SIZE // self.neurons
        for start in range(0, len(outputs), step):
            outputs[start : start + step] = _compute_outputs(self, rows[start : start + step])
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs

    def truncated(self, neurons: int) -> "Network":
        """The safe-mode network: the first `neurons` hidden neurons, with no retraining."""
        if not isinstance(neurons, int | np.integer) or not 1 <= neurons <= self.neurons:
            raise InputError(f"The network can keep 1 to {self.neurons} neurons, not {neurons!r}.")
        return replace(
            self,
            hidden_weights=self.hidden_weights[:, :neurons],
            hidden_biases=self.hidden_biases[:neurons],
            output_weights=self.output_weights[:neurons],
        )


class Population:
    """Networks of one size, which predict together. Iteration and indexing give a `Network`.

    The weights have `Network`'s names and a leading axis of networks; the biases are
    networks by 1 by units.
    """

    def __init__(self, genomes: np.ndarray, layout: GenomeLayout, linear: bool) -> None:
        incoming, self.output_weights, biases = layout.split_genes(genomes)
        self.hidden_weights, self.hidden_biases = incoming[..., 1:].mT, incoming[..., :1].mT
        self.output_biases, self.linear = biases[:, None], linear

    def __len__(self) -> int:
        return len(self.output_biases)

    def __iter__(self) -> Iterator[Network]:
        return map(Network, *self._get_weights(), repeat(self.linear))

    def __getitem__(self, index: int) -> Network:
        first, second, third, fourth = (weights[index] for weights in self._get_weights())
        return Network(first, second, third, fourth, self.linear)

    def _get_weights(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        hidden_biases, output_biases = self.hidden_biases[:, 0], self.output_biases[:, 0]
        return self.hidden_weights, hidden_biases, self.output_weights, output_biases

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Networks by rows by outputs, without the last axis if there is one output.

        `X` is rows by inputs, or networks by rows by inputs to give each network its own rows.
        """
        rows, input_count = to_finite_array(X, "X"), self.hidden_weights.shape[1]
        if (
            rows.ndim < 2
            or rows.shape[-1] != input_count
            or rows.shape[:-2] not in ((), (len(self),))
        ):
            raise InputError(
                f"X must have the shape (rows, {input_count}) or ({len(self)}, rows, "
                f"{input_count}), not {rows.shape}."
            )
        outputs = _compute_outputs(self, rows)
        return outputs[..., 0] if outputs.shape[-1] == 1 else outputs


def _compute_outputs(model: Network | Population, rows: np.ndarray) -> np.ndarray:
    hidden = sigmoid(rows @ model.hidden_weights + model.hidden_biases)
    sums = hidden @ model.output_weights + model.output_biases
    return sums if model.linear else sigmoid(sums)
