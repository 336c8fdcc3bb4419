"""The cost of each use of a tuning-free model, and of `evolve_objective`, at ten times the size."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import csmtl_weka
from csmtl_weka import CSMTLRegressor
from csmtl_weka.evolution import evolve_objective
from speed.inputs import generate_table
from speed.timing import measure_seconds, print_table

# Rows, inputs and tasks.
SIZES = {
    "base": (5000, 20, 10),
    "rows": (50_000, 20, 10),
    "inputs": (5000, 200, 10),
    "tasks": (5000, 20, 100),
}
TIMEOUT_SECONDS = 600


def measure_features(row_count: int, input_count: int, task_count: int) -> dict[str, float]:
    csmtl_weka.start_jvm("-Xmx1g")
    frame = generate_table(row_count, input_count, task_count, class_count=100)
    X, y = frame.drop(columns="y"), frame["y"].cat.codes.astype(float)
    targets = y.to_frame().assign(second=y + 20 * X.x0, third=X.x1 * X.x2)
    is_primary = X.task == "t0"
    model = CSMTLRegressor("task", "t0", n_jobs=1)
    objectives = [
        lambda network, task=task: float(np.mean((network.predict(inputs).ravel() - task) ** 2))
        for task in np.linspace(0, 1, task_count)
    ]
    inputs = X.iloc[: row_count // 100, 1:].to_numpy()
    with TemporaryDirectory() as directory:
        actions = {
            "fit": lambda: model.fit(X, y),
            "three targets": lambda: CSMTLRegressor("task", "t0", n_jobs=1).fit(X, targets),
            "predict": lambda: model.predict(X),
            "predict_interval": lambda: model.predict_interval(X),
            "with_task": lambda: model.with_task(X[is_primary], y[is_primary], replace=True),
            "explain": lambda: model.explain(X, y),
            "ONNX export": lambda: model.export(Path(directory, "model.onnx")),
            "evolve_objective": lambda: evolve_objective(
                objectives, input_count, 1, hidden=5, evaluations=500, jobs=1
            ),
        }
        costs = {name: measure_seconds(one, time.process_time) for name, one in actions.items()}
    return costs | {"peak memory (GB)": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6}


def run() -> None:
    """Each size has a process of its own, for its peak memory and its timeout."""
    results = {}
    for name in SIZES:
        command = [sys.executable, "-W", "ignore", "-m", "speed.growth", name]
        results[name] = json.loads(subprocess.check_output(command, timeout=TIMEOUT_SECONDS))
    print_table(
        f"CPU seconds at {SIZES['base']} rows, inputs and tasks, and with ten times as many",
        [{"job": job, **{name: results[name][job] for name in SIZES}} for job in results["base"]],
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(measure_features(*SIZES[sys.argv[1]])))
    else:
        run()
