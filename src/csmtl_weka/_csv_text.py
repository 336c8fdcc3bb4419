"""Format the cells of a CSV file. It imports no library, so that a short command starts quickly."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

# A lone sign and a signed number are not formulas. Apostrophes before a formula are escaped too,
# so that `unescape_formula` inverts `escape_formula`.
_FORMULA = re.compile(r"'*+(?![-+](?:[\d.]++(?:[eE][-+]?\d++)?)?\Z)(?:[\t\r]|\s*+[-=+@])", re.ASCII)


def escape_formula(text: str) -> str:
    """Prevent formula injection with a leading apostrophe, by the rule of Java's FormulaGuard."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def quote_csv(text: str) -> str:
    text = escape_formula(text)
    return '"' + text.replace('"', '""') + '"' if re.search("[\"',;|\t\r\n]", text) else text


def format_number(value: float) -> str:
    """Return the shortest text that parses to the finite `value`, in pyarrow's notation."""
    number = Decimal(repr(value)).normalize()
    return format(number, "f" if -7 < number.adjusted() < 10 else "e")


def format_csv(columns: Mapping[str, Sequence[str | float]]) -> str:
    """Return what `write_csv` writes for these columns, which have no missing value."""
    return "".join(
        ",".join(quote_csv(cell) if isinstance(cell, str) else format_number(cell) for cell in row)
        + "\n"
        for row in (columns, *zip(*columns.values(), strict=True))
    )
