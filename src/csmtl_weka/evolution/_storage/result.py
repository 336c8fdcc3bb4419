"""A result as a document. It holds networks and metrics, and no training rows or code."""

import numpy as np

from csmtl_weka.evolution._checks import check_hidden_sizes
from csmtl_weka.evolution._result import Evolution, ScoredTask
from csmtl_weka.evolution._search.methods import METHODS
from csmtl_weka.evolution._storage.document import (
    Document,
    decode_network,
    encode_network,
    get_array,
)

_METRIC_NAMES = ("mse", "accuracy"), ("loss",), ("return",)


def encode_result(result: Evolution) -> Document:
    tasks = [result._score_task(index) for index in range(len(result.hidden))]
    names = "method", "evaluations", "validation_evaluations", "solved", "checkpoints", "curves"
    return {
        **{name: getattr(result, name) for name in names},
        "metrics": tasks[0].metric_names,
        "tasks": [
            {
                "sizes": task.sizes,
                "alpha": task.alpha,
                "scores": np.where(
                    np.isnan(task.truncated_scores), np.array(None), task.truncated_scores
                ),
                "networks": [
                    encode_network(result.network(run, index)) for run in range(len(result.curves))
                ],
            }
            for index, task in enumerate(tasks)
        ],
    }


def decode_result(document: Document) -> Evolution:
    metric_names, entries = tuple(document["metrics"]), document["tasks"]
    if document["method"] not in METHODS or metric_names not in _METRIC_NAMES:
        raise ValueError("its method or metrics are unknown")
    shape = len(document["evaluations"]), len(entries)
    all_sizes = [check_hidden_sizes(entry["sizes"]) for entry in entries]
    hidden = {sizes[-1] for sizes in all_sizes}
    tasks, genomes = [], []
    for entry, sizes in zip(entries, all_sizes, strict=True):
        networks = [decode_network(network) for network in entry["networks"]]
        layouts = {network.layout for network in networks}
        if len(networks) != shape[0] or [layout.hidden_count for layout in layouts] != [sizes[-1]]:
            raise ValueError("a task must have a network of its size for each run")
        score_shape = shape[0], sum(size <= sizes[-1] for size in hidden), len(metric_names)
        scores = get_array(entry, "scores", *score_shape, allow_nan=True)
        linear, alpha = networks[0].linear, float(entry["alpha"])
        tasks.append(ScoredTask(layouts.pop(), sizes, linear, alpha, metric_names, scores))
        genomes.append(np.array([network.to_genome() for network in networks]))

    def get_optional(name: str, dtype: type) -> np.ndarray | None:
        return None if document[name] is None else get_array(document, name, *shape).astype(dtype)

    point_count = len(document["checkpoints"])
    return Evolution(
        document["method"],
        get_array(document, "evaluations", *shape).astype(int),
        get_array(document, "checkpoints", point_count).astype(int),
        get_array(document, "curves", *shape, point_count),
        np.stack([task.truncated_scores[:, -1] for task in tasks], axis=1),
        tasks,
        genomes,
        get_optional("validation_evaluations", int),
        get_optional("solved", bool),
    )
