"""`evolve_objective`: any function of a network."""

import threading

import numpy as np
import pytest
from matplotlib.figure import Figure

from csmtl_weka.errors import CsmtlError, InputError
from csmtl_weka.evolution import ObjectiveError, evolve, evolve_objective, parity
from csmtl_weka.evolution._search import matrix_adaptation
from csmtl_weka.evolution._search.matrix_adaptation import MatrixAdaptation

METHODS = ["mtes", "stes", "emtl", "estl"]
X = np.linspace(-1, 1, 20)[:, None]
Y = np.sin(2 * X[:, 0])


def compute_mse(network):
    return np.mean((network.predict(X) - Y) ** 2, axis=-1)


def compute_noisy_mse(network, seed):
    """The noise depends on the network, so common seeds do not cancel it."""
    noise = np.random.default_rng(seed).normal(size=(3, len(X)))
    return compute_mse(network) + 0.05 * np.mean(noise @ np.cos(50 * network.predict(X))) / 2


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("evaluations", [30, 211])
def test_the_budget_is_exact_and_the_best_network_is_kept(method, evaluations):
    losses = {1: [], 2: []}

    def record_loss(network):
        losses[network.neurons].append(compute_mse(network))
        return losses[network.neurons][-1]

    result = evolve_objective(record_loss, 1, 1, (1, 2), method, 1, evaluations, linear=True)
    assert result.evaluations.tolist() == [[evaluations] * 2]
    # The final test scores each network at its own size and at the smaller one.
    assert [len(losses[1]), len(losses[2])] == [evaluations + 2, evaluations + 1]
    for task, size in enumerate(result.hidden):
        expected = pytest.approx(min(losses[size][:evaluations]))
        assert result.loss[0, task] == expected and result.curves[0, task, -1] == expected
        assert compute_mse(result.network(0, task)) == expected
    assert np.isnan(result.mse).all() and list(result.summary()) == ["neurons", "loss"]


def test_the_default_search_fits_a_curve_and_beats_the_genetic_algorithm():
    strategy, genetic = (
        evolve_objective(compute_mse, 1, 1, (2, 3), vectorized=True, linear=True, **options).loss
        for options in ({"evaluations": 3000}, {"evaluations": 3000, "method": "emtl"})
    )
    assert strategy.max() < 0.01 * Y.var() and strategy.max() < genetic.min()


@pytest.mark.parametrize("method", ["mtes", "emtl"])
def test_a_vectorized_objective_gives_the_same_result(method):
    single, batched = (
        evolve_objective(compute_mse, 1, 1, (1, 3), method, 2, 300, vectorized=flag, linear=True)
        for flag in (False, True)
    )
    np.testing.assert_allclose(batched.curves, single.curves)


def test_a_population_predicts_as_its_networks():
    rows = np.random.default_rng(0).normal(size=(20, 5, 3))

    def check_population(population):
        networks, own_rows = list(population), rows[: len(population)]
        expected = [network.predict(part) for network, part in zip(networks, own_rows, strict=True)]
        np.testing.assert_allclose(population.predict(own_rows), expected)
        np.testing.assert_allclose(population.predict(rows[0])[-1], population[-1].predict(rows[0]))
        with pytest.raises(InputError, match=r"shape \(rows, 3\)"):
            population.predict(rows[0, 0])
        return np.zeros(len(population))

    assert evolve_objective(check_population, 3, 2, 4, evaluations=20, vectorized=True).loss == 0


def test_the_modular_loss_averages_the_prefixes_and_adds_the_decay():
    result = evolve_objective(compute_mse, 1, 1, (1, 3), evaluations=200, modular=True, alpha=0.01)
    network = result.network(0, 1)
    losses = [compute_mse(network.truncated(size)) for size in (3, 1)]
    decay = 0.01 * (np.sum(network.hidden_weights**2) + np.sum(network.output_weights**2))
    assert result.curves[0, 1, -1] == pytest.approx(np.mean(losses) + decay)
    np.testing.assert_allclose(result.safe_mode()["loss"], losses)


