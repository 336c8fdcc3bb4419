"""Decide whether a column that is not all numbers holds labels, or numbers with typos."""

import pyarrow as pa
import pyarrow.compute as pc

from csmtl_weka.tables._number_parser import NUMBER_PATTERN
from csmtl_weka.tables._text_table import all_cells_match, match_cells

# A number with a qualifier that is not parsed: <5, 5- or 5 kg.
_QUANTITY_PATTERN = r"[-<>]? ?\d+(?:[.,]\d{3}){0,6}(?:[.,]\d+)?(?:[ \x{a0}]?-| \pL+)?"
# The maximum number of distinct values in an ordinal scale such as 1, 2, 3, more.
_MAX_SCALE_LEVELS = 10


def is_nominal(cells: pa.Array) -> bool:
    """`cells` has nulls for missing values, and no currency or percent signs."""
    texts, counts = cells.drop_null().value_counts().flatten()
    is_number = match_cells(texts, NUMBER_PATTERN)
    is_quantity = pc.or_(is_number, match_cells(texts, _QUANTITY_PATTERN))
    if max(is_quantity.true_count, is_quantity.false_count) > _MAX_SCALE_LEVELS:
        return is_quantity.false_count > _MAX_SCALE_LEVELS
    word_counts = counts.filter(pc.invert(is_number)).to_numpy()
    if word_counts.sum() >= counts.filter(is_number).to_numpy().sum():
        return True
    # Among integers, a word that occurs once is a typo, and one that recurs is a level.
    return all_cells_match(texts.filter(is_number), r"[^.,]+") and 1 not in word_counts
