"""The paper's perceptron's prediction for rows of one task."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from csmtl_weka.deployment._graph import DOUBLE, Tensor

# Keeps the sums finite for values far outside the training range.
_MAX_MAGNITUDE = 1e150


def predict_perceptron(
    learner: Mapping[str, Any], is_numeric: bool, values: Tensor, task: Tensor
) -> Tensor:
    """Return rows by outputs. An unknown `task` gives the mean prediction over the known ones."""
    graph, prior = values.graph, np.array(learner["prior"], float)
    context_count = learner["context_inputs"]
    centres, factors = (np.array(learner[key], float) for key in ("input_centres", "input_factors"))
    if not centres.size:
        return values.fill_rows(prior)
    first, *others = learner["layers"]
    weights = np.array(first["weights"], float)
    # The task indicators only shift the first layer's bias, so each task gets its own.
    context_weights = factors[:context_count, None] * weights[:context_count]
    biases = np.array(first["bias"], float) - centres[:context_count] @ context_weights
    if context_count:
        biases = graph.branch(
            task < 0,
            lambda: (biases + context_weights)[:, None],
            lambda: task.look_up((biases + context_weights)[:, None, None]),
        )
    if learner["column_widths"]:
        inputs = _expand_indicators(values, np.array(learner["column_widths"]))
        scaled = (inputs - centres[context_count:]) * factors[context_count:]
        scaled = scaled.apply("IsNaN").where(0.0, scaled)
        sums = scaled.apply("Clip", -_MAX_MAGNITUDE, _MAX_MAGNITUDE) @ weights[context_count:]
    else:
        sums = values.fill_rows([0.0])
    # From here on, the axes are tasks, rows and units.
    sums = sums.apply("Unsqueeze", [0]) + biases
    for layer in others:
        sums = _sigmoid(sums) @ np.array(layer["weights"], float) + np.array(layer["bias"], float)
    if is_numeric:
        outputs = sums * np.array([learner["target_spread"]], float) + float(
            learner["target_centre"]
        )
    else:
        activations = _sigmoid(sums)
        totals = activations.sum(2, keepdims=True)
        outputs = (totals > 0.0).where(activations / totals, prior)
    return outputs.apply("ReduceMean", [0], keepdims=0)


def _expand_indicators(values: Tensor, widths: np.ndarray) -> Tensor:
    """Replace each column of width over 1 with its indicators, which are NaN if it is missing."""
    if (widths == 1).all():
        return values
    repeated = values.take(np.repeat(np.arange(len(widths)), widths), 1)
    labels = np.concatenate([np.arange(width, dtype=float) for width in widths])
    is_unchanged = repeated.apply("IsNaN") | np.repeat(widths == 1, widths)
    return is_unchanged.where(repeated, repeated.equals(labels).cast(DOUBLE))


def _sigmoid(sums: Tensor) -> Tensor:
    # onnxruntime's Sigmoid rounds tiny outputs to 0, and the probabilities are ratios of them.
    return (sums.apply("Neg").apply("Exp") + 1.0).apply("Reciprocal")
