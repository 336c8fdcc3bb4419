"""Seeded inputs of many shapes. Column "task" comes first, task t0 is primary, and "y" is last."""

from functools import partial

import numpy as np
import pandas as pd


def generate_table(
    row_count: int,
    input_count: int,
    task_count: int = 4,
    class_count: int = 2,
    density: float = 1,
    label_count: int = 0,
) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(row_count, input_count)).round(3)
    if density < 1:
        X *= rng.random(X.shape) < density
    task = np.arange(row_count) % task_count
    hidden = np.tanh(X @ rng.normal(size=(input_count, 8)) / np.sqrt(input_count * density))
    weights = rng.normal(size=8) + 0.3 * rng.normal(size=(task_count, 8))
    score = (hidden * weights[task]).sum(axis=1) + 0.2 * rng.normal(size=row_count)
    frame = pd.DataFrame(X).add_prefix("x")
    frame.insert(0, "task", _create_labels("t", task, task_count))
    if label_count:
        code = rng.integers(label_count, size=row_count)
        score += rng.normal(size=label_count)[code]
        frame["code"] = _create_labels("v", code, label_count)
    frame["y"] = _create_labels("c", pd.qcut(score, class_count, labels=False), class_count)
    return frame


def _create_labels(prefix: str, codes: np.ndarray, count: int) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, [f"{prefix}{i}" for i in range(count)])


SHAPES = {
    "tiny": partial(generate_table, 80, 4),
    "million rows": partial(generate_table, 1_000_000, 20),
    "2,000 inputs": partial(generate_table, 1000, 2000),
    "1,000 tasks": partial(generate_table, 20_000, 10, task_count=1000),
    "50 classes": partial(generate_table, 5000, 20, class_count=50),
    "sparse": partial(generate_table, 4000, 500, density=0.02),
    "5,000 labels": partial(generate_table, 10_000, 10, label_count=5000),
}
