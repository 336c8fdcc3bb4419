"""Measure 90% intervals, and predictions for a task with no labels, beside their peers.

python benchmarks/accuracy/uncertainty.py [DATA_DIRECTORY] [--splits N] [--only NAME ...]
"""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from learners import fit_ours, predict_test_rows, run_catboost, standardize_inputs
from real_suite import get_cases
from run import parse_arguments, select_problems
from scipy.stats import gmean, norm
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.linear_model import BayesianRidge
from threadpoolctl import threadpool_limits

from csmtl_weka import CSMTLClassifier, CSMTLRegressor

COVERAGE = 0.9


def compute_interval_score(bounds, y):
    """The width plus a penalty for each miss (Gneiting and Raftery, 2007), over y's deviation."""
    low, high = bounds.T
    misses = np.maximum(low - y, 0) + np.maximum(y - high, 0)
    return np.mean(high - low + 2 / (1 - COVERAGE) * misses) / y.std()


def predict_conformal_catboost(split):
    """Split conformal prediction, calibrated on a random quarter of all tasks' rows."""
    is_held_out = np.random.default_rng(0).random(len(split.y)) < 0.25
    queries = pd.concat([split.X[is_held_out], split.X_test])
    training = replace(split, X=split.X[~is_held_out], y=split.y[~is_held_out], X_test=queries)
    calibration, means = np.split(run_catboost(training), [is_held_out.sum()])
    half_width = np.quantile(abs(calibration - split.y[is_held_out]), COVERAGE, method="higher")
    return means[:, None] + [-half_width, half_width]


def predict_bayesian_ridge(split):
    train, test = standardize_inputs(split)
    is_primary = (split.X.task == 0).to_numpy()
    model = BayesianRidge().fit(train[is_primary], split.y[is_primary])
    return np.column_stack(norm.interval(COVERAGE, *model.predict(test, return_std=True)))


def measure_intervals(split):
    y, bounds = split.y_test, fit_ours(split).predict_interval(split.X_test, COVERAGE)
    return {
        "Coverage": np.mean((bounds[:, 0] <= y) & (y <= bounds[:, 1])),
        "Interval score": compute_interval_score(bounds, y),
        "Conformal CatBoost's": compute_interval_score(predict_conformal_catboost(split), y),
        "Bayesian ridge's": compute_interval_score(predict_bayesian_ridge(split), y),
    }


def measure_unseen_task(split):
    is_secondary = (split.X.task != 0).to_numpy()
    split = replace(split, X=split.X[is_secondary], y=split.y[is_secondary])
    ours = (CSMTLClassifier if split.class_count else CSMTLRegressor)(
        "task", n_jobs=1, unknown_task="average"
    ).fit(split.X, split.y)
    train, test = standardize_inputs(split)
    trees = (ExtraTreesClassifier if split.class_count else ExtraTreesRegressor)(random_state=0)
    trees.fit(train, split.y)
    return {
        "Loss with no labels": split.compute_loss(predict_test_rows(ours, split.X_test, split)),
        "Pooled extra trees'": split.compute_loss(predict_test_rows(trees, test, split)),
    }


def measure_case(case, split_count):
    rows = []
    for split in map(case.make_split, range(split_count)):
        intervals = {} if split.class_count else measure_intervals(split)
        rows.append(intervals | measure_unseen_task(split))
    return pd.DataFrame(rows).mean()


def main():
    arguments = parse_arguments(__doc__)
    cases = select_problems(get_cases(arguments.data_directory), arguments)
    table = pd.DataFrame({name: measure_case(x, arguments.splits) for name, x in cases.items()}).T
    table.loc["Geometric mean"] = table.apply(gmean, nan_policy="omit")
    print(table.to_markdown(floatfmt=".3f"))


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
