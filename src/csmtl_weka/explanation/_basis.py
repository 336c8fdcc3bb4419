"""Low-dimensional bases for the effect of one input."""

from dataclasses import dataclass

import numpy as np

_MAX_LABELS = 8
_GRID_QUANTILES = np.linspace(0.025, 0.975, 13)
_KNOT_QUANTILES = (0.025, 1 / 3, 2 / 3, 0.975)


@dataclass(frozen=True)
class InputBasis:
    """A linear spline through `knots` for a number, or an indicator of each knot for a label.

    `grid` has the values at which the input's curve is evaluated.
    """

    knots: np.ndarray
    grid: np.ndarray
    is_nominal: bool

    @classmethod
    def fit(cls, values: np.ndarray, is_nominal: bool) -> "InputBasis":
        known = values[~np.isnan(values)]
        if is_nominal or not known.size:
            labels, counts = np.unique(known, return_counts=True)
            frequent = np.sort(labels[np.argsort(-counts, kind="stable")[:_MAX_LABELS]])
            return cls(frequent, frequent, is_nominal)
        grid = np.unique(np.quantile(known, _GRID_QUANTILES, method="nearest"))
        if len(grid) == 1:
            # A rare flag varies only in the tails.
            grid = np.unique([known.min(), known.max()])
        inner_knots = np.quantile(known, _KNOT_QUANTILES, method="nearest")
        return cls(np.unique([grid[0], *inner_knots, grid[-1]]), grid, False)

    def expand_values(self, values: np.ndarray) -> np.ndarray:
        """Return rows by knots, and a last column for a missing or other value. Rows sum to 1."""
        if self.is_nominal:
            columns = [values == knot for knot in self.knots]
        else:
            columns = [np.interp(values, self.knots, unit) for unit in np.eye(len(self.knots))]
        weights = np.reshape(np.array(columns, float), (len(columns), len(values))).T
        weights[np.isnan(values)] = 0
        return np.column_stack([weights, 1 - weights.sum(axis=1)])

    def list_alternatives(self, values: np.ndarray) -> list[np.ndarray]:
        """Return the designs to test: the whole basis, and a straight line if that is smaller."""
        full = self.expand_values(values)
        if self.is_nominal or len(self.knots) < 3:
            return [full]
        positions = (self.knots - self.knots[0]) / np.ptp(self.knots)
        return [full @ np.append(positions, positions.mean())[:, None], full]
