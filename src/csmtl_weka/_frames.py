"""Encode a data frame of any library as floats and labels, for every estimator.

pandas frames are read directly and all others through the Arrow stream interface. Text is typed as
the same cells of a CSV file are, so that a value means the same in every container.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from csmtl_weka.errors import DataWarning, InputError
from csmtl_weka.tables import infer_column, respell

# A list holds the labels of a nominal column. Dates and durations are milliseconds.
ColumnType: TypeAlias = Literal["numeric", "date", "duration", "unused"] | list[str]
EncodedColumn: TypeAlias = tuple[np.ndarray, ColumnType]
Frame: TypeAlias = pd.DataFrame | pa.Table

# Results of `infer_dtype`.
_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_DATE_KINDS = ("date", "datetime", "datetime64")
_DURATION_KINDS = ("timedelta", "timedelta64")

# Up to this size, boxing every cell is faster than creating a Series for each column.
_MAX_BOXED_CELLS = 10_000
# From this length, copying a column twice is slower than creating its Series.
_MIN_ROWS_FOR_COLUMN_COPY = 2000


@dataclass(frozen=True)
class EncodedFrame:
    """`values` has a number, the index of a label, or NaN for each row and column."""

    names: list[str]
    types: list[ColumnType]
    values: np.ndarray


def is_frame(data: Any) -> bool:
    # A Series exports an Arrow stream too, but has no schema.
    return isinstance(data, pd.DataFrame) or (
        hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema")
    )


def to_pandas(frame: Any) -> pd.DataFrame:
    if isinstance(frame, pd.DataFrame):
        return frame
    return pa.table(frame).to_pandas(date_as_object=False)


def get_declared_columns(frame: pd.DataFrame) -> frozenset[str]:
    """The columns that an ARFF header or the user declared nominal."""
    return frozenset(map(str, frame.attrs.get("nominal", ())))


def create_empty_frame(column_types: Mapping[Any, ColumnType]) -> pd.DataFrame:
    """A frame with no rows and these types, for `read_table(like=)`. It omits unused columns."""
    # The numeric columns form one block, since a wide frame is slow to build column by column.
    numeric = [name for name, one in column_types.items() if one in ("numeric", "duration")]
    others = {
        name: np.empty(0, "datetime64[ms]") if one == "date" else pd.Categorical([], one)
        for name, one in column_types.items()
        if one == "date" or isinstance(one, list)
    }
    block = pd.DataFrame(np.empty((0, len(numeric))), columns=numeric)
    return pd.concat([block, pd.DataFrame(others)], axis=1)


def encode_frame(
    frame: pd.DataFrame,
    table_name: str,
    expected_types: Mapping[str, ColumnType] | None = None,
) -> EncodedFrame:
    """Encode every column. The type of one that is not in `expected_types` is inferred."""
    names = _get_column_names(frame.columns.tolist(), table_name)
    return _encode_columns(frame, table_name, names, _look_up_types(names, expected_types or {}))


def _encode_columns(
    frame: pd.DataFrame, table_name: str, names: list[str], expected: Sequence[ColumnType | None]
) -> EncodedFrame:
    declared = get_declared_columns(frame)
    values = np.empty(frame.shape, order="F")
    types: list[ColumnType] = ["numeric"] * len(names)
    remaining: Iterable[int] = range(len(names))
    if len(frame) < _MIN_ROWS_FOR_COLUMN_COPY:
        is_plain = np.array(
            [
                _is_numeric_dtype(dtype) and column_type != "date"
                for dtype, column_type in zip(frame.dtypes.tolist(), expected, strict=True)
            ],
            bool,
        )
        plain = frame if is_plain.all() else frame.take(np.flatnonzero(is_plain), axis=1)
        values[:, is_plain] = plain.to_numpy(float)
        remaining = np.flatnonzero(~is_plain).tolist()
    for index in remaining:
        name, column_type = names[index], expected[index]
        if column_type is None and name in declared:
            column_type = []
        values[:, index], types[index] = encode_column(
            frame.iloc[:, index], name, table_name, column_type
        )
    return EncodedFrame(names, types, values)


class FrameEncoder:
    """Encodes frames for one model, with a path for the few rows of an online prediction."""

    def __init__(self, column_types: Mapping[str, ColumnType]) -> None:
        self.column_types = column_types
        self._label_indices: dict[str, dict[str, float]] = {}
        self._last_layout: _Layout | None = None

    def encode(self, data: Any, table_name: str) -> EncodedFrame:
        """Columns that the model lacks become NaN, so that their cells cannot cause an error."""
        frame: Frame = data if isinstance(data, pd.DataFrame) else pa.table(data)
        row_count, column_count = frame.shape
        check_not_empty(frame, table_name)
        is_pandas = isinstance(frame, pd.DataFrame)
        layout = self._get_layout(
            frame.columns.tolist() if is_pandas else frame.column_names, table_name
        )
        if row_count > 1 and row_count * column_count > _MAX_BOXED_CELLS:
            return _encode_columns(to_pandas(frame), table_name, layout.names, layout.types)
        if is_pandas:
            cells = frame.to_numpy(object)
        else:
            cells = np.empty(frame.shape, object)
            for index, column in enumerate(frame.columns):
                cells[:, index] = column.to_pylist()
        return self._encode_cells(cells, layout, table_name)

    def _encode_cells(self, cells: np.ndarray, layout: "_Layout", table_name: str) -> EncodedFrame:
        values = np.empty(cells.shape)
        types: list[ColumnType] = ["numeric"] * len(layout.names)
        numbers = cells[:, layout.numeric_indices]
        remaining: Iterable[int] = range(len(types))
        if set(map(type, numbers.ravel().tolist())) <= {float, int, bool, type(None)}:
            values[:, layout.numeric_indices] = numbers
            remaining = layout.other_indices
        for index in remaining:
            name, expected, column = layout.names[index], layout.types[index], cells[:, index]
            # The model's own list of labels gives each call the same header, which is cached.
            if isinstance(expected, list) and (codes := self._find_labels(name, expected, column)):
                values[:, index], types[index] = codes, expected
            else:
                values[:, index], types[index] = encode_column(column, name, table_name, expected)
        return EncodedFrame(layout.names, types, values)

    def _find_labels(self, name: str, labels: list[str], cells: np.ndarray) -> list[float] | None:
        """The index of each cell in `labels`, or None unless all are there."""
        if name not in self._label_indices:
            self._label_indices[name] = {label: index for index, label in enumerate(labels)}
        try:
            return list(map(self._label_indices[name].__getitem__, cells.tolist()))
        except (KeyError, TypeError):
            return None

    def _get_layout(self, columns: list[Any], table_name: str) -> "_Layout":
        layout = self._last_layout
        if layout is None or layout.columns != columns:
            names = _get_column_names(columns, table_name)
            found = _look_up_types(names, self.column_types)
            types: list[ColumnType] = ["unused" if one is None else one for one in found]
            is_numeric = np.array([one == "numeric" for one in types])
            layout = self._last_layout = _Layout(
                columns,
                names,
                types,
                np.flatnonzero(is_numeric),
                np.flatnonzero(~is_numeric).tolist(),
            )
        return layout


@dataclass(frozen=True)
class _Layout:
    """A frame's columns, with the type that the model expects of each."""

    columns: list[Any]
    names: list[str]
    types: list[ColumnType]
    numeric_indices: np.ndarray
    other_indices: list[int]


