"""The batched forward pass, in preallocated memory.

NumPy has no sigmoid, so the pass uses sigmoid(z) = (1 + tanh(z / 2)) / 2, with the constants
folded into inputs, weights and targets.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from csmtl_weka.evolution._activation import apply_tanh
from csmtl_weka.evolution._checks import Matrix
from csmtl_weka.evolution._layout import GenomeLayout

# float32 values in a cache line.
_ALIGNMENT = 16


class RowBlock(NamedTuple):
    """Consecutive training rows, transposed."""

    inputs: Matrix
    """The constant 1 and the inputs, all divided by 2."""
    targets: np.ndarray
    """2 y for linear outputs, and 2 y - 1 for sigmoid outputs."""


def get_scratch_size(layout: GenomeLayout, prefix_count: int, row_count: int) -> int:
    """An upper bound on the scratch values for one genome."""
    output_count = prefix_count * layout.output_count
    weight_count = 2 * layout.gene_count + output_count * (layout.hidden_count + 2)
    return weight_count + row_count * (layout.hidden_count + 1 + output_count) + 5 * _ALIGNMENT


class ForwardPass:
    """The pass for `genome_count` genomes. Its arrays are valid until `scratch` is reused.

    On small problems, allocating arrays and views takes longer than the arithmetic. The neuron
    axis precedes the genome axis, which makes NumPy's inner loops long.
    """

    def __init__(
        self,
        layout: GenomeLayout,
        prefix_masks: np.ndarray,
        linear: bool,
        genome_count: int,
        scratch: np.ndarray,
    ) -> None:
        self._linear, self._unused = linear, scratch
        hidden_count, gain = layout.hidden_count, np.float32(1 if linear else 0.25)
        self._gains, self._bias_gain = gain * prefix_masks.T[:, None, :, None], 2 * gain
        self._genomes = self._allocate_array(genome_count, layout.gene_count)
        incoming, outgoing, biases = layout.split_genes(self._genomes)
        self._genes = incoming.swapaxes(0, 1), outgoing.swapaxes(0, 1)[:, :, None], biases[:, None]
        self._incoming = self._allocate_array(hidden_count, genome_count, 1 + layout.input_count)
        self._hidden_weights = self._incoming.reshape(hidden_count * genome_count, -1)
        # terms[0], the folded output bias, is the sum of the outgoing weights and the bias.
        terms = self._allocate_array(
            hidden_count + 2, genome_count, len(prefix_masks), layout.output_count
        )
        self._terms = terms[0], terms[1:], terms[1:-1], terms[-1]
        output_weights = terms[:-1].reshape(1 + hidden_count, genome_count, -1)
        self._output_weights = output_weights.transpose(1, 2, 0)
        self.outgoing = self._output_weights[..., 1:]
        """A row of folded weights for each prefix and output."""
        self._buffers: dict[int, tuple[np.ndarray, ...]] = {}

    def load_genomes(self, genomes: np.ndarray) -> None:
        self._genomes[:] = genomes
        incoming, outgoing, biases = self._genes
        offsets, summands, folded_outgoing, folded_biases = self._terms
        self._incoming[:] = incoming
        np.multiply(outgoing, self._gains, folded_outgoing)
        np.multiply(biases, self._bias_gain, folded_biases)
        np.add.reduce(summands, 0, None, offsets)

    def __call__(self, block: RowBlock) -> tuple[np.ndarray, np.ndarray]:
        """The constant 1 and the tanh activations, and outputs on the scale of `block.targets`."""
        row_count = block.targets.shape[1]
        buffers = self._buffers.get(row_count) or self._allocate_buffers(row_count)
        ones, sums, activations, products, outputs = buffers
        if isinstance(block.inputs, np.ndarray):
            np.matmul(self._hidden_weights, block.inputs, sums)
        else:
            sums[:] = self._hidden_weights @ block.inputs
        apply_tanh(sums)
        ones.fill(1)
        np.matmul(self._output_weights, activations, products)
        if not self._linear:
            apply_tanh(outputs)
        return activations, outputs

    def _allocate_buffers(self, row_count: int) -> tuple[np.ndarray, ...]:
        unused = self._unused
        genome_count, output_count, unit_count = self._output_weights.shape
        units = self._allocate_array(unit_count, genome_count, row_count)
        products = self._allocate_array(genome_count, output_count, row_count)
        self._unused = unused
        sums, activations = units[1:].reshape(-1, row_count), units.swapaxes(0, 1)
        outputs = products.reshape(*self._terms[0].shape, row_count)
        self._buffers[row_count] = units[0], sums, activations, products, outputs
        return self._buffers[row_count]

    def _allocate_array(self, *shape: int) -> np.ndarray:
        start = -self._unused.ctypes.data // self._unused.itemsize % _ALIGNMENT
        end = start + prod(shape)
        allocated, self._unused = self._unused[start:end], self._unused[end:]
        return allocated.reshape(shape)
