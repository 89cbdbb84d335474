"""NumPy's types and numbers, and masks, as the library takes them."""

import operator
import struct
from functools import cache
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._native import Array

DType: TypeAlias = np.dtype[Any]
Number: TypeAlias = float | np.number[Any] | np.bool_

DTYPES: dict[str, DType] = {
    "bool": np.dtype(bool),
    **{f"{kind}{8 * size}": np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)},
    **{f"f{8 * size}": np.dtype(f"f{size}") for size in (4, 8)},
}
_NAMES = {dtype: name for name, dtype in DTYPES.items()}

MOST_ROWS = 2**32 - 1
# float64 has every integer up to this.
EXACT_IN_FLOAT64 = 2**53


class Allowed(NamedTuple):
    """A mask, as the library takes it."""

    array: Array
    is_structural: bool
    is_complement: bool


def _plain_ranges(dtype: DType) -> dict[type, tuple[float, float]]:
    if dtype.kind == "b":
        return {bool: (0, 1)}
    if dtype.kind == "f":
        most = float(np.finfo(dtype).max)
        return {bool: (0, 1), int: (-EXACT_IN_FLOAT64, EXACT_IN_FLOAT64), float: (-most, most)}
    return {bool: (0, 1), int: (np.iinfo(dtype).min, np.iinfo(dtype).max)}


_PLAIN_RANGES = {name: _plain_ranges(dtype) for name, dtype in DTYPES.items()}


def _is_plain(name: str, value: Any) -> bool:
    """Whether it is one of Python's own numbers, which the type holds and need not widen for. To ask
    NumPy takes longer than a small call on a GPU."""
    limits = _PLAIN_RANGES[name].get(type(value))
    return limits is not None and bool(limits[0] <= value <= limits[1])


def name_of(dtype: DTypeLike) -> str:
    given = np.dtype(dtype)
    name = _NAMES.get(given) or _NAMES.get(given.newbyteorder("="))
    if name is None:
        raise TypeError(f"values must be booleans, integers, float32 or float64, not {dtype}")
    return name


@cache
def common(first: str, second: str) -> str:
    return name_of(np.result_type(DTYPES[first], DTYPES[second]))


def sum_type(name: str) -> str:
    """NumPy widens booleans and integers to 64 bits for a sum."""
    return {"f": name, "u": "u64"}.get(DTYPES[name].kind, "i64")


def is_number(value: object) -> bool:
    return isinstance(value, (int, float, np.number, np.bool_))


def is_integer(name: str) -> bool:
    return DTYPES[name].kind in "iu"


def _checked(value: Number) -> NDArray[Any]:
    if not is_number(value):
        raise TypeError(f"a number is needed, not {type(value).__name__}")
    own = np.asarray(value)
    if own.dtype == object:
        raise ValueError(f"{value} is too large for 64 bits")
    return own.astype(DTYPES[name_of(own.dtype)])


def holds(name: str, value: Number) -> bool:
    """Whether the type has the value. A float type has all that round to a finite value."""
    if _is_plain(name, value):
        return True
    own = _checked(value)
    with np.errstate(all="ignore"):
        cast = own.astype(DTYPES[name])
    if cast.dtype.kind == "f":
        return bool(np.isfinite(cast) == np.isfinite(own))
    return bool(cast.item() == own.item())


def holding(name: str, value: Number) -> str:
    """The type, or if it cannot hold the value a wider one."""
    return name if holds(name, value) else common(name, name_of(_checked(value).dtype))


def promoted(name: str, value: Number) -> str:
    """The type of NumPy's arithmetic between an array and a number."""
    if _is_plain(name, value):
        return name
    _checked(value)
    return holding(name_of(np.result_type(DTYPES[name], value)), value)


def scalar(value: Number, name: str) -> tuple[str, bytes]:
    if _is_plain(name, value):
        return name, struct.pack(DTYPES[name].char, value)
    if not holds(name, value):
        raise ValueError(f"{DTYPES[name]} cannot hold {value}")
    return name, np.asarray(value).astype(DTYPES[name]).tobytes()


def truth(what: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{what} must be True or False, not {value!r}")
    return bool(value)


def whole(what: str, value: SupportsIndex, least: int = 0, most: int = 2**63 - 1) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{what} must be from {least} to {most}, not {number}")
    return number
