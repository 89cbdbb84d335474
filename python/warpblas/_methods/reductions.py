"""Sums, extremes and counts, for which a gap is a zero."""

import math
import operator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._engine import chosen
from .._native import Call
from .._types import computed_in, name_of, rounded, sum_type
from . import dense
from .handle import Handle
from .operand import Operand
from .shaping import places_of, reshaped

Axis: TypeAlias = int | tuple[int, ...] | None
Out: TypeAlias = NDArray[Any] | None


def _axis(given: Axis, ndim: int) -> int | None:
    """None if every axis is reduced."""
    if given is None:
        return None
    axes = [operator.index(it) for it in (given if isinstance(given, tuple) else (given,))]
    distinct = {it % ndim for it in axes if -ndim <= it < ndim}
    if not axes or len(distinct) < len(axes):
        raise ValueError(f"an array of {ndim} dimensions has no axis {given}")
    return None if len(distinct) == ndim else distinct.pop()


def _as_rows(a: Operand, axis: int) -> Operand:
    """With a row for each line that is reduced."""
    return a if axis == 1 else a.transposed()


def _length(a: Operand, axis: int | None) -> int:
    return math.prod(a.shape) if axis is None else a.shape[axis]


def _sum(a: Operand, axis: int | None, of: str) -> Any:
    if axis is None:
        return a.reduced("plus", of)
    return _as_rows(a, axis).rows_reduced("plus", of).filled().marked(is_dense=True)


def _count(a: Operand, axis: int | None) -> Any:
    if axis is None:
        return np.intp(a.nonzeros().array.entries())
    return _sum(a.cast("bool"), axis, "i64")


def _row_extremes(a: Operand, monoid: str, *, explicit: bool = False) -> Operand:
    """Those that are not zero."""
    best = a.rows_reduced(monoid, a.type)
    beaten_by_gaps = best.selected("lt" if monoid == "max" else "gt", False)
    if not explicit and beaten_by_gaps.array.entries():
        with_gaps = a.row_lengths().selected("lt", a.sides[1])
        best = best.outside(beaten_by_gaps.inside(with_gaps))
    if not a.is_surely_finite():
        best = best.union(a.nans().rows_reduced("plus", a.type), "second")
    return best.nonzeros()


def _extreme(a: Operand, axis: int | None, monoid: str, *, explicit: bool) -> Any:
    _check_not_empty(a, axis)
    if axis is not None:
        return _row_extremes(_as_rows(a, axis), monoid, explicit=explicit)
    zero = a.dtype.type(0)
    if not a.array.entries():
        return zero
    if not a.is_surely_finite() and a.nans().array.entries():
        return a.dtype.type(math.nan)
    best = a.reduced(monoid, a.type)
    if explicit or not a.has_gaps():
        return best
    return max(zero, best) if monoid == "max" else min(zero, best)


def _check_not_empty(a: Operand, axis: int | None) -> None:
    if _length(a, axis) == 0:
        raise ValueError("no value is the greatest or the least along a side of 0")


def _first_columns(a: Operand) -> Operand:
    return a.mapped("colindex").rows_reduced("min", "i64")


def _first_zeros(a: Operand) -> Operand:
    """For each row that starts with a nonzero, the column after that first run of nonzeros."""
    rows, columns = a.sides
    nonzeros = a.nonzeros()
    rest = nonzeros.extracted((0, rows), (1, columns))
    followed = rest.holding(Call(chosen()).resize(rest.array, a.sides))
    run_ends = _first_columns(nonzeros.outside(followed))
    return run_ends.inside(_first_columns(nonzeros).selected("eq", 0)).bound("plus", "i64", 1)


def _row_places(a: Operand, monoid: str) -> Operand:
    """The first column of each row's extreme, or of a NaN. A gap means column 0."""
    a = a.with_ndim(2)
    best = _row_extremes(a, monoid)
    matches = a.paired(best.transposed(), "eq", a.type).nonzeros()
    if not a.is_surely_finite():
        matches = matches.union(a.nans(), "first")
    places = _first_columns(matches)
    return _first_zeros(a).union(places, "second") if best.has_gaps() else places


def _place(a: Operand, axis: int | None, monoid: str) -> Any:
    _check_not_empty(a, axis)
    if axis is not None:
        return _row_places(_as_rows(a, axis), monoid).filled().marked(is_dense=True)
    rows, columns = a.sides
    if rows == 1:
        return int(_row_places(a, monoid).array.entry((0, 0)) or 0)
    row = _place(_row_extremes(a, monoid), None, monoid)
    return row * columns + _place(a.extracted((row, row + 1), (0, columns)), None, monoid)


