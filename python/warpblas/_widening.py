"""The type in which an array meets values that its own type may not hold."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._engine import chosen
from ._native import Array, Call
from ._types import (
    DTYPES,
    EXACT_IN_FLOAT64,
    Number,
    common,
    holding,
    holds,
    is_float,
    is_integer,
    name_of,
    promoted,
    scalar,
)
from ._values import host_array

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def fill_type(array: Array, fill: Number) -> str:
    """A type that holds both the entries and the fill."""
    wide = holding(array.type, fill)
    may_round = array.type in ("i64", "u64") or _is_integer(fill)
    if wide != "f64" or is_float(array.type) or not may_round:
        return wide
    integers = _integers(array, fill)
    if _are_exact_as_floats(integers):
        return wide
    for name in ("i64", "u64"):
        if all(holds(name, it) for it in (fill, *integers)):
            return name
    raise ValueError(f"no type holds both {fill} and these {DTYPES[array.type]} entries exactly")


def fitted(number: Number, of: str) -> tuple[str, bytes]:
    """The number as a value of an output of this type."""
    own = DTYPES[of]
    if not holds(of, number) and not np.can_cast(np.result_type(own, number), own, "same_kind"):
        raise TypeError(
            f"cannot write {number} into an output of {own}, as NumPy's same_kind rule forbids "
            "that cast"
        )
    return scalar(number, of)


def fitted_list(listed: object, of: str) -> NDArray[Any]:
    """Python's integers have no width or sign of their own, so they take the output's."""
    array = host_array(listed)
    if array.size == 0 or (array.dtype.kind in "iu" and is_integer(of)):
        return host_array(listed, DTYPES[of])
    return array


def arithmetic_type(array: Array, number: Number) -> str:
    """NumPy's type, widened to hold the number. Integers are not rounded on the way."""
    wide = promoted(array.type, number)
    is_forced = wide == "f64" and _is_integer(number) and not is_float(array.type)
    if is_forced and not _are_exact_as_floats(_integers(array, number)):
        raise ValueError(
            f"no integer type holds both {number} and {DTYPES[array.type]}, and float64 would "
            "round; choose one with `dtype`"
        )
    return wide


def pair_type(a: Array, b: Array, op: str, dtype: DTypeLike | None = None) -> str:
    """`dtype` if it is given, and else NumPy's type for two arrays. That is float64 for signed and
    unsigned integers of 64 bits, which NumPy nonetheless compares exactly."""
    if dtype is not None:
        return name_of(dtype)
    wide = common(a.type, b.type)
    is_forced = wide == "f64" and op in COMPARISONS and is_integer(a.type) and is_integer(b.type)
    if is_forced and not _are_exact_as_floats(_extremes(a) + _extremes(b)):
        raise ValueError(
            f"no integer type holds both {DTYPES[a.type]} and {DTYPES[b.type]}, and float64 would "
            "round; choose one with `dtype`"
        )
    return wide


def comparison(name: str, bound: Number) -> tuple[str, Number]:
    """A type and a bound that give the exact answers, for a bound that this type does not hold."""
    if is_integer(name):
        limits = np.iinfo(DTYPES[name])
        exact = int(bound) if _is_integer(bound) else float(bound)
        if exact < limits.min or exact > limits.max:
            # As floats, the bound and the entries next to it could round to one value.
            return "f64", math.copysign(math.inf, exact)
    return holding(name, bound), bound


def _is_integer(number: Number) -> bool:
    return isinstance(number, (int, np.integer))


def _extremes(array: Array) -> list[int]:
    """The entries that float64 is likeliest to round."""
    call = Call(chosen())
    monoids = ("min", "max") if array.entries() else ()
    return [int(call.reduce(array, monoid, array.type)) for monoid in monoids]


def _integers(array: Array, number: Number) -> list[int]:
    return _extremes(array) + ([int(number)] if _is_integer(number) else [])


def _are_exact_as_floats(integers: list[int]) -> bool:
    return all(abs(it) <= EXACT_IN_FLOAT64 for it in integers)
