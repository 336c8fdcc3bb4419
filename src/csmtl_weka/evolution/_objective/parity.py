"""n-bit parity, the paper's test problem."""

import numpy as np

from csmtl_weka.evolution._checks import MAX_BITS, check_integer


def parity(bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Every string of `bits` zeros and ones, and 1 for each that has an even number of ones."""
    bits = check_integer(bits, "The number of parity bits", 1, MAX_BITS)
    X = np.indices((2,) * bits, np.uint8).reshape(bits, -1).T
    return X.astype(float, order="C"), (X.sum(axis=1) % 2 == 0).astype(float)
