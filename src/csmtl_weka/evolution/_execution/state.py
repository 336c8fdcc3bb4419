"""Serialise a search between two steps. Loading can create only arrays and the search's classes."""

import io
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from csmtl_weka.errors import InputError

_ALLOWED_GLOBALS = {
    ("builtins", "slice"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
}
_ALLOWED_PACKAGES = tuple(
    f"csmtl_weka.evolution.{name}" for name in ("_search.", "_layout", "_objective.curvature")
)


def serialize_state(state: Any, objectives: Sequence[Any] = ()) -> bytes:
    """`objectives` hold the user's data and code, so only their indices are stored."""
    stream = io.BytesIO()
    _StatePickler(stream, objectives).dump(state)
    return stream.getvalue()


def deserialize_state(content: bytes, objectives: Sequence[Any] = ()) -> Any:
    return _StateUnpickler(io.BytesIO(content), objectives).load()


class _StatePickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, objectives: Sequence[Any]) -> None:
        super().__init__(stream, protocol=4)
        self._indices = {id(objective): index for index, objective in enumerate(objectives)}

    def persistent_id(self, value: Any) -> int | None:
        return self._indices.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        # NumPy pickles a generator through private functions, whose names change.
        if isinstance(value, np.random.Generator):
            return _create_generator, (value.bit_generator.state,)
        return NotImplemented


class _StateUnpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, objectives: Sequence[Any]) -> None:
        super().__init__(stream)
        self._objectives = objectives

    def persistent_load(self, index: int) -> Any:
        return self._objectives[index]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in (*_ALLOWED_GLOBALS, (__name__, _create_generator.__name__)):
            return super().find_class(module, name)
        if module.startswith(_ALLOWED_PACKAGES) and "." not in name:
            value = super().find_class(module, name)
            if isinstance(value, type) and value.__module__ == module:
                return value
        raise InputError(f"A checkpoint cannot contain {module}.{name}.")


def _create_generator(state: dict[str, Any]) -> np.random.Generator:
    rng = np.random.default_rng()
    rng.bit_generator.state = state
    return rng
