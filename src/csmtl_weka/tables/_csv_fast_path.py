"""The fast path for CSV: pyarrow converts plain numbers while it splits the rows.

It returns None on any error, and wherever the text of a number could affect the result. The general
path then produces the frame or the message.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from csmtl_weka.errors import InputError
from csmtl_weka.tables._chunks import map_in_threads
from csmtl_weka.tables._column_parser import check_values, parse_columns, set_attrs
from csmtl_weka.tables._name_normalizer import clean_texts
from csmtl_weka.tables._number_parser import EITHER_MARK_PATTERN, PLAIN_PATTERN
from csmtl_weka.tables._read_options import ColumnSpec, ReadOptions
from csmtl_weka.tables._text_table import (
    BLOCK_BYTES,
    MISSING_VALUES,
    Row,
    TextTable,
    all_cells_match,
    concatenate_cells,
    trim_cells,
)

_TYPE_SAMPLE_ROWS = 8
_PLAIN, _EITHER_MARK = (
    {mark: re.compile(pattern.replace(r"\.", f"[{mark}]"), re.ASCII) for mark in ".,"}
    for pattern in (PLAIN_PATTERN, EITHER_MARK_PATTERN)
)


def try_fast_path(
    chunks: list[memoryview],
    line_count: int,
    header: list[str],
    sample: Sequence[Row],
    separator: str,
    options: ReadOptions,
) -> pd.DataFrame | None:
    """Parse `chunks`, which have `line_count` lines and start with the rows `sample`."""
    with suppress(pa.ArrowInvalid, InputError):
        specs = options.resolve_columns(clean_texts(header))
        # A decimal comma needs proof, as does a point between semicolons, where 1.234 may be 1234.
        for mark in "." if separator == "," else ",.":
            numeric, is_proven = _guess_numeric_columns(specs, sample[:_TYPE_SAMPLE_ROWS], mark)
            if is_proven or (mark == "." and separator != ";"):
                break
        else:
            return None
        if not numeric:
            return None
        values, texts = _parse_chunks(chunks, line_count, len(header), numeric, separator, mark)
        skipped = [cells for index, cells in texts.items() if specs[index].kind == "skip"]
        if not is_proven and any(b"," in concatenate_cells(cells) for cells in skipped):
            return None
        if not _may_have_empty_rows(values, list(texts.values())):
            table = TextTable(header, list(map(texts.get, range(len(header)))), str, separator)
            return _create_frame(values, table, specs, mark, options)
    return None


def _guess_numeric_columns(
    specs: Sequence[ColumnSpec], rows: Sequence[Row], mark: str
) -> tuple[list[int], bool]:
    """Return the indices of columns of plain numbers, and whether any number proves `mark`."""
    columns = zip_longest(*rows, fillvalue="")
    numbers = {
        index: present
        for index, (spec, cells) in enumerate(zip(specs, columns, strict=False))
        if spec.kind in ("infer", "numeric")
        and (present := set(cells).difference(MISSING_VALUES))
        and all(map(_PLAIN[mark].fullmatch, present))
    }
    cells = chain.from_iterable(numbers.values())
    return list(numbers), any(mark in c and not _EITHER_MARK[mark].fullmatch(c) for c in cells)


def _parse_chunks(
    chunks: list[memoryview],
    line_count: int,
    column_count: int,
    numeric: list[int],
    separator: str,
    mark: str,
) -> tuple[np.ndarray, dict[int, pa.Array]]:
    """Return the `numeric` columns as a matrix, and the other columns by index.

    Parsing chunk by chunk reuses pyarrow's memory. Page faults would cost as much as the parsing.
    """
    others = sorted({*range(column_count)} - {*numeric})
    types = dict.fromkeys(map(str, range(column_count)), pa.float64())
    types.update(dict.fromkeys(map(str, others), pa.string()))
    options = (
        pyarrow.csv.ReadOptions(
            column_names=list(types), block_size=BLOCK_BYTES, use_threads=False
        ),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=types, null_values=MISSING_VALUES, check_utf8=False, decimal_point=mark
        ),
    )

    def convert_batch(batch: pa.RecordBatch) -> tuple[np.ndarray, list[pa.Array]]:
        numbers = batch.select(numeric)
        matrix = numbers.to_tensor(null_to_nan=True, row_major=False).to_numpy()
        non_finite_count = matrix.size - np.count_nonzero(np.isfinite(matrix))
        if non_finite_count and non_finite_count > sum(c.null_count for c in numbers.columns):
            raise InputError("it has a number that is not finite.")
        return matrix, [trim_cells(batch.column(index)) for index in others]

    def parse_chunk(chunk: memoryview) -> list[tuple[np.ndarray, list[pa.Array]]]:
        with pyarrow.csv.open_csv(pa.BufferReader(chunk), *options) as batches:
            return [convert_batch(batch) for batch in batches if len(batch)]

    values, row_count, texts = np.empty((line_count, len(numeric)), order="F"), 0, []
    for matrix, cells in chain.from_iterable(map_in_threads(parse_chunk, chunks)):
        values[row_count : row_count + len(matrix)] = matrix
        row_count += len(matrix)
        texts.append(cells)
    columns = map(pa.concat_arrays, zip(*texts, strict=True))
    return values[:row_count], dict(zip(others, columns, strict=True))


def _create_frame(
    values: np.ndarray, table: TextTable, specs: list[ColumnSpec], mark: str, options: ReadOptions
) -> pd.DataFrame | None:
    parsed = parse_columns(table, specs, options)
    for spec, cells in zip(specs, table.columns, strict=True):
        # Another decimal mark here would change the meaning of 1.234 in the other columns.
        if isinstance(numbers := parsed.get(spec.name), np.ndarray) and not all_cells_match(
            cells.filter(~np.isnan(numbers)), _PLAIN[mark].pattern
        ):
            return None
    check_values(table, [*values.T, *parsed.values()])
    names = [spec.name for spec in specs if spec.kind != "skip"]
    frame = _assemble_frame(names, values, parsed)
    set_attrs(frame, specs, options)
    return frame


def _assemble_frame(names: list[str], matrix: np.ndarray, parsed: dict[str, Any]) -> pd.DataFrame:
    """The columns of `matrix` are the `names` that `parsed` lacks."""
    numeric = [index for index, name in enumerate(names) if name not in parsed]
    try:
        from pandas.api.internals import create_dataframe_from_blocks
    except ImportError:
        # Before pandas 3.
        parsed = parsed | {names[i]: values for i, values in zip(numeric, matrix.T, strict=True)}
        return pd.DataFrame(parsed, columns=names)
    blocks = [(matrix.T, np.array(numeric))]
    for index, name in enumerate(names):
        if (values := parsed.get(name)) is not None:
            is_extension = isinstance(values, pd.api.extensions.ExtensionArray)
            blocks.append(
                (values if is_extension else np.array(values, ndmin=2), np.array([index]))
            )
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(len(matrix)), pd.Index(names))


def _may_have_empty_rows(values: np.ndarray, texts: list[pa.Array]) -> bool:
    """NaN does not distinguish an empty cell from NA."""
    if not len(rows := np.flatnonzero(np.isnan(values[:, 0]))):
        return False
    rows = rows[np.isnan(values[rows]).all(axis=1)]
    for cells in texts:
        if len(rows):
            rows = rows[pc.binary_length(cells.take(rows)).to_numpy() == 0]
    return len(rows) > 0
