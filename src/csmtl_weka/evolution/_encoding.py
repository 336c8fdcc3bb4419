"""Encode a table's columns as a network's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from csmtl_weka._frames import (
    ColumnType,
    EncodedFrame,
    encode_frame,
    get_declared_columns,
)
from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import MAX_MAGNITUDE, Matrix, format_names
from csmtl_weka.evolution._labels import (
    MAX_LOW_CARDINALITY,
    check_unknown_labels,
    decode_codes,
    get_labels,
    match_labels,
    select_labels,
)
from csmtl_weka.tables import respell

# With more indicator inputs than this, the inputs are a sparse matrix.
_MAX_DENSE_INDICATORS = 200
_MILLISECONDS_PER_SECOND = 1000

Table: TypeAlias = pd.DataFrame | Matrix


@dataclass(frozen=True, eq=False)
class Scaling:
    """`(value - centre) / scale` for each column. A missing value becomes 0."""

    centres: np.ndarray
    scales: np.ndarray

    @classmethod
    def from_values(cls, values: Matrix) -> "Scaling":
        """Standardise dense columns. Scale sparse ones to [-1, 1], which preserves zeros."""
        if not isinstance(values, np.ndarray):
            max_magnitudes = abs(values).nanmax(axis=0).toarray().ravel()
            return cls(np.zeros(len(max_magnitudes)), np.nan_to_num(max_magnitudes))
        # Dividing by the largest value first keeps the squares from overflowing.
        max_magnitudes = np.fmax.reduce(np.abs(values), axis=0, initial=np.finfo(float).tiny)
        normalized, is_known = values / max_magnitudes, ~np.isnan(values)
        counts = np.maximum(is_known.sum(axis=0), 1)
        means = normalized.sum(axis=0, where=is_known) / counts
        normalized -= means
        deviations = np.sqrt(
            np.square(normalized, out=normalized).sum(axis=0, where=is_known) / counts
        )
        # A constant column gets scale 0, so that it is ignored at prediction too.
        return cls(
            means * max_magnitudes, np.where(deviations > 1e-14, deviations * max_magnitudes, 0)
        )

    def scale_values(self, values: Matrix) -> Matrix:
        scales = np.where(self.scales > 0, self.scales, np.inf)
        if isinstance(values, np.ndarray) or self.centres.any():
            scaled = cells = values - self.centres
            scaled /= scales
        else:
            scaled = sparse.csr_array(values, copy=True)
            cells = scaled.data
            cells /= scales[scaled.indices]
        cells[np.isnan(cells)] = 0
        cells.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE, out=cells)
        return scaled


@dataclass(frozen=True, eq=False)
class Encoding:
    """The scaled numeric columns, then a one-hot indicator for each label of each nominal column.

    Columns are identified by their index in the training table. A missing or unknown label sets no
    indicator, and a nominal column with no label is unused.
    """

    numeric: list[int]
    scaling: Scaling
    nominal: dict[int, list[str]]
    dates: list[int]
    """The numeric columns that hold dates, as seconds since 1970."""
    closed: list[int] | None = None
    """The nominal columns in which a new label is improbable. Old files do not record them."""

    @classmethod
    def from_table(cls, table: Table) -> "Encoding":
        if not isinstance(table, pd.DataFrame):
            return cls(list(range(table.shape[1])), Scaling.from_values(table), {}, [], [])
        order = list(range(table.shape[1]))
        if all(isinstance(name, str) for name in table.columns):
            # Sorting by name makes the result independent of a file's column order.
            order.sort(key=table.columns.__getitem__)
        frame, declared = encode_frame(table, "X"), get_declared_columns(table)
        nominal: dict[int, list[str]] = {}
        closed = []
        for index in order:
            name, labels, codes = frame.names[index], frame.types[index], frame.values[:, index]
            if not isinstance(labels, list):
                if np.isnan(codes[0]) and np.isnan(codes).all():
                    # The type of an empty column is unknown, so it is ignored at prediction.
                    nominal[index] = []
                continue
            if name not in declared and (truth_values := _parse_booleans(labels)) is not None:
                codes[:] = decode_codes(codes, truth_values)
                continue
            nominal[index], is_closed = select_labels(name, labels, codes, name in declared)
            closed += [index] * is_closed
        numeric = [index for index in order if index not in nominal]
        dates = [index for index in numeric if frame.types[index] == "date"]
        return cls(
            numeric, Scaling.from_values(_get_numbers(frame, numeric)), nominal, dates, closed
        )

    @property
    def input_count(self) -> int:
        return len(self.numeric) + sum(map(len, self.nominal.values()))

    def get_column_types(self) -> list[ColumnType]:
        """The type of each training column, in the table's order."""
        types: list[ColumnType] = ["numeric"] * (len(self.numeric) + len(self.nominal))
        for index in self.dates:
            types[index] = "date"
        for index, labels in self.nominal.items():
            types[index] = labels or "unused"
        return types

    def encode_table(self, table: Table, *, check_labels: bool = False) -> Matrix:
        """Encode `table`. With `check_labels`, unknown labels cause a warning or an error."""
        if not isinstance(table, pd.DataFrame):
            if self.dates:
                raise InputError("X must hold dates, not only numbers.")
            return self.scaling.scale_values(table[:, self.numeric])
        types = dict(zip(map(str, table.columns), self.get_column_types(), strict=True))
        frame = encode_frame(table, "X", types)
        parts: list[Any] = [self.scaling.scale_values(_get_numbers(frame, self.numeric))]
        for index, known in self.nominal.items():
            if known:
                codes, labels = get_labels(frame, index)
                known_codes = decode_codes(codes, match_labels(labels, known))
                if check_labels:
                    name, is_closed = frame.names[index], self.is_closed(index)
                    is_text = isinstance(frame.types[index], list)
                    check_unknown_labels(
                        name, labels, codes, known, known_codes, is_closed, is_text
                    )
                parts.append(_create_indicators(known_codes, len(known)))
        if self.input_count - len(self.numeric) > _MAX_DENSE_INDICATORS:
            return sparse.hstack([sparse.csr_array(part) for part in parts], "csr")
        return np.hstack([parts[0], *(part.toarray() for part in parts[1:])])

    def is_closed(self, index: int) -> bool:
        if self.closed is None:
            return 2 <= len(self.nominal[index]) <= MAX_LOW_CARDINALITY
        return index in self.closed


