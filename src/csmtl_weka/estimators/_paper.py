"""The estimators of the paper's algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from csmtl_weka._bridge.launch import PAPER
from csmtl_weka.estimators._base import Classifier, Estimator, Regressor

# The WEKA option and bean property of each argument.
VALUE_OPTIONS = {
    "hidden_layers": ("-H", "HiddenLayers"),
    "learning_rate": ("-L", "LearningRate"),
    "momentum": ("-M", "Momentum"),
    "epochs": ("-N", "TrainingTime"),
    "validation_percent": ("-V", "ValidationSetSize"),
    "patience": ("-E", "ValidationThreshold"),
}
FLAG_OPTIONS = {
    "nominal_to_binary": ("-B", "NominalToBinaryFilter"),
    "normalize_target": ("-C", "NormalizeNumericClass"),
    "normalize_inputs": ("-I", "NormalizeAttributes"),
    "reset": ("-R", "Reset"),
    "decay": ("-D", "Decay"),
}


@dataclass(eq=False, repr=False, kw_only=True)
class _Paper(Estimator):
    hidden_layers: str | int | Sequence[str | int] = "a"
    learning_rate: float = 0.3
    momentum: float = 0.2
    epochs: int = 500
    validation_percent: int = 0
    patience: int = 20
    nominal_to_binary: bool = True
    normalize_target: bool = True
    normalize_inputs: bool = True
    reset: bool = True
    decay: bool = False

    def _get_learner_options(self) -> tuple[str, tuple[str, ...]]:
        options = []
        for name, (flag, _) in VALUE_OPTIONS.items():
            options += [flag, ",".join(map(str, np.atleast_1d(getattr(self, name)))) or "0"]
        for name, (flag, _) in FLAG_OPTIONS.items():
            options += [flag] if bool(getattr(self, name)) != getattr(_Paper, name) else []
        return PAPER, tuple(options)


@dataclass(eq=False, repr=False)
class MLPCSClassifier(Classifier, _Paper):
    """The csMTL perceptron of Tu, Fowler and Silver (MultilayerPerceptronCS).

    Args:
        task_column: The column of X that names each row's task, by name or index. Without it,
            this is WEKA's MultilayerPerceptron.
        primary: The task whose rows are duplicated and validate; by default the smallest.
        hidden_layers: Sizes such as (20, 1), or WEKA's letters, such as "a" (-H).
        learning_rate: Above 0 and at most 1 (-L).
        momentum: From 0 to 1 (-M).
        epochs: The maximum number of epochs (-N).
        validation_percent: The percentage of primary rows held out for early stopping (-V).
        patience: The epochs without a new lowest validation error that end training (-E).
        nominal_to_binary: Give each category an input of its own (-B turns it off).
        normalize_target: Scale a numeric target to [-1, 1] for training (-C turns it off).
        normalize_inputs: Scale the inputs to [-1, 1] (-I turns it off).
        reset: Restart at half the rate if the error overflows (-R turns it off).
        decay: Divide the rate by the number of the epoch (-D).
        unknown_task: "error" refuses to predict a task that training lacked, and "average" predicts
            the mean over the known tasks.
        class_weight: "balanced", or a dict from class to a factor for its rows' weights.
        random_state: The seed (-S).
    """


@dataclass(eq=False, repr=False)
class MLPCSRegressor(Regressor, _Paper):
    """The csMTL perceptron for a numeric target.

    Its arguments are those of `MLPCSClassifier`, without `class_weight`.
    """
