"""Record what a reader needs to repeat a comparison."""

import hashlib
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from csmtl_weka._bridge.model import format_class_weight
from csmtl_weka._frames import format_label, is_frame, to_pandas
from csmtl_weka._sources import list_tables

_DATA_KEYWORDS = ("data", "secondary", "validation", "test")
_EXECUTION_KEYWORDS = ("jobs", "scheduler", "progress")


def describe_run(arguments: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The date, version, seed, data and command of a call of `compare` with `arguments`."""
    tables = {keyword: list_tables(arguments[keyword]) for keyword in _DATA_KEYWORDS}
    options = {
        keyword: _to_builtin(arguments[keyword])
        for keyword, default in defaults.items()
        if keyword not in _DATA_KEYWORDS + _EXECUTION_KEYWORDS
        and _to_builtin(arguments[keyword]) != _to_builtin(default)
    }
    has_frames = any(is_frame(table) for group in tables.values() for table in group)
    return {
        "date": date.today().isoformat(),
        "version": version("csmtl-weka"),
        "seed": int(arguments["seed"]),
        "data": [_describe_table(role, table) for role in tables for table in tables[role]],
        "command": (_format_call if has_frames else _format_command)(tables, options),
    }


def _to_builtin(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Sequence | np.ndarray | pd.Index) and not isinstance(value, str):
        return list(map(_to_builtin, value))
    return value


def _describe_table(role: str, table: Any) -> dict[str, str]:
    """A file's SHA-256 is that of its bytes, and a frame's that of pandas' cell hashes."""
    if is_frame(table):
        frame = to_pandas(table)
        name = f"a frame of {len(frame):,} rows and {frame.shape[1]:,} columns"
        checksum = _hash_cells(frame)
    else:
        name, checksum = _shorten_path(table), ""
        # A pipe cannot be read twice.
        if Path(table).is_file():
            with Path(table).open("rb") as stream:
                checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    return {"role": role, "name": name, "sha256": checksum}


def _hash_cells(frame: pd.DataFrame) -> str:
    digest = hashlib.sha256()
    for _, column in frame.items():
        # An ignored column may hold unhashable cells, such as lists.
        hashable = column.astype(str) if pd.api.types.is_object_dtype(column) else column
        digest.update(pd.util.hash_pandas_object(hashable, index=False).to_numpy().tobytes())
    return digest.hexdigest()


def _shorten_path(path: Any) -> str:
    """An absolute path would put the user's directory names into a report that is sent on."""
    return Path(path).name if Path(path).is_absolute() else os.fspath(path)


def _format_command(tables: dict[str, list[Any]], options: dict[str, Any]) -> str:
    words = ["csmtl", "compare", _shorten_path(tables["data"][0])]
    for keyword in _DATA_KEYWORDS[1:]:
        for path in tables[keyword]:
            words += [f"--{keyword}", _shorten_path(path)]
    for keyword, value in options.items():
        words += _format_option(keyword, value)
    return shlex.join(words)


def _format_option(keyword: str, value: Any) -> Iterator[str]:
    name = keyword.replace("_", "-")
    if keyword == "options":
        value = value if isinstance(value, str) else shlex.join(map(str, value))
    elif keyword == "class_weight":
        value = format_class_weight(value)[-1]
    elif keyword == "primary":
        value = format_label(value)
    if isinstance(value, bool):
        yield f"--{name}" if value else f"--no-{name}"
    elif isinstance(value, list):
        yield from (f"--{name}", *map(str, value))
    elif str(value).startswith("-"):
        yield f"--{name}={value}"
    elif value != "":
        yield from (f"--{name}", str(value))


def _format_call(tables: dict[str, list[Any]], options: dict[str, Any]) -> str:
    words = ["data", *(f"{name}={name}" for name in _DATA_KEYWORDS[1:] if tables[name])]
    words += [f"{keyword}={value!r}" for keyword, value in options.items()]
    return f"csmtl_weka.compare({', '.join(words)})"
