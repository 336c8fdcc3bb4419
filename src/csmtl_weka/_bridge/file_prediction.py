"""Predict a small file in a Java subprocess, without importing JPype, NumPy or pandas."""

import json
import math
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any

from csmtl_weka._bridge.launch import ROOT, SHORT_JOB_FLAGS, start_java

_MAX_DATA_BYTES = 200_000
_MAX_MODEL_BYTES = 20_000_000


def is_small_job(model_path: str, data_path: str) -> bool:
    return _is_small_file(Path(model_path), _MAX_MODEL_BYTES) and (
        _is_small_file(Path(data_path), _MAX_DATA_BYTES)
        and Path(data_path).suffix.lower() in (".arff", ".csv", ".tsv")
    )


def _is_small_file(path: Path, max_bytes: int) -> bool:
    return path.is_file() and path.suffix.lower() != ".gz" and path.stat().st_size < max_bytes


def try_predict_file(
    model_path: str,
    data_path: str,
    task: str | None,
    unknown_task: str,
    coverage: float | None,
    while_waiting: Callable[[], object],
) -> tuple[dict[str, Any], "array[float]"] | None:
    """Return the model's metadata, and the result of `Model.predict` in row-major order.

    Return None if the input needs an error or a warning, which `Model.predict` then gives.
    """
    if coverage is not None and not 0 < coverage < 1:
        return None
    request = {
        # The subprocess inherits no file descriptor, so /dev/stdin would name another file there.
        "model": str(Path(model_path).resolve()),
        "data": data_path,
        "task": task,
        "average": unknown_task == "average",
        "coverage": coverage or 0,
    }
    with start_java(*SHORT_JOB_FLAGS, ROOT + "csmtl.bridge.FilePredictor") as process:
        try:
            assert process.stdin and process.stdout
            with process.stdin:
                process.stdin.write(json.dumps(request).encode())
            while_waiting()
            metadata = json.loads(process.stdout.readline())
            values = array("d", process.stdout.read(8 * metadata["value_count"]))
        except (BrokenPipeError, ValueError):
            return None
        finally:
            process.kill()
    is_complete = len(values) == metadata["value_count"] and all(map(math.isfinite, values))
    return (metadata, values) if is_complete else None
