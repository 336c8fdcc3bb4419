"""Evolutionary multi-task learning of modular networks (Chandra, Gupta, Ong & Goh 2016).

It is all NumPy, and starts no JVM.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from csmtl_weka.evolution._evolve import (
    evolve,
    evolve_environment,
    evolve_objective,
    evolve_problems,
)
from csmtl_weka.evolution._execution.runner import run_studies
from csmtl_weka.evolution._execution.study import Study
from csmtl_weka.evolution._network import Network, Population
from csmtl_weka.evolution._objective.environment import Environment
from csmtl_weka.evolution._objective.function import ObjectiveError
from csmtl_weka.evolution._objective.parity import parity
from csmtl_weka.evolution._result import Evolution
from csmtl_weka.evolution._storage.files import load, save

if TYPE_CHECKING:
    from csmtl_weka.evolution._estimators import EMTLClassifier, EMTLRegressor
    from csmtl_weka.evolution._tabular.held_out import fit_and_test

__all__ = [
    "EMTLClassifier",
    "EMTLRegressor",
    "Environment",
    "Evolution",
    "Network",
    "ObjectiveError",
    "Population",
    "Study",
    "evolve",
    "evolve_environment",
    "evolve_objective",
    "evolve_problems",
    "fit_and_test",
    "load",
    "parity",
    "run_studies",
    "save",
]

# These need scikit-learn and pandas, whose import would slow the start of every worker.
_LAZY_MODULES = {
    "EMTLClassifier": "_estimators",
    "EMTLRegressor": "_estimators",
    "fit_and_test": "_tabular.held_out",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY_MODULES[name]}"), name)
