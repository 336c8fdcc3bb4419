"""Measure the tuning-free learner's loss and CPU time beside its peers, on one thread.

    python benchmarks/accuracy/run.py [DATA_DIRECTORY] [--splits N] [--only NAME ...]

Each CSV file in DATA_DIRECTORY is a further table, with the task in its first column and the
target in its last. It needs the `benchmarks` extra.
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from learners import PEERS, run_ours
from real_suite import HELD_OUT_CASES, get_cases
from scipy.stats import gmean
from synthetic import SYNTHETIC_PROBLEMS
from threadpoolctl import threadpool_limits


def measure_learner(learner, splits):
    start_time = time.process_time()
    predictions = [learner(split) for split in splits]
    seconds = (time.process_time() - start_time) / len(splits)
    pairs = zip(splits, predictions, strict=True)
    return np.mean([np.nan if p is None else split.compute_loss(p) for split, p in pairs]), seconds


def measure_problem(make_split, split_count):
    splits = [make_split(seed) for seed in range(split_count)]
    loss, seconds = measure_learner(run_ours, splits)
    peers = {name: measure_learner(peer, splits) for name, peer in PEERS.items()}
    losses = pd.Series({name: scores[0] for name, scores in peers.items()})
    return {
        "Loss": loss,
        "Over the best peer's": loss / losses.min(),
        "Best peer": losses.idxmin(),
        "Over CatBoost's": loss / losses["CatBoost"],
        "Seconds": seconds,
        "Time over CatBoost's": seconds / peers["CatBoost"][1],
    }


def parse_arguments(description):
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("data_directory", nargs="?", help="CSV files: task first, target last")
    parser.add_argument("--splits", type=int, default=4)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="run only these problems")
    return parser.parse_args()


def select_problems(problems, arguments):
    return {name: x for name, x in problems.items() if name in (arguments.only or problems)}


def main():
    arguments = parse_arguments(__doc__)
    real = {name: case.make_split for name, case in get_cases(arguments.data_directory).items()}
    groups = {
        "Real tables, held out": {name: real.pop(name) for name in HELD_OUT_CASES},
        "Other real tables": real,
        "Synthetic problems": SYNTHETIC_PROBLEMS,
    }
    # The first fits start the JVM and compile its loops.
    for seed in range(4):
        run_ours(SYNTHETIC_PROBLEMS["smooth"](seed))
        run_ours(SYNTHETIC_PROBLEMS["band"](seed))
    for title, problems in groups.items():
        if selected := select_problems(problems, arguments):
            rows = {name: measure_problem(x, arguments.splits) for name, x in selected.items()}
            table = pd.DataFrame.from_dict(rows, orient="index")
            table.loc["Geometric mean"] = table.select_dtypes("number").apply(gmean)
            print(f"{title}\n\n{table.to_markdown(floatfmt='.3f')}\n", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
