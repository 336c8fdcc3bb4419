"""Write strict JSON, which has no NaN."""

import json
import math
from typing import Any


def to_json(value: Any, indent: int | None = None) -> str:
    """Serialise `value`, with null for NaN and infinity."""
    return json.dumps(_replace_non_finite(value), indent=indent, allow_nan=False)


def _replace_non_finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace_non_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
