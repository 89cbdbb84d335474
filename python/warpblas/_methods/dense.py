"""NumPy's ufuncs, with NumPy's types. What the library has no function for runs on the host."""

from functools import lru_cache
from typing import Any

import numpy as np

from .._types import DTYPES, HALVES, Number, beside, holds, outcome, rounded, stand_in
from .._widening import comparison, pair_type
from .handle import Value
from .operand import Operand

COMPARISONS: dict[np.ufunc, str] = {
    np.equal: "eq",
    np.not_equal: "ne",
    np.less: "lt",
    np.less_equal: "le",
    np.greater: "gt",
    np.greater_equal: "ge",
}
EXTREMES: dict[np.ufunc, str] = {np.maximum: "max", np.minimum: "min"}
_ARITHMETIC: dict[np.ufunc, str] = {
    np.add: "plus",
    np.subtract: "minus",
    np.multiply: "times",
    np.divide: "div",
    **EXTREMES,
}
_ON_BOOLEANS: dict[np.ufunc, str] = {
    np.bitwise_and: "land",
    np.logical_and: "land",
    np.bitwise_or: "lor",
    np.logical_or: "lor",
    np.bitwise_xor: "lxor",
    np.logical_xor: "lxor",
    np.invert: "lnot",
    np.logical_not: "lnot",
}
UNARY: dict[np.ufunc, str] = {
    np.absolute: "abs",
    np.negative: "ainv",
    np.positive: "identity",
    np.sqrt: "sqrt",
    np.exp: "exp",
    np.log: "log",
}


def result_type(ufunc: np.ufunc, *values: Value) -> str:
    """It raises what NumPy raises for these types and numbers. Only halves give halves: NumPy's float16
    for small integers becomes float32."""
    return _tried(ufunc, *(it.type if isinstance(it, Operand) else it for it in values))


@lru_cache(maxsize=1024, typed=True)
def _tried(ufunc: np.ufunc, *kinds: str | Number) -> str:
    samples = (np.ones(1, stand_in(it)) if isinstance(it, str) else it for it in kinds)
    with np.errstate(all="ignore"):
        dtype = ufunc(*samples).dtype
    halves = [it for it in kinds if isinstance(it, str) and it in HALVES]
    if dtype == np.float16 and not halves:
        return "f32"
    numbers = ["f16" for it in kinds if isinstance(it, np.float16)]
    return outcome(dtype, *halves, *numbers)


def converted(number: Number, of: str) -> Any:
    with np.errstate(over="ignore"):
        return rounded(number, of)[()] if of == "bf16" else DTYPES[of].type(number)


def bound_for(a: Operand, number: Number) -> tuple[str, Number]:
    """The type in which NumPy compares an array with a number, and the number in that type."""
    if a.dtype.kind != "f" and isinstance(number, (int, np.integer)):
        return (a.type, number) if holds(a.type, number) else comparison(a.type, number)
    of = beside(a.type, number)
    return of, converted(number, of)


def on_entries(ufunc: np.ufunc, a: Operand, number: Number, *, is_left: bool = False) -> Operand:
    """Arithmetic or a comparison between each entry and a number."""
    if ufunc in COMPARISONS:
        return a.bound(COMPARISONS[ufunc], *bound_for(a, number), is_left=is_left)
    of = result_type(ufunc, a, number)
    number = converted(number, of)
    if ufunc not in EXTREMES:
        return a.bound(_ARITHMETIC[ufunc], of, number, is_left=is_left)
    op = "second" if np.isnan(number) else EXTREMES[ufunc]
    return with_nans_of(a, a.bound(op, of, number))


def with_nans_of(source: Operand, result: Operand) -> Operand:
    """The library's `max` and `min` pass over a NaN, and NumPy's keep it."""
    if source.is_surely_finite():
        return result
    return result.union(source.nans().stretched(result.sides), "second")


def power(a: Operand, exponent: Number) -> Operand:
    """Of each entry."""
    of = result_type(np.power, a, exponent)
    if exponent == 0:
        return a.mapped("one", of)
    if DTYPES[of].kind != "f" or exponent == 2:
        return _by_squaring(a.cast(of), int(exponent))
    if exponent == 0.5:
        return a.mapped("sqrt", of)
    result = a.bound("pow", of, converted(exponent, of))
    if np.isnan(exponent):
        # The library's `pow` keeps every NaN, and NumPy's gives 1 for any power of 1.
        return result.union(a.cast(of).selected("eq", 1, of), "second")
    return result


def _by_squaring(a: Operand, exponent: int) -> Operand:
    """Products wrap as NumPy's integers do, where the library's `pow` would saturate."""
    if exponent == 1:
        return a.mapped("identity")
    result = a
    for bit in f"{exponent:b}"[1:]:
        result = result.paired(result, "times", a.type)
        if bit == "1":
            result = result.paired(a, "times", a.type)
    return result


def _pair(ufunc: np.ufunc, a: Operand, b: Operand) -> Operand:
    if ufunc in COMPARISONS:
        op = COMPARISONS[ufunc]
        return a.paired(b, op, pair_type(a.array, b.array, op))
    result = a.paired(b, _ARITHMETIC[ufunc], result_type(ufunc, a, b))
    return with_nans_of(a, with_nans_of(b, result)) if ufunc in EXTREMES else result


def _on_device(ufunc: np.ufunc, values: list[Value]) -> Operand | None:
    is_arithmetic = ufunc in _ARITHMETIC or ufunc in COMPARISONS
    is_logic = ufunc in _ON_BOOLEANS
    match values:
        case [Operand() as a] if ufunc in UNARY:
            return a.mapped(UNARY[ufunc], result_type(ufunc, a))
        case [Operand(type="bool") as a] if is_logic:
            return a.mapped(_ON_BOOLEANS[ufunc])
        case [Operand(type="bool") as a, Operand(type="bool") as b] if is_logic:
            return a.paired(b, _ON_BOOLEANS[ufunc], "bool")
        case [Operand() as a, Operand() as b] if is_arithmetic:
            return _pair(ufunc, a, b)
        case [Operand() as a, number] if not isinstance(number, Operand):
            if ufunc is np.power:
                return power(a, number)
            return on_entries(ufunc, a, number) if is_arithmetic else None
        case [number, Operand() as b] if is_arithmetic and not isinstance(number, Operand):
            return on_entries(ufunc, b, number, is_left=True)
    return None


def apply(ufunc: np.ufunc, *values: Value) -> Any:
    """A dense operand, or what NumPy gives on the host."""
    full = [it.filled() if isinstance(it, Operand) else it for it in values]
    result = _on_device(ufunc, full)
    if result is not None:
        return result.marked(is_dense=True)
    return ufunc(*(it.to_numpy() if isinstance(it, Operand) else it for it in full))
