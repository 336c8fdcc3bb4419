"""Match column names and labels to known ones despite differences in case or number format."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal

from csmtl_weka._csv_text import unescape_formula

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,4})?", re.ASCII)
_CASE_SENSITIVE = re.compile(r".?|(?:(.)\1){1,20}")
_BOOLEANS = {"false": Decimal(0), "true": Decimal(1)}


def clean_text(text: str) -> str:
    """Remove padding and the formula guard, and normalize to NFC."""
    return unicodedata.normalize("NFC", unescape_formula(text.strip()))


def clean_texts(texts: list[str]) -> list[str]:
    """Apply `clean_text` to stripped texts. ASCII without apostrophes needs no change."""
    joined = "".join(texts)
    return texts if joined.isascii() and "'" not in joined else list(map(clean_text, texts))


def are_decimals(texts: Iterable[str]) -> bool:
    return all(map(_NUMBER.fullmatch, texts))


def parse_decimal(text: str) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def normalize_name(text: str) -> str:
    """Return the key under which two spellings count as one name."""
    # WEKA's CSVLoader leaves a byte-order mark in the first column's name.
    return unicodedata.normalize("NFKC", text.lstrip("\ufeff")).strip().removesuffix(".").lower()


def is_case_sensitive(label: str) -> bool:
    """Whether `label` is a single letter or a genotype such as AaBb."""
    return _CASE_SENSITIVE.fullmatch(normalize_name(label)) is not None


def respell(
    found: Sequence[str], known: Iterable[str], *, match_fractions: bool = True
) -> list[str]:
    """Replace each text in `found` with the one text in `known` that it matches, if any.

    An exact match has priority, then an equal normalized name, then an equal number, with true as
    1 and false as 0. Without `match_fractions` only integers match by value, so 1.10 is not 1.1.
    """
    if not (exact := set(known)) or exact.issuperset(found):
        return list(found)
    known_by_name = _index_unique(exact, normalize_name)
    known_by_value = _index_unique(exact, _parse_value)
    # If `found` has both Aa and AA, or both 1.1 and 1.10, it distinguishes them.
    found_by_name = _index_unique(set(found), normalize_name)
    found_by_value = _index_unique(set(found), _parse_value)

    def match_text(text: str) -> str:
        if text in exact:
            return text
        key = normalize_name(text)
        if key in known_by_name and (key in found_by_name or not is_case_sensitive(text)):
            return known_by_name[key]
        if (value := _parse_value(text)) is not None and (
            value == value.to_integral_value() or (match_fractions and value in found_by_value)
        ):
            return known_by_value.get(value, text)
        return text

    return [match_text(text) for text in found]


def find_name(name: str, names: Iterable[str]) -> str | None:
    """Return the one element of `names` that `name` matches by `respell`, or None."""
    known = set(names)
    (match,) = respell([name], known)
    return match if match in known else None


def _parse_value(text: str) -> Decimal | None:
    return _BOOLEANS.get(text.strip().lower(), parse_decimal(text.strip()))


def _index_unique(texts: Iterable[str], get_key: Callable[[str], Hashable]) -> dict[Hashable, str]:
    """Map each key that exactly one text has to that text."""
    groups: dict[Hashable, list[str]] = {}
    for text in texts:
        groups.setdefault(get_key(text), []).append(text)
    return {key: group[0] for key, group in groups.items() if key is not None and len(group) == 1}
