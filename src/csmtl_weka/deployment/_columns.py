"""Declare the graph's inputs, and read them as a matrix and a task index for each row."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import and_
from typing import Any, NamedTuple

import numpy as np

from csmtl_weka.deployment._graph import DOUBLE, INT64, ML_DOMAIN, STRING, Graph, Tensor
from csmtl_weka.tables import MISSING_VALUES, respell

# As an index, it selects the last row of a table, which holds the average task's parameters.
UNKNOWN_TASK = -1

_MISSING_LABEL, _UNKNOWN_LABEL = -1, -2
# The threshold of Java's UnknownLabels: from this many rows on, a column has been recoded.
_MIN_UNMATCHED_ROWS = 5
_LETTER_CASES = (str.lower, str.upper, str.capitalize, str.title)
_BOOLEAN_SPELLINGS = ("0", "1", "0.0", "1.0", "false", "true", "False", "True", "FALSE", "TRUE")


class Rows(NamedTuple):
    """`values` is rows by inputs: a number, a label's index or NaN. `tasks` is a vector."""

    values: Tensor
    tasks: Tensor


def read_rows(graph: Graph, export: Mapping[str, Any], average_unknown_task: bool) -> Rows:
    reader = _ColumnReader(graph)
    values = reader.read_inputs(export["inputs"])
    tasks = reader.read_tasks(export["tasks"], values, average_unknown_task)
    if values is None:
        values = tasks.fill_rows([0.0])
    return Rows(values, tasks + reader.failure_count)


class _ColumnReader:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._numbers: dict[str, Tensor] = {}
        self.failure_count = graph.to_tensor(0)

    def read_inputs(self, columns: Sequence[Mapping[str, Any]]) -> Tensor | None:
        graph = self._graph
        tensors = [
            self._read_numbers(column["name"], column.get("date", False))
            if column["labels"] is None
            else self._read_labels(column["name"], column["labels"])
            for column in columns
        ]
        is_numeric = np.array([column["labels"] is None for column in columns], bool)
        numeric, nominal = np.flatnonzero(is_numeric), np.flatnonzero(~is_numeric)
        parts = []
        if numeric.size:
            parts.append(graph.concat([tensors[index] for index in numeric]))
            message = "A numeric column has an infinite value. Use NaN for a missing value."
            self.failure_count += graph.count_failures([(parts[0].apply("IsInf"), message)])
        if nominal.size:
            codes = graph.concat([tensors[index] for index in nominal])
            self._check_not_recoded(codes, [columns[index] for index in nominal.tolist()])
            parts.append((codes < 0).where(np.nan, codes.cast(DOUBLE)))
        if len(parts) < 2:
            return parts[0] if parts else None
        return graph.concat(parts).take(np.argsort([*numeric, *nominal]), 1)

    def _check_not_recoded(self, codes: Tensor, columns: Sequence[Mapping[str, Any]]) -> None:
        """Fail if a closed column has only unknown labels, as when M replaces Male."""
        closed = [index for index, column in enumerate(columns) if column.get("closed")]
        if not closed:
            return
        graph, codes = self._graph, codes.take(closed, 1)
        unknown_counts = codes.equals(_UNKNOWN_LABEL).cast(INT64).sum(0)
        known_counts = (codes > _MISSING_LABEL).cast(INT64).sum(0)
        is_recoded = (unknown_counts > _MIN_UNMATCHED_ROWS - 1) & known_counts.equals(0)
        messages = [
            f"Column {columns[index]['name']!r} has none of the model's labels. Use those, "
            "or empty strings."
            for index in closed
        ]
        # The branch keeps the per-column nodes out of a valid run.
        self.failure_count += graph.branch(
            is_recoded.cast(INT64).sum(0) > 0,
            lambda: graph.count_failures(
                [(is_recoded.take(index, 0), message) for index, message in enumerate(messages)]
            ),
            lambda: 0,
            INT64,
        )

    def read_tasks(
        self, tasks: Mapping[str, Any], values: Tensor | None, average_unknown: bool
    ) -> Tensor:
        form, columns = tasks["form"], tasks["context_columns"]
        default = tasks["primary"] if tasks.get("implicit") else UNKNOWN_TASK
        if not columns:
            assert values is not None
            return self._graph.apply("Expand", [tasks["primary"]], values.get_row_count())
        if form == "attribute":
            codes = self._read_labels(columns[0], tasks["names"], match_fractions=False).take(0, 1)
            indices = codes.equals(_MISSING_LABEL).where(default, codes.apply("Max", UNKNOWN_TASK))
        else:
            contexts = self._graph.concat([self._read_numbers(name) for name in columns])
            if form == "real":
                # A real-valued context is an input, so a new one is no error.
                return _match_contexts(contexts, tasks["context_values"], default)
            indices = _decode_one_hot(contexts, default)
        if not average_unknown:
            message = (
                f"A row's task, in column {', '.join(map(repr, columns[:8]))}, is none of the "
                "model's. To predict it as the average task, export with unknown_task='average' "
                "(--unknown-task average)."
            )
            self.failure_count += self._graph.count_failures([(indices < 0, message)])
        return indices

    def _read_numbers(self, name: str, is_date: bool = False) -> Tensor:
        if name not in self._numbers:
            unit = "Milliseconds since 1970" if is_date else "A number"
            self._numbers[name] = self._graph.add_input(name, DOUBLE, f"{unit}; NaN is missing.")
        return self._numbers[name]

    def _read_labels(self, name: str, labels: list[str], match_fractions: bool = True) -> Tensor:
        codes = _index_spellings(labels, match_fractions)
        return self._graph.add_input(name, STRING, "A label; empty is missing.").apply(
            "LabelEncoder",
            domain=ML_DOMAIN,
            keys_strings=list(codes),
            values_int64s=list(codes.values()),
            default_int64=_UNKNOWN_LABEL,
        )


