"""Why does the csMTL paper find so little transfer? Change one thing at a time, and see.

Each step trains on the primary rows alone and with the secondary tasks, and is tested on fresh
rows. The steps that the package has no option for use a small NumPy network.
"""

import argparse
import sys
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from csmtl_weka import CSMTLClassifier, MLPCSClassifier
from csmtl_weka._bridge.jvm import get_java_class
from csmtl_weka._bridge.model import choose_learner
from csmtl_weka._jobs import run_jobs
from csmtl_weka._sources import read_sources
from csmtl_weka.cli._options import add_job_options
from csmtl_weka.datasets import load_covertype
from csmtl_weka.paper import csmtl_published as paper

TEST_ROWS = 1000
CASES = (paper.TABLE_1[4], *paper.TABLE_1[-2:])


@dataclass(frozen=True)
class Perceptron:
    """The paper's algorithm, by default with the paper's settings."""

    rate: float = paper.LEARNING_RATE
    momentum: float = paper.MOMENTUM
    epochs: int = paper.EPOCHS
    patience: int = paper.EPOCHS
    validation: int = paper.VALIDATION_PERCENT
    hidden: str = "{},1"

    def __call__(self, train, test, domain, seed):
        model = MLPCSClassifier(
            "task",
            "T0",
            hidden_layers=self.hidden.format(domain.hidden),
            learning_rate=self.rate,
            momentum=self.momentum,
            epochs=self.epochs,
            validation_percent=self.validation,
            patience=self.patience,
            random_state=seed,
        )
        answers = fit_predict(model, train, test)
        measures = model.model_.get_measures()
        return answers, measures["measureBestEpoch" if self.validation else "measureEpochsRun"]


def tuning_free(train, test, domain, seed):
    model = CSMTLClassifier("task", "T0", random_state=seed, n_jobs=1)
    return fit_predict(model, train, test), np.nan


def fit_predict(model, train, test):
    model.fit(train.drop(columns="class"), train["class"])
    return model.predict(test.drop(columns="class")) == "yes"


def standard_mtl(train, test, domain, seed):
    """The baseline of `csmtl compare --baselines`, which has no estimator of its own."""

    def examples(frame):
        sources = read_sources(frame, task="task", primary="T0")
        classifier = choose_learner("auto", (), seed).to_java(sources)
        return classifier.buildDataset(sources.to_java()).examples()

    model = get_java_class("csmtl.ensemble.member.mlp.StandardMtl").train(examples(train), seed, 1)
    rows = examples(test)
    return np.array(model.predict(rows.rows(), rows.tasks()))[1::2] > 0.5, np.nan


