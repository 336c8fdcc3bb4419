"""Load a text file as UTF-8 bytes, within the size limits."""

import codecs
import gzip
import io
import zlib
from itertools import islice
from pathlib import Path

from csmtl_weka._files import FilePath, is_gzip_path
from csmtl_weka.errors import InputError

# Equal to those in Java's Limits.
MAX_COLUMNS = 100_000
MAX_BYTES = 2 << 30

_GZIP_PREFIX_BYTES = 256 << 20
_ENCODING_HINT = (
    "Give its encoding, such as windows-1252 or utf-16, with --encoding (encoding= in Python, "
    '-encoding in WEKA), or save it as "CSV UTF-8".'
)


def check_column_count(count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"it has {count:,} columns, and the limit is {MAX_COLUMNS:,}.")


def check_cell_count(row_count: int, column_count: int) -> None:
    """A cell takes eight bytes in a frame, however short it is in the file."""
    if 8 * row_count * column_count > MAX_BYTES:
        raise InputError(f"it has more cells than the limit of {MAX_BYTES // 8:,}.")


def check_byte_count(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(f"its content is larger than the limit of {MAX_BYTES >> 30} GiB.")


def get_stem(path: FilePath) -> str:
    """Return the file's name without extensions: "data" for data.arff.gz."""
    return Path(Path(path).stem).stem if is_gzip_path(path) else Path(path).stem


def read_content(path: Path, encoding: str) -> bytes:
    """Return the content without a byte-order mark, and with LF as the only line terminator."""
    check_byte_count(path.stat().st_size)
    data = _read_gzip(path) if is_gzip_path(path) else path.read_bytes()
    data = _transcode_to_utf8(data, encoding).removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data or data.isspace():
        raise InputError("it is empty.")
    return data


def check_utf8(data: bytes) -> None:
    offset = data.find(b"\0")
    if not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError as error:
            offset = error.start
    if offset >= 0:
        line = data.count(b"\n", 0, offset) + 1
        raise InputError(
            f"line {line} is not UTF-8 text (byte 0x{data[offset]:02X}). {_ENCODING_HINT}"
        )


def open_lines(data: bytes) -> io.TextIOWrapper:
    """Decode lazily, so that reading a header does not decode the whole file."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")


def slice_from_line(data: bytes, line: int) -> memoryview:
    """Return a view of `data` from the start of the 1-based `line`."""
    return memoryview(data)[sum(map(len, islice(io.BytesIO(data), line - 1))) :]


def _transcode_to_utf8(data: bytes, encoding: str) -> bytes:
    try:
        # UTF-8 is validated later, after ARFF comments are removed.
        return data if codecs.lookup(encoding).name == "utf-8" else data.decode(encoding).encode()
    except LookupError:
        raise InputError(f"the encoding {encoding!r} is unknown. {_ENCODING_HINT}") from None
    except UnicodeError:
        raise InputError(f"it is not {encoding} text. {_ENCODING_HINT}") from None


def _read_gzip(path: Path) -> bytes:
    try:
        with gzip.open(path) as stream:
            data = stream.read(_GZIP_PREFIX_BYTES)
            if len(data) < _GZIP_PREFIX_BYTES:
                return data
            # Seeking discards the output, so an oversized file is rejected before it fills memory.
            check_byte_count(stream.seek(MAX_BYTES + 1))
            stream.seek(len(data))
            return data + stream.read()
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError("it is not a complete gzip file. Compress or copy it again.") from None
