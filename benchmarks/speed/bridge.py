"""What Python adds to Java's own time and memory."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import jpype
import psutil
from sklearn.neural_network import MLPClassifier

import csmtl_weka
from csmtl_weka import CSMTLClassifier, MLPCSClassifier
from speed.inputs import generate_table
from speed.perceptron import PERCEPTRON_CLASS, create_classifier
from speed.timing import measure_best_times, measure_seconds, print_table, repeat_action


def _build_row(job: str, our_time: float, peer: str, peer_time: float) -> dict[str, object]:
    return {
        "job": job,
        "ours": our_time,
        "peer": peer,
        "theirs": peer_time,
        "ours / theirs": our_time / peer_time,
    }


def measure_overhead() -> list[dict[str, object]]:
    frame = generate_table(100_000, 20)
    X, y, data = frame.drop(columns="y"), frame["y"], csmtl_weka.to_instances(frame).jobject
    tasks = ("-task-attribute", "task", "-primary-task", "t0")
    rows = []
    for name, estimator, java_classifier in (
        (
            "paper",
            MLPCSClassifier("task", "t0", epochs=50),
            create_classifier(PERCEPTRON_CLASS, *tasks, "-N", 50),
        ),
        (
            "auto",
            CSMTLClassifier("task", "t0"),
            create_classifier(PERCEPTRON_CLASS + "Auto", *tasks),
        ),
    ):
        fit = measure_best_times(
            partial(estimator.fit, X, y), partial(java_classifier.buildClassifier, data), rounds=2
        )
        predict = measure_best_times(
            partial(estimator.predict_proba, X),
            partial(java_classifier.distributionsForInstances, data),
            rounds=9,
        )
        for job, (our_time, peer_time) in (("fit", fit), ("predict", predict)):
            rows.append(
                _build_row(f"{job}, {name}, 100,000 rows (s)", our_time, "Java alone", peer_time)
            )
    return rows


def measure_conversion() -> dict[str, object]:
    from weka.core.dataset import create_instances_from_matrices

    frame = generate_table(1_000_000, 20).drop(columns=["task", "y"])
    (our_time,) = measure_best_times(partial(csmtl_weka.to_instances, frame), rounds=3)
    peer_time = measure_seconds(partial(create_instances_from_matrices, frame.to_numpy()))
    return _build_row("a million rows to `Instances` (s)", our_time, "the wrapper", peer_time)


def measure_single_row_latency() -> list[dict[str, object]]:
    frame = generate_table(1000, 20)
    X, y = frame.iloc[:, 1:-1].to_numpy(), frame["y"].cat.codes.to_numpy()
    models = [
        estimator_class().fit(X, y)
        for estimator_class in (MLPCSClassifier, CSMTLClassifier, MLPClassifier)
    ]
    calls = (repeat_action(partial(model.predict, X[:1]), 2000) for model in models)
    *our_times, peer_time = (time / 2000 * 1e6 for time in measure_best_times(*calls, rounds=9))
    return [
        _build_row(f"predict one row, {name} (µs)", time, "MLPClassifier", peer_time)
        for name, time in zip(("paper", "auto"), our_times, strict=True)
    ]


def measure_memory_growth() -> list[dict[str, object]]:
    frame = generate_table(2000, 50)
    fit = partial(MLPCSClassifier("task", epochs=1).fit, frame.drop(columns="y"), frame["y"])
    runtime, rows = jpype.JClass("java.lang.Runtime").getRuntime(), []
    for fit_count in (100, 200, 300):
        repeat_action(fit, 100)()
        runtime.gc()
        rows.append(
            {
                "fits": fit_count,
                "Java's heap (MB)": (runtime.totalMemory() - runtime.freeMemory()) / 1e6,
                "process (MB)": psutil.Process().memory_info().rss / 1e6,
                "temporary files": len(list(Path(tempfile.gettempdir()).iterdir())),
            }
        )
    return rows


def run() -> None:
    csmtl_weka.start_jvm()
    print_table("Many fits in one process", measure_memory_growth())
    command = [sys.executable, "-m", "csmtl_weka", "--help"]
    (help_seconds,) = measure_best_times(
        partial(subprocess.run, command, check=True, capture_output=True)
    )
    help_row = {"job": "`csmtl --help` (s)", "ours": help_seconds}
    print_table(
        "Through Python",
        [*measure_single_row_latency(), *measure_overhead(), measure_conversion(), help_row],
    )


if __name__ == "__main__":
    run()
