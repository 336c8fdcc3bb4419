"""Evaluations a second, and the search's own cost for each, beside pymoo's GA."""

import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize

from csmtl_weka.evolution import evolve, evolve_objective, parity
from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._objective.mse import create_mse_objectives
from csmtl_weka.evolution._objective.supervised import SupervisedTask

from ._reporting import measure_seconds, print_table

EVALUATIONS = 30_000
RUN_COUNT = 15


def measure_pymoo_rate(compute_losses, gene_count, population, eliminate_duplicates):
    """Evaluations a second of pymoo's GA, with the paper's operators and a batched fitness."""

    class BatchedProblem(Problem):
        def _evaluate(self, genomes, out, *_, **__):
            out["F"] = compute_losses(genomes)

    algorithm = GA(
        pop_size=population,
        crossover=SBX(eta=2, prob=1, prob_var=1),
        mutation=PM(eta=5, prob=1),
        eliminate_duplicates=eliminate_duplicates,
    )
    problem = BatchedProblem(n_var=gene_count, n_obj=1, xl=-10, xu=10)
    result, seconds = measure_seconds(minimize, problem, algorithm, ("n_eval", EVALUATIONS), seed=0)
    return result.algorithm.evaluator.n_eval / seconds


def measure_rate(function, *arguments, **options):
    result, seconds = measure_seconds(function, *arguments, **options)
    return result.evaluations.sum() / seconds


def compare_rates():
    X, y = parity(8)
    problems = {
        "4-bit parity": (*parity(4), (4, 5, 6)),
        "6-bit parity": (*parity(6), (6, 7, 8)),
        "8-bit parity": (X, y, (7, 8, 9)),
        # Continuous inputs take the plain forward pass.
        "8 bits with noise": (X + np.random.default_rng(0).normal(0, 0.1, X.shape), y, (7, 8, 9)),
    }
    rows = []
    for name, (X, y, hidden) in problems.items():
        (objective,) = create_mse_objectives([SupervisedTask(X, y[:, None], hidden[1:2])])
        rate, single_rate = (measure_rate(evolve, X, y, hidden, runs=n) for n in (RUN_COUNT, 1))
        # By default pymoo eliminates duplicates, which our search does not.
        default_rate, lean_rate = (
            measure_pymoo_rate(objective.compute_losses, objective.layout.gene_count, 90, eliminate)
            for eliminate in (True, False)
        )
        ratios = rate / default_rate, rate / lean_rate, single_rate / default_rate
        rows.append([name, int(rate), int(default_rate), *ratios])
    header = (
        "Problem",
        "EMTL",
        "pymoo",
        "Ratio",
        "Ratio, pymoo keeping duplicates",
        "Ratio, one run",
    )
    print_table(f"Evaluations a second, in {RUN_COUNT} runs", header, rows, ".1f")


def compare_overhead():
    """A trivial objective of one weight, for networks of 8 inputs."""
    objectives = {
        False: lambda network: network.hidden_biases[0],
        True: lambda population: population.hidden_biases[:, 0, 0],
    }
    gene_count, rows = GenomeLayout(8, 8, 1).gene_count, []
    for method, population in ("mtes", 20), ("emtl", 30):
        for vectorized, objective in objectives.items():
            rate = measure_rate(
                evolve_objective, objective, 8, 1, method=method, vectorized=vectorized
            )
            rows.append([method, population, vectorized, 1e6 / rate])
        # pymoo's cost falls with the population, so it also gets that of all three tasks.
        for count in population, 90:
            peer_rate = measure_pymoo_rate(lambda genomes: genomes[:, 1], gene_count, count, True)
            for row in rows[-2:]:
                row += [1e6 / peer_rate, row[3] * peer_rate / 1e6]
    header = "Method", "Population", "Vectorized", "Ours", "pymoo", "Ratio", "pymoo of 90", "Ratio"
    print_table("Microseconds for each evaluation", header, rows, ".2f")


def compare_speed():
    compare_rates()
    compare_overhead()
