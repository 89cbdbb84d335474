"""NumPy's types and numbers, and masks, as the library takes them."""

import operator
import struct
from functools import cache
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _bfloat16
from ._native import Array

DType: TypeAlias = np.dtype[Any]
Casting: TypeAlias = Literal["no", "equiv", "safe", "same_kind", "unsafe"]
Number: TypeAlias = float | np.number[Any] | np.bool_

# The type in which NumPy holds the values of each of ours.
DTYPES: dict[str, DType] = {
    "bool": np.dtype(bool),
    **{f"{kind}{8 * size}": np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)},
    **{f"f{8 * size}": np.dtype(f"f{size}") for size in (2, 4, 8)},
    "bf16": np.dtype("f4"),
}
_NAMES = {dtype: name for name, dtype in DTYPES.items() if name != "bf16"}
HALVES = ("f16", "bf16")

MOST_ROWS = 2**32 - 1
# float64 has every integer up to this.
EXACT_IN_FLOAT64 = 2**53


class Allowed(NamedTuple):
    """A mask, as the library takes it."""

    array: Array
    is_structural: bool
    is_complement: bool


def _plain_ranges(name: str) -> dict[type, tuple[float, float]]:
    dtype = DTYPES[name]
    if name == "bf16":
        # `struct` cannot pack it.
        return {}
    if dtype.kind == "b":
        return {bool: (0, 1)}
    if dtype.kind == "f":
        most = float(np.finfo(dtype).max)
        most_whole = min(most, EXACT_IN_FLOAT64)
        return {bool: (0, 1), int: (-most_whole, most_whole), float: (-most, most)}
    return {bool: (0, 1), int: (np.iinfo(dtype).min, np.iinfo(dtype).max)}


_PLAIN_RANGES = {name: _plain_ranges(name) for name in DTYPES}


def _is_plain(name: str, value: Any) -> bool:
    """Whether it is one of Python's own numbers, which the type holds and need not widen for. To ask
    NumPy takes longer than a small call on a GPU."""
    limits = _PLAIN_RANGES[name].get(type(value))
    return limits is not None and bool(limits[0] <= value <= limits[1])


def name_of(dtype: DTypeLike) -> str:
    if isinstance(dtype, str) and dtype == "bfloat16":
        return "bf16"
    given = np.dtype(dtype)
    name = _NAMES.get(given) or _NAMES.get(given.newbyteorder("="))
    if name is None:
        raise TypeError(
            f"values must be booleans, integers, or real floats of 16 to 64 bits, not {dtype}"
        )
    return name


def spelled(name: str) -> str:
    """The type as a `dtype` argument names it."""
    return "bfloat16" if name == "bf16" else DTYPES[name].name


def rounded(values: ArrayLike, name: str) -> NDArray[Any]:
    """The values after a cast to the type."""
    return _bfloat16.nearest(values) if name == "bf16" else np.asarray(values).astype(DTYPES[name])


def bytes_of(values: NDArray[Any], name: str) -> NDArray[np.uint8]:
    """Of a packed list in the type that `DTYPES` gives."""
    return (_bfloat16.bits_of(values) if name == "bf16" else values).view(np.uint8)


def stand_in(name: str) -> DType:
    """The type that NumPy's rules are asked about: bfloat16 is promoted as float16 is."""
    return DTYPES["f16" if name == "bf16" else name]


def outcome(dtype: DTypeLike, *operands: str) -> str:
    """The type of a result, given NumPy's for the operands' stand-ins. Neither half holds the other."""
    name = name_of(dtype)
    if name == "f16" and "bf16" in operands:
        return "f32" if "f16" in operands else "bf16"
    return name


def computed_in(name: str) -> str:
    return "f32" if name in HALVES else name


@cache
def common(first: str, second: str) -> str:
    return outcome(np.result_type(stand_in(first), stand_in(second)), first, second)


def can_cast(source: str, target: str, casting: Casting) -> bool:
    """As `np.can_cast`."""
    if "bf16" in (source, target) and casting in ("no", "equiv", "safe"):
        return (common(source, target) if casting == "safe" else source) == target
    return bool(np.can_cast(DTYPES[source], DTYPES[target], casting))


def sum_type(name: str) -> str:
    """NumPy widens booleans and integers to 64 bits for a sum."""
    return {"f": name, "u": "u64"}.get(DTYPES[name].kind, "i64")


def is_number(value: object) -> bool:
    return isinstance(value, (int, float, np.number, np.bool_))


def is_float(name: str) -> bool:
    return DTYPES[name].kind == "f"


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
        cast = rounded(own, name)
    if cast.dtype.kind == "f":
        return bool(np.isfinite(cast) == np.isfinite(own))
    return bool(cast.item() == own.item())


def holding(name: str, value: Number) -> str:
    """The type, or if it cannot hold the value a wider one."""
    return name if holds(name, value) else common(name, name_of(_checked(value).dtype))


def beside(name: str, value: Number) -> str:
    """NumPy's type for an array and a number, whether or not it holds the number."""
    own = ["f16"] if isinstance(value, np.float16) else []
    return outcome(np.result_type(stand_in(name), value), name, *own)


def promoted(name: str, value: Number) -> str:
    """The type of NumPy's arithmetic between an array and a number."""
    if _is_plain(name, value):
        return name
    _checked(value)
    return holding(beside(name, value), value)


def scalar(value: Number, name: str) -> tuple[str, bytes]:
    if _is_plain(name, value):
        return name, struct.pack(DTYPES[name].char, value)
    if not holds(name, value):
        raise ValueError(f"{spelled(name)} cannot hold {value}")
    return name, bytes_of(rounded(value, name).reshape(1), name).tobytes()


def truth(what: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{what} must be True or False, not {value!r}")
    return bool(value)


def whole(what: str, value: SupportsIndex, least: int = 0, most: int = 2**63 - 1) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{what} must be from {least} to {most}, not {number}")
    return number
