"""Name the columns of the output of `csmtl predict`."""

from collections.abc import Sequence
from typing import Any

# The index of each column among the mean, standard deviation and bounds that a model returns.
_INTERVAL_COLUMNS = {"prediction": 0, "lower": 2, "upper": 3}
_INTERVAL_WIDTH = 4


def create_columns(
    values: Any,
    row_count: int,
    classes: Any,
    targets: Sequence[str] = (),
    has_interval: bool = False,
) -> dict[str, Any]:
    """Split `values`, a list or array of predictions by row and then by target, into columns.

    If a row has several targets, each column's name starts with its target's.
    """
    row_width = len(values) // row_count
    target_width = _INTERVAL_WIDTH if has_interval else 1 if classes is None else len(classes)
    prefixes = [f"{target}_" for target in targets] if row_width > target_width else [""]
    columns: dict[str, Any] = {}
    for start, prefix in zip(range(0, row_width, target_width), prefixes, strict=True):
        outputs = [values[start + offset :: row_width] for offset in range(target_width)]
        if classes is not None:
            named = {"prediction": _choose_classes(outputs, classes)}
            named |= {f"p({label})": one for label, one in zip(classes, outputs, strict=True)}
        elif has_interval:
            named = {name: outputs[index] for name, index in _INTERVAL_COLUMNS.items()}
        else:
            named = {"prediction": outputs[0]}
        columns |= {prefix + name: column for name, column in named.items()}
    return columns


def _choose_classes(probabilities: list[Any], classes: Any) -> Any:
    """Return each row's most probable class, and the first of a tie."""
    if isinstance(probabilities[0], list):
        return [classes[row.index(max(row))] for row in zip(*probabilities, strict=True)]
    import numpy as np

    return np.asarray(classes, object)[np.argmax(probabilities, axis=0)]
