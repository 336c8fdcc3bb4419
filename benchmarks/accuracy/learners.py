"""The tuning-free learner and its peers, each as a function from a `Split` to predictions.

Predictions are numbers, or a column of probabilities for each class.
"""

from functools import partial

import numpy as np
import pandas as pd
from sklearn import dummy, ensemble, linear_model, neural_network, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from csmtl_weka import CSMTLClassifier, CSMTLRegressor

# A classifier and a regressor of each family, with scikit-learn's defaults.
FAMILIES = {
    "linear": (
        linear_model.LogisticRegression,
        partial(linear_model.RidgeCV, np.geomspace(0.01, 1e4)),
    ),
    "SVM": (
        lambda: CalibratedClassifierCV(
            svm.SVC(), cv=KFold(3, shuffle=True, random_state=0), ensemble=False
        ),
        svm.SVR,
    ),
    "extra trees": (ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor),
    "boosting": (ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor),
    "MLP": (neural_network.MLPClassifier, neural_network.MLPRegressor),
}


def predict_test_rows(model, X, split):
    if not split.class_count:
        return model.predict(X)
    frame = pd.DataFrame(model.predict_proba(X), columns=model.classes_)
    return frame.reindex(columns=range(split.class_count), fill_value=0).to_numpy()


def fit_ours(split, **options):
    estimator = CSMTLClassifier if split.class_count else CSMTLRegressor
    return estimator("task", 0, n_jobs=1, **options).fit(split.X, split.y)


def run_ours(split):
    return predict_test_rows(fit_ours(split), split.X_test, split)


def standardize_inputs(split):
    both = pd.concat([split.X, split.X_test]).drop(columns="task")
    train, test = np.split(pd.get_dummies(both).to_numpy(float), [len(split.X)])
    scaler = make_pipeline(SimpleImputer(), StandardScaler()).fit(train)
    return scaler.transform(train), scaler.transform(test)


def add_task_columns(X, indicators, layout):
    """`pooled` adds task indicators, and `mixed` also a damped copy of the inputs for each task."""
    columns = [X] if layout == "alone" else [X, indicators]
    if layout == "mixed":
        columns += [0.3 * X * indicator[:, None] for indicator in indicators.T]
    return np.hstack(columns)


def run_scikit_learn(family, layout, split):
    train, test = standardize_inputs(split)
    task = split.X.task.to_numpy()
    indicators = np.eye(task.max() + 1)
    rows = task == 0 if layout == "alone" else slice(None)
    model = FAMILIES[family][not split.class_count]()
    model.random_state = 0
    if not split.class_count:
        model = TransformedTargetRegressor(model, transformer=StandardScaler())
    elif len(set(split.y[rows])) == 1:
        model = dummy.DummyClassifier()
    model.fit(add_task_columns(train[rows], indicators[task[rows]], layout), split.y[rows])
    test = add_task_columns(test, indicators[[0] * len(test)], layout)
    return predict_test_rows(model, test, split)


def run_gpboost(split):
    """Boosting with a random intercept for each task. It takes no more than two classes."""
    import gpboost

    if split.class_count > 2:
        return None
    train, test = standardize_inputs(split)
    intercepts = gpboost.GPModel(
        group_data=split.X.task.to_numpy(),
        likelihood="bernoulli_probit" if split.class_count else "gaussian",
        num_parallel_threads=1,
    )
    booster = gpboost.train(
        {"learning_rate": 0.05, "max_depth": 3, "num_threads": 1, "verbose": -1},
        gpboost.Dataset(train, split.y),
        num_boost_round=100,
        gp_model=intercepts,
    )
    primary = np.zeros(len(test), int)
    mean = booster.predict(test, group_data_pred=primary, pred_latent=False)["response_mean"]
    return np.column_stack([1 - mean, mean]) if split.class_count else mean


def run_catboost(split):
    """Default CatBoost, with the task and the text columns as categories."""
    from catboost import CatBoostClassifier, CatBoostRegressor

    both = pd.concat([split.X, split.X_test])
    categories = [*both.select_dtypes("category"), "task"]
    both[categories] = both[categories].apply(lambda column: pd.factorize(column)[0])
    model = (CatBoostClassifier if split.class_count else CatBoostRegressor)(
        cat_features=categories, thread_count=1, silent=True, allow_writing_files=False
    )
    model.fit(both.iloc[: len(split.X)], split.y)
    return predict_test_rows(model, both.iloc[len(split.X) :], split)


PEERS = {
    f"{family}, {layout}": partial(run_scikit_learn, family, layout)
    for family, layouts in {
        "linear": ("alone", "pooled", "mixed"),
        "extra trees": ("alone", "pooled"),
        "SVM": ("pooled",),
        "boosting": ("pooled",),
        "MLP": ("pooled",),
    }.items()
    for layout in layouts
} | {"GPBoost": run_gpboost, "CatBoost": run_catboost}
