"""Markdown that also reads well in a terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from tabulate import tabulate


def format_markdown_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    return tabulate(
        rows,
        header,
        "pipe",
        disable_numparse=True,
        colalign=("left", *["right"] * (len(header) - 1)),
    )
