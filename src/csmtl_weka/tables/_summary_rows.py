"""Reject tables with rows of totals, subtotals or averages, which would train as outliers.

A candidate row has a keyword, has a missing label, or is the last row. It is a summary row if its
numbers are the sums or means of other rows, and a coincidence is improbable. Java's SummaryRows has
the same rules.
"""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from csmtl_weka.errors import InputError
from csmtl_weka.tables._text_table import RowLocator

_TOTAL = r"(?:grand |sub[- ]?)?totals?|sum|summe|gesamt"
_AVERAGE = r"averages?|avg|mean|median|mittelwert|moyenne"
_KEYWORD = re.compile(rf"\b(?:{_TOTAL}|{_AVERAGE}|overall|all)\b")
_KEYWORD_STEMS = "total sum gesamt average avg mean median mittelwert moyenne all".split()
_FOOTER_TOTAL = re.compile(f"(?:{_TOTAL}):?")
_FOOTER_AVERAGE = re.compile(f"(?:{_AVERAGE}):?")
_FOOTER_ROW_COUNT = 5
# In a shorter table, an ordinary label "average" may well occur only once, near the end.
_MIN_ROWS_FOR_AVERAGE = 20
_MAX_CANDIDATES = 9
_MAX_DECIMALS = 9
_INTEGER_TOLERANCE = 1e-6
# The maximum probability of a coincidence: for one row, and jointly for each kind of candidate.
_ROW_THRESHOLD = 0.05
_KEYWORD_FOOTER_THRESHOLD = 0.5
_MARKED_FOOTER_THRESHOLD = 0.02
_MARKED_THRESHOLD = 1e-3
_LAST_ROW_THRESHOLD = 1e-4


def check_footer(cells: pa.Array, known_labels: Sequence[str], locate_row: RowLocator) -> None:
    """Reject a label such as Total that occurs only in one of the last rows."""
    start = max(0, len(cells) - _FOOTER_ROW_COUNT)
    for row, text in enumerate(cells[start:].to_pylist(), start):
        is_keyword = _FOOTER_TOTAL.fullmatch(text.lower()) or (
            len(cells) >= _MIN_ROWS_FOR_AVERAGE and _FOOTER_AVERAGE.fullmatch(text.lower())
        )
        if is_keyword and text not in known_labels and pc.equal(cells, text).true_count == 1:
            raise _create_error(locate_row(row))


def check_summary_rows(
    numbers: Sequence[np.ndarray], labels: Sequence[pd.Categorical], locate_row: RowLocator
) -> None:
    """Reject a row whose values in the columns `numbers` aggregate those of other rows."""
    for rows, threshold, allow_mismatches in _find_candidates(numbers, labels) if numbers else ():
        is_data = np.ones(len(numbers[0]), bool)
        is_data[rows] = False
        tested, matches, start = rows[:_MAX_CANDIDATES].tolist(), {}, 0
        for row in tested:
            # A subtotal covers the rows since the previous candidate, and a total all rows.
            blocks: list[slice | np.ndarray] = [slice(start, row)]
            if start > 0 or row + 1 < len(is_data):
                blocks.append(is_data)
            chance = min(_compute_row_chance(numbers, row, b, allow_mismatches) for b in blocks)
            if chance < max(threshold, _ROW_THRESHOLD):
                matches[row] = chance
            start = row + 1
        if 2 * len(matches) > len(tested) and math.prod(matches.values()) < threshold:
            raise _create_error(locate_row(min(matches)))