def select_columns(frame: pd.DataFrame, names: Sequence[str], encoding: Encoding) -> pd.DataFrame:
    """The training columns `names` of `frame`, in their order. An unused column may be absent."""
    if frame.columns.tolist() == list(names):
        return frame
    frame = frame.set_axis(respell(list(map(str, frame.columns)), names), axis=1)
    if duplicates := list(frame.columns[frame.columns.duplicated()].intersection(names)):
        raise InputError(f"More than one column has the name {format_names(duplicates)}.")
    types = zip(names, encoding.get_column_types(), strict=True)
    if missing := [name for name, one in types if one != "unused" and name not in frame]:
        raise InputError(f"The network needs the missing column {format_names(missing)}.")
    return frame.loc[:, frame.columns.isin(names)].reindex(columns=names)


def _get_numbers(frame: EncodedFrame, indices: list[int]) -> np.ndarray:
    """The given columns, with dates and durations in seconds."""
    values = np.asfortranarray(frame.values[:, indices])
    is_time = np.array([frame.types[index] in ("date", "duration") for index in indices], bool)
    values[:, is_time] /= _MILLISECONDS_PER_SECOND
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        name = frame.names[indices[column]]
        raise InputError(f"The column {name!r} has an infinite value in row {row + 1}.")
    return values


def _parse_booleans(labels: list[str]) -> list[float] | None:
    folded = [label.lower() for label in labels]
    return [float(one == "true") for one in folded] if {*folded} <= {"false", "true"} else None


def _create_indicators(codes: np.ndarray, label_count: int) -> sparse.csr_array:
    rows = np.flatnonzero(~np.isnan(codes))
    cells = np.ones(len(rows)), (rows, codes[rows].astype(np.intp))
    return sparse.csr_array(cells, (len(codes), label_count))
