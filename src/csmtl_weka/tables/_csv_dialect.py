"""Detect the separator of a CSV file, and rewrite its quoting to the RFC 4180 form."""

import re
from collections import Counter
from itertools import islice

import numpy as np

from csmtl_weka.errors import InputError
from csmtl_weka.tables._arff_syntax import unquote
from csmtl_weka.tables._text_source import open_lines
from csmtl_weka.tables._text_table import SAMPLE_ROW_COUNT

# A tie goes to the earlier one, because commas also occur in numbers.
_SEPARATORS = "\t;,|"
# A window of this size fits the CPU cache.
_WINDOW_BYTES = 1 << 18


def detect_separator(data: bytes) -> str:
    """Choose the separator that splits the most sample lines into equally many cells."""
    lines = list(islice(filter(str.strip, open_lines(data)), SAMPLE_ROW_COUNT))
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines))

    def count_agreeing_lines(separator: str) -> int:
        counts = Counter([line.count(separator) for line in unquoted.splitlines()])
        del counts[0]
        return max(counts.values())

    present = [separator for separator in _SEPARATORS if separator in unquoted] or [","]
    return max(present, key=count_agreeing_lines) if len(present) > 1 else present[0]


def standardize_quotes(data: bytes, separator: str) -> bytes:
    """Remove padding around quotes, and convert WEKA's single quotes. Reject unclosed quotes."""
    boundary = re.escape(separator).encode() + rb"\n"
    double, single = rb'"(?:[^"]++|"")*+"', rb"'(?:[^'\\\n]++|\\.)*+'"
    start, end = rb"(?<![^%s])" % boundary, rb"(?![^%s])" % boundary

    def rewrite_field(match: re.Match[bytes]) -> bytes:
        if match[1] is None:
            line = data.count(b"\n", 0, match.start()) + 1
            raise InputError(
                f"line {line} has a quote that does not close at the end of its value. "
                'Close it, and write a quote inside a value as "".'
            )
        if match[1].startswith(b"'"):
            return b'"%s"' % unquote(match[1].decode()).replace('"', '""').encode()
        return match[1]

    return re.sub(rb'%s *+(?:(%s|%s) *+%s|")' % (start, double, single, end), rewrite_field, data)


def has_standard_quotes(data: bytes, separator: str) -> bool:
    """Whether `standardize_quotes`, which is much slower, can be skipped."""
    has_singles = b"'" in data
    if not has_singles and b'"' not in data:
        return True
    codes = np.frombuffer(data, np.uint8)
    is_boundary = np.zeros(256, bool)
    is_boundary[[ord(separator), ord("\n"), ord('"')]] = True
    # The first double quote of a window is a closing one if `parity` is 1.
    parity = 0
    for start in range(0, len(codes), _WINDOW_BYTES):
        window = codes[start : start + _WINDOW_BYTES]
        doubles = np.flatnonzero(window == ord('"')) + start
        # At either end of `data`, clipping gives the quote itself, which counts as a boundary.
        for offsets in doubles[parity::2] - 1, doubles[1 - parity :: 2] + 1:
            if not is_boundary.take(codes.take(offsets, mode="clip")).all():
                return False
        if has_singles:
            singles = np.flatnonzero(window == ord("'")) + start
            previous = codes.take(singles - 1, mode="clip")
            opening = singles[is_boundary[previous] | (previous == ord(" ")) | (singles == 0)]
            if not ((doubles.searchsorted(opening) + parity) % 2).all():
                return False
        parity = (parity + len(doubles)) % 2
    return parity == 0
