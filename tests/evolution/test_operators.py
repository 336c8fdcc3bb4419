import numpy as np
import pytest
from scipy import stats

from csmtl_weka.evolution._search.genetic import ReproductionPlan
from csmtl_weka.evolution._search.operators import PolynomialMutation, SimulatedBinaryCrossover
from csmtl_weka.evolution._search.settings import OperatorSettings, SearchSettings


def create_settings(bound, **operators):
    return SearchSettings(1000, 2, bound, OperatorSettings(**operators))


def apply_crossover(pairs, bound, rng, **operators):
    probabilities = np.ones((3, pairs.shape[1]))
    SimulatedBinaryCrossover(probabilities, create_settings(bound, **operators), rng).cross_parents(
        pairs, 2
    )


def apply_mutation(genomes, bound, rng, **operators):
    PolynomialMutation(genomes.shape, 3, create_settings(bound, **operators), rng).mutate_genomes(
        genomes, 2
    )


@pytest.mark.parametrize("seed", range(25))
def test_the_operators_keep_their_bounds(seed):
    rng = np.random.default_rng(seed)
    bound = float(np.float32(10 ** rng.uniform(-2, 3)))
    # A third of the genes start on a bound.
    genes = rng.uniform(-1.5, 1.5, (2, *rng.integers(1, 40, 2))).clip(-1, 1) * bound
    genes = genes.astype(np.float32)
    for apply_operator in (apply_crossover, apply_mutation) * 10:
        apply_operator(genes, bound, rng)
        assert np.abs(genes).max() <= bound


@pytest.mark.parametrize(("operators", "power"), [({}, 3), ({"crossover_index": 15}, 16)])
def test_crossover_keeps_the_midpoint_and_follows_its_distribution_index(operators, power):
    pairs = np.stack([np.full((200, 100), 3), np.full((200, 100), 1)]).astype(np.float32)
    apply_crossover(pairs, 1000, np.random.default_rng(0), **operators)
    np.testing.assert_allclose(pairs.mean(axis=0), 2, atol=1e-5)
    factors = (pairs[0] - pairs[1]).ravel() / 2
    assert np.mean(factors < 0) == pytest.approx(0.5, abs=0.01)
    fit = stats.kstest(abs(factors), lambda b: np.where(b <= 1, b**power / 2, 1 - b**-power / 2))
    assert fit.pvalue > 0.01


def test_crossover_does_not_change_equal_parents():
    pairs = np.tile(np.linspace(-9, 9, 7, dtype=np.float32), (2, 5, 1))
    children = pairs.copy()
    apply_crossover(children, 10, np.random.default_rng(0))
    np.testing.assert_array_equal(children, pairs)


@pytest.mark.parametrize(
    ("operators", "expected_count", "power"),
    [({}, 10_000, 6), ({"mutation_probability": 0.3, "mutation_index": 20}, 60_000, 21)],
)
def test_mutation_follows_its_probability_and_distribution_index(operators, expected_count, power):
    genomes = np.full((10_000, 20), 4, np.float32)
    apply_mutation(genomes, 10, np.random.default_rng(0), **operators)
    steps = genomes[genomes != 4] - 4
    assert len(steps) == pytest.approx(expected_count, rel=0.03)
    assert np.mean(steps > 0) == pytest.approx(0.5, abs=0.02)
    fractions = np.where(steps > 0, steps / 6, steps / -14)
    assert stats.kstest(fractions, lambda fraction: 1 - (1 - fraction) ** power).pvalue > 0.01


@pytest.mark.parametrize(("probability", "expected_fraction"), [(0, 0), (1e-30, 0), (1, 1)])
def test_extreme_mutation_probabilities(probability, expected_fraction):
    genomes = np.zeros((50, 20), np.float32)
    apply_mutation(genomes, 10, np.random.default_rng(0), mutation_probability=probability)
    assert np.mean(genomes != 0) == expected_fraction


@pytest.mark.parametrize(
    ("operators", "expected_fraction"),
    [
        ({}, 0.5),
        ({"random_mating_probability": 0.3}, 0.15),
        ({"random_mating_probability": 0}, 0),
        ({"crossover_probability": 0.5}, 0.25),
    ],
)
def test_children_mix_tasks_at_the_mating_probability_and_never_mix_runs(
    operators, expected_fraction
):
    shape = task_count, run_count, population, gene_count = 2, 3, 200, 500
    markers = np.array([[0, 100, 200], [1, 101, 201]], np.float32)
    pool = np.repeat(markers.ravel(), population * gene_count).reshape(-1, gene_count)
    parent_indices = np.arange(len(pool)).reshape(task_count, run_count, population)
    plan = ReproductionPlan(shape, 3, create_settings(1000, **operators), np.random.default_rng(0))
    medians = np.median(plan.generate_offspring(pool, parent_indices), axis=-1)
    assert (np.abs(medians - markers[..., None]) < 1.1).all()
    assert np.mean(medians != markers[..., None]) == pytest.approx(expected_fraction, abs=0.06)