class Reductions(Handle):
    """With no `axis`, each gives a number. `out` is a NumPy array, as NumPy's functions pass it."""

    __slots__ = ()

    def _reduced(self, result: Any, axis: int | None, out: Out, keepdims: bool) -> Any:
        if keepdims and axis is None:
            result = np.full((1,) * self.ndim, result)
        elif keepdims:
            result = reshaped(result, (1, *result.shape) if axis == 0 else (*result.shape, 1))
        if out is None:
            return self._given(result)
        values = result.to_numpy() if isinstance(result, Operand) else np.asarray(result)
        if out.shape != values.shape:
            raise ValueError(f"`out` needs the shape {values.shape}, not {out.shape}")
        np.copyto(out, values, casting="same_kind")
        return out

    def sum(
        self,
        axis: Axis = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        *,
        keepdims: bool = False,
    ) -> Any:
        """Booleans and integers are widened to 64 bits, unless `dtype` is given.

        >>> wb.Matrix.from_entries((3, 2), [0, 0], [0, 1], [4, 5]).sum(axis=1).toarray().tolist()
        [9, 0, 0]
        """
        a = self._operand
        axis = _axis(axis, a.ndim)
        of = sum_type(a.type) if dtype is None else name_of(dtype)
        return self._reduced(_sum(a, axis, of), axis, out, keepdims)

    def mean(
        self,
        axis: Axis = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        *,
        keepdims: bool = False,
    ) -> Any:
        """Over all positions, gaps too."""
        a = self._operand
        axis = _axis(axis, a.ndim)
        length = float(_length(a, axis))
        if length == 0 and not a.is_dense:
            raise ZeroDivisionError("there is no mean along a side of 0")
        own = a.type if a.dtype.kind == "f" else "f64"
        of = own if dtype is None else name_of(dtype)
        total = _sum(a, axis, "f64" if of == "f64" else computed_in(own))
        if axis is None:
            mean: Any = rounded(total / length, of)[()]
        else:
            mean = dense.on_entries(np.divide, total, length).cast(of)
        return self._reduced(mean, axis, out, keepdims)

    def max(
        self, axis: Axis = None, out: Out = None, *, explicit: bool = False, keepdims: bool = False
    ) -> Any:
        """A NaN wins. `explicit` leaves the gaps out. Along an axis the result is sparse.

        >>> v = wb.Vector.from_entries(3, [1], [-4])
        >>> int(v.max()), int(v.max(explicit=True))
        (0, -4)
        """
        axis = _axis(axis, self.ndim)
        result = _extreme(self._operand, axis, "max", explicit=explicit)
        return self._reduced(result, axis, out, keepdims)

    def min(
        self, axis: Axis = None, out: Out = None, *, explicit: bool = False, keepdims: bool = False
    ) -> Any:
        """As `max`."""
        axis = _axis(axis, self.ndim)
        result = _extreme(self._operand, axis, "min", explicit=explicit)
        return self._reduced(result, axis, out, keepdims)

    def argmax(self, axis: Axis = None, out: Out = None, *, keepdims: bool = False) -> Any:
        """The first place of the greatest value. With no axis, places count row after row."""
        axis = _axis(axis, self.ndim)
        return self._reduced(_place(self._operand, axis, "max"), axis, out, keepdims)

    def argmin(self, axis: Axis = None, out: Out = None, *, keepdims: bool = False) -> Any:
        """As `argmax`."""
        axis = _axis(axis, self.ndim)
        return self._reduced(_place(self._operand, axis, "min"), axis, out, keepdims)

    def any(self, axis: Axis = None, out: Out = None, *, keepdims: bool = False) -> Any:
        """Whether any value is not zero."""
        axis = _axis(axis, self.ndim)
        return self._reduced(_sum(self._operand, axis, "bool"), axis, out, keepdims)

    def all(self, axis: Axis = None, out: Out = None, *, keepdims: bool = False) -> Any:
        """Whether there is neither a zero nor a gap."""
        a = self._operand
        axis = _axis(axis, a.ndim)
        count = _count(a, axis)
        length = _length(a, axis)
        result = count == length if axis is None else count.bound("eq", "i64", length)
        return self._reduced(result, axis, out, keepdims)

    def count_nonzero(self, axis: Axis = None) -> Any:
        """As `nnz`, without the stored zeros."""
        return self._given(_count(self._operand, _axis(axis, self.ndim)))

    def nonzero(self) -> tuple[NDArray[np.int64], ...]:
        """The rows and the columns, or a vector's indices, of the values that are not zero."""
        return places_of(self._operand.nonzeros())[-self.ndim :]
