"""Measure the power, false-positive rate and cost of `compare` on splits of the real suite.

    python benchmarks/accuracy/transfer_test.py [CASE ...] [--seeds N ...] [--primary-rows N]

The true gain of a split is that of the trained model on its test rows, which `compare` never sees.
Each seed gives a real split. Each of --odd-seeds gives one whose primary is unlike all the other
tasks: its targets are shuffled (even seeds) or follow a new function of its inputs (odd seeds).
"""

import argparse
import time
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from real_suite import Split, get_cases

from csmtl_weka import CSMTLClassifier, CSMTLRegressor, DataWarning, compare

LARGE_GAIN = 0.25


def replace_primary_targets(split: Split, seed: int) -> Split:
    """Reorder the primary's training and test targets, which keeps their distribution."""
    rng = np.random.default_rng(seed)
    is_primary = (split.X["task"] == 0).to_numpy()
    targets = np.concatenate([split.y[is_primary], split.y_test])
    scores = rng.normal(size=len(targets))
    if seed % 2:
        inputs = pd.concat([split.X[is_primary], split.X_test]).drop(columns="task")
        inputs = pd.get_dummies(inputs, dtype=float).rank(pct=True).fillna(0.5)
        varying = inputs.loc[:, inputs.std() > 0.15]
        chosen = varying.sample(min(3, varying.shape[1]), axis=1, random_state=seed)
        signal = chosen.to_numpy() @ rng.normal(size=chosen.shape[1])
        scores += 2 * signal / signal.std()
    targets = np.sort(targets)[scores.argsort().argsort()]
    y = split.y.copy()
    y[is_primary] = targets[: is_primary.sum()]
    return replace(split, y=y, y_test=targets[is_primary.sum() :])


def compute_test_loss(split: Split, rows: np.ndarray) -> tuple[float, float]:
    """The test loss after training on `rows`, and the CPU seconds of the fit."""
    estimator = CSMTLClassifier if split.class_count else CSMTLRegressor
    model = estimator(task_column="task", primary=0, random_state=0, n_jobs=1)
    start_time = time.process_time()
    model.fit(split.X[rows], split.y[rows])
    seconds = time.process_time() - start_time
    if not split.class_count:
        return split.compute_loss(model.predict(split.X_test)), seconds
    probabilities = np.zeros((len(split.X_test), split.class_count))
    probabilities[:, np.asarray(model.classes_, int)] = model.predict_proba(split.X_test)
    return split.compute_loss(probabilities), seconds


def evaluate_split(split: Split, checks_refit: bool = False) -> dict[str, Any]:
    start_time = time.process_time()
    table = split.X.assign(target=split.y)
    run_compare = partial(
        compare, table, task="task", primary=0, classify=bool(split.class_count), jobs=1
    )
    result = run_compare()
    compare_seconds = time.process_time() - start_time
    transfer_loss, fit_seconds = compute_test_loss(split, np.ones(len(table), bool))
    single_loss, _ = compute_test_loss(split, (split.X["task"] == 0).to_numpy())
    figures = {
        "true_gain": 1 - transfer_loss / single_loss,
        "finding": result.verdict.partition(":")[0],
        "cost": compare_seconds / fit_seconds,
        "fold_p_value": result.p_value,
        **result.figures["gain"],
    }
    if checks_refit:
        refit_gain = run_compare(refit=True).figures["gain"]["observed"]
        figures["loss_over_refit"] = (1 - figures["observed"]) / (1 - refit_gain)
    return figures


def print_summary(results: pd.DataFrame) -> None:
    has_large_gain, has_no_gain = results["true_gain"] >= LARGE_GAIN, results["true_gain"] <= 0
    subsets = {
        "real, gain of 25% or more": has_large_gain & results["is_real"],
        "real, no gain": has_no_gain & results["is_real"],
        "odd primary, no gain": has_no_gain & ~results["is_real"],
        "all with no gain": has_no_gain,
        "odd primary, all": ~results["is_real"],
    }
    for title, is_selected in subsets.items():
        findings = results.loc[is_selected, "finding"]
        helps, hurts = ((findings == f"Transfer {verb}").sum() for verb in ("helps", "hurts"))
        print(f"{title:26} {len(findings):3} splits: helps {helps}, hurts {hurts}")
    is_covered = results["true_gain"].between(results["ci_low"], results["ci_high"])
    print(f"The 90% interval holds the true gain in {is_covered.sum()} of {len(results)} splits.")
    if "loss_over_refit" in results:
        low, median, high = results["loss_over_refit"].quantile([0.1, 0.5, 0.9])
        print(f"csMTL's loss over that of full refits: {median:.2f} (80%: {low:.2f} to {high:.2f})")
    costs = results.groupby("case")["cost"].median()
    print(
        f"CPU time in fits: median {costs.median():.1f}, most {costs.max():.1f} ({costs.idxmax()})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--data", type=Path, metavar="DIRECTORY", help="further tables, as CSV")
    parser.add_argument("--seeds", type=int, nargs="*", default=[10, 11, 12])
    parser.add_argument("--odd-seeds", type=int, nargs="*", default=[13, 14])
    parser.add_argument("--primary-rows", type=int, metavar="N", help="default: each case's own")
    parser.add_argument("--refit", action="store_true", help="also check against full refits")
    parser.add_argument("--output", metavar="FILE", help="write each split's figures as JSON lines")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", DataWarning)
    cases = get_cases(arguments.data)
    rows = []
    for seed in (*arguments.seeds, *arguments.odd_seeds):
        is_real = seed in arguments.seeds
        for name in arguments.cases or cases:
            row_count = arguments.primary_rows or cases[name].primary_row_count
            split = replace(cases[name], primary_row_count=row_count).make_split(seed)
            split = split if is_real else replace_primary_targets(split, seed)
            row = evaluate_split(split, arguments.refit)
            rows.append({"case": name, "seed": seed, "is_real": is_real, **row})
            print(
                f"{name:11} {seed:2}  true gain {row['true_gain']:5.0%}  estimate "
                f"{row['estimate']:5.0%}  {row['finding']:19}  {row['cost']:.1f} fits",
                flush=True,
            )
            if arguments.output:
                pd.DataFrame(rows).to_json(arguments.output, orient="records", lines=True)
    print_summary(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
