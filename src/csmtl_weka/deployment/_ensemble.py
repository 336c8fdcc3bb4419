"""The tuning-free learner's prediction for rows of one task."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from csmtl_weka.deployment._bases import Inputs, apply_link, compute_features
from csmtl_weka.deployment._graph import DOUBLE, FLOAT, INT64, Tensor
from csmtl_weka.deployment._trees import predict_task_forests

_NUMBER, _MISSING_INDICATOR = -1, -2
_COMPRESSION_THRESHOLD = 3.0
_MAX_Z_SCORE = 1000.0


def predict_ensemble(learner: Mapping[str, Any], values: Tensor, task: Tensor) -> Tensor:
    """Return rows by outputs: each class's probability, or one number. `task` is a scalar."""
    graph, class_count = values.graph, learner["classes"]
    if class_count == 1:
        return values.fill_rows([1.0])
    tasks = [*learner["tasks"], learner["unseen"]]
    encoded = _encode_inputs(learner["inputs"], values)
    inputs = Inputs(encoded, max(1, len(learner["inputs"]["columns"])), class_count)
    members: list[Callable[[], Tensor]] = [
        partial(_predict_member, member, m, tasks, inputs, task)
        for m, member in enumerate(learner["members"])
    ]
    forests = [one["forest"] for one in tasks]
    members.append(partial(_predict_forests, forests, inputs, task))
    total = values.fill_rows(np.zeros(inputs.score_count))
    all_weights = np.array([one["shares"] for one in tasks], float).T
    for predict, weights in zip(members, all_weights, strict=True):
        if weights.any():
            total = _add_member(total, task.look_up(weights), predict)
    if class_count == 0:
        mean, deviation = (
            task.look_up(np.array([one[key] for one in tasks], float))
            for key in ("centre", "spread")
        )
        return total * deviation + mean
    if class_count == 2:
        second = total.apply("Min", 1.0)
        return graph.concat([1.0 - second, second])
    return total / total.sum(1, keepdims=True)


def _add_member(total: Tensor, weight: Tensor, predict: Callable[[], Tensor]) -> Tensor:
    """A member is evaluated only for the tasks in which it has a weight."""
    return total.graph.branch(weight > 0.0, lambda: total + predict() * weight, lambda: total)


def _predict_member(
    member: Mapping[str, Any],
    member_index: int,
    tasks: Sequence[Mapping[str, Any]],
    inputs: Inputs,
    task: Tensor,
) -> Tensor:
    """Average the folds. A task's heads are by fold and score, and empty if it has no weight."""
    task_heads = [one["heads"][member_index] for one in tasks]
    head_index = task.look_up(np.cumsum([len(heads) > 0 for heads in task_heads]) - 1)
    # Later inputs belong to columns that added tasks brought, which only their forests read.
    if 0 < (width := member.get("input_count", inputs.width)) < inputs.width:
        inputs = Inputs(inputs.values.apply("Slice", [0], [width], [1]), width, inputs.class_count)
    predictions = []
    for fold, basis in enumerate(member["bases"]):
        heads = np.array([heads[fold] for heads in task_heads if heads], float)
        biases = head_index.look_up(heads[:, :, -1])
        if heads.shape[2] == 1:
            scores = inputs.values.fill_rows([0.0]) + biases
        else:
            weights = head_index.look_up(heads[:, :, :-1])
            scores = compute_features(basis, inputs).apply("Gemm", weights, biases, transB=1)
        predictions.append(apply_link(scores, inputs.class_count))
    mean = task.graph.apply("Sum", *predictions) / float(len(predictions))
    warps = [one["inverse_warps"][member_index] for one in tasks if "inverse_warps" in one]
    if not any(warps):
        return mean
    low, high, factor, offset = map(head_index.look_up, np.array([*filter(None, warps)], float).T)
    exponentials = mean.apply("Clip", low, high).apply("Exp")
    return (exponentials - exponentials.apply("Reciprocal")) * factor * 0.5 + offset


def _predict_forests(forests: Sequence[Mapping[str, Any]], inputs: Inputs, task: Tensor) -> Tensor:
    if not any(forest["roots"] for forest in forests):
        return inputs.values.fill_rows(np.zeros(inputs.score_count))
    return predict_task_forests(inputs.values, inputs.width, task, forests, inputs.score_count)


def _encode_inputs(encoder: Mapping[str, Any], values: Tensor) -> Tensor:
    """Standardize, and round to single precision, in which the thresholds were chosen."""
    if not encoder["columns"]:
        # Runtimes handle an axis of length 0 poorly, and no member reads this column.
        return values.fill_rows([0.0])
    codes = np.array(encoder["codes"], float)
    selected = _apply_tables(values.take(encoder["columns"], 1), encoder["tables"])
    if (codes != _NUMBER).any():
        has_label = selected.equals(np.where(codes >= 0, codes, np.nan))
        is_missing = selected.apply("IsNaN") & (codes == _MISSING_INDICATOR)
        indicators = (has_label | is_missing).cast(DOUBLE)
        selected = values.graph.apply("Where", codes == _NUMBER, selected, indicators)
    # Halves, since the difference of two huge values can overflow.
    means, deviations = (np.array(encoder[key], float) / 2 for key in ("centres", "spreads"))
    scores = (selected * 0.5 - means) / np.where(deviations > 0, deviations, np.inf)
    scores = scores.apply("IsNaN").where(0.0, scores)
    magnitudes = scores.apply("Abs").apply("Min", _MAX_Z_SCORE)
    roots = (magnitudes * _COMPRESSION_THRESHOLD).apply("Sqrt")
    compressed = (roots + roots - _COMPRESSION_THRESHOLD) * scores.apply("Sign")
    return (magnitudes > _COMPRESSION_THRESHOLD).where(compressed, scores).cast(FLOAT).cast(DOUBLE)


def _apply_tables(values: Tensor, tables: Sequence[list[float]]) -> Tensor:
    """Replace a label's index with its target encoding, in the inputs that have a table."""
    encoded = [index for index, table in enumerate(tables) if table]
    if not encoded:
        return values
    offsets = np.cumsum([0, *(len(tables[index]) for index in encoded[:-1])], dtype=float)
    table = np.concatenate([*(tables[index] for index in encoded), [np.nan]])
    positions = values.take(encoded, 1) + offsets
    encodings = positions.apply("IsNaN").where(-1.0, positions).cast(INT64).look_up(table)
    return values.replace_columns(encoded, encodings, len(tables))