def check_not_empty(frame: Frame, table_name: str) -> None:
    row_count, column_count = frame.shape
    if not row_count or not column_count:
        raise InputError(
            f"{table_name} has {row_count} rows and {column_count} columns, and needs at least one "
            "of each."
        )


def encode_column(
    column: pd.Series | np.ndarray, name: str, table_name: str, expected: ColumnType | None = None
) -> EncodedColumn:
    """Encode a Series or an object array as the `expected` type, or as the type that it holds.

    Where labels are expected, text is taken as given and numbers stay numbers; the caller matches
    either to its own labels.
    """
    if expected == "unused":
        return np.full(len(column), np.nan), "numeric"
    if isinstance(column.dtype, pd.ArrowDtype):
        column = pa.array(column).to_pandas(date_as_object=False)
    try:
        values, column_type = _encode_values(column, name, expected)
    except InputError as error:
        advice = "" if expected else " In a frame, a categorical dtype keeps text as labels."
        raise InputError(f"Cannot read {table_name}: {error}{advice}") from None
    if expected is None or isinstance(expected, list):
        return values, column_type
    if (column_type == "date") != (expected == "date") and not np.isnan(values).all():
        actual, required = ("numbers", "dates") if expected == "date" else ("dates", "numbers")
        raise InputError(f"Column {name!r} of {table_name} must hold {required}, not {actual}.")
    return values, expected


