"""Distinguish the header row from titles above it and data below it."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import compress, pairwise, zip_longest
from statistics import median_low

from csmtl_weka.errors import InputError
from csmtl_weka.tables._name_normalizer import are_decimals, normalize_name, parse_decimal
from csmtl_weka.tables._text_table import MISSING_VALUES, Row

# This many measurements are unlikely to be monotonic by chance.
_MIN_MONOTONIC_NAMES = 8


def find_header_index(rows: Sequence[Row], known_names: Iterable[str]) -> int:
    """Find the first row that has mostly known names, or else a name for each used column."""
    if not rows:
        raise InputError("it is empty.")
    body = rows[len(rows) // 2 :]
    width = median_low(map(len, body))
    used = set(compress(range(width), map(any, zip_longest(*body))))
    # R and pandas leave the column of row names unnamed.
    required = used - {0} if len(used) > 1 else used
    known = set(map(normalize_name, known_names))
    for index, row in enumerate(rows if known else ()):
        filled = {i for i, cell in enumerate(row) if cell}
        if 2 * sum(normalize_name(row[i]) in known for i in filled) > len(used | filled):
            return index
    partial_index = None
    for index, row in enumerate(rows):
        filled = {i for i, cell in enumerate(row) if cell}
        if required <= filled:
            if not _is_data_row(row, rows[index + 1 :]) and (
                partial_index is None or all(parse_decimal(cell) is None for cell in row)
            ):
                return index
            break
        if partial_index is None and 2 * len(filled) > len(used):
            partial_index = index
    if partial_index is None or _is_data_row(rows[partial_index], rows[partial_index + 1 :]):
        raise InputError("it has no header. Add a first row that names each column.")
    return partial_index


def _is_data_row(row: Row, rows_below: Sequence[Row]) -> bool:
    """A row is data if most of its words recur below it, or if it has unordered numbers."""
    numbers, word_count, repeated_count = [], 0, 0
    for i, cell in enumerate(row):
        if (value := parse_decimal(cell)) is not None:
            numbers.append(value)
        elif cell not in MISSING_VALUES:
            cells = {other[i] for other in rows_below if i < len(other)}.difference(MISSING_VALUES)
            if cells and are_decimals(cells):
                return False
            word_count += 1
            repeated_count += cell in cells
    return 2 * repeated_count > word_count or not _are_numeric_names(numbers)


def _are_numeric_names(numbers: list[Decimal]) -> bool:
    """Indices, years and wavelengths are names: evenly spaced, or many and monotonic."""
    if len(numbers) < 3:
        return numbers == list(range(len(numbers)))
    steps = {after - before for before, after in pairwise(numbers)}
    is_monotonic = min(steps) > 0 or max(steps) < 0
    return is_monotonic and (len(numbers) >= _MIN_MONOTONIC_NAMES or len(steps) == 1)
