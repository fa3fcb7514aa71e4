"""Checks the caller's values and lays them out as C reads them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._library import InputError

Array = NDArray[Any]


def numbers(name: str, values: ArrayLike, dtype: DTypeLike = np.float64) -> Array:
    """`values` as `dtype`, refusing what a cast would change or misread."""
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise InputError(f"{name} has masked values: fill or drop them")
    try:
        given = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} is not an array: {error}") from None
    if given.dtype.kind not in "iuf":
        raise InputError(f"{name} must hold real numbers, not {given.dtype}")
    with np.errstate(invalid="ignore"):
        cast = given.astype(dtype, copy=False)
    if cast is not given and cast.dtype.kind == "i" and np.any(cast != given):
        bad = given[cast != given][0]
        raise InputError(f"{name} must hold whole numbers that fit {cast.dtype}, not {bad}")
    return cast


def count(name: str, value: float) -> int:
    """One whole number, which may be written as 1e6."""
    array = numbers(name, value, np.int64)
    if array.ndim != 0:
        raise InputError(f"{name} must be one number, not an array of shape {array.shape}")
    return int(array)


def positive(name: str, value: float) -> float:
    """One number above 0."""
    array = numbers(name, value)
    if array.ndim != 0 or not array > 0:
        raise InputError(f"{name} must be one number above 0, not {value}")
    return float(array)


def shaped(name: str, array: Array, shape: tuple[int, ...]) -> Array:
    """An array of `shape`, from one of that shape or from one row that stands for all."""
    if array.shape not in (shape, shape[1:]):
        raise InputError(f"{name} must have shape {shape}, not {array.shape}")
    return np.broadcast_to(array, shape)


def packed(array: Array) -> Array:
    """The array, or a copy if it is strided or unaligned."""
    return np.require(array, requirements=["C", "A"])


def column(name: str, values: ArrayLike, rows: int, dtype: DTypeLike = np.float64) -> Array:
    """A packed array of `rows` values, from as many or from one for all."""
    return packed(shaped(name, numbers(name, values, dtype), (rows,)))


def sequence(name: str, values: ArrayLike, least: int, dtype: DTypeLike = np.float64) -> Array:
    """A packed list of `least` or more numbers."""
    array = numbers(name, values, dtype)
    if array.ndim != 1 or array.size < least:
        raise InputError(f"{name} must list {least} or more numbers, but has shape {array.shape}")
    return packed(array)


def addresses(arrays: dict[str, Array]) -> dict[str, int]:
    """The arrays as struct fields. The caller keeps them alive while C reads them."""
    return {name: array.ctypes.data for name, array in arrays.items()}
