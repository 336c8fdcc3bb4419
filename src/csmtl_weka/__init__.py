"""Learn from few examples of one task and many of related tasks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from csmtl_weka.errors import CsmtlError, DataWarning, InputError

if TYPE_CHECKING:
    from csmtl_weka._bridge.jvm import start_jvm
    from csmtl_weka._bridge.tables import to_instances
    from csmtl_weka.comparison import Comparison, TaskComparisons
    from csmtl_weka.estimators import (
        CSMTLClassifier,
        CSMTLRegressor,
        MLPCSClassifier,
        MLPCSRegressor,
        load,
    )
    from csmtl_weka.experiment import compare
    from csmtl_weka.splitting import PrimaryKFold
    from csmtl_weka.tables import read_table

# Each name's module is imported on first use, so that `csmtl --help` need not wait for NumPy.
_MODULES = {
    "CSMTLClassifier": "estimators",
    "CSMTLRegressor": "estimators",
    "Comparison": "comparison",
    "MLPCSClassifier": "estimators",
    "MLPCSRegressor": "estimators",
    "PrimaryKFold": "splitting",
    "TaskComparisons": "comparison",
    "compare": "experiment",
    "load": "estimators",
    "read_table": "tables",
    "start_jvm": "_bridge.jvm",
    "to_instances": "_bridge.tables",
}

__all__ = [
    "CSMTLClassifier",
    "CSMTLRegressor",
    "Comparison",
    "CsmtlError",
    "DataWarning",
    "InputError",
    "MLPCSClassifier",
    "MLPCSRegressor",
    "PrimaryKFold",
    "TaskComparisons",
    "compare",
    "load",
    "read_table",
    "start_jvm",
    "to_instances",
]


def __getattr__(name: str) -> Any:
    if name in ("datasets", "evolution"):
        return import_module(f"{__name__}.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
