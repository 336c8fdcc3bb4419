"""Synthetic problems. Each is a function from a seed to a `Split`."""

from functools import partial

import numpy as np
import pandas as pd
from real_suite import MAX_TEST_ROWS, Split
from sklearn.datasets import load_digits

from csmtl_weka import datasets


def sample_paper_domain(domain, sizes, seed):
    frame = domain([sizes[0] + MAX_TEST_ROWS, *sizes[1:]], seed).rename(columns={"class": "target"})
    codes = {name: frame[name].cat.codes.astype(int) for name in ("task", "target")}
    return Split.from_frame(frame.assign(**codes), sizes[0], class_count=2)


def sample_rule(rule, inputs, sizes, seed):
    rng = np.random.default_rng(seed)
    task = np.repeat(range(len(sizes)), [sizes[0] + MAX_TEST_ROWS, *sizes[1:]])
    X = rng.normal(size=(len(task), inputs))
    target = rule(X, task, rng)
    numeric = target.dtype.kind == "f"
    frame = pd.DataFrame(X).add_prefix("x")
    frame = frame.assign(task=task, target=target if numeric else target.astype(int))
    return Split.from_frame(frame, sizes[0], 0 if numeric else 2)


def compute_subspace(X, task, rng):
    """Linear tasks whose weights lie in one three-dimensional subspace."""
    weights = rng.normal(size=(task.max() + 1, 3)) @ rng.normal(size=(3, X.shape[1]))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    return (X * weights[task]).sum(axis=1) + rng.normal(0, 0.3, len(X))


def compute_smooth(X, task, rng):
    """Each task weighs the same three curves."""
    curves = np.column_stack([np.sin(X[:, 0] + X[:, 1]), X[:, 2] ** 2 / 2, np.tanh(2 * X[:, 3])])
    weights = rng.normal(1, 0.6, (task.max() + 1, 3))
    return (curves * weights[task]).sum(axis=1) + rng.normal(0, 0.2, len(X))


def compute_opposed(X, task, rng):
    """Every secondary task is the primary with its classes swapped."""
    score = X @ rng.normal(0, 0.3, X.shape[1]) + rng.normal(0, 0.2, len(X))
    return (score > 0) == (task == 0)


def compute_survey(X, task, rng):
    """A weak linear signal, with a level and slight slopes of each task's own."""
    slopes = rng.normal(0, 0.25, X.shape[1]) + rng.normal(0, 0.05, (task.max() + 1, X.shape[1]))
    levels = rng.normal(0, 0.5, task.max() + 1)
    return (X * slopes[task]).sum(axis=1) + levels[task] + rng.logistic(size=len(X)) > 0


def compute_unrelated(X, task, rng):
    """Linear tasks with nothing in common."""
    weights = rng.normal(0, 0.35, (task.max() + 1, X.shape[1]))
    return (X * weights[task]).sum(axis=1) + rng.normal(0, 0.4, len(X))


def sample_digits(seed, noise=False):
    """Each digit against the others, half and half. With `noise`, secondary classes are random."""
    rng = np.random.default_rng(seed)
    X, digit = load_digits(return_X_y=True, as_frame=True)
    unused = list(rng.permutation(len(X)))
    tasks = []
    for task, pairs in enumerate([85, *[40] * 9]):
        is_positive = digit.to_numpy()[unused] == (seed + task) % 10
        chosen = np.column_stack(
            [np.compress(side, unused)[:pairs] for side in (~is_positive, is_positive)]
        )
        unused = [row for row in unused if row not in chosen]
        target = np.tile([0, 1], pairs)
        target = rng.permutation(target) if noise and task else target
        tasks.append(X.iloc[chosen.ravel()].assign(task=task, target=target))
    return Split.from_frame(pd.concat(tasks, ignore_index=True), 10, class_count=2)


SYNTHETIC_PROBLEMS = {
    "logic, 20 rows": partial(sample_paper_domain, datasets.logic, [20, *[200] * 5]),
    "logic, 50 rows": partial(sample_paper_domain, datasets.logic, [50, *[200] * 5]),
    "band": partial(sample_paper_domain, datasets.band, [16, *[50] * 6]),
    "subspace": partial(sample_rule, compute_subspace, 50, [10, *[60] * 12]),
    "smooth": partial(sample_rule, compute_smooth, 6, [15, *[100] * 8]),
    "smooth, wide": partial(sample_rule, compute_smooth, 200, [15, *[100] * 8]),
    "opposed": partial(sample_rule, compute_opposed, 12, [16, *[150] * 3]),
    "survey": partial(sample_rule, compute_survey, 8, [20, *[60] * 15]),
    "unrelated": partial(sample_rule, compute_unrelated, 8, [20, *[100] * 6]),
    "digits": sample_digits,
    "digits, noise": partial(sample_digits, noise=True),
}
