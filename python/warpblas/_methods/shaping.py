"""The same values in another shape or type."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _sources
from .._locks import lock_of
from .._types import Casting, can_cast, name_of, spelled
from .handle import Handle
from .operand import Operand, sides_of

if TYPE_CHECKING:
    from typing_extensions import Self


def places_of(a: Operand) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The row and the column of each entry, in order."""
    matrix = a.with_ndim(2)
    rows, columns = (matrix.mapped(op).array.value_list() for op in ("rowindex", "colindex"))
    return rows, columns


def flat(rows: NDArray[Any], columns: NDArray[Any], width: int) -> NDArray[np.uint64]:
    """Positions counted row after row, of which there may be more than 2**63."""
    positions: NDArray[np.uint64] = rows.astype(np.uint64) * width + columns.astype(np.uint64)
    return positions


def reshaped(a: Operand, shape: tuple[int, ...]) -> Operand:
    """The shape has as many positions. Only a line stays on the device."""
    sides = sides_of(shape)
    if sides == a.sides:
        return a.with_ndim(len(shape))
    if 1 in sides and sides == a.sides[::-1]:
        return a.transposed().with_ndim(len(shape))
    if a.array.is_full:
        return a.holding(_sources.on_host(a.to_numpy().reshape(sides), a.type)[0]).with_ndim(
            len(shape)
        )
    places = np.divmod(flat(*places_of(a), a.sides[1]), np.uint64(max(sides[1], 1)))
    array = _sources.coordinates(shape, *places, a.array.value_list(), a.type)
    return a.holding(array).with_ndim(len(shape))


def _completed(given: tuple[int, ...], positions: int) -> tuple[int, ...]:
    """One side may be -1."""
    known = math.prod(side for side in given if side != -1)
    can_infer = given.count(-1) == 1 and known > 0
    shape = tuple(positions // known if side == -1 and can_infer else side for side in given)
    if len(shape) not in (1, 2) or min(shape) < 0 or math.prod(shape) != positions:
        raise ValueError(f"{positions} positions cannot become a vector or a matrix of {given}")
    return shape


class Shaping(Handle):
    __slots__ = ()

    def _alike(self, result: Operand) -> Self:
        return cast("Self", self._made(result))

    def copy(self) -> Self:
        """The same entries, in memory that no other library can write to."""
        a = self._operand
        return self._alike(a.holding(a.array.copy()))

    # There are no complex values.
    conj = conjugate = copy
    __copy__ = copy

    def astype(
        self,
        dtype: DTypeLike,
        casting: Casting = "unsafe",
        copy: bool = True,
    ) -> Self:
        """The same entries in another type.

        >>> wb.Vector([1.5, -2.5]).astype("int8").toarray().tolist()
        [1, -2]
        """
        a = self._operand
        of = name_of(dtype)
        if not can_cast(a.type, of, casting):
            raise TypeError(
                f"casting={casting!r} forbids a cast from {spelled(a.type)} to {spelled(of)}"
            )
        return self if of == a.type and not copy else self._alike(a.mapped("identity", of))

    @property
    def T(self) -> Self:
        """The transpose, at no cost. It is an array of its own: a write to one leaves the other."""
        a = self._operand
        return self._alike(a if a.ndim == 1 else a.transposed())

    def transpose(self, axes: tuple[int, ...] | None = None, copy: bool = False) -> Self:
        """As `T`."""
        if axes is not None and tuple(axes) != (1, 0)[-self.ndim :]:
            raise ValueError(f"a transpose swaps the axes, so `axes` cannot be {axes}")
        return self.T.copy() if copy else self.T

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = False) -> Any:
        """The same values in a shape of one or two sides, of which one may be -1.

        >>> wb.Vector([1, 2]).reshape(-1, 1).toarray().tolist()
        [[1], [2]]
        """
        if order not in ("C", "F"):
            raise ValueError(f"order must be 'C' or 'F', not {order!r}")
        a = self._operand
        given = shape[0] if len(shape) == 1 and np.iterable(shape[0]) else shape
        wanted = _completed(tuple(map(operator.index, given)), math.prod(a.shape))
        if order == "C":
            result = self._made(reshaped(a, wanted))
        else:
            result = self._made(reshaped(a.transposed(), wanted[::-1])).T
        return result.copy() if copy else result

    def eliminate_zeros(self) -> None:
        """Removes the stored zeros."""
        with lock_of(self):
            self._become(self._operand.nonzeros())