def _encode_values(column: Any, name: str, expected: ColumnType | None) -> EncodedColumn:
    if _is_numeric_dtype(column.dtype):
        return np.asarray(column), "numeric"
    kind = infer_dtype(column)
    if kind == "complex":
        raise InputError(f"Complex data not supported: column {name!r} has complex numbers.")
    if kind in _NUMBER_KINDS or (kind == "boolean" and expected == "numeric"):
        return pd.Series(column, copy=False).to_numpy(float, na_value=np.nan), "numeric"
    if isinstance(expected, list):
        return _encode_labels(*_factorize(column))
    if kind == "period":
        return _to_milliseconds(pd.PeriodIndex(column).to_timestamp()), "date"
    if kind in _DATE_KINDS:
        return _to_milliseconds(pd.DatetimeIndex(pd.to_datetime(column, utc=True))), "date"
    if kind in _DURATION_KINDS:
        return _to_milliseconds(pd.TimedeltaIndex(column)), "duration"
    if kind == "categorical":
        return _encode_categorical(column.array, name, expected)
    typed = infer_column(column, name, "numeric" if expected == "duration" else expected)
    if isinstance(typed, pd.Categorical):
        _warn_of_ambiguous_label(column, typed, name)
        return _encode_labels(typed.codes, typed.categories)
    if isinstance(typed, pd.DatetimeIndex):
        return _to_milliseconds(typed), "date"
    return np.asarray(typed, float), "numeric"


def _encode_categorical(
    column: pd.Categorical, name: str, expected: ColumnType | None
) -> EncodedColumn:
    if expected is not None:
        return _encode_values(np.asarray(column, object), name, expected)
    if infer_dtype(column.categories) != "string":
        return _encode_labels(column.codes, column.categories)
    # Categories stay labels, but "?" is missing and "Male" is "male", as in a CSV file.
    typed = infer_column(column.categories.to_series(), name, [])
    _warn_of_ambiguous_label(column.categories, typed, name)
    return _encode_labels(np.append(typed.codes, -1).take(column.codes), typed.categories)


def _warn_of_ambiguous_label(texts: Any, typed: pd.Categorical, name: str) -> None:
    """A frame has its own missing values, so "NA" in it may well be a label."""
    if "NA" in np.asarray(texts[typed.codes < 0], object).astype(str):
        message = (
            f"'NA' in column {name!r} counts as missing, as in a CSV file. If it is a label, list "
            "the column in X.attrs['nominal']."
        )
        warnings.warn(message, DataWarning, stacklevel=2)


def _factorize(column: Any) -> tuple[np.ndarray, Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.array.categories
    if column.dtype == object and infer_dtype(column) != "string":
        # Cells may be unhashable, and True would hash as 1.
        column = pd.Series(column, dtype=object).map(format_label, na_action="ignore")
    return pd.factorize(column)


def _encode_labels(codes: np.ndarray, categories: Any) -> EncodedColumn:
    # Distinct categories may have the same text, as 1 and "1" do.
    labels: dict[str, int] = {}
    indices = [labels.setdefault(format_label(one), len(labels)) for one in categories.tolist()]
    return np.array([*indices, np.nan]).take(codes), list(labels) or "numeric"


def format_label(value: object) -> str:
    """The text of a label or task name. The float 7.0 is "7", as the integer is."""
    return np.format_float_positional(value, trim="-") if isinstance(value, float) else str(value)


def _to_milliseconds(times: pd.DatetimeIndex | pd.TimedeltaIndex) -> np.ndarray:
    whole, microseconds = np.divmod(times.as_unit("us").asi8, 1000)
    return np.where(times.isna(), np.nan, whole + microseconds / 1000)


def _is_numeric_dtype(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def _get_column_names(columns: Sequence[object], table_name: str) -> list[str]:
    names = list(map(str, columns))
    if len(set(names)) < len(names):
        duplicate = Counter(names).most_common(1)[0][0]
        raise InputError(f"{table_name} has more than one column {duplicate!r}.")
    return names


def _look_up_types(names: list[str], types: Mapping[str, ColumnType]) -> list[ColumnType | None]:
    return [types.get(name) for name in respell(names, types)]
