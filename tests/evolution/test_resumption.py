"""Checkpoints, saved networks and results, and searches that start from them."""

import hashlib
import json
import pickle
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle

import numpy as np
import pandas as pd
import pytest

from csmtl_weka.cli import main
from csmtl_weka.errors import InputError
from csmtl_weka.evolution import (
    EMTLClassifier,
    EMTLRegressor,
    evolve,
    evolve_objective,
    fit_and_test,
    load,
    parity,
    save,
)
from csmtl_weka.evolution._execution import runner

X, Y = parity(3)


def compute_mse(network):
    return np.mean((network.predict(X) - Y) ** 2)


def compute_row_error(network, seed):
    return (network.predict(X)[seed % 8] - Y[seed % 8]) ** 2


def assert_equal_results(actual, expected):
    for name in "curves", "evaluations", "validation_evaluations", "loss", "accuracy", "solved":
        np.testing.assert_array_equal(getattr(actual, name), getattr(expected, name))
    for index in np.ndindex(expected.loss.shape):
        np.testing.assert_array_equal(*(r.network(*index).to_genome() for r in (actual, expected)))


SEARCHES = {
    "emtl": lambda **options: evolve(X, Y, (2, 3), "emtl", 2, 400, **options),
    "estl": lambda **options: evolve(X, Y, (2, 3), "estl", 2, 200, **options),
    "levenberg-marquardt": lambda **options: evolve(X, Y, (1, 2), "memetic", 2, 2200, **options),
    "l-bfgs": lambda **options: evolve(X, Y, (2, 3), "memetic", 1, 2000, **options),
    "mtes": lambda **options: evolve_objective(
        compute_mse, 3, 1, (2, 3), "mtes", 1, 300, **options
    ),
    "noisy mtes": lambda **options: evolve_objective(
        compute_row_error, 3, 1, (2, 3), "mtes", 1, 300, **options
    ),
    "noisy emtl": lambda **options: evolve_objective(
        compute_row_error, 3, 1, (2, 3), "emtl", 1, 700, **options
    ),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_repeatedly_interrupted_search_equals_an_unbroken_one(name, tmp_path, monkeypatch):
    expected, counts, advance_batch = SEARCHES[name](), Counter(), runner.advance_batch

    def interrupt_every_fifth_step(job):
        counts["steps"] += 1
        if counts["steps"] % 5 == 0:
            raise KeyboardInterrupt
        return advance_batch(job)

    monkeypatch.setattr(runner, "advance_batch", interrupt_every_fifth_step)
    options, actual = {"checkpoint": tmp_path / "run.ckpt", "checkpoint_interval": 0}, None
    while actual is None:
        try:
            actual = SEARCHES[name](**options)
        except KeyboardInterrupt:
            counts["interrupts"] += 1
            assert counts["interrupts"] < 100
    assert counts["interrupts"] >= 2
    assert_equal_results(actual, expected)
    step_count = counts["steps"]
    assert_equal_results(SEARCHES[name](**options), expected)
    assert counts["steps"] == step_count


def test_a_killed_run_resumes_on_a_cluster(tmp_path, scheduler):
    path = tmp_path / "run.ckpt"
    program = f"""
from csmtl_weka.evolution import evolve, parity
evolve(*parity(4), runs=16, evaluations=9000, checkpoint={str(path)!r}, checkpoint_interval=0)
"""
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        while not path.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    options = {"runs": 16, "evaluations": 9000}
    actual = evolve(*parity(4), **options, checkpoint=path, scheduler=scheduler)
    assert_equal_results(actual, evolve(*parity(4), **options))


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"y": 1 - Y}, "data or objective"),
        ({"hidden": (2, 4)}, "hidden sizes"),
        ({"modular": True}, "modular loss"),
        ({"method": "estl"}, "method"),
        ({"seed": 1}, "seed"),
        ({"runs": 3}, "runs"),
        ({"evaluations": 90}, "evaluations"),
        ({"mutation_index": 9}, "operators"),
        ({"alpha": 1}, "alpha"),
    ],
)
def test_another_runs_checkpoint_is_refused_and_kept(change, difference, tmp_path):
    path = tmp_path / "run.ckpt"
    options = {"X": X, "y": Y, "hidden": (2, 3), "runs": 2, "evaluations": 60, "checkpoint": path}
    evolve(**options)
    content = path.read_bytes()
    with pytest.raises(InputError, match=f"differs in its .*{difference}"):
        evolve(**{**options, **change})
    assert path.read_bytes() == content


def test_a_changed_objective_is_refused(tmp_path):
    options = {"evaluations": 20, "checkpoint": tmp_path / "run.ckpt"}
    evolve_objective(compute_mse, 3, 1, **options)
    with pytest.raises(InputError, match="differs in its objective"):
        evolve_objective(lambda network: 2 * compute_mse(network), 3, 1, **options)


def test_discrete_noise_is_not_taken_for_a_changed_objective(tmp_path):
    for values in cycle([0, 0, 1]), cycle([1, 1, 0]):
        result = evolve_objective(
            lambda _, values=values: next(values), 3, 1, evaluations=20, checkpoint=tmp_path / "run"
        )
    assert result.evaluations.max() == 20


