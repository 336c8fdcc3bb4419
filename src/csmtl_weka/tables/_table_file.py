"""Dispatch a file to the reader of its format, and add its path to errors."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from csmtl_weka._files import FilePath, get_extension
from csmtl_weka.errors import InputError
from csmtl_weka.tables._arff_file import read_arff
from csmtl_weka.tables._column_parser import parse_table
from csmtl_weka.tables._csv_file import read_csv
from csmtl_weka.tables._read_options import ReadOptions
from csmtl_weka.tables._text_source import get_stem, read_content

_EXCEL_EXTENSIONS = (".xlsx", ".xlsm")
_UNSUPPORTED_EXTENSIONS = (".json", ".numbers", ".ods", ".parquet", ".sav", ".xls", ".xrff", ".zip")


def read_table(
    path: FilePath,
    *,
    like: pd.DataFrame | None = None,
    encoding: str | None = "utf-8",
    columns: Iterable[str] | None = None,
    nominal: Iterable[str] = (),
    text: Iterable[str] = (),
) -> pd.DataFrame:
    """Read an ARFF, CSV, TSV or xlsx file. The text formats may be gzipped.

    Numbers become float columns, dates datetime columns, and labels categorical ones, with
    categories in order of declaration or first use. Columns keep the file's order.

    Args:
        like: A frame, with or without rows, whose schema applies to this file. Shared columns take
            its types and its spelling of names and labels, and start with its categories.
        encoding: The encoding of a text file.
        columns: The only columns to parse. `attrs["skipped"]` lists the file's other columns.
        nominal: Columns to read as labels, even if they hold numbers or dates.
        text: Columns to read as strings, without missing values or conversion.

    Names that the file lacks are ignored. `attrs["relation"]` is the ARFF relation or the file's
    stem, `attrs["nominal"]` lists the columns that ARFF or `nominal` declares nominal, and
    `attrs["weights"]` holds ARFF's instance weights unless all are 1.

    Raises:
        InputError: The file is unreadable, malformed or ambiguous.
    """
    options = ReadOptions.create(like, columns, nominal, text)
    try:
        frame = _read_frame(Path(path), encoding or "utf-8", options)
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    except FileNotFoundError:
        raise InputError(f"Cannot read {path}: there is no such file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    frame.attrs.setdefault("relation", get_stem(path))
    return frame


def _read_frame(path: Path, encoding: str, options: ReadOptions) -> pd.DataFrame:
    extension = get_extension(path)
    if path.is_dir():
        raise InputError("it is a directory.")
    if extension in _UNSUPPORTED_EXTENSIONS:
        raise InputError(f"{extension} files are not supported. Save it as CSV, ARFF or xlsx.")
    if extension in _EXCEL_EXTENSIONS:
        from csmtl_weka.tables._excel_file import read_excel

        return parse_table(read_excel(path, options), options)
    reader = read_arff if extension == ".arff" else read_csv
    return reader(read_content(path, encoding), options)