@pytest.mark.parametrize("method", ["mtes", "emtl"])
def test_tasks_may_differ_in_objective_inputs_and_outputs(method):
    def compute_distance(network):
        return np.abs(network.predict(np.ones((1, 3))) - [0.2, 0.9]).max()

    objectives = [compute_mse, compute_distance]
    result = evolve_objective(objectives, [1, 3], [1, 2], 2, method, 1, 1500, linear=True)
    assert (result.loss < 0.1).all()
    assert result.network(0, 1).hidden_weights.shape == (3, 2)


def test_a_sparse_reward_is_found_and_transferred():
    """The loss is 1 unless all four outputs have the sign of the small input."""
    rows = np.array([[1, 0.01], [1, -0.01], [-1, 0.01], [-1, -0.01]])

    def compute_failure(network):
        return float((np.sign(network.predict(rows)) != [1, -1, 1, -1]).any())

    shared, separate = (
        evolve_objective(compute_failure, 2, 1, (2, 3, 4), name, 10, 2000, linear=True, target=0)
        for name in ("mtes", "stes")
    )
    assert shared.solved.all() and separate.solved.all() and not shared.loss.any()
    assert shared.evaluations.sum() < 0.7 * separate.evaluations.sum()


def test_a_constant_objective_spends_its_budget():
    result = evolve_objective(lambda network: 1, 2, 1, (1, 2), evaluations=300)
    assert result.evaluations.tolist() == [[300, 300]] and (result.curves == 1).all()


@pytest.mark.parametrize("method", ["mtes", "emtl"])
@pytest.mark.parametrize("takes_seed", [False, True])
def test_a_noisy_loss_is_not_reported_at_its_lucky_minimum(method, takes_seed):
    rng = np.random.default_rng(0)
    objective = compute_noisy_mse
    if not takes_seed:

        def objective(network):
            return compute_noisy_mse(network, rng.integers(2**32))

    result = evolve_objective(objective, 1, 1, 2, method, 1, 3000, linear=True)
    actual = compute_mse(result.best_network())
    # One evaluation has a deviation of about 0.05, and a constant answer has a loss of 0.6.
    assert actual < 0.08 and result.loss[0, 0] == pytest.approx(actual, abs=0.02)
    assert result.curves[0, 0, -1] == pytest.approx(actual, abs=0.05)
    assert result.evaluations == 3000 and 0 < result.validation_evaluations < 900


def test_a_noisy_target_needs_a_full_sample_and_the_test_uses_new_seeds():
    seeds = []

    def record_seed(network, seed):
        seeds.append(seed)
        return compute_noisy_mse(network, seed)

    result = evolve_objective(record_seed, 1, 1, 2, linear=True, target=0.1, test_evaluations=40)
    assert result.solved.all() and result.validation_evaluations >= 40
    assert len(seeds) == result.evaluations[0, 0] + 40 < 5000
    assert len(set(seeds[-40:]) - set(seeds[:-40])) == 40
    assert compute_mse(result.best_network()) < 0.13


def test_input_bounds_scale_the_search_and_networks_take_raw_inputs():
    def compute_raw_mse(network):
        return np.mean((network.predict(5000 + 1000 * X) - Y) ** 2)

    options = {"hidden": 2, "evaluations": 200, "linear": True}
    raw = evolve_objective(compute_raw_mse, 1, 1, input_bounds=(4000, 6000), **options)
    np.testing.assert_allclose(raw.curves, evolve_objective(compute_mse, 1, 1, **options).curves)


def test_an_objective_cannot_corrupt_the_search_by_changing_its_network():
    def overwrite_weights(network):
        loss = compute_mse(network)
        network.hidden_weights[:] = 0
        return loss

    actual, expected = (
        evolve_objective(objective, 1, 1, (1, 2), evaluations=100, modular=True).curves
        for objective in (overwrite_weights, compute_mse)
    )
    np.testing.assert_array_equal(actual, expected)


def test_workers_give_the_local_result_and_report_errors(scheduler):
    def compute_loss(network, seed):
        return network.predict([[np.random.default_rng(seed).random()]])[0]

    def run_search(objective, **options):
        return evolve_objective(objective, 1, 1, (1, 2), runs=2, evaluations=100, **options).curves

    for options in {"jobs": 2}, {"scheduler": scheduler}:
        np.testing.assert_array_equal(run_search(compute_loss, **options), run_search(compute_loss))
        with pytest.raises(ObjectiveError, match="raised ZeroDivisionError"):
            run_search(lambda network: 1 / 0, **options)
        with pytest.raises(CsmtlError, match="cannot be pickled"):
            run_search(lambda network, lock=threading.Lock(): 0, **options)  # noqa: B008


