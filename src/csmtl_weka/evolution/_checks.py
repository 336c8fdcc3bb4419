"""Size limits and argument validation."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from csmtl_weka.errors import InputError

Matrix: TypeAlias = np.ndarray | sparse.csr_array

MAX_BITS = 20
MAX_RUNS = 10_000
MAX_TASKS = 1_000
MAX_NETWORKS = 100_000
MAX_NEURONS = 1_000
MAX_CLASSES = 1_000
MAX_WEIGHTS = 200_000
MAX_EVALUATIONS = 10**9
MAX_TEST_EVALUATIONS = 10**6
# Genes held at once by one run's population, and by the result.
MAX_GENES = 20_000_000
# Outputs times the nested prefixes that are scored.
MAX_OUTPUTS = 10_000
# Sums and squares of larger values could overflow single precision.
MAX_MAGNITUDE = 1e9


def check_integer(value: Any, name: str, minimum: int, maximum: int | None = None) -> int:
    if (
        not isinstance(value, Integral)
        or int(value) < minimum
        or (maximum is not None and int(value) > maximum)
    ):
        valid_range = (
            f"from {minimum:,} to {maximum:,}"
            if maximum is not None
            else f"of at least {minimum:,}"
        )
        raise InputError(f"{name} must be a whole number {valid_range}, not {value!r}.")
    return int(value)


def check_real(value: Any, name: str, minimum: float, maximum: float) -> float:
    if not isinstance(value, Real) or not minimum <= float(value) <= maximum:
        raise InputError(f"{name} must be a number from {minimum:g} to {maximum:g}, not {value!r}.")
    return float(value)


def check_hidden_sizes(hidden: Any, *, increasing: bool = True) -> tuple[int, ...]:
    values = list(islice(hidden, MAX_TASKS + 1)) if isinstance(hidden, Iterable) else [hidden]
    if not 1 <= len(values) <= MAX_TASKS:
        raise InputError(f"The number of hidden sizes must be from 1 to {MAX_TASKS:,}.")
    sizes = tuple(check_integer(size, "A hidden size", 1, MAX_NEURONS) for size in values)
    if increasing and any(small >= large for small, large in pairwise(sizes)):
        raise InputError(f"The hidden sizes must increase, as in (7, 8, 9), but they are {sizes}.")
    return sizes


def check_limit(count: int, limit: int, quantity: str, advice: str) -> None:
    if count > limit:
        raise InputError(f"{quantity} would be {count:,}, past the limit of {limit:,}. {advice}")


def to_finite_array(values: Any, name: str) -> np.ndarray:
    """`values` as a finite float array, without a copy if it is one already."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise ValueError("found text" if array.dtype.kind in "SUT" else f"found {array.dtype}")
        if array.dtype.kind != "f":
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} must hold only numbers, in rows of equal length: {error}. "
            "EMTLClassifier and EMTLRegressor take text columns and labels."
        ) from error
    if not np.isfinite(array).all():
        index = np.argwhere(~np.isfinite(array))[0]
        raise InputError(f"{name}{index.tolist()} is NaN or infinite.")
    return array


def to_finite_matrix(values: Any, name: str) -> Matrix:
    """`values` as finite rows by columns; sparse rows stay sparse."""
    if sparse.issparse(values):
        matrix = sparse.csr_array(values)
        to_finite_array(matrix.data, f"{name}.data")
    else:
        matrix = to_finite_array(values, name)
    if matrix.ndim != 2:
        raise InputError(f"{name} must be rows by columns, but its shape is {matrix.shape}.")
    return matrix


def format_names(names: Sequence[Any]) -> str:
    """The first ten names, for an error message."""
    return ", ".join(map(repr, names[:10])) + (f" and {len(names) - 10} more" * (len(names) > 10))
