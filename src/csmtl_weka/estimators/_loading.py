"""Open a model file as a fitted estimator."""

import numpy as np

from csmtl_weka._bridge.launch import AUTO
from csmtl_weka._bridge.model import Model
from csmtl_weka._files import FilePath
from csmtl_weka.estimators._auto import CSMTLClassifier, CSMTLRegressor
from csmtl_weka.estimators._base import Estimator
from csmtl_weka.estimators._paper import (
    FLAG_OPTIONS,
    VALUE_OPTIONS,
    MLPCSClassifier,
    MLPCSRegressor,
)


def load(path: FilePath) -> Estimator:
    """Load a model that Python, `csmtl train`, WEKA's command line or the Explorer saved."""
    model = Model.load(path)
    params = {"random_state": model.get_option("Seed") % 2**32}
    if model.task_column is not None:
        params |= {"task_column": model.task_column, "primary": model.primary}
    elif len(model.targets) > 1 and model.primary in model.targets:
        params["primary"] = model.primary
    if model.classes:
        params["class_weight"] = model.get_option("ClassWeight") or None
    estimator: Estimator
    if model.name == AUTO:
        estimator = (CSMTLClassifier if model.classes else CSMTLRegressor)(**params)
    else:
        options = VALUE_OPTIONS | FLAG_OPTIONS
        params |= {name: model.get_option(bean) for name, (_, bean) in options.items()}
        estimator = (MLPCSClassifier if model.classes else MLPCSRegressor)(**params)
    estimator.n_features_in_ = len(model.columns)
    estimator.feature_names_in_ = np.array(model.columns, object)
    return estimator._set_model(model)
