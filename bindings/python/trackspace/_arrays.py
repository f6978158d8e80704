"""Checks and converts the arrays that the native module cannot use as they are."""

from datetime import timedelta
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Doubles: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]

_ACCEPTED = {"f": ("fiu", "real numbers"), "u": ("iu", "integers"), "b": ("b", "booleans")}


def _checked(value: ArrayLike, name: str, kind: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array") from error
    kinds, what = _ACCEPTED[kind]
    if array.dtype.kind not in kinds and array.size:
        found = type(value).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
        raise TypeError(f"{name} must hold {what}, but got {found}")
    if np.ma.is_masked(value):
        if kind != "f":
            raise ValueError(f"{name} must have no masked values")
        return np.where(np.ma.getmask(value), np.nan, array)
    return array


def table(
    value: ArrayLike, name: str, dtype: DTypeLike, width: int | None, count: int | None
) -> NDArray[Any]:
    """A contiguous array of numbers, or of rows of `width`. A single one is repeated `count` times."""
    dtype = np.dtype(dtype)
    array = _checked(value, name, dtype.kind)
    item = () if width is None else (width,)
    if array.shape == item or (array.shape == (0,) and not count):
        rows = 0 if array.size == 0 else 1 if count is None else count
        array = np.broadcast_to(array, (rows, *item)) if array.size else array.reshape(0, *item)
    if array.shape[1:] != item or array.ndim == 0 or count not in (None, len(array)):
        expected = f"({'n' if count is None else count},{'' if width is None else f' {width}'})"
        raise ValueError(f"{name} must have the shape {expected}, but has {array.shape}")
    if dtype.kind == "u" and array.dtype != dtype and array.size:
        least, most, limit = int(array.min()), int(array.max()), 256**dtype.itemsize - 1
        if least < 0 or most > limit:
            raise ValueError(f"{name} must be from 0 to {limit}, but holds {least if least < 0 else most}")
    return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])


def vectors(value: ArrayLike, name: str) -> NDArray[Any]:
    """A contiguous array of shape (n, 3) or (n, 2), in single precision if it was, and else in double."""
    array = _checked(value, name, "f")
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(f"{name} must have the shape (n, 3) or (n, 2), but has {array.shape}")
    return np.require(
        array, np.float32 if array.dtype == np.float32 else np.float64, ["C_CONTIGUOUS", "ALIGNED"]
    )


def one_or_many(value: ArrayLike) -> ArrayLike:
    """A single vector as a table of one. Anything else is left as it is."""
    return np.reshape(value, (1, -1)) if np.ndim(value) == 1 else value


def solid(value: ArrayLike, name: str, y_up: bool) -> NDArray[Any]:
    """Points of shape (n, 3), with a height of 0 if they had none."""
    array = vectors(value, name)
    return array if array.shape[1] == 3 else np.insert(array, 1 if y_up else 2, 0.0, axis=1)


def seconds(value: Any) -> Any:
    """Durations as seconds, and dates as seconds since 1970. Anything else is left as it is."""
    if isinstance(value, timedelta):
        return value.total_seconds()
    try:
        array = np.asarray(value)
    except ValueError:
        return value
    if array.dtype.kind == "M":
        array = array - np.datetime64(0, "s")
    elif array.dtype.kind == "O" and array.size and all(isinstance(item, timedelta) for item in array.flat):
        array = array.astype("timedelta64[us]")
    return array / np.timedelta64(1, "s") if array.dtype.kind == "m" else value


def is_mask(value: ArrayLike) -> bool:
    """Whether it selects rows by booleans."""
    return bool(np.asarray(value).dtype == np.bool_)


def indices(value: ArrayLike, rows: int) -> ArrayLike:
    """The rows that a mask selects; anything else is left as it is."""
    if not is_mask(value):
        return value
    if np.shape(value) != (rows,):
        raise ValueError(f"a mask must have the shape ({rows},), but has {np.shape(value)}")
    return np.flatnonzero(value)


def flattened(arrays: list[tuple[ArrayLike, str, int]]) -> tuple[tuple[int, ...], list[NDArray[Any]]]:
    """The shared leading shape, and each array as a table. Each comes with its name and last axis, or 0."""
    checked = [(_checked(value, name, "f"), name, (width,) if width else ()) for value, name, width in arrays]
    for array, name, item in checked:
        if item and array.shape[-1:] != item:
            raise ValueError(f"{name} must have the shape (..., {item[0]}), but has {array.shape}")
    try:
        shape = np.broadcast_shapes(*(array.shape[: array.ndim - len(item)] for array, _, item in checked))
    except ValueError as error:
        shapes = ", ".join(f"{name} has {array.shape}" for array, name, _ in checked)
        raise ValueError(f"the shapes do not fit together: {shapes}") from error
    return shape, [np.broadcast_to(array, shape + item).reshape(-1, *item) for array, _, item in checked]


def shaped(array: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """A table with a leading shape in place of its rows."""
    return array.reshape(shape + array.shape[1:])


def any_solid(value: ArrayLike, y_up: bool) -> NDArray[Any]:
    """Positions of any leading shape, with a height of 0 if they had none."""
    array = _checked(value, "position", "f")
    return np.insert(array, 1 if y_up else 2, 0.0, axis=-1) if array.shape[-1:] == (2,) else array
