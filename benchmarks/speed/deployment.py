"""Time onnxruntime beside the estimator, on one thread, and measure how closely they agree."""

import time
from functools import partial

import numpy as np
import onnxruntime
import pandas as pd

from csmtl_weka import CSMTLClassifier, CSMTLRegressor, MLPCSClassifier
from csmtl_weka.deployment import to_onnx
from speed.timing import measure_best_times, print_table, repeat_action

TASK_COUNT, TRAINING_ROWS, INPUT_COUNT = 10, 1000, 10
# Rows in a call, and calls in a measurement.
BATCHES = {1: 300, 100: 20, 10_000: 1}


def generate_rows(row_count: int) -> tuple[pd.DataFrame, np.ndarray]:
    rng = np.random.default_rng(row_count)
    values, task = rng.normal(size=(row_count, INPUT_COUNT)), rng.integers(0, TASK_COUNT, row_count)
    y = np.sin(2 * values[:, 0]) + (values[:, 1] > 0) * values[:, 2] * (1 + task / TASK_COUNT)
    X = pd.DataFrame(values).add_prefix("x").assign(task=[f"t{index}" for index in task])
    return X, y + rng.normal(0, 0.3, row_count)


def measure_model(name: str, model: CSMTLClassifier | CSMTLRegressor) -> list[dict[str, object]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    content = to_onnx(model.export()).SerializeToString()
    session = onnxruntime.InferenceSession(content, options)
    results = []
    for row_count, call_count in BATCHES.items():
        X, _ = generate_rows(row_count)
        feeds = {column: X[[column]].to_numpy() for column in X}
        actions = (
            partial(session.run, None, feeds),
            partial(getattr(model, "predict_proba", model.predict), X),
        )
        times = measure_best_times(
            *(repeat_action(action, call_count) for action in actions), clock=time.process_time
        )
        results.append(
            {
                "model": name,
                "file, MB": len(content) / 1e6,
                "rows": row_count,
                "onnxruntime, ms": 1000 * times[0] / call_count,
                "estimator, ms": 1000 * times[1] / call_count,
                "max difference": np.abs(actions[0]()[-1] - actions[1]()).max(),
            }
        )
    return results


def main() -> None:
    X, y = generate_rows(TRAINING_ROWS)
    models = {
        "tuning-free, numbers": CSMTLRegressor("task", n_jobs=1).fit(X, y),
        "tuning-free, 3 classes": CSMTLClassifier("task", n_jobs=1).fit(X, np.digitize(y, [-1, 1])),
        "perceptron, 2 classes": MLPCSClassifier("task").fit(X, y > 0),
    }
    rows = [row for name, model in models.items() for row in measure_model(name, model)]
    print_table(f"CPU time of a call, with {INPUT_COUNT} inputs and {TASK_COUNT} tasks", rows)


if __name__ == "__main__":
    main()
