"""Time the batch trainer beside scikit-learn's MLPClassifier, per example and on one thread.

    python benchmarks/accuracy/trainer_speed.py

Both train the same layers with Adam on batches of 128. MLPClassifier gets the task as one-hot
inputs. It needs a JDK.
"""

import os
import subprocess
import tempfile
import time
import timeit
import warnings
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from csmtl_weka._bridge import launch

MAIN = "weka.classifiers.functions.csmtl.ensemble.member.mlp.TrainerSpeed"
# Rows, epochs, inputs, tasks, classes and hidden layers, as the learner sizes them.
SHAPES = [
    (3200, 100, 10, 6, 2, (16,)),
    (3200, 100, 10, 6, 2, (24, 12)),
    (3200, 50, 64, 10, 2, (24, 12)),
    (12_800, 5, 50, 1, 2, (48, 24)),
    (12_800, 5, 50, 100, 2, (48, 24)),
    (12_800, 3, 20, 5, 50, (48, 24)),
    (3200, 5, 2000, 10, 2, (24, 12)),
]


def theirs(rows, epochs, inputs, tasks, classes, hidden):
    rng = np.random.default_rng(0)
    X = np.hstack([rng.random((rows, inputs)), np.eye(tasks)[rng.integers(tasks, size=rows)]])
    y = rng.integers(classes, size=rows)
    model = MLPClassifier(hidden, batch_size=128, max_iter=epochs, n_iter_no_change=epochs)
    seconds = timeit.repeat(lambda: model.fit(X, y), timer=time.process_time, repeat=3, number=1)
    return 1e6 * min(seconds) / rows / epochs


def main():
    rows = []
    with tempfile.TemporaryDirectory() as classes:
        path = os.pathsep.join([classes, *map(str, launch.get_classpath())])
        source = Path(__file__).with_name("TrainerSpeed.java")
        subprocess.run(["javac", "-cp", path, "-d", classes, source], check=True)
        for *sizes, hidden in SHAPES:
            command = ["java", "-cp", path, MAIN, *map(str, [*sizes, *hidden])]
            ours, peer = float(subprocess.check_output(command)), theirs(*sizes, hidden)
            rows.append([*sizes[2:], "-".join(map(str, hidden)), ours, peer, peer / ours])
    header = ["Inputs", "Tasks", "Classes", "Hidden", "µs", "MLPClassifier's µs", "Speed-up"]
    print(tabulate(rows, header, "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
