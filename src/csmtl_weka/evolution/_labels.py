"""Select the labels that a network stores, and match new labels to them."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from csmtl_weka._frames import (
    EncodedFrame,
    format_label,
)
from csmtl_weka.errors import DataWarning, InputError
from csmtl_weka.evolution._checks import format_names
from csmtl_weka.tables import MISSING_VALUES, respell

# The rules for labels are those of LabelSelector and UnknownLabels in Java; see docs/tasks.md.
MAX_LOW_CARDINALITY = 20
_MAX_LOW_CARDINALITY_IF_MOSTLY_UNIQUE = 5
_MIN_ROWS_PER_LABEL = 10
_MAX_SINGLETON_FRACTION = 0.05
_MIN_UNMATCHED_ROWS = 5


def decode_codes(codes: np.ndarray, values: Sequence[float] | np.ndarray) -> np.ndarray:
    """`values[code]` for each code, and NaN for NaN."""
    return np.append(values, np.nan)[np.nan_to_num(codes, nan=-1).astype(np.intp)]


def select_labels(
    name: str, labels: list[str], codes: np.ndarray, is_declared: bool
) -> tuple[list[str], bool]:
    """The labels that get an input, and whether the column is closed."""
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(labels))
    label_count, row_count = np.count_nonzero(counts), counts.sum()
    is_mostly_unique = (
        label_count > _MAX_LOW_CARDINALITY_IF_MOSTLY_UNIQUE and 2 * label_count > row_count
    )
    may_identify = is_mostly_unique or (label_count > MAX_LOW_CARDINALITY and not is_declared)
    min_rows = _MIN_ROWS_PER_LABEL if may_identify else 1
    kept = sorted(labels[index] for index in np.flatnonzero(counts >= min_rows))
    if rare_count := label_count - len(kept):
        subject = (
            f"{rare_count} of the {label_count} labels of column {name!r}, which count as missing"
            if kept
            else f"column {name!r}"
        )
        advice = (
            " To use every label, declare the column nominal (--nominal, or X.attrs['nominal'])."
        )
        _warn_of_data(
            f"Left out {subject}: a label with fewer than {min_rows} rows could identify a person."
            + ("" if is_mostly_unique else advice)
        )
    # Good-Turing: the fraction of rows with a unique label estimates the chance of a new one.
    has_few_singletons = np.sum(counts == 1) <= _MAX_SINGLETON_FRACTION * row_count
    return kept, bool(len(kept) > 1 and not rare_count and has_few_singletons)


def get_labels(frame: EncodedFrame, index: int) -> tuple[np.ndarray, list[str]]:
    """A column as codes and labels, also if it holds numbers."""
    values, labels = frame.values[:, index], frame.types[index]
    if isinstance(labels, list):
        return values, labels
    codes, numbers = pd.factorize(values)
    return np.where(codes < 0, np.nan, codes), list(map(format_label, numbers))


def match_labels(labels: list[str], known: list[str]) -> np.ndarray:
    indices = pd.Index(known, dtype=object).get_indexer(respell(labels, known))
    return np.where(indices < 0, np.nan, indices)


def check_unknown_labels(
    name: str,
    labels: list[str],
    codes: np.ndarray,
    known: list[str],
    known_codes: np.ndarray,
    is_closed: bool,
    is_text: bool,
) -> None:
    is_label = decode_codes(codes, [label.strip() not in MISSING_VALUES for label in labels]) == 1
    unknown_codes = codes[is_label & np.isnan(known_codes)].astype(np.intp)
    if not len(unknown_codes):
        return
    unknown = [labels[code] for code in np.unique(unknown_codes)]
    is_recoded = (
        len(unknown) > 1
        or len(unknown_codes) >= _MIN_UNMATCHED_ROWS
        or not is_text
        or any(_is_abbreviation(unknown[0], label) for label in known)
    )
    if is_closed and is_recoded and np.isnan(known_codes).all():
        raise InputError(
            f"Column {name!r} has the labels {format_names(unknown)}, but the model's are "
            f"{format_names(known)}. Use the model's labels, or leave the cells empty."
        )
    _warn_of_data(
        f"Column {name!r} has a label that the model does not know in {len(unknown_codes)} of "
        f"{len(codes)} rows, where it counts as missing: {format_names(unknown)}."
    )


def _is_abbreviation(first: str, second: str) -> bool:
    shorter, longer = sorted((first.lower(), second.lower()), key=len)
    return shorter.isalpha() and longer.startswith(shorter)


def _warn_of_data(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=5)
