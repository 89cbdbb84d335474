"""An array as it is at one moment, and the library's calls on it. These keep GraphBLAS's meaning."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _sources
from .._engine import chosen
from .._native import Array, Call
from .._types import DTYPES, Allowed, DType, Number, computed_in, scalar

Sides: TypeAlias = tuple[int, int]
# A range as its two ends, a list, a vector of integers, or a vector's mask.
Indices: TypeAlias = tuple[int, int] | NDArray[np.int64] | Array | Allowed


def sides_of(shape: tuple[int, ...]) -> Sides:
    """A vector is stored as one row."""
    *_, rows, columns = (1, 1, *shape)
    return rows, columns


@dataclass(frozen=True, slots=True)
class Operand:
    array: Array
    ndim: int
    # Whether it stands for a NumPy array. It may have gaps all the same, as a product does.
    is_dense: bool = False

    @staticmethod
    def empty(shape: tuple[int, ...], of: str) -> Operand:
        return Operand(_sources.empty(shape, of), len(shape))

    @property
    def sides(self) -> Sides:
        return self.array.shape

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape[-self.ndim :]

    @property
    def type(self) -> str:
        return self.array.type

    @property
    def dtype(self) -> DType:
        return DTYPES[self.array.type]

    @property
    def whole(self) -> tuple[Indices, Indices]:
        """All rows and all columns."""
        rows, columns = self.sides
        return (0, rows), (0, columns)

    def has_gaps(self) -> bool:
        return self.array.entries() < math.prod(self.sides)

    def is_surely_finite(self) -> bool:
        """It takes one pass. A sum that overflows makes it false too."""
        return self.dtype.kind != "f" or math.isfinite(self.reduced("plus", computed_in(self.type)))

    def holding(self, array: Array) -> Operand:
        return Operand(array, self.ndim, self.is_dense)

    def marked(self, *, is_dense: bool) -> Operand:
        return Operand(self.array, self.ndim, is_dense)

    def with_ndim(self, ndim: int) -> Operand:
        """The same sides as a matrix, or one row as a vector."""
        array = self.array.vector() if ndim == 1 else self.array.transposed().transposed()
        return Operand(array, ndim, self.is_dense)

    def transposed(self) -> Operand:
        """That of a vector is one column."""
        return Operand(self.array.transposed(), 2, self.is_dense)

    def mapped(self, op: str, of: str | None = None) -> Operand:
        return self.holding(Call(chosen()).apply(self.array, op, of or self.type))

    def cast(self, of: str) -> Operand:
        return self if of == self.type else self.mapped("identity", of)

    def bound(self, op: str, of: str, number: Number, *, is_left: bool = False) -> Operand:
        given = scalar(number, of)
        return self.holding(Call(chosen()).bind(self.array, op, of, given, is_left=is_left))

    def zeroed(self) -> Operand:
        """A stored zero for each entry."""
        return self.bound("second", self.type, False)

    def selected(self, test: str, number: Number, of: str | None = None) -> Operand:
        bound = scalar(number, of or self.type)
        return self.holding(Call(chosen()).select(self.array, test, bound))

    def nonzeros(self) -> Operand:
        return self.selected("ne", False)

    def nans(self) -> Operand:
        return self.outside(self.selected("ge", -math.inf))

    def structure(self) -> Allowed:
        return Allowed(self.array, is_structural=True, is_complement=False)

    def gaps(self) -> Allowed:
        return Allowed(self.array, is_structural=True, is_complement=True)

    def inside(self, pattern: Operand) -> Operand:
        return self._under(pattern.structure())

    def outside(self, pattern: Operand) -> Operand:
        return self._under(pattern.gaps())

    def _under(self, mask: Allowed) -> Operand:
        return self.holding(Call(chosen(), mask).apply(self.array, "identity", self.type))

    def union(self, other: Operand, op: str, of: str | None = None) -> Operand:
        return self.holding(Call(chosen()).ewise_add(self.array, other.array, op, of or self.type))

    def padded(self, other: Operand) -> Operand:
        """With a stored zero wherever only the other has an entry."""
        return self.union(other.zeroed(), "first")

    def paired(self, other: Operand, op: str, of: str) -> Operand:
        """The intersection, for which a side of 1 is broadcast as in NumPy."""
        call = Call(chosen())
        ndim = max(self.ndim, other.ndim)
        if self.sides == other.sides:
            return Operand(call.ewise_mult(self.array, other.array, op, of), ndim, self.is_dense)
        sides = sides_of(broadcast_shape(self.shape, other.shape))
        is_left = other.sides == sides
        whole, line = (other, self) if is_left else (self.stretched(sides), other)
        is_by_row = line.sides == (sides[0], 1)
        line = line.transposed() if is_by_row else line.stretched((1, sides[1]))
        vector = line.array.vector()
        made = call.bind(whole.array, op, of, vector, is_left=is_left, is_by_row=is_by_row)
        return Operand(made, ndim, self.is_dense)

    def stretched(self, sides: Sides) -> Operand:
        """Repeats its one row or one column."""
        if sides == self.sides:
            return self
        rows, columns = (
            (0, own) if own == side else np.zeros(side, np.int64)
            for own, side in zip(self.sides, sides)
        )
        return self.extracted(rows, columns)

    def extracted(self, rows: Indices, columns: Indices) -> Operand:
        """A matrix, even from a vector."""
        part = Call(chosen()).extract(self.array, rows, columns)
        return self.holding(part).with_ndim(2)

    def filled(self) -> Operand:
        """With a stored zero in each gap."""
        if self.array.is_full:
            return self
        return self.holding(self.array.filled(scalar(False, self.type)))

    def values(self) -> Operand:
        """Those of the entries, in order."""
        return Operand(self.array.values().vector(), 1, is_dense=True)

    def with_values(self, values: Operand) -> Operand:
        return self.holding(self.array.with_values(values.filled().array)).with_ndim(self.ndim)

    def reduced(self, monoid: str, of: str) -> Any:
        """A NumPy scalar."""
        return DTYPES[of].type(Call(chosen()).reduce(self.array, monoid, of))

    def rows_reduced(self, monoid: str, of: str) -> Operand:
        vector = Call(chosen()).reduce_to_vector(self.array, monoid, of)
        return Operand(vector, 1, self.is_dense)

    def row_lengths(self) -> Operand:
        return self.mapped("one").rows_reduced("plus", "i64")

    def to_numpy(self) -> NDArray[Any]:
        return self.filled().array.to_numpy().reshape(self.shape)


def broadcast_shape(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
    """As `np.broadcast_shapes`, which refuses shapes of more than 2**63 positions."""
    pairs = list(zip(sides_of(first), sides_of(second)))
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        raise ValueError(f"the shapes {first} and {second} cannot be broadcast together")
    sides = tuple(b if a == 1 else a for a, b in pairs)
    return sides[-max(len(first), len(second)) :]
