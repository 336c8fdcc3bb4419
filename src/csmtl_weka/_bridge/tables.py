"""Pass frames and arrays to Java as one buffer each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import jpype
import jpype.nio
import numpy as np
import pandas as pd

from csmtl_weka._bridge.jvm import get_java_class, to_java_list, translate_java_errors
from csmtl_weka._frames import ColumnType, encode_frame, get_declared_columns, to_pandas
from csmtl_weka.errors import InputError
from csmtl_weka.tables import get_weights

_MAX_BUFFER_BYTES = 2**31 - 1


# Not frozen, since a frozen dataclass is slow to create and each prediction creates one.
@dataclass(slots=True)
class Table:
    """Values in WEKA's representation: a number, the index of a label, or NaN.

    `name` identifies the table in messages. `values` is an array or a SciPy CSR matrix. `declared`
    names the nominal columns whose labels a model must keep as given. `ignored` has the
    columns of these rows that are no inputs, but may identify subjects.
    """

    name: str
    columns: list[str]
    types: list[ColumnType]
    values: Any
    weights: np.ndarray | None = None
    relation: str = "data"
    declared: frozenset[str] = frozenset()
    ignored: "Table | None" = None

    @classmethod
    def of(
        cls, frame: pd.DataFrame, name: str, expected_types: Mapping[str, ColumnType] | None = None
    ) -> "Table":
        """Encode a frame, with the weights, relation and declarations in its `attrs`."""
        encoded = encode_frame(frame, name, expected_types)
        weights = get_weights(frame)
        relation, declared = frame.attrs.get("relation", "data"), get_declared_columns(frame)
        return cls(name, encoded.names, encoded.types, encoded.values, weights, relation, declared)

    def get_column_types(self) -> dict[str, ColumnType]:
        """The types that other tables must match. A column with no value has none."""
        has_values = np.ones(len(self.columns), bool)
        if isinstance(self.values, np.ndarray) and len(self.values):
            missing_first = np.flatnonzero(np.isnan(self.values[0]))
            has_values[missing_first] = ~np.isnan(self.values[:, missing_first]).all(axis=0)
        return {self.columns[index]: self.types[index] for index in np.flatnonzero(has_values)}

    def create_header(self, target_index: int = -1) -> Any:
        strings = jpype.JArray(jpype.JString)
        labels = [
            strings(one) if isinstance(one, list) else strings([]) if one == "date" else None
            for one in self.types
        ]
        return get_java_class("csmtl.bridge.Buffers").createHeader(
            self.relation,
            strings(self.columns),
            jpype.JArray(strings)(labels),
            strings(list(self.declared)),
            target_index,
        )

    def to_java(self, header: Any) -> Any:
        """A view for Java, which keeps `values` alive."""
        buffers = get_java_class("csmtl.bridge.Buffers")
        weights = None if self.weights is None else to_java_doubles(self.weights)
        if not isinstance(self.values, np.ndarray):
            ints = jpype.JArray(jpype.JInt)
            row_starts, column_indices = (
                ints(one.astype(np.int32)) for one in (self.values.indptr, self.values.indices)
            )
            return buffers.wrapSparse(
                self.name,
                header,
                row_starts,
                column_indices,
                to_java_doubles(self.values.data),
                weights,
            )
        if self.values.nbytes > _MAX_BUFFER_BYTES:
            raise InputError(
                f"{self.name} has {self.values.size:,} cells; the limit is "
                f"{_MAX_BUFFER_BYTES // 8:,}."
            )
        # JPype shares only memory that is writable and not empty.
        row_major = not self.values.flags.f_contiguous
        flat = self.values.ravel("C" if row_major else "F") if self.values.size else np.zeros(1)
        buffer = jpype.nio.convertToDirectBuffer(np.require(flat, float, ["W"]).view(np.uint8))
        return buffers.wrapDense(self.name, header, buffer, len(self.values), row_major, weights)


@dataclass(frozen=True)
class Sources:
    """The training input. It holds no Java object, so it can be pickled for a worker."""

    primary: Table
    target: int
    secondary: tuple[Table, ...] = ()
    validation: tuple[Table, ...] = ()
    task_column: str = ""
    primary_task: str = ""
    group: str = ""
    test: Table | None = None
    # The names of several targets, of which `target` indexes the primary one; otherwise empty.
    targets: tuple[str, ...] = ()

    def to_java(self) -> Any:
        ignored = [table.ignored for table in (self.primary, *self.secondary) if table.ignored]
        grouping = get_java_class("csmtl.data.schema.Grouping")(
            self.group, _to_java_tables(ignored)
        )
        return get_java_class("csmtl.data.schema.Sources")(
            self.primary.to_java(self.primary.create_header(self.target)),
            _to_java_tables(self.secondary),
            _to_java_tables(self.validation),
            self.task_column,
            self.primary_task,
            grouping,
        )


def _to_java_tables(tables: Iterable[Table]) -> Any:
    return to_java_list([table.to_java(table.create_header()) for table in tables])


def to_java_doubles(values: Any) -> Any:
    return _get_double_array_class()(np.ascontiguousarray(values, float))


@cache
def _get_double_array_class() -> Any:
    return jpype.JArray(jpype.JDouble)


def to_instances(frame: Any, target: str | None = None) -> Any:
    """A frame as python-weka-wrapper3's `Instances`. The class is `target`, or the last column."""
    table = Table.of(to_pandas(frame), "the frame")
    if target is not None and str(target) not in table.columns:
        raise InputError(f"The frame has no column {target!r}.")
    target_index = len(table.columns) - 1 if target is None else table.columns.index(str(target))
    with translate_java_errors():
        header = table.create_header(target_index)
        data = table.to_java(header).toInstances(header)
    from weka.core.dataset import Instances

    return Instances(data)
