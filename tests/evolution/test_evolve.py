import subprocess
import sys

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from csmtl_weka.errors import InputError
from csmtl_weka.evolution import evolve, evolve_problems, parity
from csmtl_weka.evolution._execution.threads import limit_blas_threads

METHODS = ["emtl", "estl", "memetic", "mtes"]


def test_parity_lists_every_string():
    X, y = parity(2)
    assert X.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]] and y.tolist() == [1, 0, 0, 1]
    assert len(np.unique(parity(9)[0], axis=0)) == 512


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("evaluations", [30, 31, 457, 4001])
def test_the_budget_is_exact_and_the_metrics_match_the_networks(method, evaluations):
    X, y = parity(3)
    result = evolve(X, y, (1, 2, 3, 5), method, 3, evaluations, bound=3)
    assert result.evaluations.tolist() == [[evaluations] * 4] * 3
    assert result.checkpoints[-1] == evaluations
    assert np.isfinite(result.curves).all() and (np.diff(result.curves) <= 0).all()
    np.testing.assert_allclose(result.curves[..., -1], result.mse, atol=1e-6)
    for run, task in np.ndindex(3, 4):
        network = result.network(run, task)
        assert network.neurons == result.hidden[task]
        assert max(np.abs(weights).max() for weights in vars(network).values()) <= 3
        assert np.mean((network.predict(X) - y) ** 2) == pytest.approx(result.mse[run, task])
        assert np.mean((network.predict(X) >= 0.5) == y) == result.accuracy[run, task]


def test_estl_is_emtl_with_one_task():
    one, other = (evolve(*parity(4), 3, method, 2, 600) for method in ("emtl", "estl"))
    np.testing.assert_array_equal(one.curves, other.curves)


def test_emtl_reaches_the_papers_error_and_beats_estl():
    emtl, estl = (evolve(*parity(6), (4, 5, 6), method, 15).mse.mean(0) for method in METHODS[:2])
    assert (emtl < np.array([0.0977, 0.0789, 0.0639]) + 0.015).all()
    assert (emtl < estl).all()


def test_the_memetic_method_quarters_the_papers_error():
    result = evolve(*parity(8), (5, 6, 7), "memetic", 3)
    assert (result.mse.mean(axis=0) < np.array([0.1108, 0.0949, 0.0861]) / 4).all()


def test_the_memetic_method_leaves_the_plateau_of_a_larger_parity():
    assert evolve(*parity(10), (9, 10, 11), "memetic", 2).mse.mean() < 0.05


def test_a_modular_network_keeps_a_low_error_when_truncated():
    X, y = parity(8)
    result = evolve(X, y, (7, 8, 9), "memetic", 3, modular=True)
    table = result.safe_mode()
    assert table["neurons"].tolist() == [9, 8, 7]
    assert (table["mse"] < np.array([0.0618, 0.0661, 0.0843]) / 2).all()
    errors = [
        np.mean((result.network(run, -1).truncated(7).predict(X) - y) ** 2) for run in range(3)
    ]
    assert table["mse"].iloc[-1] == pytest.approx(np.mean(errors))


@pytest.mark.parametrize("method", METHODS)
def test_different_problems_are_learned_together(method):
    X = parity(3)[0]
    problems = [parity(2), (X, np.eye(4)[X.sum(axis=1).astype(int)]), (X, X[:, 0])]
    result = evolve_problems(problems, (3, 4, 1), method, 3, 9000)
    assert result.network(0, 1).predict(X).shape == (8, 4)
    assert result.network(0, 0).predict(problems[0][0]).shape == (4,)
    assert (result.accuracy.mean(axis=0) > 0.8).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("evaluations", [1000, 5000])
@pytest.mark.parametrize("linear", [False, True])
def test_huge_and_repeated_inputs_give_finite_losses(evaluations, linear):
    X = np.repeat(np.linspace(-1e9, 1e9, 41)[:, None], 2, axis=1)
    y = X[:, 0] if linear else X[:, 0] > 0
    result = evolve(X, y, (2, 3), "memetic", 2, evaluations, linear=linear)
    assert np.isfinite(result.curves).all() and (linear or result.accuracy.min() > 0.9)


