"""Parse numbers with either decimal mark, thousands separators, and a currency or percent sign."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from csmtl_weka.tables._text_table import (
    SAMPLE_ROW_COUNT,
    TextColumn,
    all_cells_match,
    concatenate_cells,
    find_mismatch,
    match_cells,
)

_GROUP_SPACES = " \u00a0\u202f'\u2019"
_GROUP_MARKS = {".": ",", ",": "."}
_PATTERNS = {
    mark: rf"[+\-\x{{2212}}]?(?:(?:[1-9]\d{{0,2}}(?:[{group}{_GROUP_SPACES}]\d{{3}})+|\d+)"
    rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    for mark, group in _GROUP_MARKS.items()
}
NUMBER_PATTERN = "|".join(_PATTERNS.values())
PLAIN_PATTERN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|(?i:nan)"
# Numbers that are also valid if the point is a thousands separator.
EITHER_MARK_PATTERN = r"[+-]?(?:\d+|[1-9]\d{0,2}\.\d{3})"
# A leading currency sign, a trailing currency or percent sign, and accounting's (5) and 5.00-.
_UNIT_REPLACEMENTS = (
    (r"^([-+\x{2212}(]?)\p{Sc}\p{Zs}*", r"\1"),
    (r"\p{Zs}*[\p{Sc}%](\)?)$", r"\1"),
    (r"^\((.+)\)$", r"-\1"),
    (r"^(.*[.,]\d+)-$", r"-\1"),
)
_FULL_WIDTH_OFFSET = 0xFEE0
# These currencies are written with a decimal point, so $1,234 is not ambiguous.
_POINT_CURRENCIES = ("$", "£", "¥")


@dataclass(frozen=True)
class NumberCandidates:
    """A column's values under each decimal mark that is valid for all of its cells."""

    column: TextColumn
    values_by_mark: dict[str, np.ndarray]

    def get_proven_marks(self) -> set[str]:
        return set(self.values_by_mark) if len(self.values_by_mark) == 1 else set()

    def resolve_values(self, file_marks: Set[str], separator: str | None) -> np.ndarray:
        """Disambiguate 1.234 and 1,234 by `file_marks`, which the file's columns prove."""
        values = self.values_by_mark["." if "." in self.values_by_mark else ","]
        other = self.values_by_mark.get(",", values)
        if other is values or not (differs := (values != other) & ~np.isnan(values)).any():
            return values
        if separator is not None and len(file_marks) == 1:
            return self.values_by_mark[next(iter(file_marks))]
        row = int(differs.argmax())
        if "." not in self.column.cells[row].as_py() or (separator == ";" and not file_marks):
            raise self.column.create_error(
                row,
                "could have decimals or thousands. Write the column without thousands "
                "separators, or with another number of decimals.",
            )
        return values


def parse_plain_floats(cells: pa.Array) -> np.ndarray | None:
    """Parse cells such as -1.5e3, with NaN for null. Return None if any has another form."""
    try:
        # A failing cast is slow, so a sample is tested first.
        cells[:SAMPLE_ROW_COUNT].cast(pa.float64())
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def check_finite(column: TextColumn, values: np.ndarray) -> None:
    if (is_infinite := np.isinf(values)).any():
        row = int(is_infinite.argmax())
        raise column.create_error(row, "is not a finite number. Correct or empty it.")


def parse_plain_numbers(column: TextColumn) -> NumberCandidates | None:
    if (values := parse_plain_floats(column.cells)) is None:
        return None
    check_finite(column, values)
    values_by_mark = {".": values}
    if b"." not in concatenate_cells(column.cells):
        values_by_mark[","] = values
    elif all_cells_match(column.cells, EITHER_MARK_PATTERN):
        values_by_mark[","] = _convert_cells(column.cells, ",")
    return NumberCandidates(column, values_by_mark)


def strip_units(cells: pa.Array) -> pa.Array:
    """Remove units, and normalize signs and digits. Return `cells` itself if none can change."""
    text = concatenate_cells(cells)
    if text.isascii() and not any(sign in text for sign in b"$%(-"):
        return cells
    # The first byte of a full-width character in UTF-8.
    if b"\xef" in text:
        for character in "0123456789.,+-":
            cells = pc.replace_substring(cells, chr(ord(character) + _FULL_WIDTH_OFFSET), character)
    for pattern, replacement in _UNIT_REPLACEMENTS:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def replace_booleans(cells: pa.Array) -> pa.Array:
    """Rewrite true as 1 and false as 0."""
    if b"e" in concatenate_cells(cells).lower():
        for value, word in enumerate(("false", "true")):
            cells = pc.replace_substring_regex(cells, f"(?i)^{word}$", str(value))
    return cells


def parse_formatted_numbers(column: TextColumn, digits: pa.Array) -> NumberCandidates | None:
    """Parse `digits`, the cells without units. Return None if no decimal mark fits them all."""
    marks = [mark for mark, pattern in _PATTERNS.items() if all_cells_match(digits, pattern)]
    if not marks:
        return None
    unit = "" if digits is column.cells else _find_unit(column)
    values_by_mark = {
        mark: _convert_cells(digits, mark) / (100 if unit == "%" else 1) for mark in marks
    }
    for values in values_by_mark.values():
        check_finite(column, values)
    if unit in _POINT_CURRENCIES and "." in marks:
        values_by_mark = dict.fromkeys(marks, values_by_mark["."])
    return NumberCandidates(column, values_by_mark)


def create_number_error(column: TextColumn, digits: pa.Array) -> Exception:
    """Describe the first cell that prevents `parse_formatted_numbers` from succeeding."""
    if (row := find_mismatch(digits, NUMBER_PATTERN)) >= 0:
        return column.create_error(
            row,
            "is not a number, in a column of numbers. Correct or empty it. "
            "If the column holds labels, declare it nominal.",
        )
    return column.create_error(
        max(find_mismatch(digits, pattern) for pattern in _PATTERNS.values()),
        "has another decimal mark than the rows above it. Use one mark.",
    )


def _find_unit(column: TextColumn) -> str:
    """Return the column's one unit, or "". Only a currency may be omitted in some cells."""
    first_row = pc.index(match_cells(column.cells, r".*[\p{Sc}%].*"), True).as_py()
    if first_row < 0:
        return ""
    first_cell = column.cells[first_row : first_row + 1]
    unit = pc.extract_regex(first_cell, r"(?P<unit>[\p{Sc}%])")[0].as_py()["unit"]
    pattern = r"[^\p{Sc}%]*%\)?" if unit == "%" else rf"(?:[^\p{{Sc}}%]|[{unit}])*"
    if (row := find_mismatch(column.cells, pattern)) >= 0:
        raise column.create_error(
            row, "has another unit than the rest of its column. Use one unit."
        )
    return unit


def _convert_cells(cells: pa.Array, mark: str) -> np.ndarray:
    text = concatenate_cells(cells)
    replacements = dict.fromkeys(_GROUP_MARKS[mark] + _GROUP_SPACES, "") | {
        mark: ".",
        "\u2212": "-",
    }
    for old, new in replacements.items():
        if old.encode() in text:
            cells = pc.replace_substring(cells, old, new)
    return convert_plain_floats(cells)


def convert_plain_floats(cells: pa.Array) -> np.ndarray:
    """As `parse_plain_floats`, for cells that are known to match PLAIN_PATTERN."""
    if (values := parse_plain_floats(cells)) is None:
        # Some versions of pyarrow refuse an exponent out of range, as in 1e999.
        return np.array(cells.to_pylist(), float)
    return values
