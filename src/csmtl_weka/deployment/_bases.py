"""The feature maps of the ensemble's members: one function for each `kind` of basis."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from csmtl_weka.deployment._graph import DOUBLE, Tensor
from csmtl_weka.deployment._trees import predict_forest, predict_oblivious_trees
from csmtl_weka.errors import InputError

Basis = Mapping[str, Any]

# Keeps a forest's log odds finite.
_PROBABILITY_FLOOR = 0.02

# The export's names for the identity, the inverse square root unit, and squareplus.
_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "linear": lambda sums: sums,
    "sigmoid": lambda sums: sums / (sums * sums + 1.0).apply("Sqrt"),
    "ramp": lambda sums: (sums + (sums * sums + 0.25).apply("Sqrt")) * 0.5,
}


class Inputs(NamedTuple):
    """Encoded rows with `width` columns, for a target with `class_count` classes or 0."""

    values: Tensor
    width: int
    class_count: int

    @property
    def score_count(self) -> int:
        return self.class_count if self.class_count > 2 else 1


def apply_link(scores: Tensor, class_count: int) -> Tensor:
    """Convert scores to probabilities. Numbers are unchanged."""
    if class_count > 2:
        return scores.apply("Softmax", axis=1)
    return scores.apply("Sigmoid") if class_count else scores


def compute_features(basis: Basis, inputs: Inputs) -> Tensor:
    if basis["kind"] not in _FEATURE_MAPS:
        raise InputError(
            f"Cannot convert a basis of kind {basis['kind']!r} to ONNX. "
            f"The known kinds are {', '.join(_FEATURE_MAPS)}."
        )
    return _FEATURE_MAPS[basis["kind"]](basis, inputs)


def _compute_quadratic(basis: Basis, inputs: Inputs) -> Tensor:
    first, second = np.tril_indices(inputs.width)
    clipped = inputs.values.apply("Clip", -float(basis["reach"]), float(basis["reach"]))
    products = clipped.take(first, 1) * (clipped * 0.5).take(second, 1)
    return clipped.graph.concat([inputs.values, products])


def _compute_rules(basis: Basis, inputs: Inputs) -> Tensor:
    """A rule holds if all of its "above" tests pass and no input exceeds a "below" threshold."""
    tests = [(index, test) for index, rule in enumerate(basis["rules"]) for test in rule]
    signs = np.zeros((len(tests), len(basis["rules"])))
    for row, (rule_index, test) in enumerate(tests):
        signs[row, rule_index] = 1 if test["side"] == "above" else -1
    tested = inputs.values.take([test["input"] for _, test in tests], 1)
    exceeds = tested > np.array([test["threshold"] for _, test in tests], float)
    return (exceeds.cast(DOUBLE) @ signs > (signs > 0).sum(axis=0) - 0.5).cast(DOUBLE)


def _compute_network(basis: Basis, inputs: Inputs) -> Tensor:
    values = inputs.values
    for layer in basis["layers"]:
        weights = np.array(layer, float)
        sums = values.apply("Gemm", weights[:, :-1].T, weights[:, -1])
        values = _ACTIVATIONS[basis["activation"]](sums)
    return values


def _compute_forest(basis: Basis, inputs: Inputs) -> Tensor:
    mean = predict_forest(inputs.values, basis["forest"], inputs.score_count)
    if not inputs.class_count:
        return mean
    return ((mean + _PROBABILITY_FLOOR) / (1 + _PROBABILITY_FLOOR - mean)).apply("Log")


def _warp_inputs(warp: Mapping[str, Any], inputs: Inputs) -> Tensor:
    """Replace some inputs by their standardized asinh, which runtimes lack in double precision."""
    centres, scales, means, deviations = np.array(warp["parameters"], float).T
    arguments = (inputs.values.take(warp["inputs"], 1) - centres) / scales
    logarithms = (arguments.apply("Abs") + (arguments * arguments + 1.0).apply("Sqrt")).apply("Log")
    warped = (logarithms * arguments.apply("Sign") - means) / deviations
    return inputs.values.replace_columns(warp["inputs"], warped, inputs.width)


def _compute_matern(basis: Basis, inputs: Inputs) -> Tensor:
    """The kernel values (1 + r) exp(-r), the leading scaled inputs, and the mean's scores.

    r is √3 times the distance to a centre. The mean function's predictions are further inputs.
    """
    graph, scores = inputs.values.graph, []
    values = _warp_inputs(basis["warp"], inputs) if basis.get("warp") else inputs.values
    if basis.get("mean") is not None:
        scores.append(compute_features(basis["mean"], inputs))
        values = graph.concat([values, apply_link(scores[0], inputs.class_count)])
    bounds = np.array(basis["bounds"], float)
    clipped = values.take(basis["inputs"], 1).apply("Max", -bounds).apply("Min", bounds)
    scaled = clipped * np.array(basis["scales"], float)
    centres = np.array(basis["centres"], float).reshape(-1, len(basis["inputs"]))
    cross_terms = scaled.apply("Gemm", -6 * centres.T, 3 * (centres**2).sum(axis=1))
    squares = cross_terms + scaled.apply("ReduceSumSquare", [1]) * 3.0
    distances = squares.apply("Max", 0.0).apply("Sqrt")
    kernel = (distances + 1.0) * distances.apply("Neg").apply("Exp")
    return graph.concat([kernel, scaled.apply("Slice", [0], [basis["linear"]], [1]), *scores])


_FEATURE_MAPS: dict[str, Callable[[Basis, Inputs], Tensor]] = {
    "linear": lambda _, inputs: inputs.values,
    "quadratic": _compute_quadratic,
    "rules": _compute_rules,
    "network": _compute_network,
    "forest": _compute_forest,
    "oblivious_trees": lambda basis, inputs: predict_oblivious_trees(inputs.values, basis),
    "matern": _compute_matern,
}
