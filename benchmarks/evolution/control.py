"""Episodes until networks of three hidden sizes all reach a Gymnasium environment's threshold."""

from functools import partial

import numpy as np

from csmtl_weka.evolution import evolve_objective

from ._reporting import print_table
from .peers import Trial, run_cma, run_neat, run_pymoo
from .simulators import Simulator

HIDDEN = 7, 8, 9
SEED_COUNT = 10
# The threshold, and the cap on episodes for each size. Pendulum has no registered threshold.
ENVIRONMENTS = {
    "CartPole-v1": (475, 2_000),
    "Acrobot-v1": (-100, 2_500),
    "MountainCar-v0": (-110, 3_000),
    "Pendulum-v1": (-200, 15_000),
}


def get_peers(environment_id):
    """The best of a few settings on other seeds, each with its episodes for a fitness value."""
    if environment_id == "Pendulum-v1":
        return {
            "CMA-ES": (partial(run_cma, sigma=10, population=20, use_mean=True), 1),
            "pymoo GA": (partial(run_pymoo, bound=50, population=50), 4),
            "NEAT": (partial(run_neat, population=50, has_hidden=False), 4),
        }
    return {
        "CMA-ES": (partial(run_cma, sigma=10, population=15, use_mean=False), 1),
        "pymoo GA": (partial(run_pymoo, bound=50, population=50), 1),
        "NEAT": (partial(run_neat, population=30, has_hidden=False), 1),
    }


def run_method(simulator, threshold, cap, method, modular=False):
    environment = simulator.environment
    return evolve_objective(
        simulator,
        environment.input_count,
        environment.output_count,
        HIDDEN,
        method,
        SEED_COUNT,
        cap,
        vectorized=True,
        input_bounds=environment.input_bounds,
        linear=True,
        target=-threshold,
        modular=modular,
    )


def run_peer(simulator, threshold, cap, run, episodes):
    """The episodes, validation episodes, successes and test returns, each as seeds by sizes."""
    outcomes = []
    for seed in range(SEED_COUNT * len(HIDDEN)):
        trial = Trial(simulator, HIDDEN[seed % len(HIDDEN)], -threshold, cap, seed, episodes)
        run(trial)
        counts = min(cap, trial.evaluation_count), trial.incumbent.validation_count
        outcomes.append([*counts, trial.incumbent.is_solved, trial.compute_test_return()])
    return np.transpose(outcomes).reshape(-1, SEED_COUNT, len(HIDDEN))


def summarize(name, episodes, validation_episodes, solved, returns):
    """A size that fails counts as the cap, so a total with failures is a lower bound."""
    totals = episodes.sum(axis=1)
    search_totals = totals - validation_episodes.sum(axis=1)
    medians = (int(np.median(values)) for values in (totals, search_totals))
    return [name, int(solved.all(axis=1).sum()), *medians, int(totals.mean()), np.median(returns)]


def compare_control(environment_ids=ENVIRONMENTS):
    for environment_id in environment_ids:
        problem = simulator, threshold, cap = (
            Simulator(environment_id),
            *ENVIRONMENTS[environment_id],
        )
        rows, truncations = [], []
        methods = ("mtes", False), ("mtes", True), ("stes", False), ("emtl", False), ("estl", False)
        for method, modular in methods:
            result, name = run_method(*problem, method, modular), method + ", modular" * modular
            # A modular evaluation is an episode for each size up to the task's own.
            factors = np.arange(1, len(HIDDEN) + 1) if modular else 1
            counts = result.evaluations * factors, result.validation_evaluations * factors
            rows.append(summarize(name, *counts, result.solved, -result.loss))
            truncations.append([name, *-result.safe_mode()["loss"]])
            if name == "mtes":
                simulator.verify(result.best_network())
        for name, peer in get_peers(environment_id).items():
            rows.append(summarize(name, *run_peer(*problem, *peer)))
        print_table(
            f"{environment_id}: threshold {threshold}, at most {cap:,} episodes for each size",
            (
                "Method",
                f"Seeds of {SEED_COUNT} that solve all",
                "Median episodes",
                "Without validation",
                "Mean episodes",
                "Median return in new episodes",
            ),
            rows,
            ".0f",
        )
        header = "Method", *(f"{size} neurons" for size in HIDDEN[::-1])
        print_table("Mean return as modules are removed", header, truncations, ".0f")
