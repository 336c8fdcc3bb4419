"""Partial dependence (Friedman, 2001) of each task's prediction, with standard errors."""

from collections.abc import Sequence

import numpy as np

from csmtl_weka._bridge.inspection import Inspector
from csmtl_weka.explanation._basis import InputBasis


def compute_curves(
    inspector: Inspector, background: np.ndarray, index: int, grid: np.ndarray, tasks: Sequence[int]
) -> np.ndarray:
    """Return tasks by grid by outputs: the mean prediction with input `index` set to each value."""
    values = np.tile(background, (len(grid), 1))
    values[:, index] = np.repeat(grid, len(background))
    predictions = np.array([inspector.predict(values, task) for task in tasks])
    return predictions.reshape(len(tasks), len(grid), len(background), -1).mean(axis=2)


def compute_effective_rows(basis: InputBasis, values: np.ndarray, row_count: int) -> np.ndarray:
    """Return the number of rows whose mean is as precise as the curve at each grid value.

    That is 1 / (b' (B'B)⁻¹ b) for a fit of the basis B to `row_count` rows distributed as `values`.
    """
    design, points = basis.expand_values(values), basis.expand_values(basis.grid)
    # One pseudo-row at each knot bounds the error where the task has no rows.
    information = design.T @ design * row_count / len(values) + np.eye(design.shape[1])
    return 1 / np.sum(points * np.linalg.solve(information, points.T).T, axis=1)


def compute_bounds(
    curve: np.ndarray, effective_rows: np.ndarray, noise_variance: float | None, z_score: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return a normal interval, or Wilson's for probabilities, which have no `noise_variance`."""
    ratio = z_score**2 / effective_rows[:, None]
    if noise_variance is not None:
        return curve - np.sqrt(ratio * noise_variance), curve + np.sqrt(ratio * noise_variance)
    centre = curve + ratio / 2
    radius = np.sqrt(ratio * (curve * (1 - curve)).clip(0) + ratio**2 / 4)
    return (centre - radius) / (1 + ratio), (centre + radius) / (1 + ratio)
