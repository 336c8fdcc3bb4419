"""A task that is defined by training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import MAX_MAGNITUDE, Matrix, to_finite_array, to_finite_matrix
from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._network import Network


@dataclass(frozen=True, eq=False)
class SupervisedTask:
    """One network size on one data set."""

    X: Matrix
    y: np.ndarray
    """Rows by outputs."""
    sizes: tuple[int, ...]
    """The nested prefixes that the loss averages; the last is the whole network."""
    linear: bool = False
    alpha: float = 0.0

    metric_names = ("mse", "accuracy")

    @property
    def layout(self) -> GenomeLayout:
        return GenomeLayout(self.X.shape[1], self.sizes[-1], self.y.shape[1])

    def compute_metrics(self, genome: np.ndarray, neuron_count: int) -> tuple[float, float]:
        """The MSE and the accuracy of the first `neuron_count` neurons, in double precision."""
        y, network = self.y, Network.from_genome(genome, self.layout, self.linear)
        outputs = network.truncated(neuron_count).predict(self.X).reshape(y.shape)
        if not ((y == 0) | (y == 1)).all():
            accuracy = np.nan
        elif y.shape[1] > 1 and (y.sum(axis=1) == 1).all():
            accuracy = np.mean(outputs.argmax(axis=1) == y.argmax(axis=1))
        else:
            accuracy = np.mean(((outputs >= 0.5) == y).all(axis=1))
        return float(np.mean((outputs - y) ** 2)), float(accuracy)


def check_rows(X: Any, y: Any, linear: bool, prefix: str) -> tuple[Matrix, np.ndarray]:
    """`X` and `y` as matrices. Each error message starts with `prefix`."""
    X, y = to_finite_matrix(X, prefix + "X"), to_finite_array(y, prefix + "y")
    if y.ndim not in (1, 2) or len(y) != X.shape[0] or 0 in X.shape + y.shape:
        raise InputError(
            f"{prefix}X and y must have the same number of rows and must not be empty, "
            f"but their shapes are {X.shape} and {y.shape}."
        )
    for name, values in ("X", X), ("y", y):
        if max(values.max(), -values.min()) > MAX_MAGNITUDE:
            raise InputError(
                f"{prefix}{name} has values past ±{MAX_MAGNITUDE:g}. "
                "Scale it, or use EMTLClassifier or EMTLRegressor, which do."
            )
    if not linear and (y.min() < 0 or y.max() > 1):
        raise InputError(
            f"{prefix}y runs from {y.min():g} to {y.max():g}, but a sigmoid gives 0 to 1. "
            "Use EMTLClassifier for labels, and EMTLRegressor or linear=True for quantities."
        )
    return X, y.reshape(len(y), -1)
