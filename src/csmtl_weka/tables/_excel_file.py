"""Read the one table of an Excel workbook as text."""

import re
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from csmtl_weka.errors import InputError
from csmtl_weka.tables._header_detection import find_header_index
from csmtl_weka.tables._read_options import ReadOptions
from csmtl_weka.tables._text_source import check_byte_count
from csmtl_weka.tables._text_table import SAMPLE_ROW_COUNT, TextTable, format_cell

_MAX_CELLS = 30_000_000

# The 1-based row number and the cells of each non-empty row.
_Sheet = list[tuple[int, list[str]]]


def read_excel(path: Path, options: ReadOptions) -> TextTable:
    if path.stat().st_size == 0:
        raise InputError("it is empty.")
    row_numbers, rows = zip(*_select_sheet(_read_sheets(path)), strict=True)
    body_index = find_header_index(rows[:SAMPLE_ROW_COUNT], options.known_types) + 1
    if body_index == len(rows):
        raise InputError("it has a header but no rows.")
    columns = [pa.array(cells, pa.string()) for cells in zip(*rows[body_index:], strict=True)]
    return TextTable(
        rows[body_index - 1], columns, lambda row: f"row {row_numbers[body_index + row]}", None
    )


def _select_sheet(sheets: dict[str, _Sheet]) -> _Sheet:
    """Return the first sheet of several columns, unless a later one is longer or has its header."""
    tables = {name: rows for name, rows in sheets.items() if len(rows[-1][1]) > 1} or sheets
    if not tables:
        raise InputError("it is empty.")
    (name, table), *others = tables.items()
    for other_name, rows in others:
        if len(rows) > len(table) or rows[0][1] == table[0][1]:
            raise InputError(
                f"the sheets {name!r} and {other_name!r} both hold a table. Hide one, or save "
                "each in a file of its own."
            )
    return table


def _read_sheets(path: Path) -> dict[str, _Sheet]:
    sheets = {}
    try:
        _check_size(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            for metadata in workbook.sheets_metadata:
                if metadata.visible == SheetVisibleEnum.Visible:
                    sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=True)
                    if rows := [item for item in enumerate(_read_rows(sheet), 1) if any(item[1])]:
                        sheets[metadata.name] = rows
    except (zipfile.BadZipFile, zlib.error, CalamineError):
        raise InputError(
            "it is not a complete xlsx workbook, or it has a password. Save it again."
        ) from None
    return sheets


def _check_size(path: Path) -> None:
    """calamine allocates a sheet's whole range, and aborts the process if that fails."""
    with zipfile.ZipFile(path) as archive:
        check_byte_count(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096))
            if corner:
                width = sum(26**i * (letter - 64) for i, letter in enumerate(corner[1][::-1]))
                if width * int(corner[2]) > _MAX_CELLS:
                    raise InputError(
                        f"a sheet reaches to cell {(corner[1] + corner[2]).decode()}, and the "
                        f"limit is {_MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
                    )


def _read_rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [
        [str(value).upper() if isinstance(value, bool) else format_cell(value) for value in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    # A vertically merged cell applies to each of its rows.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row):
                row[left] = rows[top][left]
    return rows
