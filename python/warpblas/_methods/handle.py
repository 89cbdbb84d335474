"""What all groups of methods stand on."""

from typing import Any, ClassVar, TypeAlias

import numpy as np

from .. import _sources
from .._native import Array
from .._protocols import Guarded
from .._types import Number, is_number
from .._values import SEQUENCES
from .operand import Operand

Value: TypeAlias = Operand | Number

_MARKS_OF_ARRAYS = ("__array__", "__dlpack__", "tocoo")


class Handle(Guarded):
    __slots__ = ("__weakref__", "_array", "_is_dense")

    ndim: ClassVar[int]
    _array: Array
    _is_dense: bool

    @property
    def _operand(self) -> Operand:
        return Operand(self._array, self.ndim, self._is_dense)

    @staticmethod
    def _made(result: Operand) -> Any:
        """A new matrix or vector."""
        raise NotImplementedError

    def _given(self, result: object) -> Any:
        """A result as the caller gets it."""
        return self._made(result) if isinstance(result, Operand) else result

    def _become(self, result: Operand) -> None:
        """The caller holds the lock."""
        self._array = result.with_ndim(self.ndim).array


def operand_of(source: object) -> Operand:
    """Another library's array is read for a single call."""
    if isinstance(source, Handle):
        return source._operand
    array, ndim = _sources.read(source)
    return Operand((array.vector() if ndim == 1 else array).passing(), ndim, array.is_full)


def value_of(given: Any) -> Value | None:
    """None for what is neither a number nor an array."""
    if isinstance(given, Handle):
        return given._operand
    if isinstance(given, np.ndarray) and given.ndim == 0:
        given = given[()]
    if is_number(given):
        number: Number = given
        return number
    if np.isscalar(given):
        return None
    if isinstance(given, SEQUENCES) or any(hasattr(given, it) for it in _MARKS_OF_ARRAYS):
        return operand_of(given)
    return None
