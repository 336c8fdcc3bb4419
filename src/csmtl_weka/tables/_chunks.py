"""Split large text into chunks of whole rows, and process them in threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

# A chunk of this size fits the CPU cache, and a smaller one does not repay a thread.
_CHUNK_BYTES = 1 << 20
# pyarrow has a fixed cost per column and chunk, so wide tables get larger chunks.
_CHUNK_BYTES_PER_COLUMN = 4 << 10


def count_byte(text: memoryview, character: str) -> int:
    """Equivalent to `bytes.count`, and several times as fast."""
    codes = np.frombuffer(text, np.uint8)
    parts = (codes[start : start + _CHUNK_BYTES] for start in range(0, len(codes), _CHUNK_BYTES))
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)


def split_chunks(data: bytes, start: int = 0, column_count: int = 0) -> list[memoryview]:
    """Split `data[start:]` at line feeds that follow an even number of double quotes."""
    wide_size = min(column_count * _CHUNK_BYTES_PER_COLUMN, len(data) // pa.cpu_count())
    size = max(_CHUNK_BYTES, wide_size)
    text, chunks, end, quote_count = memoryview(data), [], start, 0
    while next_end := data.find(b"\n", end + size, -1) + 1:
        if data.find(b'"', end, next_end) >= 0:
            quote_count += count_byte(text[end:next_end], '"')
        end = next_end
        if quote_count % 2 == 0:
            chunks.append(text[start:end])
            # pyarrow skips an empty line, but would drop a byte-order mark at a chunk's start.
            start = end - 1
    return [*chunks, text[start:]]


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`, on up to `pyarrow.cpu_count()` threads."""
    if (thread_count := min(len(items), pa.cpu_count())) < 2:
        yield from map(function, items)
    else:
        with ThreadPoolExecutor(thread_count) as pool:
            yield from pool.map(function, items)
