"""The activation function: exact for prediction, and in single precision for the search."""

import numpy as np
from numpy.lib.introspect import opt_func_info
from scipy.special import expit as sigmoid

__all__ = ["apply_tanh", "compute_tanh_derivative", "sigmoid"]

# With AVX2 and no AVX-512, NumPy's exp takes half as long as its tanh.
_EXP_KERNEL = opt_func_info("^exp$", "float32").get("exp", {}).get("ff", {}).get("current", "")
_EXP_IS_FASTER = _EXP_KERNEL == "X86_V3" or "AVX2" in _EXP_KERNEL
# Below this array size, the overhead of the extra ufunc calls exceeds the saving.
_MIN_EXP_SIZE = 8_000
_ONE, _TWO = np.float32(1), np.float32(2)


def apply_tanh(values: np.ndarray) -> None:
    """Replace float32 `values` by their tanh. sigmoid(z) = (1 + tanh(z / 2)) / 2."""
    if not _EXP_IS_FASTER or values.size < _MIN_EXP_SIZE:
        np.tanh(values, values)
        return
    np.multiply(values, -_TWO, values)
    with np.errstate(over="ignore", under="ignore"):
        np.exp(values, values)
        np.add(values, _ONE, values)
        np.divide(_TWO, values, values)
    np.subtract(values, _ONE, values)


def compute_tanh_derivative(activations: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """1 - tanh(z)², from `activations` = tanh(z)."""
    squares = np.square(activations, out)
    return np.subtract(1, squares, squares)
