"""The squared error on discrete inputs, with far fewer exponentials than activations.

Split the columns into a left and a right group, so that a neuron's sum is l + r. Then

    v sigmoid(l + r) = v exp(l) / (exp(l) + exp(-r)),

which needs one exponential for each distinct pattern of a group, and an addition and a division
for each pair of patterns. That is faster when the rows fill most of the grid of pairs, as in truth
tables, factorial designs and tables with many repeated rows.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from csmtl_weka.evolution._activation import apply_tanh
from csmtl_weka.evolution._layout import GenomeLayout

# The cost of a grid cell and of a pattern, relative to a row of the plain forward pass.
_CELL_COST = 0.4
_PATTERN_COST = 1.0
# With fewer activations in a call, the overhead of the extra ufunc calls exceeds the saving.
_MIN_ACTIVATION_COUNT = 30_000
# exp(80) times the largest allowed weight is finite in single precision.
_MAX_EXPONENT = 80
_BLOCK_SIZE = 2**17
_MAX_EXPONENTIAL_COUNT = 2**17
_MIN_BUFFER_SIZE = 16


@dataclass(frozen=True, eq=False)
class PatternGrid:
    """Training rows with one target, grouped by their left and right patterns."""

    patterns: np.ndarray
    """The left patterns, then the negated right patterns, each after its factor of the bias."""
    row_counts: np.ndarray
    """Left patterns by right patterns."""
    mean_targets: np.ndarray
    within_cell_error: float
    """The sum of the targets' squared deviations from their cell's mean."""


def find_pattern_grid(X: np.ndarray, y: np.ndarray) -> PatternGrid | None:
    """The cheapest split of the columns, or None if the plain forward pass costs less."""
    row_count, column_count = X.shape
    left_counts = [len(first_rows) for first_rows, _ in _iterate_patterns(X)]
    right_counts = [len(first_rows) for first_rows, _ in _iterate_patterns(X[:, ::-1])]
    costs = {
        split: _CELL_COST * left * right + _PATTERN_COST * (left + right)
        for split, left in enumerate(left_counts, 1)
        for right in right_counts[column_count - split - 1 : column_count - split]
    }
    split = min(costs, key=costs.__getitem__, default=0)
    if not split or costs[split] >= row_count:
        return None
    left_rows, left_codes = _find_patterns(X[:, :split])
    right_rows, right_codes = _find_patterns(X[:, split:])
    shape = len(left_rows), len(right_rows)
    patterns = np.zeros((sum(shape), 1 + column_count), np.float32)
    patterns[: shape[0], 0] = 1
    patterns[: shape[0], 1 : 1 + split] = X[left_rows, :split]
    patterns[shape[0] :, 1 + split :] = -X[right_rows, split:]
    cells = left_codes * shape[1] + right_codes
    counts = np.bincount(cells, minlength=shape[0] * shape[1])
    means = np.bincount(cells, y, len(counts)) / np.maximum(counts, 1)
    within_cell_error = float(np.square(y - means[cells]).sum())
    return PatternGrid(
        patterns, counts.reshape(shape).astype(np.float32), means.reshape(shape), within_cell_error
    )


def _iterate_patterns(X: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each prefix of the columns, a row of each distinct pattern, and each row's pattern.

    It ends when the patterns are too many to save time.
    """
    codes = np.zeros(len(X), int)
    for column in X.T:
        values, value_codes = np.unique(column, return_inverse=True)
        _, rows, codes = np.unique(codes * len(values) + value_codes, True, True)
        if len(rows) * (_CELL_COST + _PATTERN_COST) >= len(X):
            return
        yield rows, codes


def _find_patterns(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return deque(_iterate_patterns(X), maxlen=1)[0]


def _get_magnitude(values: np.ndarray) -> float:
    return max(values.max(), -values.min())


class FactorizedPass:
    """The squared errors of many genomes on a `PatternGrid`. The genome axis is innermost."""

    def __init__(
        self, grid: PatternGrid, layout: GenomeLayout, prefix_masks: np.ndarray, linear: bool
    ) -> None:
        self._grid, self._layout, self._linear = grid, layout, linear
        # Outputs and targets are on the scale of `RowBlock.targets`.
        self._masks = prefix_masks * np.float32(2 if linear else 0.5)
        self._bias_gain = np.float32(2 if linear else 0.5)
        targets = 2 * grid.mean_targets - (0 if linear else 1)
        self._targets = targets.astype(np.float32)[..., None, None]
        self._max_pattern_norm = np.abs(grid.patterns).sum(axis=1).max()
        self._weights = np.repeat(grid.row_counts, len(prefix_masks), axis=1)
        self.max_genome_count = max(
            1, _MAX_EXPONENTIAL_COUNT // len(grid.patterns) // layout.hidden_count
        )

    @staticmethod
    def is_worthwhile(genome_count: int, row_count: int, layout: GenomeLayout) -> bool:
        return genome_count * row_count * layout.hidden_count >= _MIN_ACTIVATION_COUNT

    def compute_squared_errors(self, genomes: np.ndarray) -> np.ndarray | None:
        """4 times the sum over rows and prefixes, or None if an exponential would overflow."""
        genome_count, hidden_count = len(genomes), self._layout.hidden_count
        left_count, right_count = self._grid.row_counts.shape
        blocks = genomes[:, 1:].reshape(genome_count, hidden_count, -1).T.astype(np.float32, "C")
        exponentials = self._grid.patterns @ blocks[:-1].reshape(len(blocks) - 1, -1)
        may_overflow = self._max_pattern_norm * _get_magnitude(blocks) > _MAX_EXPONENT
        if may_overflow and _get_magnitude(exponentials) > _MAX_EXPONENT:
            return None
        np.exp(exponentials, exponentials)
        left, right = exponentials[:left_count, None], exponentials[left_count:]
        biases = genomes[:, 0].astype(np.float32) * self._bias_gain
        squared_errors = np.full(genome_count, 4 * len(self._masks) * self._grid.within_cell_error)
        inner_step = max(1, _BLOCK_SIZE // right.size)
        outer_step = inner_step * max(1, hidden_count // len(self._masks))
        terms = np.empty((min(inner_step, left_count), *right.shape), np.float32)
        neuron_terms = terms.reshape(-1, right_count, hidden_count, genome_count)
        for outer_start in range(0, left_count, outer_step):
            outer = slice(outer_start, outer_start + outer_step)
            factors = left[outer]
            shape = len(factors), right_count, len(self._masks), genome_count
            outputs = np.empty(shape, np.float32)
            with np.errstate(under="ignore"):
                # A large buffer makes ufuncs copy broadcast operands. errstate restores its size.
                np.setbufsize(_MIN_BUFFER_SIZE)
                numerators = factors * blocks[-1].ravel()
                for start in range(0, len(factors), inner_step):
                    inner = slice(start, start + inner_step)
                    count = min(inner_step, len(factors) - start)
                    np.add(factors[inner], right, terms[:count])
                    np.divide(numerators[inner], terms[:count], terms[:count])
                    np.matmul(self._masks, neuron_terms[:count], outputs[inner])
            outputs += biases
            if not self._linear:
                apply_tanh(outputs)
            outputs -= self._targets[outer]
            np.square(outputs, outputs)
            squared_errors += self._weights[outer].ravel() @ outputs.reshape(-1, genome_count)
        return squared_errors
