"""The paper's perceptron beside WEKA's, through their Java interface, on one thread."""

import time
from functools import partial
from typing import Any

import jpype

import csmtl_weka
from speed.inputs import generate_table
from speed.timing import measure_best_times, print_table, repeat_action

PERCEPTRON_CLASS = "weka.classifiers.functions.MultilayerPerceptronCS"
WEKA_PERCEPTRON_CLASS = "weka.classifiers.functions.MultilayerPerceptron"

# Inputs, hidden layers, rows, epochs and momentum: WEKA's default or the paper's.
NETWORKS = [
    (8, "5", 800, 300, 0.2),
    (16, "20,1", 1200, 150, 0.2),
    (16, "20,1", 1200, 150, 0.9),
    (100, "100,1", 4800, 10, 0.2),
    (100, "100,1", 4800, 10, 0.9),
]


def create_classifier(name: str, *options: object) -> Any:
    instance = jpype.JClass(name)()
    instance.setOptions([str(option) for option in options])
    return instance


def run() -> None:
    csmtl_weka.start_jvm()
    results = []
    for inputs, hidden, rows, epochs, momentum in NETWORKS:
        data = csmtl_weka.to_instances(generate_table(rows, inputs).drop(columns="task")).jobject
        classifiers = [
            create_classifier(name, "-H", hidden, "-N", epochs, "-M", momentum)
            for name in (WEKA_PERCEPTRON_CLASS, PERCEPTRON_CLASS)
        ]
        fits = (partial(model.buildClassifier, data) for model in classifiers)
        training = measure_best_times(*fits, rounds=5, clock=time.thread_time)
        calls = (partial(model.distributionsForInstances, data) for model in classifiers)
        predictions = measure_best_times(
            *(repeat_action(c, 1 + epochs // 10) for c in calls), rounds=25, clock=time.thread_time
        )
        for job, count, times in (
            ("training", epochs, training),
            ("batch prediction", 1 + epochs // 10, predictions),
        ):
            results.append(
                {
                    "network": f"{inputs}-{hidden.replace(',', '-')}-2",
                    "rows": rows,
                    "momentum": momentum,
                    "job": job,
                    "stock": times[0] / rows / count * 1e6,
                    "ours": times[1] / rows / count * 1e6,
                    "ratio": times[0] / times[1],
                }
            )
    java = jpype.JClass("java.lang.System").getProperty("java.specification.version")
    print_table(f"The perceptron on Java {java}, in microseconds of CPU time an example", results)


if __name__ == "__main__":
    run()