def test_a_damaged_or_foreign_checkpoint_is_refused_and_kept(tmp_path):
    path = tmp_path / "run.ckpt"
    SEARCHES["emtl"](checkpoint=path)
    content, payload = path.read_bytes(), pickle.dumps(Counter())
    signature = content[: content.index(b"\n") + 1]
    for replacement, message in (
        (content[:-1], "damaged"),
        (b"notes", "not a checkpoint"),
        (signature + hashlib.sha256(payload).digest() + payload, "cannot contain collections"),
    ):
        path.write_bytes(replacement)
        with pytest.raises(InputError, match=message):
            SEARCHES["emtl"](checkpoint=path)
        assert path.read_bytes() == replacement


def test_cross_validation_with_a_checkpoint_gives_the_same_metrics(tmp_path):
    rng = np.random.default_rng(0)
    frame, y = pd.DataFrame(rng.normal(size=(30, 2))), pd.Series(rng.normal(size=30))
    estimator = EMTLRegressor(2, evaluations=300)
    _, expected = fit_and_test(estimator, frame, y, 2)
    for _ in range(2):
        _, actual = fit_and_test(estimator, frame, y, 2, checkpoint=tmp_path / "folds.ckpt")
        pd.testing.assert_frame_equal(actual, expected)


@pytest.mark.parametrize("name", ["emtl", "noisy mtes"])
def test_a_result_and_a_network_are_saved_whole(name, tmp_path):
    result = SEARCHES[name](modular=True)
    save(result, tmp_path / "result.json.gz")
    loaded = load(tmp_path / "result.json.gz")
    assert_equal_results(loaded, result)
    assert repr(loaded) == repr(result)
    pd.testing.assert_frame_equal(loaded.safe_mode(), result.safe_mode())
    save(result.best_network(), tmp_path / "network.json")
    expected = result.best_network().predict(X)
    np.testing.assert_allclose(load(tmp_path / "network.json").predict(X), expected, rtol=1e-14)


def test_a_damaged_result_is_refused(tmp_path):
    path = tmp_path / "result.json"
    save(SEARCHES["emtl"](), path)
    document = json.loads(path.read_text())
    for key in document.keys() - {"solved"}:
        for value in 7, "x", [], [[1], 2]:
            path.write_text(json.dumps({**document, key: value}))
            with pytest.raises(InputError, match=r"result\.json"):
                load(path)


@pytest.mark.parametrize("method", ["emtl", "memetic", "mtes"])
def test_a_search_starts_from_a_saved_network(method, tmp_path):
    network = evolve(X, Y, 3, "memetic", 1, 5000).best_network()
    save(network, tmp_path / "network.json")
    result = evolve(X, Y, (2, 3, 5), method, 2, 30, initial=tmp_path / "network.json")
    assert compute_mse(network) < 1e-4 and result.mse[:, 1:].max() < 1e-4
    assert result.mse[:, 0].max() <= compute_mse(network.truncated(2)) + 1e-6


def test_an_initial_network_takes_raw_inputs_and_must_match():
    network = evolve(X, Y, 3, "memetic", 1, 5000).best_network()
    options = {"hidden": 4, "evaluations": 20, "initial": network}
    assert evolve_objective(compute_mse, 3, 1, input_bounds=(0, 1), **options).loss < 1e-4
    with pytest.raises(InputError, match=r"has 3 inputs, 1 outputs .* needs 4, 1"):
        evolve(*parity(4), initial=network)
    with pytest.raises(InputError, match="past the bound of 1"):
        evolve(X, Y, initial=network, bound=1)
    with pytest.raises(InputError, match="initial must be a Network"):
        evolve(X, Y, initial=3)


def test_an_estimator_starts_from_another_and_keeps_its_encoding_and_classes(tmp_path):
    frame = pd.DataFrame({"x": np.arange(60.0), "shape": ["a", "b"] * 30})
    y = pd.Series(np.repeat(["low", "middle", "high"], 20))
    first = EMTLClassifier((2, 3), evaluations=1000, alpha=0.001).fit(frame, y)
    save(first, tmp_path / "first.json")
    estimator = EMTLClassifier(evaluations=30, alpha=0.001)
    second = estimator.fit(frame[:30], y[:30], initial=tmp_path / "first.json")
    assert second.hidden_ == (2, 3) and second.score(frame, y) == first.score(frame, y) == 1
    with pytest.raises(InputError, match="no output for the class 'new'"):
        estimator.fit(frame, y.replace("low", "new"), initial=first)
    with pytest.raises(InputError, match="must be a fitted EMTLRegressor"):
        EMTLRegressor().fit(frame, frame["x"], initial=first)
    with pytest.raises(InputError, match="separate test rows"):
        fit_and_test(estimator, frame, y, initial=first)


def test_the_command_saves_and_resumes_parity_with_the_given_operators(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = "evolve --parity 3 --hidden 2 3 --runs 2 --evaluations 400 --jobs 1 -o result.json"
    options = "--checkpoint run.ckpt --crossover-index 15 --random-mating-probability 0.3"
    expected = SEARCHES["emtl"](crossover_index=15, random_mating_probability=0.3)
    for _ in range(2):
        assert main(f"{command} {options}".split()) == 0
        assert_equal_results(load("result.json"), expected)
    assert (expected.curves != SEARCHES["emtl"]().curves).any()