@pytest.mark.parametrize(
    ("objective", "options", "message"),
    [
        (lambda network: {}["key"], {}, "raised KeyError for a network of 7 neurons: 'key'"),
        (lambda network: np.nan, {}, "returned nan"),
        (lambda network: -np.inf, {}, "returned -inf"),
        (lambda network: None, {}, "one number, not None"),
        (lambda network: "1", {}, "one number, not '1'"),
        (lambda network: (1, 2), {}, r"one number, not \(1, 2\)"),
        (lambda population: 1.0, {"vectorized": True}, "20 numbers, one for each network"),
        ([compute_mse, lambda network: np.nan], {"hidden": 2}, "objective of task 1 returned nan"),
    ],
)
def test_a_faulty_objective_names_its_cause(objective, options, message):
    with pytest.raises(ObjectiveError, match=message):
        evolve_objective(objective, 1, 1, evaluations=40, **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"objective": 3}, "must be a function"),
        ({"objective": []}, "number of problems"),
        ({"input_count": 0}, "input_count must be"),
        ({"output_count": [1, 1]}, "output_count has 2 values"),
        ({"input_count": 100_000}, "weights would be"),
        ({"method": "memetic"}, "needs the derivatives"),
        ({"input_bounds": (1, 0)}, "above its high bound"),
        ({"input_bounds": ([0, 0], [1, 1])}, "each a number or 1 numbers"),
        ({"target": np.nan}, "target must be"),
        ({"test_evaluations": 0}, "test_evaluations must be"),
        ({"mutation_index": 20}, "applies to the genetic methods"),
        ({"method": "emtl", "random_mating_probability": 2}, "from 0 to 1"),
    ],
)
def test_bad_arguments_name_their_cause(change, message):
    with pytest.raises(InputError, match=message):
        evolve_objective(
            **{"objective": compute_mse, "input_count": 1, "output_count": 1, **change}
        )


def test_a_target_stops_a_search_on_rows():
    result = evolve(*parity(2), (2, 3), "emtl", 2, target=0.01)
    assert result.solved.all() and result.evaluations.max() < 10_000 and result.mse.max() <= 0.01


def test_the_plot_shows_the_interquartile_range():
    result = evolve_objective(compute_mse, 1, 1, 2, runs=5, evaluations=60)
    (band,) = result.plot(Figure().subplots()).collections
    heights = band.get_paths()[0].vertices[:, 1]
    assert heights.min() == np.sort(result.curves[:, 0, -1])[1]
    assert heights.max() == np.sort(result.curves[:, 0, 0])[3]
    assert not result.plot(Figure().subplots(), spread=False).collections


@pytest.mark.parametrize("is_diagonal", [False, True])
def test_matrix_adaptation_solves_an_ill_conditioned_quadratic(is_diagonal, monkeypatch):
    monkeypatch.setattr(matrix_adaptation, "_MAX_FULL_DIMENSION", 0 if is_diagonal else 10)
    rng = np.random.default_rng(0)
    rotation = np.eye(10) if is_diagonal else np.linalg.qr(rng.normal(size=(10, 10)))[0]
    transform, mean = rotation * np.logspace(0, 3, 10), np.ones(10)
    strategy = MatrixAdaptation(10, 20, 1.0)
    for _ in range(400):
        normals, steps = strategy.sample_steps(rng)
        mean += strategy.update_distribution(
            normals, steps, np.square((mean + steps) @ transform).sum(axis=1)
        )
    assert np.abs(mean).max() < 1e-6


def test_tied_samples_share_their_weight():
    strategy = MatrixAdaptation(3, 4, 1.0)
    normals, steps = strategy.sample_steps(np.random.default_rng(0))
    assert (
        not strategy.update_distribution(normals, steps, np.zeros(4)).any()
        and strategy.step_size == 1.5
    )
    actual = strategy.update_distribution(normals, steps, np.array([0, 0, 1, 0]))
    np.testing.assert_allclose(actual, steps[[0, 1, 3]].mean(axis=0))
