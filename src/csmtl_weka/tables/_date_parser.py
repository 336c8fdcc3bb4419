"""Parse dates as UTC, independently of the time zone. An ambiguous day and month is an error."""

import re
from contextlib import suppress

import pandas as pd
import pyarrow as pa

from csmtl_weka.tables._text_table import TextColumn, factorize, find_first_row

_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# Each date pattern, with the strptime formats that it can stand for.
_FORMATS_BY_PATTERN = {
    r"\d{4}-\d\d?-\d\d?": ("ISO8601",),
    r"\d{4}/\d\d?/\d\d?": ("%Y/%m/%d",),
    r"\d\d?\.\d\d?\.\d{4}": ("%d.%m.%Y",),
    r"\d\d\.\d\d\.\d\d": ("%d.%m.%y",),
    r"\d\d?/\d\d?/\d{4}": ("%d/%m/%Y", "%m/%d/%Y"),
    r"\d\d?/\d\d?/\d\d": ("%d/%m/%y", "%m/%d/%y"),
    r"\d\d?-\d\d?-\d{4}": ("%d-%m-%Y", "%m-%d-%Y"),
    rf"\d\d? {_MONTH} \d{{4}}": ("%d %b %Y", "%d %B %Y"),
    rf"\d\d?-{_MONTH}-\d{{4}}": ("%d-%b-%Y",),
    rf"\d\d?-{_MONTH}-\d\d": ("%d-%b-%y",),
    rf"{_MONTH} \d\d?, \d{{4}}": ("%b %d, %Y", "%B %d, %Y"),
}
_DATE = re.compile(
    "(?:" + "|".join(f"({pattern})" for pattern in _FORMATS_BY_PATTERN) + r")(?:[ T]\d\d?:\d\d.*)?"
)
_TIME_FORMATS = [
    time + zone
    for zone in ("", "%z", " %z")
    for time in (" %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
]
# The zone abbreviations that have one meaning in WEKA, with their UTC offsets in hours.
_ZONE_OFFSETS = {
    "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EST": -5, "EDT": -4,
    "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_ZONE_NAME = re.compile(rf"GMT(?=[-+]\d)|(?<![A-Z])(?:{'|'.join(_ZONE_OFFSETS)})(?![A-Z])")
# As in java.text.SimpleDateFormat, a two-digit year is less than this many years in the future.
_MAX_FUTURE_YEARS = 20
_SAMPLE_SIZE = 20
_HINT = "Write dates as 2024-01-31."


def parse_dates(column: TextColumn, *, required: bool) -> pd.DatetimeIndex | None:
    """Return None, unless `required` or most of the first cells look like dates."""
    cells = column.cells.drop_null() if column.cells.null_count else column.cells
    sample = cells[:_SAMPLE_SIZE].to_pylist()
    groups = [match.lastindex or 1 for match in map(_DATE.fullmatch, sample) if match]
    if 2 * len(groups) <= len(sample) and not required:
        return None
    formats = list(_FORMATS_BY_PATTERN.values())[max(groups, key=groups.count, default=1) - 1]
    if formats == ("ISO8601",):
        with suppress(pa.ArrowInvalid):
            timestamps = column.cells.cast(pa.timestamp("us"))
            return pd.DatetimeIndex(timestamps.to_numpy(zero_copy_only=False))
    codes, texts = factorize(column.cells)
    # pandas would accept "2024" and "now".
    series = pd.Series([text if _DATE.fullmatch(text) else None for text in texts], dtype=object)
    best, *others = sorted(
        (_parse_with_any_time(series, date_format) for date_format in formats),
        key=lambda dates: dates.isna().sum(),
    )
    if best.isna().any():
        row = find_first_row(codes, best.isna().argmax())
        raise column.create_error(row, f"is not a date, in a column of dates. {_HINT}")
    for other in others:
        if other.notna().all() and (differs := other != best).any():
            row = find_first_row(codes, differs.argmax())
            raise column.create_error(row, f"could have the day or the month first. {_HINT}")
    return pd.DatetimeIndex(best.array.take(codes, allow_fill=True))


def parse_with_format(texts: pd.Series, date_format: str) -> pd.Series:
    """Convert to naive UTC datetimes, with NaT where a text does not match `date_format`."""
    if "%z" in date_format:
        texts = texts.str.replace(_ZONE_NAME, _format_zone_offset, regex=True)
    dates = pd.to_datetime(texts, format=date_format, errors="coerce", utc=True)
    dates = dates.dt.tz_localize(None).dt.as_unit("us")
    if "%y" in date_format:
        limit = pd.Timestamp.now("UTC").tz_localize(None) + pd.DateOffset(years=_MAX_FUTURE_YEARS)
        dates = dates.mask(dates >= limit, dates - pd.DateOffset(years=100))
    return dates


def _format_zone_offset(match: re.Match[str]) -> str:
    is_prefix = match.string.startswith(("+", "-"), match.end())
    return "" if is_prefix else f"{_ZONE_OFFSETS[match[0]]:+03}00"


def _parse_with_any_time(texts: pd.Series, date_format: str) -> pd.Series:
    dates = parse_with_format(texts, date_format)
    for time_format in _TIME_FORMATS:
        if (remaining := texts[dates.isna()].dropna()).empty or ":" not in remaining.iloc[0]:
            break
        full_format = date_format.replace("ISO8601", "%Y-%m-%d") + time_format
        dates = dates.fillna(parse_with_format(remaining, full_format))
    return dates
