"""Assemble the ONNX model: inputs, a loop over blocks of rows, and outputs."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from onnx import ModelProto, helper

from csmtl_weka.deployment._columns import Rows, read_rows
from csmtl_weka.deployment._ensemble import predict_ensemble
from csmtl_weka.deployment._graph import DOUBLE, OPSETS, STRING, Graph, Tensor
from csmtl_weka.deployment._perceptron import predict_perceptron
from csmtl_weka.errors import InputError

_MAX_FORMAT = 3
# Bounds the size of the intermediate tensors, whatever the size of the batch.
_BLOCK_ROWS = 256


def build_model(
    export: Mapping[str, Any], unknown_task: str, classes: Sequence[str] | None
) -> ModelProto:
    _check_export(export, unknown_task, classes)
    labels, tasks = export["target"]["labels"], export["tasks"]
    graph = Graph(_get_column_names(export))
    rows = read_rows(graph, export, unknown_task == "average")
    if export["kind"] == "perceptron":
        predict = partial(predict_perceptron, export["learner"], labels is None)
    else:
        predict = partial(predict_ensemble, export["learner"])
    width, outcomes = len(labels) if labels else 1, export.get("outcomes")
    metadata = {"target": export["target"]["name"], "tasks": json.dumps(tasks["names"])}
    shape: list[str | int] = ["rows"]
    if outcomes is None:
        outputs = _predict_blocks(rows, width, predict)
    else:
        outputs = _predict_outcomes(rows, outcomes, width, predict)
        metadata["targets"] = json.dumps(outcomes["names"])
        shape.append(len(outcomes["names"]))
    last_axis = len(shape)
    if labels is None:
        graph.add_output("prediction", outputs.take(0, last_axis), DOUBLE, shape)
    else:
        classes = list(classes or labels)
        probabilities = outputs.take([labels.index(label) for label in classes], last_axis)
        best = probabilities.apply("ArgMax", axis=last_axis, keepdims=0)
        graph.add_output("prediction", best.look_up(np.array(classes, object)), STRING, shape)
        graph.add_output("probabilities", probabilities, DOUBLE, [*shape, len(classes)])
        metadata["classes"] = json.dumps(classes)
    opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
    model = helper.make_model_gen_version(
        graph.proto, opset_imports=opsets, producer_name="csmtl-weka"
    )
    helper.set_model_props(model, metadata)
    return model


def _get_column_names(export: Mapping[str, Any]) -> list[str]:
    return [column["name"] for column in export["inputs"]] + export["tasks"]["context_columns"]


def _check_export(
    export: Mapping[str, Any], unknown_task: str, classes: Sequence[str] | None
) -> None:
    if not isinstance(export, Mapping) or export.get("kind") not in ("auto", "perceptron"):
        raise InputError("export must be the result of export(), or the parsed JSON that it wrote.")
    if export["format"] > _MAX_FORMAT:
        raise InputError(f"The export has format {export['format']}; the limit is {_MAX_FORMAT}.")
    if unknown_task not in ("error", "average"):
        raise InputError(f"unknown_task must be 'error' or 'average', not {unknown_task!r}.")
    labels = export["target"]["labels"]
    if classes is not None and sorted(classes) != sorted(labels or ()):
        raise InputError(f"classes must be a permutation of {labels}, not {list(classes)}.")
    names = _get_column_names(export)
    if not names:
        raise InputError("Cannot export a model with no input column to ONNX.")
    for name in ("", "prediction", *(("probabilities",) if labels else ())):
        if name in names:
            raise InputError(
                f"An ONNX input cannot be named {name!r}. Rename that column and train again."
            )


def _predict_outcomes(
    rows: Rows, outcomes: Mapping[str, Any], width: int, predict: Callable[[Tensor, Tensor], Tensor]
) -> Tensor:
    """Return rows by outcomes by `width`. Each row is repeated for each outcome's task."""
    count = len(outcomes["names"])
    tasks = rows.tasks.look_up(np.array(outcomes["task_indices"])).apply("Transpose")
    repeated = Rows(rows.values.apply("Tile", [count, 1]), tasks.apply("Reshape", [-1]))
    outputs = _predict_blocks(repeated, width, predict).apply("Reshape", [count, -1, width])
    means, deviations = (np.array(outcomes[key], float)[:, None] for key in ("means", "deviations"))
    return outputs.apply("Transpose", perm=[1, 0, 2]) * deviations + means


def _predict_blocks(rows: Rows, width: int, predict: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """Sort the rows by task, apply `predict(values, task)` to blocks, and restore the order."""
    graph, row_count = rows.tasks.graph, rows.tasks.get_row_count()
    tasks, order = graph.apply_multiple("TopK", 2, rows.tasks, row_count, largest=0)
    positions = graph.apply("Range", 0, row_count.apply("Squeeze"), 1)
    block_keys = tasks * row_count + positions / _BLOCK_ROWS
    _, starts, _, sizes = graph.apply_multiple("Unique", 4, block_keys)
    ends = starts + sizes

    def predict_block(block: Tensor) -> Tensor:
        index = block.apply("Unsqueeze", [0])
        row_indices = order.apply("Slice", starts.take(index, 0), ends.take(index, 0))
        return predict(rows.values.take(row_indices, 0), tasks.take(starts.take(block, 0), 0))

    outputs = graph.concat_loop(starts.apply("Size"), width, predict_block)
    return outputs.take(positions.apply("ScatterElements", order, positions), 0)
