"""Parse columns of text as numbers, dates or labels, and assemble them into a frame."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from csmtl_weka._csv_text import unescape_formula
from csmtl_weka.errors import InputError
from csmtl_weka.tables._chunks import map_in_threads
from csmtl_weka.tables._column_type_inference import is_nominal
from csmtl_weka.tables._date_parser import parse_dates
from csmtl_weka.tables._label_parser import parse_labels, parse_plain_labels
from csmtl_weka.tables._name_normalizer import clean_text
from csmtl_weka.tables._number_parser import (
    NumberCandidates,
    create_number_error,
    parse_formatted_numbers,
    parse_plain_numbers,
    replace_booleans,
    strip_units,
)
from csmtl_weka.tables._read_options import ColumnSpec, KnownType, ReadOptions
from csmtl_weka.tables._summary_rows import check_footer, check_summary_rows
from csmtl_weka.tables._text_table import (
    MISSING_VALUES,
    TextColumn,
    TextTable,
    format_cell,
    match_cells,
    trim_cells,
)

_MISSING_VALUES = pa.array(MISSING_VALUES)
_FRACTION_PATTERN = r"[-+]?\d*[.,]\d+(?:[eE][-+]?\d+)?"
_MIN_ROWS_FOR_THREADS = 50_000


def infer_column(values: Any, name: str, like: KnownType | None = None) -> Any:
    """Type a sequence of strings or objects as `read_table` types the same cells in a CSV file.

    `like` is "numeric", "date" or the known labels; with None the type is inferred. The result is
    a float array, a DatetimeIndex or a Categorical. InputError names the first invalid row.
    """
    objects = np.asarray(values, object)
    is_string = pd.api.types.infer_dtype(objects) == "string"
    texts = objects if is_string else list(map(format_cell, objects))
    cells = trim_cells(pa.array(texts, pa.string(), mask=pd.isna(objects)))
    column = TextColumn(name, cells, lambda row: f"row {row + 1}")
    parsed = _parse_column(column, ColumnSpec.from_known_type(name, like))
    return parsed.resolve_values(set(), ",") if isinstance(parsed, NumberCandidates) else parsed


def parse_table(table: TextTable, options: ReadOptions) -> pd.DataFrame:
    if not any(table.header) or not len(table.columns[0]):
        raise InputError("it has a header but no rows.")
    specs = options.resolve_columns(list(map(clean_text, table.header)))
    values = parse_columns(table, specs, options)
    check_values(table, list(values.values()))
    return create_frame(values, specs, len(table.columns[0]), options)


def parse_columns(
    table: TextTable, specs: Sequence[ColumnSpec], options: ReadOptions
) -> dict[str, Any]:
    """Parse the selected columns of `table`, except those that are None."""
    selected, skipped = [], []
    for index, (spec, cells) in enumerate(zip(specs, table.columns, strict=True)):
        if cells is None:
            continue
        if not spec.name and options.columns is None:
            _check_unnamed_column(index, cells)
        if spec.kind not in ("skip", "text") or not (spec.name or index):
            check_footer(cells, spec.known_labels, table.locate_row)
        column = TextColumn(spec.name, cells, table.locate_row)
        if spec.kind != "skip":
            selected.append((column, spec))
        elif spec.name:
            skipped.append(column)
    is_long = selected and len(selected[0][0].cells) >= _MIN_ROWS_FOR_THREADS
    parsed = (map_in_threads if is_long else map)(lambda item: _parse_column(*item), selected)
    values = dict(zip((spec.name for _, spec in selected), parsed, strict=True))
    numbers = [value for value in values.values() if isinstance(value, NumberCandidates)]
    if numbers:
        marks = set().union(*(n.get_proven_marks() for n in numbers)) or _find_marks(skipped)
        values.update({n.column.name: n.resolve_values(marks, table.separator) for n in numbers})
    return values


def check_values(table: TextTable, columns: Sequence[Any]) -> None:
    check_summary_rows(
        [column for column in columns if isinstance(column, np.ndarray)],
        [column for column in columns if isinstance(column, pd.Categorical)],
        table.locate_row,
    )


def create_frame(
    values: Mapping[str, Any], specs: Sequence[ColumnSpec], row_count: int, options: ReadOptions
) -> pd.DataFrame:
    frame = pd.DataFrame(values, pd.RangeIndex(row_count))
    set_attrs(frame, specs, options)
    return frame


def set_attrs(frame: pd.DataFrame, specs: Sequence[ColumnSpec], options: ReadOptions) -> None:
    frame.attrs["nominal"] = [spec.name for spec in specs if spec.is_declared]
    if options.columns is not None:
        frame.attrs["skipped"] = [spec.name for spec in specs if spec.name and spec.kind == "skip"]


def _check_unnamed_column(index: int, cells: pa.Array) -> None:
    """An unnamed first column holds row names, unless it has fractions. Others must be empty."""
    if match_cells(cells, _FRACTION_PATTERN if index == 0 else "(?s:.+)").true_count:
        raise InputError(f"column {index + 1} has values but no name. Name or delete it.")


def _find_marks(columns: Sequence[TextColumn]) -> set[str]:
    """Return the decimal marks that skipped columns prove, ignoring their errors."""
    marks: set[str] = set()
    for column in columns:
        with suppress(InputError):
            parsed = _parse_numbers(_mask_missing_values(column), required=True)
            marks |= parsed.get_proven_marks() if parsed else set()
    return marks


def _mask_missing_values(column: TextColumn) -> TextColumn:
    return column.with_nulls(pc.is_in(column.cells, _MISSING_VALUES))


def _parse_column(column: TextColumn, spec: ColumnSpec) -> Any:
    if spec.kind == "text":
        return pd.array(list(map(unescape_formula, column.cells.to_pylist())), "string")
    if spec.kind in ("infer", "nominal"):
        labels = parse_plain_labels(column.cells, spec)
        if labels is not None:
            return labels
    if spec.kind != "nominal":
        column = _mask_missing_values(column)
        dates = (
            None if spec.kind == "numeric" else parse_dates(column, required=spec.kind == "date")
        )
        if dates is not None:
            return dates
        if numbers := _parse_numbers(column, required=spec.kind == "numeric"):
            return numbers
    return parse_labels(column, spec)


def _parse_numbers(column: TextColumn, *, required: bool) -> NumberCandidates | None:
    """Return None if the column holds labels, which is an error if numbers are `required`."""
    if numbers := parse_plain_numbers(column):
        return numbers
    # No number starts with an ASCII letter, and this test is much faster than the patterns.
    lowest, highest = pc.min_max(column.cells).as_py().values()
    if not required and lowest >= "A" and highest[0].isascii():
        return None
    digits = strip_units(column.cells)
    if required:
        digits = replace_booleans(digits)
    if numbers := parse_formatted_numbers(column, digits):
        return numbers
    if required or not is_nominal(digits):
        raise create_number_error(column, digits)
    return None
