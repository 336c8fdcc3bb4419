"""Test on which inputs the primary task departs from the other tasks' mean prediction.

The primary's response is fitted by a generalized linear model whose offset is that prediction.
An intercept absorbs a difference in level. Inputs enter by forward selection while their test is
significant after Holm's correction, so one that only correlates with a differing input stays out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from csmtl_weka._progress import ProgressBar

_MIN_PROBABILITY = 0.01
# The precision of a normal prior on the logit of a unit-variance column. It prevents separation.
_RIDGE = 0.1
_MAX_ITERATIONS = 50
_MIN_RESIDUAL_DEGREES = 3


@dataclass(frozen=True)
class Sample:
    """The primary's rows, each of which counts as `row_weight` independent observations.

    `responses` and `offsets` are rows by outputs: a number, or class probabilities. For a number,
    `noise_variance` is None if it must be estimated from the residuals.
    """

    responses: np.ndarray
    offsets: np.ndarray
    is_numeric: bool
    row_weight: float
    noise_variance: float | None = None


def match_class_frequencies(probabilities: np.ndarray, responses: np.ndarray) -> np.ndarray:
    """Fit the intercepts of a softmax by iterative scaling.

    A shift in level moves the peak of a middle class, which its own intercept could not absorb.
    """
    scaled = probabilities.clip(_MIN_PROBABILITY**2)
    # Half a row of each class keeps one that the responses lack possible.
    totals = responses.sum(axis=0) + 0.5
    for _ in range(_MAX_ITERATIONS):
        scaled *= totals / (scaled.sum(axis=0) + 0.5)
        scaled /= scaled.sum(axis=1, keepdims=True)
    return scaled


def compute_p_values(
    sample: Sample,
    alternatives: Mapping[int, Sequence[np.ndarray]],
    error_rate: float,
    bar: ProgressBar,
) -> dict[int, float]:
    """Return each input's adjusted p-value. `alternatives` has the designs to test for each."""
    row_count, output_count = sample.responses.shape
    selected = np.ones((row_count, 1))
    remaining, p_values, previous = dict(alternatives), {}, 0.0
    while remaining:
        null_deviances = _compute_deviances(sample, selected)
        best_designs, raw_p_values = {}, {}
        for index, designs in bar.track_items("Testing inputs", remaining.items()):
            extended = [_extend_design(selected, design) for design in designs]
            tests = [_test_design(sample, selected, null_deviances, one) for one in extended]
            best_designs[index] = extended[np.argmin(tests)]
            raw_p_values[index] = min(tests) * len(tests) * output_count
        for index, raw in raw_p_values.items():
            p_values[index] = min(1.0, max(previous, raw * len(remaining)))
        best = min(raw_p_values, key=raw_p_values.__getitem__)
        if p_values[best] > error_rate:
            break
        selected, previous = best_designs[best], p_values[best]
        del remaining[best]
    return p_values


def _extend_design(selected: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Append what `columns` add to the span. All columns are orthogonal, with mean square 1."""
    row_count = len(selected)
    residuals = columns - selected @ (selected.T @ columns) / row_count
    vectors, lengths, _ = np.linalg.svd(residuals, full_matrices=False)
    return np.hstack([selected, vectors[:, lengths > 1e-6] * np.sqrt(row_count)])


def _test_design(
    sample: Sample, null: np.ndarray, null_deviances: np.ndarray, design: np.ndarray
) -> float:
    """Return the smallest p-value over the outputs: of an F-test or a likelihood-ratio test."""
    degrees, residual_degrees = design.shape[1] - null.shape[1], len(design) - design.shape[1]
    if not degrees or residual_degrees < _MIN_RESIDUAL_DEGREES:
        return 1.0
    deviances = _compute_deviances(sample, design)
    gain = sample.row_weight * max(0.0, (null_deviances - deviances).max())
    if not sample.is_numeric:
        return special.chdtrc(degrees, gain)
    # Residuals at the level of rounding errors are no evidence.
    min_variance = 1e-12 * np.mean(sample.responses**2) + np.finfo(float).tiny
    if sample.noise_variance is not None:
        return special.chdtrc(degrees, gain / max(sample.noise_variance, min_variance))
    variance = max(deviances[0] / residual_degrees, min_variance)
    return special.fdtrc(degrees, residual_degrees, gain / degrees / variance)


def _compute_deviances(sample: Sample, design: np.ndarray) -> np.ndarray:
    """Return each output's residual sum of squares, or its logistic deviance."""
    if sample.is_numeric:
        residuals = sample.responses - sample.offsets
        return ((residuals - design @ (design.T @ residuals) / len(design)) ** 2).sum(axis=0)
    offsets = special.logit(sample.offsets.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY))
    return np.array(
        [_fit_logistic(design, *pair) for pair in zip(offsets.T, sample.responses.T, strict=True)]
    )


def _fit_logistic(design: np.ndarray, offsets: np.ndarray, responses: np.ndarray) -> float:
    """Return the minimum penalized deviance, by Newton's method with a bounded step."""
    coefficients, penalty = np.zeros(design.shape[1]), _RIDGE * np.eye(design.shape[1])
    for _ in range(_MAX_ITERATIONS):
        fitted = special.expit(offsets + design @ coefficients)
        gradient = design.T @ (responses - fitted) - penalty @ coefficients
        step = np.linalg.solve(design.T * (fitted * (1 - fitted)) @ design + penalty, gradient)
        coefficients += step / max(1.0, np.linalg.norm(step))
        if gradient @ step < 1e-6:
            break
    logits = offsets + design @ coefficients
    log_loss = np.sum(np.logaddexp(0, logits) - responses * logits)
    return 2 * log_loss + coefficients @ penalty @ coefficients
