"""Memory use, and the estimators beside scikit-learn's MLP."""

import resource
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy import sparse

from csmtl_weka import evolution
from csmtl_weka.evolution import evolve, evolve_problems, parity

from ._reporting import measure_seconds, print_table

EVALUATIONS = 30_000


def draw_rows(rows, columns=20):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    return X, X[:, 0] * X[:, 1] + X[:, 2] > 0


def measure_peak_megabytes(problem, method, evaluations):
    X, y = parity(16) if problem == "16-bit parity" else draw_rows(100_000)
    evolve(X, y, method=method, runs=2, evaluations=evaluations)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // unit


def measure_memory():
    # Memory does not grow with the budget, but the memetic method chooses its local search by it.
    cases = [
        (problem, method, evaluations)
        for problem in ("16-bit parity", "100,000 rows of 20")
        for method, evaluations in (("emtl", 300), ("estl", 300), ("memetic", EVALUATIONS))
    ]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        peaks = list(pool.map(measure_peak_megabytes, *zip(*cases, strict=True)))
    rows = [(*case[:2], peak) for case, peak in zip(cases, peaks, strict=True)]
    print_table("Peak memory of the whole process", ("Problem", "Method", "MB"), rows)


def compare_with_mlp(title, problems):
    from sklearn.model_selection import train_test_split
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    rows = []
    for name, (X, y) in problems.items():
        is_regression = y.dtype.kind == "f"
        estimator = evolution.EMTLRegressor() if is_regression else evolution.EMTLClassifier()
        peer = (MLPRegressor if is_regression else MLPClassifier)(random_state=0)
        train, test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=0)
        rows.append([name])
        for model in (
            estimator,
            make_pipeline(StandardScaler(with_mean=not sparse.issparse(X)), peer),
        ):
            with warnings.catch_warnings(action="ignore"):
                _, seconds = measure_seconds(model.fit, train, y_train)
            rows[-1] += [model.score(test, y_test), seconds]
    header = "Data", "Ours", "Seconds", "Default MLP", "Seconds"
    print_table(f"{title}: held-out accuracy or R²", header, rows, ("", ".3f", ".2f", ".3f", ".2f"))


def compare_small_tables():
    from sklearn import datasets

    names = "iris", "wine", "breast_cancer", "digits", "diabetes"
    problems = {name: getattr(datasets, f"load_{name}")(return_X_y=True) for name in names}
    problems["friedman1"] = datasets.make_friedman1(1000, noise=1, random_state=0)
    compare_with_mlp("Small tables", problems)


def compare_shapes():
    from sklearn.datasets import make_blobs

    rng = np.random.default_rng(0)
    sparse_rows = sparse.random_array((5_000, 5_000), density=0.004, format="csr", random_state=rng)
    problems = {
        "10,000 rows": draw_rows(10_000),
        "100,000 rows": draw_rows(100_000),
        "2,000 inputs": draw_rows(2_000, 2_000),
        "50 classes": make_blobs(5_000, 20, centers=50, cluster_std=5, random_state=0),
        "5,000 sparse inputs": (sparse_rows, sparse_rows @ rng.normal(size=5_000) > 0),
    }
    compare_with_mlp("Unusual shapes", problems)
    rows = [
        (
            method,
            *(
                measure_seconds(evolve_problems, [parity(4)] * n, 4, method, 1, 900)[1]
                for n in (100, 1000)
            ),
        )
        for method in ("emtl", "estl", "memetic")
    ]
    print_table(
        "Seconds for 900 evaluations a task", ("Method", "100 tasks", "1,000 tasks"), rows, ".2f"
    )
