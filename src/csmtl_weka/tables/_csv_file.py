"""Read CSV and TSV text into a frame."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from csmtl_weka.errors import InputError
from csmtl_weka.tables._chunks import count_byte, split_chunks
from csmtl_weka.tables._column_parser import parse_table
from csmtl_weka.tables._csv_dialect import (
    detect_separator,
    has_standard_quotes,
    standardize_quotes,
)
from csmtl_weka.tables._csv_fast_path import try_fast_path
from csmtl_weka.tables._header_detection import find_header_index
from csmtl_weka.tables._read_options import ReadOptions
from csmtl_weka.tables._text_source import (
    check_cell_count,
    check_column_count,
    check_utf8,
    open_lines,
    slice_from_line,
)
from csmtl_weka.tables._text_table import SAMPLE_ROW_COUNT, TextTable, split_columns, trim_cells

# The first line number and the cells of each non-empty record.
_Records = Iterator[tuple[int, list[str]]]


def read_csv(data: bytes, options: ReadOptions) -> pd.DataFrame:
    check_utf8(data)
    if data.startswith(b"sep="):
        data = re.sub(rb"\Asep=.\n", b"\n", data)
    if re.match(rb"(?i)(?:\s|%.*+)*+@relation\s", data):
        raise InputError("it holds ARFF. Give it a name that ends in .arff.")
    separator = detect_separator(data)
    if not (is_standard := has_standard_quotes(data, separator)):
        data = standardize_quotes(data, separator)
    sample = list(islice(_read_records(data, separator), SAMPLE_ROW_COUNT))
    header_index = find_header_index([cells for _, cells in sample], options.known_types)
    header, body_index = sample[header_index][1], header_index + 1
    if body_index == len(sample):
        raise InputError("it has a header but no rows.")
    start_line, first_row = sample[body_index]
    width = len(first_row)
    # Some programs end only the header, or only the rows, with a separator.
    if any(header[width:]) or any(first_row[len(header) :]):
        width = len(header)

    body, names = slice_from_line(data, start_line), (header + [""] * width)[:width]
    line_count = count_byte(body[:-1], "\n") + 1
    check_cell_count(line_count, width)
    # After a stray quote, as in 5", quote parity no longer shows which line feeds end a row.
    chunks = split_chunks(data, len(data) - len(body), width) if is_standard else [body]
    rows = [cells for _, cells in sample[body_index:]]
    if (frame := try_fast_path(chunks, line_count, names, rows, separator, options)) is not None:
        return frame

    def locate_row(row: int) -> str:
        return f"line {next(islice(_read_records(data, separator), body_index + row, None))[0]}"

    try:
        columns = split_columns(body, width, _create_parse_options(separator))
    except pa.ArrowInvalid:
        columns = _split_ragged_rows(
            islice(_read_records(data, separator), body_index, None), header
        )
    for i, cells in enumerate(columns):
        columns[i] = trim_cells(cells)
    names = (header + names[len(header) :])[: len(columns)]
    return parse_table(TextTable(names, _drop_empty_rows(columns), locate_row, separator), options)


def _split_ragged_rows(records: _Records, header: list[str]) -> list[pa.Array]:
    """Split rows that differ only in their trailing separators, as Excel's sometimes do."""
    width = len(header)
    min_width = max(i for i, name in enumerate(header, 1) if name)
    rows = []
    for line, cells in records:
        if len(cells) < min_width or any(cells[width:]):
            raise InputError(
                f"line {line} has {len(cells)} values, not {width}. Give it one for each column, "
                "and put double quotes around a value that holds the separator."
            )
        rows.append(cells[:width] + [""] * (width - len(cells)))
    return [pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)]


def _create_parse_options(separator: str) -> pyarrow.csv.ParseOptions:
    return pyarrow.csv.ParseOptions(
        delimiter=separator,
        newlines_in_values=True,
        invalid_row_handler=lambda row: "error" if row.text.strip(f' \t"{separator}') else "skip",
    )


def _read_records(data: bytes, separator: str) -> _Records:
    reader = csv.reader(open_lines(data), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            check_column_count(len(cells))
            cells = list(map(str.strip, cells))
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} has a value that is too long, or an open quote.") from None


def _drop_empty_rows(columns: list[pa.Array]) -> list[pa.Array]:
    is_filled = np.zeros(len(columns[0]), bool)
    for cells in columns:
        is_filled |= pc.binary_length(cells).to_numpy() > 0
        if is_filled.all():
            return columns
    mask = pa.array(is_filled)
    return [cells.filter(mask) for cells in columns]
