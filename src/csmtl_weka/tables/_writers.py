"""Write frames as CSV, TSV, ARFF and xlsx."""

import os
import re
from collections.abc import Callable, Sequence
from typing import TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from csmtl_weka._csv_text import quote_csv
from csmtl_weka._files import FilePath, atomic_path, check_output, get_extension
from csmtl_weka.errors import InputError
from csmtl_weka.tables._arff_syntax import ISO_DATE_PATTERN
from csmtl_weka.tables._instance_weights import get_weights
from csmtl_weka.tables._text_source import get_stem

TABLE_EXTENSIONS = (".csv", ".tsv", ".arff", ".xlsx")

_BATCH_ROWS = 50_000
_EXCEL_MAX_ROWS = 1_048_576
_EXCEL_MAX_COLUMNS = 16_384
_EXCEL_MAX_CHARACTERS = 32_767
# Excel treats 1900 as a leap year, and has no earlier dates.
_EXCEL_MIN_DATE = pd.Timestamp("1900-03-01")


def check_table_format(path: FilePath) -> None:
    """Raise InputError if `write_table` would refuse `path`."""
    check_output(path, *TABLE_EXTENSIONS)


def write_table(frame: pd.DataFrame, path: FilePath | TextIO) -> None:
    """Write atomically in the format that the extension names. The default is CSV."""
    if not isinstance(path, str | os.PathLike):
        write_csv(frame, path)
        return
    check_table_format(path)
    extension = get_extension(path)
    if extension == ".xlsx":
        _write_excel(frame, path)
    elif extension == ".arff":
        write_arff(frame, path)
    else:
        _write_delimited(frame, path, ".tsv" if extension in (".tsv", ".tab") else ".csv")


def write_csv(frame: pd.DataFrame, path: FilePath | TextIO) -> None:
    """Write UTF-8 CSV, without the index, to a text stream or atomically to a path.

    A name or label that a spreadsheet would evaluate as a formula gets a leading apostrophe, which
    `read_table` removes.
    """
    _write_delimited(frame, path, ".csv")


def write_arff(frame: pd.DataFrame, path: FilePath, relation: str | None = None) -> None:
    """Write dense UTF-8 ARFF atomically, with the instance weights in `attrs["weights"]`."""
    relation = relation or frame.attrs.get("relation") or get_stem(path)
    header = [f"@relation {_quote_arff(relation)}", ""]
    columns = []
    for name, column in frame.items():
        if pd.api.types.is_datetime64_any_dtype(column):
            kind = f'date "{ISO_DATE_PATTERN}.SSS"'
            dates = pd.to_datetime(column, utc=True).dt.strftime("%Y-%m-%dT%H:%M:%S.%f")
            column = dates.astype("string").str[:-3]
        elif pd.api.types.is_any_real_numeric_dtype(column):
            kind = "numeric"
        else:
            column = column.astype("category")
            kind = "{" + ",".join(_quote_arff(str(label)) for label in column.cat.categories) + "}"
        header.append(f"@attribute {_quote_arff(str(name))} {kind}")
        columns.append(_format_column(column, _quote_arff))
    if (weights := get_weights(frame)) is not None:
        columns.append(pa.array([f"{{{weight}}}" for weight in weights], pa.string()))
    _write_text(path, ".arff", [*header, "", "@data"], columns, ",", missing_value="?")


def _write_delimited(frame: pd.DataFrame, path: FilePath | TextIO, extension: str) -> None:
    separator = "\t" if extension == ".tsv" else ","
    header = separator.join(quote_csv(str(name)) for name in frame.columns)
    columns = [_format_column(column, quote_csv) for _, column in frame.items()]
    # With one column, an empty cell would be an empty line, which readers skip.
    _write_text(path, extension, [header], columns, separator, "" if len(columns) > 1 else "NA")


def _write_excel(frame: pd.DataFrame, path: FilePath) -> None:
    import xlsxwriter

    if len(frame) >= _EXCEL_MAX_ROWS or frame.shape[1] > _EXCEL_MAX_COLUMNS:
        raise InputError(
            f"Cannot write {path}: a sheet holds {_EXCEL_MAX_ROWS - 1:,} rows of "
            f"{_EXCEL_MAX_COLUMNS:,} columns, and the table's shape is {frame.shape}. Use .csv."
        )
    options = {"default_date_format": "yyyy-mm-dd hh:mm:ss", "nan_inf_to_errors": True}
    with (
        atomic_path(path, ".xlsx") as temporary,
        xlsxwriter.Workbook(temporary, options) as workbook,
    ):
        sheet = workbook.add_worksheet()
        for index, (name, column) in enumerate(frame.items()):
            is_numeric = pd.api.types.is_any_real_numeric_dtype(column)
            # write_string never creates a formula or a link.
            sheet.write_string(0, index, str(name))
            for row, value in column.reset_index(drop=True).dropna().items():
                if is_numeric:
                    sheet.write_number(row + 1, index, value)
                elif isinstance(value, pd.Timestamp) and _to_utc(value) >= _EXCEL_MIN_DATE:
                    sheet.write_datetime(row + 1, index, _to_utc(value))
                elif sheet.write_string(row + 1, index, str(value)) < 0:
                    raise InputError(
                        f"Cannot write {path}: column {name!r} has a text longer than a cell's "
                        f"limit of {_EXCEL_MAX_CHARACTERS:,} characters. Use .csv."
                    )


def _to_utc(time: pd.Timestamp) -> pd.Timestamp:
    return time.tz_convert(None) if time.tz else time


def _quote_arff(text: str) -> str:
    import arff

    # liac-arff does not quote braces, "?" or the empty string.
    quoted = arff.encode_string(text)
    return f"'{text}'" if quoted == text and re.search(r"^\??$|[{}]", text) else quoted


def _format_column(column: pd.Series, quote: Callable[[str], str]) -> pa.Array:
    """Return an array whose cast to string gives the cells to write."""
    if pd.api.types.is_any_real_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    codes, values = pd.factorize(column)
    texts = values.astype(str) if isinstance(values, pd.DatetimeIndex) else map(str, values)
    labels = pa.array([quote(text) for text in texts], pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), labels)


def _write_text(
    target: FilePath | TextIO,
    extension: str,
    header: Sequence[str],
    columns: Sequence[pa.Array],
    separator: str,
    missing_value: str,
) -> None:
    if isinstance(target, str | os.PathLike):
        with (
            atomic_path(target, extension) as temporary,
            temporary.open("w", encoding="utf-8", newline="") as stream,
        ):
            _write_text(stream, extension, header, columns, separator, missing_value)
        return
    target.write("\n".join(header) + "\n")
    for start in range(0, len(columns[0]) if columns else 0, _BATCH_ROWS):
        batch = [cells[start : start + _BATCH_ROWS].cast(pa.string()) for cells in columns]
        rows = pc.binary_join_element_wise(
            *batch, separator, null_handling="replace", null_replacement=missing_value
        )
        target.write("\n".join(rows.to_pylist()) + "\n")
