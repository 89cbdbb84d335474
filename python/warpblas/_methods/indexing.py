"""Reads and writes through square brackets, and the diagonals."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _sources
from .._engine import chosen
from .._locks import lock_of
from .._native import Array, Call
from .._types import sum_type, whole
from .._values import SEQUENCES
from .._widening import fitted, fitted_list
from .handle import Handle, Value, value_of
from .keys import Block, Index, Pattern, Points, listed, lowered, parse, shape_of
from .operand import Indices, Operand, Sides, broadcast_shape, sides_of
from .shaping import flat, reshaped


def _pattern_of(points: Points, a: Operand, chosen_points: NDArray[np.int64]) -> Operand:
    rows = points.rows[chosen_points]
    columns = points.columns[chosen_points]
    return Operand(_sources.coordinates(a.sides, rows, columns, np.ones(len(rows), bool)), 2)


def _values_at(a: Operand, pattern: Operand) -> Operand:
    return a.inside(pattern).padded(pattern).values()


def _read_points(a: Operand, points: Points) -> Operand:
    positions = flat(points.rows, points.columns, a.sides[1])
    _, firsts, order = np.unique(positions, return_index=True, return_inverse=True)
    values = _values_at(a, _pattern_of(points, a, firsts)).extracted((0, 1), order)
    if len(points.shape) == 2 and not a.is_dense:
        values = values.nonzeros().marked(is_dense=False)
    return reshaped(values, points.shape)


def _read(a: Operand, key: object) -> Any:
    match parse(key, a.shape):
        case Pattern(entries):
            return _values_at(a, entries)
        case Points() as points:
            return _read_points(a, points)
        case Block(int(row), int(column), ()):
            return a.dtype.type(a.array.entry((row, column)) or 0)
        case Block(rows, columns, shape):
            return reshaped(a.extracted(lowered(rows), lowered(columns)), shape)


def _fitted_to(source: Operand, sides: Sides) -> Operand:
    """As in SciPy, a line fills a line whichever way it lies."""
    if 1 in sides and sorted(source.sides) == sorted(sides):
        return reshaped(source, sides)
    if broadcast_shape(source.shape, sides) != sides:
        raise ValueError(f"cannot assign values of shape {source.shape} to {sides} places")
    return source.stretched(sides)


def _last_of_each(keys: NDArray[Any]) -> NDArray[np.int64]:
    """Where each key is met last, by ascending key. The last write to a place wins."""
    _, from_the_end = np.unique(keys[::-1], return_index=True)
    return len(keys) - 1 - from_the_end


def _without_repeats(index: Index) -> tuple[Indices, Indices]:
    """The distinct indices, and the place among the given ones of each."""
    everything = 0, math.prod(shape_of(index))
    if isinstance(index, (int, range)) or index.dtype == bool:
        return lowered(index), everything
    given = listed(index).ravel()
    if (given[1:] > given[:-1]).all():
        return lowered(given), everything
    lasts = _last_of_each(given)
    return given[lasts], lasts


def _with_number(
    a: Operand, number: Any, places: tuple[Indices, Indices], within: Operand | None
) -> Array:
    """A zero needs no entry where there is a gap."""
    if number == 0:
        within = a if within is None else within.inside(a)
    mask = None if within is None else within.structure()
    return Call(chosen(), mask, a.array).assign(fitted(number, a.type), places)


def _with_block(a: Operand, block: Block, source: Value) -> Array:
    rows, columns, _ = block
    if not isinstance(source, Operand):
        if isinstance(rows, int) and isinstance(columns, int):
            return a.array.with_entry((rows, columns), fitted(source, a.type))
        return _with_number(a, source, (lowered(rows), lowered(columns)), None)
    sides = math.prod(shape_of(rows)), math.prod(shape_of(columns))
    if 1 in sides and source.shape == block.shape:
        source = reshaped(source, sides)
    source = _fitted_to(source, sides)
    down, source_rows = _without_repeats(rows)
    across, source_columns = _without_repeats(columns)
    source = source.extracted(source_rows, source_columns)
    return Call(chosen(), None, a.array).assign(source.array, (down, across))


def _with_pattern(a: Operand, pattern: Operand, source: Value) -> Array:
    if not isinstance(source, Operand):
        return _with_number(a, source, a.whole, pattern)
    values = _fitted_to(source, (1, pattern.array.entries()))
    patch = pattern.with_values(values)
    return Call(chosen(), None, a.array, "second").assign(patch.array, a.whole)


def _with_points(a: Operand, points: Points, source: Value) -> Array:
    lasts = _last_of_each(flat(points.rows, points.columns, a.sides[1]))
    if isinstance(source, Operand):
        values = _fitted_to(source, sides_of(points.shape)).filled().values()
        source = values.extracted((0, 1), lasts)
    return _with_pattern(a, _pattern_of(points, a, lasts), source)


def _source(given: Any, of: str) -> Value:
    source = value_of(fitted_list(given, of) if isinstance(given, SEQUENCES) else given)
    if source is None:
        raise TypeError(f"a number or an array is needed, not a {type(given).__name__}")
    return source


class Indexing(Handle):
    __slots__ = ()

    def __getitem__(self, key: object) -> Any:
        """A copy of a part. Two lists choose a point for each pair, and `np.ix_` makes them a block.

        >>> A = wb.Matrix([[1, 2], [3, 4]])
        >>> int(A[-1, 0]), A[::-1, 1].toarray().tolist(), A[[0, 1], [1, 0]].toarray().tolist()
        (3, [4, 2], [2, 3])
        """
        return self._given(_read(self._operand, key))

    def __setitem__(self, key: object, value: object) -> None:
        """Values are cast as by `assign`.

        >>> A = wb.Matrix([[1, 2], [3, 4]])
        >>> A[A > 2] = 9; A.toarray().tolist()
        [[1, 2], [9, 9]]
        """
        with lock_of(self):
            a = self._operand
            places = parse(key, a.shape)
            source = _source(value, a.type)
            match places:
                case Pattern(entries):
                    written = _with_pattern(a, entries, source)
                case Points():
                    written = _with_points(a, places, source)
                case Block():
                    written = _with_block(a, places, source)
            self._become(a.holding(written))

    def __len__(self) -> int:
        if self.ndim == 2 and not self._is_dense:
            raise TypeError("the length of a sparse matrix is ambiguous; use `shape[0]` or `nnz`")
        return self._operand.shape[0]

    def __iter__(self) -> Iterator[Any]:
        """A matrix's rows, or a vector's values."""
        a = self._operand
        if a.ndim == 1:
            return iter(a.to_numpy())
        return (self._made(_read(a, row)) for row in range(a.shape[0]))


class Diagonals(Handle):
    __slots__ = ()

    def diagonal(self, k: int = 0) -> Any:
        """The values on the diagonal that is `k` above the main one."""
        entries = Call(chosen()).diag(self._array, whole("k", k, -(2**63)))
        return self._made(Operand(entries, 1, is_dense=True).filled())

    def trace(self, offset: int = 0) -> Any:
        """The sum of a diagonal."""
        entries = Call(chosen()).diag(self._array, whole("offset", offset, -(2**63)))
        return Operand(entries, 1).reduced("plus", sum_type(entries.type))

    def setdiag(self, values: object, k: int = 0) -> None:
        """Writes a number all along a diagonal, or as many values as there are and as fit.

        >>> A = wb.Matrix([[1, 2], [3, 4]])
        >>> A.setdiag(0); A.toarray().tolist()
        [[0, 2], [3, 0]]
        """
        with lock_of(self):
            a = self._operand
            rows, columns = a.sides
            k = whole("k", k, min(1 - rows, 0), max(columns - 1, 0))
            length = min(rows + min(k, 0), columns - max(k, 0))
            source = _source(values, a.type)
            if isinstance(source, Operand):
                if source.ndim != 1:
                    raise ValueError("a diagonal takes a number or a vector, not a matrix")
                length = min(length, source.shape[0])
                source = source.extracted((0, 1), (0, length))
            line = Operand.empty((length,), "bool").filled().with_ndim(1)
            call = Call(chosen())
            pattern = Operand(call.resize(call.diag(line.array, k), a.sides), 2)
            self._become(a.holding(_with_pattern(a, pattern, source)))
