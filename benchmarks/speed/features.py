"""Every feature through every interface, on inputs of many shapes, beside its peer.

The perceptron's peer is WEKA's, with the same network and epochs. The tuning-free learner's is
scikit-learn's MLPClassifier with its defaults, on one-hot tasks and categories.
"""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import jpype
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.model_selection import cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import csmtl_weka
from csmtl_weka import CSMTLClassifier, MLPCSClassifier, PrimaryKFold
from csmtl_weka._bridge import launch
from csmtl_weka.tables import write_arff
from speed.inputs import SHAPES, generate_table
from speed.perceptron import PERCEPTRON_CLASS, WEKA_PERCEPTRON_CLASS, create_classifier
from speed.timing import Action, measure_min_time, print_table

HIDDEN_UNIT_COUNT = 20
FOLD_COUNT = 2
JAVA_TASK_OPTIONS = ("-task-attribute", "task", "-primary-task", "t0")
CLI_TASK_OPTIONS = ("--task", "task", "--primary", "t0")

# Epochs are set so that the perceptron makes about this many weight updates.
WEIGHT_UPDATE_COUNT = 5e8

# A feature, an interface, the package's action and the peer's.
Case = tuple[str, str, Action, Action | None]


def _command_action(*arguments: object) -> Action:
    return partial(subprocess.run, list(map(str, arguments)), check=True, capture_output=True)


def _java_action(*arguments: object) -> Action:
    jars = ":".join(map(str, launch.get_classpath()))
    return _command_action(launch.find_java_executable(), "-cp", jars, *arguments)


def _csmtl_action(*arguments: object) -> Action:
    return _command_action(sys.executable, "-m", "csmtl_weka", *arguments)


def _create_peer() -> Pipeline:
    categories = make_column_selector(dtype_include="category")
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), categories), remainder=StandardScaler()
    )
    return make_pipeline(encoder, MLPClassifier(random_state=0))


def generate_perceptron_cases(frame: pd.DataFrame, directory: Path) -> Iterator[Case]:
    X, y, data = frame.drop(columns="y"), frame["y"], csmtl_weka.to_instances(frame).jobject
    input_count = sum(len(X[c].cat.categories) if X[c].dtype == "category" else 1 for c in X)
    epochs = int(min(500, max(3, WEIGHT_UPDATE_COUNT / (input_count * HIDDEN_UNIT_COUNT * len(X)))))
    network = ("-H", HIDDEN_UNIT_COUNT, "-N", epochs)
    ours, stock = (
        create_classifier(PERCEPTRON_CLASS, *network, *JAVA_TASK_OPTIONS),
        create_classifier(WEKA_PERCEPTRON_CLASS, *network),
    )
    estimator = MLPCSClassifier("task", "t0", hidden_layers=HIDDEN_UNIT_COUNT, epochs=epochs)
    serialization_helper = jpype.JClass("weka.core.SerializationHelper")
    file, ours_file, stock_file = (str(directory / name) for name in ("data.arff", "ours", "stock"))

    def save_and_load(model: object, path: str) -> None:
        serialization_helper.write(path, model)
        serialization_helper.read(path)

    fit, predict = (
        partial(stock.buildClassifier, data),
        partial(stock.distributionsForInstances, data),
    )
    yield "fit", "Java", partial(ours.buildClassifier, data), fit
    yield "fit", "Python", partial(estimator.fit, X, y), fit
    yield "predict", "Java", partial(ours.distributionsForInstances, data), predict
    yield "predict", "Python", partial(estimator.predict_proba, X), predict
    yield (
        "save, load",
        "Java",
        partial(save_and_load, ours, ours_file),
        partial(save_and_load, stock, stock_file),
    )
    train = ("-t", file, "-no-cv", "-v", "-o", *network)
    fit = _java_action(WEKA_PERCEPTRON_CLASS, *train, "-d", stock_file)
    yield (
        "fit",
        "WEKA's command",
        _java_action(PERCEPTRON_CLASS, *train, *JAVA_TASK_OPTIONS, "-d", ours_file),
        fit,
    )
    options = ("--learner", "paper", "--options", " ".join(map(str, network)))
    yield (
        "fit",
        "csmtl",
        _csmtl_action("train", file, *CLI_TASK_OPTIONS, *options, "-o", ours_file),
        fit,
    )
    predict = _java_action(WEKA_PERCEPTRON_CLASS, "-l", stock_file, "-T", file, "-p", 0)
    yield (
        "predict",
        "WEKA's command",
        _java_action(PERCEPTRON_CLASS, "-l", ours_file, "-T", file, "-p", 0),
        predict,
    )
    yield "predict", "csmtl", _csmtl_action("predict", ours_file, file), predict


def generate_auto_cases(frame: pd.DataFrame, directory: Path) -> Iterator[Case]:
    X, y = frame.drop(columns="y"), frame["y"]
    ours, peer, path = CSMTLClassifier("task", "t0"), _create_peer(), directory / "auto"

    def save_and_load() -> None:
        ours.save(path)
        csmtl_weka.load(path)

    def pickle_peer() -> None:
        (directory / "peer").write_bytes(pickle.dumps(peer))
        pickle.loads((directory / "peer").read_bytes())

    def compare_peers() -> None:
        primary = X["task"] == "t0"
        cross_val_score(_create_peer(), X[primary], y[primary], cv=FOLD_COUNT, n_jobs=-1)
        cross_val_score(_create_peer(), X, y, cv=PrimaryKFold("task", "t0", FOLD_COUNT), n_jobs=-1)

    yield "fit", "Python", partial(ours.fit, X, y), partial(peer.fit, X, y)
    yield "predict", "Python", partial(ours.predict_proba, X), partial(peer.predict_proba, X)
    yield "save, load", "Python", save_and_load, pickle_peer
    yield "predict", "csmtl", _csmtl_action("predict", path, directory / "data.arff"), None
    if len(frame) <= 5000:
        compare = partial(csmtl_weka.compare, frame, task="task", primary="t0", folds=FOLD_COUNT)
        yield "compare", "Python", compare, compare_peers
        yield (
            "compare",
            "csmtl",
            _csmtl_action(
                "compare", directory / "data.arff", *CLI_TASK_OPTIONS, "--folds", FOLD_COUNT
            ),
            None,
        )


def measure_cases(frame: pd.DataFrame) -> Iterator[tuple[tuple[str, str, str], str]]:
    with tempfile.TemporaryDirectory() as name:
        write_arff(frame, Path(name, "data.arff"))
        peers: dict[Action, float] = {}
        for learner, cases in (("paper", generate_perceptron_cases), ("auto", generate_auto_cases)):
            for feature, interface, ours, peer in cases(frame, Path(name)):
                time = measure_min_time(ours)
                if peer is not None and peer not in peers:
                    peers[peer] = measure_min_time(peer)
                ratio = "" if peer is None else f" ({peers[peer] / time:.1f}x)"
                yield (learner, feature, interface), f"{time:.2g}{ratio}"


def run(*shapes: str) -> None:
    csmtl_weka.start_jvm()
    # So that no shape pays for the first compilation.
    list(measure_cases(generate_table(600, 12)))
    results: dict[tuple[str, ...], dict[str, str]] = {}
    for shape in shapes or SHAPES:
        for case, cell in measure_cases(SHAPES[shape]()):
            results.setdefault(case, {})[shape] = cell
            print(shape, *case, cell, file=sys.stderr)
    rows = [{"job": ", ".join(case), **cells} for case, cells in results.items()]
    print_table("Seconds, and in brackets how many times faster than the peer", rows)


if __name__ == "__main__":
    run(*sys.argv[1:])