def test_a_result_prints_and_plots():
    from matplotlib.figure import Figure

    X = np.linspace(0, 1, 9)[:, None]
    result = evolve(X, 3 * X, (1, 2), "memetic", 2, 3000, linear=True)
    assert result.mse.max() < 1e-3 and np.isnan(result.accuracy).all()
    assert "mse_sd" in repr(result) and "accuracy" not in repr(result)
    lines = result.plot(Figure().subplots()).lines
    np.testing.assert_array_equal(lines[1].get_ydata(), result.curves[:, 1].mean(axis=0))
    with pytest.raises(InputError, match="run must be"):
        result.network(2, 0)


def compute_curves(method, **options):
    return evolve(
        *parity(4), (2, 3), method, 32, 400 if method == "mtes" else 4000, **options
    ).curves


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_alone_determines_the_result(method, scheduler):
    local = compute_curves(method)
    assert len(np.unique(local[:, 0], axis=0)) == 32
    np.testing.assert_array_equal(compute_curves(method, jobs=2), local)
    np.testing.assert_array_equal(compute_curves(method, scheduler=scheduler), local)
    assert (compute_curves(method, seed=1) != local).any()


def test_a_killed_worker_changes_no_number(scheduler, kill_busy_worker):
    def compute_result(**options):
        return evolve(*parity(6), runs=45, evaluations=6000, **options).curves

    np.testing.assert_array_equal(compute_result(scheduler=scheduler), compute_result())


def test_overlapping_searches_keep_limit_blas_threads_and_then_restore_the_users():
    def get_thread_counts():
        pools = [pool for pool in threadpool_info() if "numpy" in pool["filepath"]]
        return {pool["num_threads"] for pool in pools}

    with threadpool_limits(2, "blas"):
        before, first, second = get_thread_counts(), limit_blas_threads(), limit_blas_threads()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert get_thread_counts() <= {1}
        assert get_thread_counts() == before


X4, Y4 = parity(4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hidden": (8, 7)}, "must increase"),
        ({"hidden": (7, 7)}, "must increase"),
        ({"hidden": ()}, "number of hidden sizes"),
        ({"hidden": (0, 1)}, "hidden size must be"),
        ({"hidden": 10**9}, "from 1 to 1,000"),
        ({"hidden": range(1, 10**12)}, "number of hidden sizes"),
        ({"hidden": range(1, 1000)}, "genes in one population"),
        ({"evaluations": 29}, "below one population of 30"),
        ({"population": 31}, "pairs"),
        ({"runs": 0}, "number of runs"),
        ({"runs": 10_000, "hidden": range(1, 20)}, "Runs times tasks"),
        ({"method": "sgd"}, "emtl, estl, memetic"),
        ({"seed": -1}, "seed"),
        ({"bound": 0}, "bound"),
        ({"alpha": np.nan}, "alpha"),
        ({"X": np.where(X4, np.nan, 0)}, r"X\[1, 3\] is NaN"),
        ({"X": [["a", "b"]] * 16}, "found text"),
        ({"X": [[1, 2], [3]]}, "equal length"),
        ({"X": Y4}, "rows by columns"),
        ({"X": X4 * 1e30}, "Scale it"),
        ({"X": np.zeros((16, 30_000))}, "weights would be"),
        ({"X": X4[:0], "y": Y4[:0]}, "empty"),
        ({"y": Y4[1:]}, "same number of rows"),
        ({"y": 5 * Y4}, "runs from 0 to 5"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        evolve(**{"X": X4, "y": Y4, **change})


def test_bad_problems_name_their_cause():
    for bits in 0, 21, 2.5, "4":
        with pytest.raises(InputError, match="parity bits must be a whole number from 1 to 20"):
            parity(bits)
    with pytest.raises(InputError, match="2 problems and 3 hidden sizes"):
        evolve_problems([parity(2), parity(3)], (1, 2, 3))
    with pytest.raises(InputError, match="Problem 2: y"):
        evolve_problems([parity(2), (X4, -Y4)], 2)
    with pytest.raises(InputError, match="pairs"):
        evolve_problems(parity(2), 2)


def test_evolving_loads_neither_java_nor_scikit_learn():
    program = """
import sys
from csmtl_weka.evolution import evolve, parity
evolve(*parity(2), runs=1, evaluations=60)
assert not {"jpype", "weka", "sklearn", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
