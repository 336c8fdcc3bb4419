"""Write a model's export as JSON or as an ONNX graph. Nothing here needs Java."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from csmtl_weka._files import FilePath, atomic_path, check_output, get_extension
from csmtl_weka._json import to_json
from csmtl_weka.errors import CsmtlError

if TYPE_CHECKING:
    import onnx

__all__ = ["to_onnx"]


def to_onnx(
    export: Mapping[str, Any], unknown_task: str = "error", classes: Sequence[str] | None = None
) -> "onnx.ModelProto":
    """Convert the result of `export()`, or its parsed JSON, to an ONNX model.

    Args:
        unknown_task: "error" makes the graph fail on a task that the model lacks, and "average"
            makes it predict the average task.
        classes: The target's labels in the order of `probabilities`; by default the export's order.
    """
    _require_onnx()
    from csmtl_weka.deployment._model import build_model

    return build_model(export, unknown_task, classes)


def check_export_path(path: FilePath | None) -> None:
    """Raise if `write_export` cannot write `path`, so that a caller can fail before training."""
    check_output(path, ".json", ".onnx")
    if path is not None and get_extension(path) == ".onnx":
        _require_onnx()


def write_export(
    export: Mapping[str, Any],
    path: FilePath,
    unknown_task: str = "error",
    classes: Sequence[str] | None = None,
) -> None:
    """Write ONNX if `path` ends in .onnx, and otherwise JSON. The options are `to_onnx`'s."""
    with atomic_path(path, ".json", ".onnx") as temporary:
        if get_extension(path) == ".onnx":
            temporary.write_bytes(to_onnx(export, unknown_task, classes).SerializeToString())
        else:
            temporary.write_text(to_json(export), encoding="utf-8")


def _require_onnx() -> None:
    if find_spec("onnx") is None:
        raise CsmtlError("An ONNX export needs the onnx package: install csmtl-weka[onnx].")
