"""SciPy's rules for arithmetic and comparisons, when at least one operand is sparse."""

from typing import Any

import numpy as np

from .._engine import chosen
from .._native import Call
from .._types import DTYPES, common, scalar
from .._widening import pair_type
from . import dense
from .dense import COMPARISONS, EXTREMES
from .handle import Value, operand_of
from .operand import Operand, broadcast_shape

# The ufuncs that SciPy has as methods. Each leaves a zero as it is.
KEEPING_ZEROS = (
    *("sin", "tan", "arcsin", "arctan", "sinh", "tanh", "arcsinh", "arctanh", "deg2rad", "rad2deg"),
    *("rint", "floor", "ceil", "trunc", "sign", "sqrt", "expm1", "log1p"),
)
_MIRRORED: dict[np.ufunc, np.ufunc] = {
    np.less: np.greater,
    np.greater: np.less,
    np.less_equal: np.greater_equal,
    np.greater_equal: np.less_equal,
}
_NEGATED: dict[np.ufunc, np.ufunc] = {
    np.equal: np.not_equal,
    np.not_equal: np.equal,
    np.less: np.greater_equal,
    np.greater_equal: np.less,
    np.greater: np.less_equal,
    np.less_equal: np.greater,
}


def is_sparse(value: Value) -> bool:
    return isinstance(value, Operand) and not value.is_dense


def apply(ufunc: np.ufunc, *values: Value) -> Any:
    """An operand, or `NotImplemented` for what SciPy has no operator for."""
    match values:
        case [Operand() as a]:
            return _unary(ufunc, a)
        case [Operand(is_dense=False) as a, b]:
            return _binary(ufunc, a, b)
        case [a, Operand() as b]:
            return _reflected(ufunc, a, b)
    return NotImplemented


def _unary(ufunc: np.ufunc, a: Operand) -> Any:
    if ufunc is np.negative and a.type == "bool":
        raise NotImplementedError("a sparse array of booleans cannot be negated")
    if ufunc in (np.negative, np.absolute, np.sqrt):
        return a.mapped(dense.UNARY[ufunc], dense.result_type(ufunc, a))
    if ufunc.__name__ not in KEEPING_ZEROS:
        return NotImplemented
    of = dense.result_type(ufunc, a)
    values = ufunc(a.array.value_list(), dtype=DTYPES[of])
    return a.with_values(operand_of(values).cast(of))


def _binary(ufunc: np.ufunc, a: Operand, b: Value) -> Any:
    if ufunc in (np.add, np.subtract):
        return _sum(ufunc, a, b)
    if ufunc in COMPARISONS:
        return _compared(ufunc, a, b)
    if ufunc in EXTREMES:
        return _extreme(ufunc, a, b)
    if ufunc is np.multiply:
        return _product(a, b)
    if ufunc is np.divide:
        return _quotient(a, b)
    return _power(a, b) if ufunc is np.power else NotImplemented


def _reflected(ufunc: np.ufunc, a: Value, b: Operand) -> Any:
    """Only `b` is sparse."""
    if ufunc is np.subtract and isinstance(a, Operand):
        _check_within(a, b)
        return dense.apply(ufunc, a, b)
    if ufunc is np.subtract:
        return _unary(np.negative, _sum(ufunc, b, a))
    if ufunc in (np.divide, np.power):
        return NotImplemented
    return _binary(_MIRRORED.get(ufunc, ufunc), b, a)


def _check_alike(a: Operand, b: Operand) -> None:
    if a.shape != b.shape:
        raise ValueError(f"the shapes {a.shape} and {b.shape} differ")


def _check_within(other: Operand, sparse: Operand) -> None:
    if broadcast_shape(other.shape, sparse.shape) != sparse.shape:
        raise ValueError(f"the shape {other.shape} cannot be broadcast to {sparse.shape}")