def _index_spellings(labels: list[str], match_fractions: bool) -> dict[str, int]:
    """Map each label, and its common other spellings that `respell` accepts, to its index."""
    indices = {label: index for index, label in enumerate(labels)}
    codes = dict.fromkeys(sorted(MISSING_VALUES), _MISSING_LABEL) | {"": _MISSING_LABEL}
    groups = [sorted(set(map(convert, labels))) for convert in _LETTER_CASES]
    groups.append([f"{label}.0" for label in labels if label.lstrip("-").isdecimal()])
    groups.append([label.removesuffix(".0") for label in labels])
    # ONNX cannot strip a string, so the usual paddings are spellings too.
    width = max(map(len, labels), default=0)
    groups.append([text for one in labels for text in (f" {one}", f"{one} ", one.ljust(width))])
    for texts in [*groups, list(_BOOLEAN_SPELLINGS)]:
        # With the labels present, respell keeps case-sensitive ones, such as A and a, apart.
        matches = respell([*texts, *labels], labels, match_fractions=match_fractions)
        for text, match in zip(texts, matches, strict=False):
            if match in indices:
                codes.setdefault(text, indices[match])
    return codes | indices


def _decode_one_hot(contexts: Tensor, default: int) -> Tensor:
    is_set = contexts.equals(1.0).cast(INT64)
    set_count = is_set.sum(1)
    nonzero_count = contexts.equals(0.0).apply("Not").cast(INT64).sum(1)
    is_valid = set_count.equals(1) & nonzero_count.equals(1)
    index = is_set.cast(DOUBLE).apply("ArgMax", axis=1, keepdims=0)
    return is_valid.where(index, nonzero_count.equals(0).where(default, UNKNOWN_TASK))


def _match_contexts(contexts: Tensor, keys: list[list[float]], default: int) -> Tensor:
    """Return the index of the key that equals each row's context, or `default`."""
    key_columns = enumerate(np.array(keys, float).T)
    are_equal = (contexts.take([index], 1).equals(values) for index, values in key_columns)
    matches = reduce(and_, are_equal).cast(DOUBLE)
    return (matches.sum(1) > 0.0).where(matches.apply("ArgMax", axis=1, keepdims=0), default)
