"""Build a categorical column, merging spellings of one label such as Male and male."""

import re
from collections.abc import Sequence
from itertools import compress, count, pairwise, repeat

import numpy as np
import pandas as pd
import pyarrow as pa

from csmtl_weka.tables._name_normalizer import (
    clean_texts,
    is_case_sensitive,
    normalize_name,
    respell,
)
from csmtl_weka.tables._read_options import ColumnSpec
from csmtl_weka.tables._text_table import MISSING_VALUES, TextColumn, factorize, find_first_row

# With more labels than this, and under two rows for each, a column holds identifiers or free text.
_MIN_IDENTIFIER_COUNT = 100
_MAX_CODE_LENGTH = 4
_MISSING_VALUES = frozenset(MISSING_VALUES)
_NOT_PLAIN = re.compile(r"\n[^a-z]")
# pandas 3 stores strings in Arrow arrays, and pandas 2 as objects.
_from_arrow = getattr(pd.Index([], dtype=str).dtype, "__from_arrow__", pa.Array.to_pylist)
# Pairs of single letters that abbreviate words, so that their case has no meaning.
_ABBREVIATIONS = ({"y", "n"}, {"m", "f"}, {"t", "f"})


def parse_plain_labels(cells: pa.Array, spec: ColumnSpec) -> pd.Categorical | None:
    """The fast path for ASCII words that need no cleaning or merging. Return None for others.

    It tests only the distinct texts, joined into one string, and keeps them in Arrow's memory.
    """
    first_cell = cells[0].as_py() if len(cells) else ""
    if spec.known_labels or cells.null_count or first_cell.lstrip("+-.")[:1].isdigit():
        return None
    encoded = cells.dictionary_encode()
    dictionary, texts = encoded.dictionary, encoded.dictionary.to_pylist()
    codes = encoded.indices.to_numpy()
    if not _MISSING_VALUES.isdisjoint(texts):
        is_label = np.array([text not in _MISSING_VALUES for text in texts])
        codes = np.where(is_label, is_label.cumsum() - 1, -1).astype(np.int32).take(codes)
        dictionary, texts = dictionary.filter(is_label), list(compress(texts, is_label))
    joined = "\n".join(["", *texts, ""])
    if not (texts and joined.isascii()) or joined.count("\n") != len(texts) + 1:
        return None
    joined = joined.lower()
    if _NOT_PLAIN.search(joined, 0, len(joined) - 1):
        return None
    # "no." equals "no", "Jan 2, 2024" is a date, and "Infinity" is a number.
    if ".\n" in joined or ", " in joined or "\ninf" in joined or "\nnan\n" in joined:
        return None
    if not _are_identifiers(len(texts), codes) and len(set(joined.split("\n"))) <= len(texts):
        return None
    return _from_codes(codes, dictionary)


def parse_labels(column: TextColumn, spec: ColumnSpec) -> pd.Categorical:
    codes, texts = factorize(column.cells)
    labels = respell(clean_texts(texts), spec.known_labels, match_fractions=not spec.is_declared)
    if not _are_identifiers(len(labels), codes):
        labels = _merge_spellings(labels, codes, column, spec)
    return create_categorical(codes, labels, spec.known_labels, MISSING_VALUES)


def create_categorical(
    codes: np.ndarray, labels: list[str], known: Sequence[str], missing_values: Sequence[str]
) -> pd.Categorical:
    """Recode indices into `labels`, with -1 for missing, to `known` and then the other labels."""
    distinct = dict.fromkeys([*known, *labels])
    for text in set(missing_values).difference(known):
        distinct.pop(text, None)
    if (categories := list(distinct)) != labels:
        indices = dict(zip(categories, count()))
        codes = np.array([*map(indices.get, labels, repeat(-1)), -1], np.int32).take(codes)
    return _from_codes(codes, pa.array(categories, pa.string()))


def _from_codes(codes: np.ndarray, categories: pa.Array) -> pd.Categorical:
    index = pd.Index(_from_arrow(categories), copy=False)
    # The public constructor hashes the categories again, which costs more than parsing them.
    create_dtype = getattr(pd.CategoricalDtype, "_from_fastpath", pd.CategoricalDtype)
    return pd.Categorical.from_codes(codes, dtype=create_dtype(index, False), validate=False)


def _are_identifiers(label_count: int, codes: np.ndarray) -> bool:
    return label_count > _MIN_IDENTIFIER_COUNT and 2 * label_count > int((codes >= 0).sum())


def _merge_spellings(
    labels: list[str], codes: np.ndarray, column: TextColumn, spec: ColumnSpec
) -> list[str]:
    """Replace each label with the most frequent one that has the same normalized name."""
    keys = list(map(normalize_name, labels))
    if len(set(keys)) == len(keys):
        return labels
    known = set(spec.known_labels)
    counts = np.bincount(codes + 1, minlength=len(labels) + 1)[1:]
    # The last assignment to a key wins: a known label, else the most frequent, else the first.
    order = sorted(range(len(labels)), key=lambda i: (labels[i] in known, counts[i], -i))
    spellings = {keys[i]: labels[i] for i in order if labels[i] not in MISSING_VALUES}
    merged = labels.copy()
    for code, (key, label) in enumerate(zip(keys, labels, strict=True)):
        if label in known or label in MISSING_VALUES or (spelling := spellings[key]) == label:
            continue
        if is_case_sensitive(label) and set(spellings) not in _ABBREVIATIONS:
            continue
        if not (_is_mixed_case_code(label) or _is_mixed_case_code(spelling)):
            merged[code] = spelling
        # A column that `like` has without labels is one that the model does not use.
        elif spec.kind == "infer" or (known and not spec.is_declared):
            raise column.create_error(
                find_first_row(codes, code),
                f"looks like {spelling!r}. Spell them alike, or declare the column nominal if "
                "they differ.",
            )
    return merged


def _is_mixed_case_code(label: str) -> bool:
    """Whether `label` is short and has a capital after a small letter, as aB and mV have."""
    return len(label) <= _MAX_CODE_LENGTH and any(
        first.islower() and second.isupper() for first, second in pairwise(label)
    )
