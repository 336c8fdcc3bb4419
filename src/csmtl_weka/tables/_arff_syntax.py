"""Tokenize and parse ARFF lines as WEKA does. liac-arff supports neither dates nor weights."""

import math
import re
from dataclasses import dataclass

from csmtl_weka.errors import InputError

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
# Commas and white space are delimiters. An unclosed quote becomes a token of its own.
_TOKEN = re.compile(rf"""[^\x00- ,{{}}%'"]++|{_QUOTED}|%.*|[{{}}'"]""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROL_CHARACTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
# The strptime directive for each SimpleDateFormat field.
_DATE_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "m": "%M", "ss": "%S",
    "s": "%S", "SSS": "%f", "a": "%p", "EEEE": "%A", "EEE": "%a", "DDD": "%j", "Z": "%z",
    "X": "%z", "XX": "%z", "XXX": "%z", "z": "%z", "zz": "%z", "zzz": "%z", "y": "%y",
    "E": "%a", "EE": "%a",
}  # fmt: skip
ISO_DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Attribute:
    name: str
    # "numeric", "nominal", "string" or "date".
    kind: str
    labels: tuple[str, ...] = ()
    date_format: str = ""


def tokenize_line(line: str) -> list[str]:
    """Return a line's values and braces. Values keep their quotes, so '?' differs from ?."""
    tokens = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def unquote(token: str) -> str:
    if token in ("{", "}", "'", '"'):
        raise InputError(f"there is a stray {token}. Remove it, or put quotes around its value.")
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(
        lambda m: (
            chr(int(m[1], 8)) if m[1][0] in "01234567" else _CONTROL_CHARACTERS.get(m[1], m[1])
        ),
        token[1:-1],
    )


def parse_attribute(tokens: list[str]) -> Attribute:
    """Parse the tokens after `@attribute`. Like WEKA, ignore a range after a type."""
    if len(tokens) < 2:
        raise InputError("an attribute needs a name and a type.")
    name, kind, rest = unquote(tokens[0]), tokens[1].lower(), tokens[2:]
    if kind == "{" and "}" in rest:
        labels = tuple(map(unquote, rest[: rest.index("}")]))
        if len(set(labels)) < len(labels):
            raise InputError(f"attribute {name!r} declares a label twice.")
        return Attribute(name, "nominal", labels)
    if kind in ("numeric", "real", "integer", "string"):
        return Attribute(name, "string" if kind == "string" else "numeric")
    if kind == "date":
        pattern = unquote(rest[0]) if rest and rest[0] != "{" else ISO_DATE_PATTERN
        return Attribute(name, "date", (), _to_strptime_format(pattern))
    raise InputError(
        f"attribute {name!r} has the type {' '.join(tokens[1:])[:40]!r}. Use numeric, string, date "
        "or {labels}, and put quotes around a name with spaces."
    )


def parse_row(tokens: list[str], width: int) -> tuple[list[int] | None, list[str], float]:
    """Return a row's attribute indices if it is sparse, its values' tokens, and its weight."""
    weight = 1.0
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        tokens, weight = tokens[:-3], _parse_weight(tokens[-2])
    if tokens[0] != "{":
        if len(tokens) != width:
            raise InputError(f"there are {len(tokens)} values for {width} attributes.")
        return None, tokens, weight
    if tokens[-1] != "}" or len(tokens) % 2 or not all(map(str.isdecimal, tokens[1:-1:2])):
        raise InputError("a sparse row needs pairs of an index and a value, inside braces.")
    indices = [int(token[:18]) for token in tokens[1:-1:2]]
    if len(set(indices)) < len(indices) or max(indices, default=0) >= width:
        raise InputError(f"a sparse row's indices must be distinct, and from 0 to {width - 1}.")
    return indices, tokens[2:-1:2], weight


def _parse_weight(text: str) -> float:
    try:
        if 0 <= (weight := float(text)) < math.inf:
            return weight
    except ValueError:
        pass
    raise InputError(f"a weight must be a number of 0 or more, not {text[:40]!r}.")


def _to_strptime_format(pattern: str) -> str:
    def translate_field(match: re.Match[str]) -> str:
        if match[0] in _DATE_FIELDS:
            return _DATE_FIELDS[match[0]]
        if match[1]:
            raise InputError(
                f"{match[0]!r} in a date format is not supported. Use {ISO_DATE_PATTERN}."
            )
        return match[0].strip("'").replace("%", "%%")

    return re.sub(r"([a-zA-Z])\1*|'[^']*'|%", translate_field, pattern)