def _find_candidates(
    numbers: Sequence[np.ndarray], labels: Sequence[pd.Categorical]
) -> Iterator[tuple[np.ndarray, float, bool]]:
    """Yield sets of row indices, each with its threshold and whether some cells may differ."""
    last_row = len(numbers[0]) - 1
    # Rows of notes may follow a total.
    for _ in range(min(last_row, _FOOTER_ROW_COUNT)):
        if not all(math.isnan(values[last_row]) for values in numbers):
            break
        last_row -= 1
    for column in labels:
        codes = column.codes[: last_row + 1]
        if keyword_codes := _find_keyword_codes(column.categories):
            rows = np.flatnonzero(np.isin(codes, keyword_codes))
            yield rows, _MARKED_THRESHOLD, True
            if len(rows) == 1 and rows[0] == last_row:
                is_long = len(column) >= _MIN_ROWS_FOR_AVERAGE
                threshold = _KEYWORD_FOOTER_THRESHOLD if is_long else _MARKED_FOOTER_THRESHOLD
                yield rows, threshold, False
        if _ends_in_only_singleton(codes):
            yield np.array([last_row]), _MARKED_FOOTER_THRESHOLD, False
        if codes.min() < 0:
            rows = np.flatnonzero(codes < 0)
            is_footer = rows[0] == last_row
            yield rows, _MARKED_FOOTER_THRESHOLD if is_footer else _MARKED_THRESHOLD, False
    yield np.array([last_row]), _LAST_ROW_THRESHOLD, False


def _ends_in_only_singleton(codes: np.ndarray) -> bool:
    """Whether the last label occurs once, and every other label recurs."""
    if codes[-1] < 0 or np.count_nonzero(codes == codes[-1]) > 1:
        return False
    return np.count_nonzero(np.bincount(codes[codes >= 0]) == 1) == 1


def _find_keyword_codes(categories: pd.Index) -> list[int]:
    labels = np.asarray(categories).tolist()
    joined = "".join(labels).lower()
    # Substring searches are much faster than the pattern.
    if not any(keyword in joined for keyword in _KEYWORD_STEMS):
        return []
    return [code for code, label in enumerate(labels) if _KEYWORD.search(label.lower())]


def _compute_row_chance(
    numbers: Sequence[np.ndarray], row: int, block: slice | np.ndarray, allow_mismatches: bool
) -> float:
    """Estimate the probability that `row` aggregates `block` by chance, or return 1 if it does not.

    With `allow_mismatches`, it is enough that half of the row's numbers are aggregates.
    """
    chance, balance = 1.0, 0
    for values in numbers:
        if not math.isnan(value := float(values[row])):
            cell_chance = _compute_cell_chance(value, values[block])
            if cell_chance is None and not allow_mismatches:
                return 1
            chance *= cell_chance or 1
            balance += -1 if cell_chance is None else 1
    return chance if balance >= 0 else 1


def _compute_cell_chance(value: float, block: np.ndarray) -> float | None:
    """Return None unless `value` is the rounded sum or mean of `block`."""
    with np.errstate(over="ignore", invalid="ignore"):
        if math.isnan(total := float(block.sum())):
            block = block[~np.isnan(block)]
            total = float(block.sum())
    if len(block) < 2:
        return None
    decimals = next((d for d in range(_MAX_DECIMALS) if round(value, d) == value), _MAX_DECIMALS)
    tolerance = 0.5 * 10.0**-decimals + 1e-9 * abs(value)
    # A spreadsheet sums unrounded values, so their rounding errors accumulate.
    sum_tolerance = tolerance * (math.sqrt(len(block)) if decimals else 1)
    if abs(value - total / len(block)) > tolerance:
        if not abs(value - total) <= sum_tolerance:
            return None
        tolerance = sum_tolerance
    low, high = float(block.min()), float(block.max())
    if value == (low + high) / 2:
        # A constant column, or the center point of a designed experiment.
        return 1
    chance = 2 * tolerance / (max(high, value) - min(low, value))
    if not low <= value <= high:
        chance /= len(block)
    chance = min(1, max(chance, float(np.mean(np.abs(block - value) <= tolerance))))
    # Only one of the values can have more decimals than all others, so an ordinary row rarely does.
    scaled = block * 10.0 ** (decimals - 1)
    if decimals and (np.abs(scaled - np.rint(scaled)) < _INTEGER_TOLERANCE).all():
        chance /= len(block)
    return chance


def _create_error(location: str) -> InputError:
    return InputError(
        f"{location} is a summary row, such as a total or an average. Delete all such rows. "
        "If it is data, use ARFF."
    )
