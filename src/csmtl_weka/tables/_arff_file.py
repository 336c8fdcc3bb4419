"""Read ARFF text into a frame."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from csmtl_weka.errors import InputError
from csmtl_weka.tables._arff_syntax import (
    Attribute,
    parse_attribute,
    parse_row,
    tokenize_line,
    unquote,
)
from csmtl_weka.tables._column_parser import create_frame
from csmtl_weka.tables._date_parser import parse_dates, parse_with_format
from csmtl_weka.tables._instance_weights import set_weights
from csmtl_weka.tables._label_parser import create_categorical
from csmtl_weka.tables._name_normalizer import respell
from csmtl_weka.tables._number_parser import (
    PLAIN_PATTERN,
    check_finite,
    convert_plain_floats,
    parse_plain_floats,
    replace_booleans,
)
from csmtl_weka.tables._read_options import ColumnSpec, ReadOptions
from csmtl_weka.tables._text_source import (
    check_cell_count,
    check_column_count,
    check_utf8,
    open_lines,
    slice_from_line,
)
from csmtl_weka.tables._text_table import (
    TextColumn,
    concatenate_cells,
    factorize,
    find_first_row,
    find_mismatch,
    match_cells,
    split_columns,
)

_BATCH_ROWS = 10_000

# Each attribute's tokens, with their quotes, and the instance weights.
_Body = tuple[Iterable[pa.Array], Sequence[float]]


def read_arff(data: bytes, options: ReadOptions) -> pd.DataFrame:
    # Comments need not be UTF-8, and they would rule out the fast path.
    data = re.sub(rb"(?m)^%.*", b"", data) if b"%" in data else data
    check_utf8(data)
    relation, attributes, start = _parse_header(data)
    specs = options.resolve_columns([attribute.name for attribute in attributes])
    if next(_tokenize_lines(data, start), None) is None:
        raise InputError("it has a header but no rows.")

    def locate_row(row: int) -> str:
        return f"line {next(islice(_tokenize_lines(data, start), row, None))[0]}"

    columns, weights = _split_plain_body(data, start, len(specs)) or _parse_body(
        data, start, attributes
    )
    values, row_count = {}, 0
    for index, (spec, attribute, cells) in enumerate(zip(specs, attributes, columns, strict=True)):
        row_count = len(cells)
        if spec.kind != "skip":
            values[spec.name] = _parse_column(
                TextColumn(spec.name, cells, locate_row), attribute, spec
            )
        if attribute.kind == "nominal" and spec.kind in ("infer", "nominal"):
            specs[index] = spec._replace(is_declared=True)
    frame = create_frame(values, specs, row_count, options)
    frame.attrs["relation"] = relation
    if set(weights) - {1.0}:
        set_weights(frame, weights)
    return frame


def _tokenize_lines(data: bytes, start: int) -> Iterator[tuple[int, list[str]]]:
    for line_number, line in islice(enumerate(open_lines(data), 1), start - 1, None):
        if tokens := tokenize_line(line):
            yield line_number, tokens


def _parse_header(data: bytes) -> tuple[str, list[Attribute], int]:
    """Return the relation name, the attributes and the line number after @data."""
    relation = ""
    attributes: list[Attribute] = []
    for line_number, (keyword, *tokens) in _tokenize_lines(data, 1):
        try:
            match keyword.lower():
                case "@relation":
                    relation = " ".join(map(unquote, tokens))
                case "@attribute":
                    attributes.append(parse_attribute(tokens))
                case "@data" if attributes and not tokens:
                    return relation, attributes, line_number + 1
                case _:
                    raise InputError(f"an ARFF header needs @attribute here, not {keyword[:40]!r}.")
        except InputError as error:
            raise InputError(f"line {line_number}: {error}") from None
        check_column_count(len(attributes))
    raise InputError("it ends before its @data line.")


def _split_plain_body(data: bytes, start: int, width: int) -> _Body | None:
    """The fast path: split at commas. Return None unless each cell is then exactly one token."""
    body = slice_from_line(data, start)
    with suppress(pa.ArrowInvalid):
        columns = split_columns(body, width, pyarrow.csv.ParseOptions(quote_char=False))
        for i, cells in enumerate(columns):
            text = concatenate_cells(cells)
            if any(byte in text for byte in b" \t{}%'\"") or pc.equal(cells, "").true_count:
                columns[i] = pc.ascii_trim_whitespace(cells)
                if match_cells(columns[i], r"""[^\s{}%'"]+|'[^'\\]*'|"[^"\\]*\"""").false_count:
                    return None
        return columns, ()
    return None


def _parse_body(data: bytes, start: int, attributes: Sequence[Attribute]) -> _Body:
    width = len(attributes)
    weights, sizes, indices = array("d"), array("q"), array("i")
    dense_indices = array("i", range(width))
    batches = []
    lines = _tokenize_lines(data, start)
    while batch := list(islice(lines, _BATCH_ROWS)):
        texts: list[str] = []
        for line_number, tokens in batch:
            try:
                sparse_indices, values, weight = parse_row(tokens, width)
            except InputError as error:
                raise InputError(f"line {line_number}: {error}") from None
            texts += values
            indices.extend(dense_indices if sparse_indices is None else sparse_indices)
            sizes.append(len(values))
            weights.append(weight)
        check_cell_count(len(weights), width)
        batches.append(pa.array(texts, pa.string()))
    cells = pa.concat_arrays(batches)
    row_indices = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    ends = np.bincount(indices, minlength=width).cumsum()

    def build_column(attribute: Attribute, entries: np.ndarray) -> pa.Array:
        cell_indices = np.full(len(weights), len(entries))
        cell_indices[row_indices[entries]] = np.arange(len(entries))
        default = pa.array([_get_sparse_default(attribute)])
        return pa.concat_arrays([cells.take(entries), default]).take(cell_indices)

    entries_by_column = np.split(np.argsort(indices, kind="stable"), ends[:-1])
    return map(build_column, attributes, entries_by_column), weights


def _get_sparse_default(attribute: Attribute) -> str:
    """Return the token for WEKA's value 0, which a sparse row omits."""
    if attribute.kind == "numeric":
        return "0"
    if attribute.kind == "date":
        text = pd.Timestamp(0, tz="UTC").strftime(attribute.date_format)
    elif attribute.labels:
        text = attribute.labels[0]
    else:
        return "?"
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def _parse_column(column: TextColumn, attribute: Attribute, spec: ColumnSpec) -> Any:
    if spec.kind == "text":
        codes, texts = _unquote_cells(column)
        return pd.array(texts, "string").take(codes)
    column = column.with_nulls(pc.equal(column.cells, "?"))
    kind = attribute.kind if spec.kind == "infer" else spec.kind
    if kind == "date" and attribute.kind == "date":
        return _parse_declared_dates(column, attribute.date_format)
    if kind == "numeric":
        return _parse_floats(column, accepts_booleans=attribute.kind != "numeric")
    codes, labels = _unquote_cells(column)
    if kind == "date":
        cells = pa.array(labels, pa.string()).take(pa.array(codes, mask=codes < 0))
        return parse_dates(TextColumn(column.name, cells, column.locate_row), required=True)
    if attribute.kind == "nominal":
        indices = pd.Index(attribute.labels, dtype=object).get_indexer(labels)
        if (indices < 0).any():
            row = find_first_row(codes, indices.argmin())
            raise column.create_error(
                row, "is not declared among its labels. Correct or declare it."
            )
        if not spec.known_labels:
            codes, labels = np.append(indices, -1)[codes], list(attribute.labels)
    labels = respell(labels, spec.known_labels, match_fractions=not spec.is_declared)
    return create_categorical(codes, labels, spec.known_labels, missing_values=())


def _unquote_cells(column: TextColumn) -> tuple[np.ndarray, list[str]]:
    """Factorize the column, and remove the quotes of the distinct tokens."""
    codes, tokens = factorize(column.cells)
    texts = []
    for code, token in enumerate(tokens):
        try:
            texts.append(unquote(token))
        except InputError as error:
            raise InputError(f"{column.locate_row(find_first_row(codes, code))}: {error}") from None
    return codes, texts


def _parse_floats(column: TextColumn, *, accepts_booleans: bool) -> np.ndarray:
    if (values := parse_plain_floats(column.cells)) is None:
        unquoted = pc.replace_substring_regex(column.cells, """^['"](.+)['"]$""", r"\1")
        if accepts_booleans:
            unquoted = replace_booleans(unquoted)
        if (values := parse_plain_floats(unquoted)) is None:
            if (row := find_mismatch(unquoted, PLAIN_PATTERN)) >= 0:
                raise column.create_error(
                    row, "is not a number. Correct it, or write ? if it is missing."
                )
            values = convert_plain_floats(unquoted)
    check_finite(column, values)
    return values


def _parse_declared_dates(column: TextColumn, date_format: str) -> pd.DatetimeIndex:
    codes, texts = _unquote_cells(column)
    series = pd.Series(texts, dtype=object)
    try:
        dates = parse_with_format(series, date_format)
        if "%y" in date_format:
            # SimpleDateFormat's yy also accepts a full year.
            dates = dates.fillna(parse_with_format(series, date_format.replace("%y", "%Y")))
    except (ValueError, re.error):
        raise InputError(f"column {column.name!r} has a date format that is not valid.") from None
    if dates.isna().any():
        row = find_first_row(codes, dates.isna().argmax())
        raise column.create_error(
            row, "does not fit the attribute's date format. Correct one of them."
        )
    return pd.DatetimeIndex(dates.array.take(codes, allow_fill=True))
