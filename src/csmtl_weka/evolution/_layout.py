"""The encoding of a network's weights as a genome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class GenomeLayout:
    """The order of genes: the output biases, then one block for each hidden neuron.

    A block is the neuron's bias, its input weights and its output weights. A network with fewer
    neurons is therefore a prefix of the genome.
    """

    input_count: int
    hidden_count: int
    output_count: int

    @cached_property
    def block_size(self) -> int:
        return 1 + self.input_count + self.output_count

    @cached_property
    def gene_count(self) -> int:
        return self.output_count + self.hidden_count * self.block_size

    def split_genes(self, genomes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Views of the incoming weights (bias first), outgoing weights and output biases."""
        shape = *genomes.shape[:-1], self.hidden_count, self.block_size
        blocks, boundary = genomes[..., self.output_count :].reshape(shape), 1 + self.input_count
        return blocks[..., :boundary], blocks[..., boundary:], genomes[..., : self.output_count]

    def get_gene_indices(self, unified: "GenomeLayout") -> np.ndarray:
        """The indices of this layout's genes in `unified`, which is no smaller in any dimension."""
        incoming, outgoing, biases = unified.split_genes(np.arange(unified.gene_count))
        blocks = np.hstack([incoming[:, : 1 + self.input_count], outgoing[:, : self.output_count]])
        return np.concatenate([biases[: self.output_count], blocks[: self.hidden_count].ravel()])


def unify_layouts(layouts: Sequence[GenomeLayout]) -> GenomeLayout:
    """The unified search space, which contains every task's genome."""
    return GenomeLayout(
        max(layout.input_count for layout in layouts),
        max(layout.hidden_count for layout in layouts),
        max(layout.output_count for layout in layouts),
    )


def inherit_neurons(
    child: np.ndarray,
    child_layout: GenomeLayout,
    parent: np.ndarray,
    parent_layout: GenomeLayout,
    neuron_indices: np.ndarray,
    output_scale: float,
) -> None:
    """Copy the parent's output biases, and its `neuron_indices` to the child's first neurons.

    The child's other outgoing weights are multiplied by `output_scale`.
    """
    incoming, outgoing, biases = child_layout.split_genes(child)
    parent_incoming, parent_outgoing, parent_biases = parent_layout.split_genes(parent)
    inputs = slice(1 + min(child_layout.input_count, parent_layout.input_count))
    outputs = slice(min(child_layout.output_count, parent_layout.output_count))
    outgoing *= output_scale
    incoming[: len(neuron_indices), inputs] = parent_incoming[neuron_indices, inputs]
    outgoing[: len(neuron_indices), outputs] = parent_outgoing[neuron_indices, outputs]
    biases[outputs] = parent_biases[outputs]
