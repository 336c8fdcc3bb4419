"""Tables and columns of unparsed cells, held in Arrow string arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from csmtl_weka.errors import InputError

MISSING_VALUES = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
SAMPLE_ROW_COUNT = 100
# pyarrow's block size, and therefore the maximum length of a row.
BLOCK_BYTES = 32 << 20

Row = Sequence[str]
# Maps a row index to its location, such as "line 7". Only errors call it, so it may be slow.
RowLocator = Callable[[int], str]


@dataclass(frozen=True)
class TextTable:
    """A header and its columns, without padding or empty rows."""

    header: list[str]
    columns: list[pa.Array]
    locate_row: RowLocator
    # None for a workbook.
    separator: str | None


@dataclass(frozen=True)
class TextColumn:
    name: str
    cells: pa.Array
    locate_row: RowLocator

    def create_error(self, row: int, problem: str) -> InputError:
        value = self.cells[row].as_py()
        return InputError(f"{self.locate_row(row)}, column {self.name!r}: {value[:60]!r} {problem}")

    def with_nulls(self, mask: pa.Array) -> "TextColumn":
        if not mask.true_count:
            return self
        return TextColumn(self.name, pc.if_else(mask, None, self.cells), self.locate_row)


def split_columns(
    text: bytes | memoryview, column_count: int, options: pyarrow.csv.ParseOptions
) -> list[pa.Array]:
    """Split delimited rows into string columns. A ragged row raises ArrowInvalid."""
    names = [str(i) for i in range(column_count)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES, use_threads=False),
        options,
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    columns = table.columns
    del table
    for i, chunks in enumerate(columns):
        columns[i] = chunks.combine_chunks()
    return columns


def format_cell(value: object) -> str:
    """Return the text that a CSV file would hold for `value`."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def factorize(cells: pa.Array) -> tuple[np.ndarray, list[str]]:
    """Return each cell's index into the distinct texts, with -1 for null, and those texts."""
    encoded = cells.dictionary_encode()
    indices = encoded.indices.fill_null(-1) if cells.null_count else encoded.indices
    return indices.to_numpy(), encoded.dictionary.to_pylist()


def find_first_row(codes: np.ndarray, code: int | np.integer) -> int:
    return int((codes == code).argmax())


def concatenate_cells(cells: pa.Array) -> bytes:
    """Return all cells as one string, which is much faster to search than each cell."""
    return (cells.drop_null() if cells.null_count else cells).buffers()[2].to_pybytes()


def trim_cells(cells: pa.Array) -> pa.Array:
    text = cells.buffers()[2]
    # As int8, the bytes of white space and of non-ASCII characters are all at most a space.
    if np.frombuffer(text, np.int8).min(initial=127) > ord(" "):
        return cells
    return pc.utf8_trim_whitespace(cells)


def match_cells(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def find_mismatch(cells: pa.Array, pattern: str) -> int:
    """Return the index of the first non-null cell that does not match `pattern`, or -1."""
    return pc.index(match_cells(cells, pattern), False).as_py()


def all_cells_match(cells: pa.Array, pattern: str) -> bool:
    """Whether all non-null cells match. A sample is tested first, since it usually fails."""
    parts = cells[:SAMPLE_ROW_COUNT], cells
    return not any(match_cells(part, pattern).false_count for part in parts)
