"""Measure how often `explain` reports a difference, on synthetic tasks whose truth is known."""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from csmtl_weka import CSMTLClassifier, CSMTLRegressor

INPUT_COUNT = 6
INPUT_CORRELATION = 0.4
PLANTED_INPUT = "x0"
# A class has the log odds of this multiple of the mean.
LOGIT_SCALE = 1.5


@dataclass(frozen=True)
class Scenario:
    """How the primary, task 0, departs from the other tasks."""

    task_sizes: tuple[int, ...] = (40, 60, 60, 60, 60)
    level_shift: float = 0.0
    input_shift: float = 0.0
    slope_change: float = 0.0

    def compute_mean(self, values: np.ndarray, is_primary: np.ndarray | bool) -> np.ndarray:
        common = values[:, 0] + np.sin(2 * values[:, 1]) + (values[:, 2] > 0)
        return common + is_primary * (self.level_shift + self.slope_change * values[:, 0])


SCENARIOS = {
    "identical": Scenario(),
    "identical, large primary": Scenario(task_sizes=(200, 40, 40)),
    "other level and inputs": Scenario(level_shift=1.0, input_shift=0.7),
    "no effect of x0": Scenario(slope_change=-1.0),
    "opposite effect of x0": Scenario(slope_change=-2.0),
}


def run_trial(scenario: Scenario, is_numeric: bool, seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    task = np.repeat(range(len(scenario.task_sizes)), scenario.task_sizes)
    covariance = INPUT_CORRELATION + (1 - INPUT_CORRELATION) * np.eye(INPUT_COUNT)
    values = rng.multivariate_normal(np.zeros(INPUT_COUNT), covariance, len(task))
    values[task == 0] += scenario.input_shift
    mean = scenario.compute_mean(values, task == 0)
    if is_numeric:
        estimator, y = CSMTLRegressor, mean + rng.normal(0, 0.7, len(task))
    else:
        estimator, y = CSMTLClassifier, rng.random(len(task)) < expit(LOGIT_SCALE * mean)
    X = pd.DataFrame(values).add_prefix("x").assign(task=task)
    model = estimator("task", 0, random_state=seed, n_jobs=1).fit(X, y)
    expected = {PLANTED_INPUT} if scenario.slope_change else set()
    result = {}
    for name, targets in (("with y", y), ("without y", None)):
        explanation = model.explain(X, targets, inputs=[PLANTED_INPUT])
        reported = set(explanation.differing_inputs)
        result[f"found, {name}"] = expected <= reported if expected else np.nan
        result[f"false report, {name}"] = bool(reported - expected)
    curve, rows = explanation.partial_dependence, values[task == 0]
    covered = []
    for value, low, high in curve[["value", "primary_low", "primary_high"]].to_numpy(float):
        rows[:, 0] = value
        truth = scenario.compute_mean(rows, True)
        covered.append(low <= (truth if is_numeric else expit(LOGIT_SCALE * truth)).mean() <= high)
    return result | {"band coverage": np.mean(covered)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=40, help="for each row (default: 40)")
    trial_count = parser.parse_args().trials
    rows = []
    for target in ("number", "class"):
        for index, (name, scenario) in enumerate(SCENARIOS.items()):
            seeds = range(1000 * (index + 1), 1000 * (index + 1) + trial_count)
            trials = pd.DataFrame(run_trial(scenario, target == "number", seed) for seed in seeds)
            rows.append({"target": target, "primary": name, **trials.astype(float).mean()})
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".2f").replace("nan", "   "))


if __name__ == "__main__":
    main()