@dataclass(frozen=True)
class Network:
    """Tanh layers, trained by Adam on the log loss, with no validation rows or duplication.

    The task is either a one-hot input, as in csMTL, or picks an offset to the output weights.
    `penalty` scales L1 on the hidden weights and L2 on all weights.
    """

    hidden: tuple[int, ...] = (32,)
    offsets: bool = False
    penalty: float = 0
    members: int = 1
    steps: int = 2000

    def __call__(self, train, test, domain, seed):
        rng = np.random.default_rng(seed)
        X, tasks = self.inputs(train, train)
        y = (train["class"] == "yes").to_numpy(np.float32)
        weights = self.start(X.shape[1], tasks.shape[1], rng)
        means, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
        for step in range(1, self.steps + 1):
            rows = rng.integers(len(y), size=(self.members, min(96, len(y))))
            gradients = self.gradients(weights, X[rows], tasks[rows], y[rows], len(y))
            rate = 0.04 * min(1, 2 - 2 * step / self.steps)
            rate *= (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            for w, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.001 * (gradient**2 - square)
                w -= rate * mean / (np.sqrt(square) + 1e-8)
        return self.forward(weights, *self.inputs(test, train))[-1].mean(0) > 0.5, np.nan

    def inputs(self, frame, train):
        known = train.drop(columns=["task", "class"])
        X = ((frame[known.columns] - known.mean()) / known.std()).to_numpy(np.float32)
        tasks = pd.get_dummies(frame["task"]).to_numpy(np.float32)
        return X if self.offsets else np.hstack([X, tasks]), tasks

    def start(self, inputs, tasks, rng):
        """Each layer's weights, with the bias last, and then each task's offsets."""
        sizes = (inputs, *self.hidden, 1)
        layers = [
            rng.normal(0, 0.7 / np.sqrt(below), (self.members, below + 1, units))
            for below, units in pairwise(sizes)
        ]
        offsets = np.zeros((self.members, tasks, sizes[-2] + 1))
        return [w.astype(np.float32) for w in (*layers, offsets)]

    def forward(self, weights, X, tasks):
        """Each layer's inputs, each row's output weights, and each member's probabilities."""
        *layers, output, offsets = weights
        values = [with_bias(X)]
        for layer in layers:
            values.append(with_bias(np.tanh(values[-1] @ layer)))
        heads = output.mT + tasks @ offsets
        return values, heads, expit(np.vecdot(values[-1], heads))

    def gradients(self, weights, X, tasks, y, rows):
        """Those of the batch's mean log loss plus the penalties over the number of `rows`."""
        values, heads, probabilities = self.forward(weights, X, tasks)
        errors = (probabilities - y)[..., None] / y.shape[1]
        *layers, output, offsets = weights
        scale = self.penalty / rows
        gradients = [
            values[-1].mT @ errors + scale * 0.02 * output,
            self.offsets * (tasks.mT @ (errors * values[-1]) + scale * 0.1 * offsets),
        ]
        back = errors * heads
        for layer, below, above in zip(layers[::-1], values[-2::-1], values[:0:-1], strict=True):
            errors = (back * (1 - above**2))[..., :-1]
            penalties = scale * (0.02 * layer + 0.3 * np.sign(layer))
            penalties[:, -1] = 0
            gradients.insert(0, below.mT @ errors + penalties)
            back = errors @ layer.mT
        return gradients


def with_bias(values):
    return np.concatenate([values, np.ones_like(values[..., :1])], axis=-1)


FASTER = Perceptron(rate=0.01, epochs=5000)
DEEP = Network((32, 12))
STEPS = {
    "defaults": ("WEKA's defaults", Perceptron(0.3, 0.2, 500, 20, 0, "a")),
    "patience": ("The paper's settings, patience 20", Perceptron(patience=20)),
    "short": ("No patience, 5,000 epochs", Perceptron(epochs=5000)),
    "paper": ("No patience, 50,000 epochs", Perceptron()),
    "rate": ("Rate 0.01, 5,000 epochs", FASTER),
    "validation": ("... and no validation rows", replace(FASTER, validation=0)),
    "bottleneck": ("... and no one-unit layer", replace(FASTER, validation=0, hidden="{}")),
    "input": ("Adam, task as input", Network()),
    "input-deep": ("... and a second layer", DEEP),
    "input-penalty": ("... and penalties", replace(DEEP, penalty=1)),
    "input-ensemble": ("... and 8 members", replace(DEEP, penalty=1, members=8)),
    "output": ("Adam, task at the output", Network(offsets=True)),
    "output-deep": ("... and a second layer", replace(DEEP, offsets=True)),
    "output-penalty": ("... and penalties", replace(DEEP, offsets=True, penalty=1)),
    "output-ensemble": ("... and 8 members", replace(DEEP, offsets=True, penalty=1, members=8)),
    "strong": ("One layer, penalties x 10", Network(offsets=True, penalty=10)),
    "stronger": ("One layer, penalties x 100", Network(offsets=True, penalty=100)),
    "mtl": ("Standard MTL", standard_mtl),
    "auto": ("The tuning-free learner", tuning_free),
}


def trial(job, forest):
    step, case, seed = job
    data = case.draw_rows(seed, forest, TEST_ROWS)
    fresh = data.groupby("task", observed=True).cumcount(ascending=False) < TEST_ROWS
    train, test = data[~fresh], data[fresh]
    learn = partial(STEPS[step][1], domain=case.domain, seed=seed)

    def primary(frame):
        return frame[frame["task"] == "T0"].assign(task=lambda f: pd.Categorical(["T0"] * len(f)))

    with threadpool_limits(1):
        alone, _ = learn(primary(train), primary(test))
        helped, epoch = learn(train, test)
    truth = test["class"] == "yes"
    wrong, own = helped != truth, test["task"] == "T0"
    return {
        "step": step,
        "case": case.name,
        "seed": seed,
        "alone": (alone != truth[own]).mean(),
        "helped": wrong[own].mean(),
        "secondary": wrong[~own].mean(),
        "epoch": epoch,
    }


def table(trials):
    """One case's mean errors. The gain is alone minus helped, with its 95% interval over draws."""
    rows = []
    for step, draws in trials.groupby("step", sort=False):
        gain = draws["alone"] - draws["helped"]
        reach = stats.t.ppf(0.975, len(gain) - 1) * gain.sem()
        errors = (f"{draws[arm].mean():.3f}" for arm in ("alone", "helped", "secondary"))
        epoch = "" if draws["epoch"].isna().all() else f"{draws['epoch'].median():,.0f}"
        rows.append((step, STEPS[step][0], *errors, f"{gain.mean():+.3f} ± {reach:.3f}", epoch))
    header = ("Step", "Learner", "Alone", "Helped", "Secondary tasks", "Gain", "Median epoch kept")
    return tabulate(rows, header, "pipe", disable_numparse=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--covertype", metavar="FILE", help="default: leave that domain out")
    parser.add_argument("--draws", type=int, default=12, help="default: 12")
    parser.add_argument(
        "--steps",
        nargs="+",
        choices=STEPS,
        default=[step for step in STEPS if step != "paper"],
        metavar="STEP",
        help=f"of {', '.join(STEPS)} (default: all but paper, which takes a minute a draw)",
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write every draw's errors")
    add_job_options(parser)
    arguments = parser.parse_args()
    forest = load_covertype(arguments.covertype) if arguments.covertype else None
    cases = [case for case in CASES if forest is not None or case.domain != paper.COVERTYPE]
    seeds = range(arguments.seed, arguments.seed + arguments.draws)
    results = run_jobs(
        partial(trial, forest=forest),
        product(arguments.steps, cases, seeds),
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        progress=sys.stderr.isatty(),
    )
    trials = pd.DataFrame(results)
    for case, own in trials.groupby("case", sort=False):
        print(f"## {case}\n\n{table(own)}\n")
    if arguments.csv:
        trials.to_csv(arguments.csv, index=False)


if __name__ == "__main__":
    main()