def _sum(ufunc: np.ufunc, a: Operand, b: Value) -> Any:
    if not isinstance(b, Operand):
        if b == 0:
            return a.mapped("identity")
        raise NotImplementedError(
            "adding or subtracting a number would fill every gap of a sparse array; "
            'apply(A, "plus", right=number) adds it to the entries alone'
        )
    if b.is_dense:
        _check_within(b, a)
        return dense.apply(ufunc, a, b)
    _check_alike(a, b)
    of = common(a.type, b.type)
    if ufunc is np.subtract and of == "bool":
        return a.union(b, "lxor").nonzeros()
    return a.union(b if ufunc is np.add else b.mapped("ainv", of), "plus", of).nonzeros()


def _product(a: Operand, b: Value) -> Operand:
    if not isinstance(b, Operand):
        return dense.on_entries(np.multiply, a, b)
    of = common(a.type, b.type)
    if b.is_dense:
        return a.paired(b.filled(), "times", of)
    if a.shape == b.shape:
        # A gap times an infinity is NaN.
        if not (a.is_surely_finite() and b.is_surely_finite()):
            a, b = a.padded(b), b.padded(a)
        return a.paired(b, "times", of).nonzeros()
    sides = broadcast_shape(a.sides, b.sides)
    if a.sides != sides and b.sides != sides:
        return a.paired(b, "times", of).nonzeros()
    whole, line = (a, b) if a.sides == sides else (b, a)
    product = whole.paired(line.filled(), "times", of)
    return product if line.sides == (1, 1) else product.nonzeros()


def _quotient(a: Operand, b: Value) -> Any:
    """SciPy multiplies by the reciprocal, and between sparse arrays a gap over a gap is NaN."""
    if not isinstance(b, Operand):
        return a.bound("times", "f64", float(1 / b))
    if b.is_dense:
        return _product(a, dense.apply(np.divide, 1, b))
    _check_alike(a, b)
    return dense.apply(np.divide, a.cast("f64"), b)


def _power(a: Operand, exponent: Value) -> Operand:
    if isinstance(exponent, Operand):
        raise NotImplementedError("the exponent of a sparse array must be a number")
    if exponent == 0:
        raise NotImplementedError("the power 0 would fill every gap of a sparse array")
    return dense.power(a, exponent)


def _extreme(ufunc: np.ufunc, a: Operand, b: Value) -> Any:
    if not isinstance(b, Operand):
        fills_gaps = ufunc(0, b) != 0
        return dense.on_entries(ufunc, a.filled() if fills_gaps else a, b).nonzeros()
    if b.is_dense:
        return dense.apply(ufunc, a, b)
    _check_alike(a, b)
    result = a.padded(b).paired(b.padded(a), EXTREMES[ufunc], common(a.type, b.type))
    # SciPy keeps only the first operand's NaNs here.
    return dense.with_nans_of(a, result).nonzeros()


def _compared(ufunc: np.ufunc, a: Operand, b: Value) -> Any:
    """What holds in the gaps is found as the complement of its negation, even for a NaN."""
    if isinstance(b, Operand) and b.is_dense:
        return dense.apply(ufunc, a, b)
    if isinstance(b, Operand) and a.shape != b.shape and ufunc in (np.equal, np.not_equal):
        return ufunc is np.not_equal
    if ufunc(0, 0 if isinstance(b, Operand) else b):
        return _complement(_true_entries(_NEGATED[ufunc], a, b))
    return _true_entries(ufunc, a, b)


def _true_entries(ufunc: np.ufunc, a: Operand, b: Value) -> Operand:
    """Where the comparison holds, of the places where either has an entry."""
    test = COMPARISONS[ufunc]
    if not isinstance(b, Operand):
        of, bound = dense.bound_for(a, b)
        return a.selected(test, bound, of).mapped("one", "bool")
    _check_alike(a, b)
    return a.padded(b).paired(b.padded(a), test, pair_type(a.array, b.array, test)).nonzeros()


def _complement(pattern: Operand) -> Operand:
    call = Call(chosen(), pattern.gaps(), Operand.empty(pattern.shape, "bool").array)
    return pattern.holding(call.assign(scalar(True, "bool"), pattern.whole))
