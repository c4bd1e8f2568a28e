"""Argument checks, so that an algorithm in a notebook spends one line on each input.

Each returns the value in the form that the algorithm needs, or raises a `ValueError` that names
the argument and the cause. An array that is already float64 is not copied, so do not write to it.
"""

import math
import numbers

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def as_array(value: ArrayLike, name: str) -> Array:
    """A non-empty array of finite real numbers, of any shape."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return array


def as_vector(value: ArrayLike, name: str, length: int | None = None) -> Array:
    """A one-dimensional array, of the given length if there is one."""
    array = as_array(value, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but its shape is {array.shape}")
    if length is not None and len(array) != length:
        raise ValueError(f"{name} must have length {length}, but its length is {len(array)}")
    return array


def as_matrix(
    value: ArrayLike, name: str, rows: int | None = None, columns: int | None = None
) -> Array:
    """A two-dimensional array, with the given numbers of rows and columns if there are any."""
    array = as_array(value, name)
    if array.ndim != 2:
        raise ValueError(f"{name} must be two-dimensional, but its shape is {array.shape}")
    for wanted, found, what in zip((rows, columns), array.shape, ("rows", "columns"), strict=True):
        if wanted is not None and found != wanted:
            raise ValueError(f"{name} must have {wanted} {what}, but its shape is {array.shape}")
    return array


def as_labels(value: ArrayLike, length: int, name: str = "y") -> Array:
    """A vector of the labels -1 and +1."""
    array = as_vector(value, name, length)
    others = array[np.abs(array) != 1]
    if others.size:
        raise ValueError(f"the labels in {name} must be -1 or +1, but one is {others[0]:g}")
    return array


def as_count(value: object, name: str, low: int = 1, high: int | None = None) -> int:
    """An integer from `low` to `high`, both included."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise ValueError(f"{name} must be an integer, but it is {value!r}")
    count = int(value)
    if count < low or (high is not None and count > high):
        span = f"at least {low}" if high is None else f"between {low} and {high}"
        raise ValueError(f"{name} must be {span}, but it is {count}")
    return count


def as_nonnegative(value: object, name: str) -> float:
    """A finite number that is zero or more."""
    if not isinstance(value, numbers.Real) or not math.isfinite(value) or value < 0:
        raise ValueError(f"{name} must be a finite, non-negative number, but it is {value!r}")
    return float(value)


def as_positive(value: object, name: str) -> float:
    """A finite number above zero."""
    if not isinstance(value, numbers.Real) or not math.isfinite(value) or value <= 0:
        raise ValueError(f"{name} must be a finite, positive number, but it is {value!r}")
    return float(value)
