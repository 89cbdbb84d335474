"""Matrices, vectors and masks, and their ways out to other libraries."""

import os
import sys
from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _dlpack, _sources
from ._engine import CUDA, EMULATOR, Device, chosen
from ._locks import lock_of
from ._native import Array, Call, read_matrix, write_matrix
from ._protocols import Guarded, is_scipys_product
from ._types import DTYPES, MOST_ROWS, DType, Number, common, is_number, name_of, scalar, whole
from ._values import SEQUENCES, host_array, index_array
from ._widening import fill_type, fitted

Kind = TypeVar("Kind", bound="Stored")
Index: TypeAlias = int | tuple[int, ...]


class Stored(Guarded):
    """What matrices and vectors have in common."""

    __slots__ = ("__weakref__", "_array")

    ndim: ClassVar[int]
    _array: Array

    def __init__(self, source: object, dtype: DTypeLike | None = None) -> None:
        _refuse_shape(source, self.ndim)
        if dtype is not None and isinstance(source, SEQUENCES):
            source = host_array(source, DTYPES[name_of(dtype)])
        array = operand(source, self.ndim)
        if dtype is not None:
            array = Call().apply(array, "identity", name_of(dtype))
        self._array = array.kept()

    @classmethod
    def _of(cls: type[Kind], array: Array) -> Kind:  # noqa: PYI019, as Python 3.10 has no `Self`
        made = object.__new__(cls)
        made._array = array.vector() if cls.ndim == 1 else array
        return made

    @property
    def shape(self) -> tuple[int, ...]:
        return self._array.shape[-self.ndim :]

    @property
    def nnz(self) -> int:
        """The number of entries, stored zeros too."""
        return self._array.entries()

    @property
    def dtype(self) -> DType:
        return DTYPES[self._array.type]

    @property
    def device(self) -> str:
        """Where it was made: `cpu`, `cuda:N` or `emulator`."""
        kind, index = self._array.device()
        return {CUDA: f"cuda:{index}", EMULATOR: "emulator"}.get(kind, "cpu")

    @property
    def S(self) -> "Mask":
        """A mask that allows every entry, whatever its value."""
        return Mask(self, is_structural=True)

    @property
    def V(self) -> "Mask":
        """A mask that allows the entries that are not zero."""
        return Mask(self, is_structural=False)

    def get(self, index: Index) -> Number | None:
        """The entry at `(row, column)`, or at a vector's index; None if there is none. The first
        call on a GPU's array copies it to the host, where the copy is kept.

        >>> A = wb.Matrix([[1, 2]])
        >>> A.set((0, 0), 7); A.remove((0, 1))
        >>> A.get((0, 0)), A.get((0, 1))
        (7, None)
        """
        return self._array.entry(self._pair("an index", index, 0))

    def set(self, index: Index, value: Number) -> None:
        """Writes one entry. Such writes wait, and are merged together when the array is next used
        as a whole."""
        if not is_number(value):
            raise TypeError(f"an entry is a number, not {type(value).__name__}")
        self._write(index, fitted(value, self._array.type))

    def remove(self, index: Index) -> None:
        """Removes one entry, if there is one. It waits as `set` does."""
        self._write(index, None)

    def resize(self, shape: Index) -> None:
        """Takes another shape, or size, and drops the entries that lie outside it.

        >>> v = wb.Vector([1, 2, 3])
        >>> v.resize(2); v.to_numpy().tolist()
        [1, 2]
        """
        sides = self._pair("a side", shape, 1)
        with lock_of(self):
            self._array = Call(chosen()).resize(self._array, sides)

    def _write(self, index: Index, entry: tuple[str, bytes] | None) -> None:
        place = self._pair("an index", index, 0)
        with lock_of(self):
            self._array = self._array.with_entry(place, entry)

    def _pair(self, what: str, given: Index, of_one_row: int) -> tuple[int, int]:
        """A number for the rows and one for the columns. A vector is given only the second."""
        numbers = tuple(given) if isinstance(given, (tuple, list)) else (given,)
        if len(numbers) != self.ndim:
            needed = "a pair of integers" if self.ndim == 2 else "one integer"
            raise TypeError(f"a {type(self).__name__} takes {needed}, not {given!r}")
        *_, first, second = (whole(what, it, most=MOST_ROWS) for it in (of_one_row, *numbers))
        return first, second

    def to_numpy(self, fill: Number = 0) -> NDArray[Any]:
        """A new array, with `fill` where there is no entry. Its type widens to hold that,
        and it is a `ValueError` if no type holds both that and the entries.

        >>> wb.Vector.from_entries(3, [1], [7]).to_numpy(fill=np.inf).tolist()
        [inf, 7.0, inf]
        """
        full = self._array.filled(scalar(fill, fill_type(self._array, fill)))
        return full.to_numpy().reshape(self.shape)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """The dense values, with 0 where there is no entry.

        >>> int(np.argmax(wb.Vector([1.0, 5.0, 2.0])))
        1
        """
        if is_scipys_product(sys._getframe().f_back):
            return np.empty((), object)
        if copy is False:
            raise ValueError(f"a {type(self).__name__} cannot become a NumPy array without a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __dlpack_device__(self) -> Device:
        return _dlpack.device_of(self._array)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: Device | None = None,
        copy: bool | None = None,
    ) -> object:
        """The dense array, with 0 where there is no entry. A full one on a GPU shares its memory."""
        return _dlpack.exported(
            self._array,
            max_version=max_version,
            dl_device=dl_device,
            copy=copy,
        )

    def __matmul__(self, other: object) -> Any:
        return _matmul(self, other)

    def __rmatmul__(self, other: object) -> Any:
        return _matmul(other, self)

    def __copy__(self: Kind) -> Kind:  # noqa: PYI019
        return self._of(self._array.copy())

    def __repr__(self) -> str:
        sides = " × ".join(map(str, self.shape))
        return (
            f"<{type(self).__name__} {sides}, {self.nnz} entries of {self.dtype}, on {self.device}>"
        )

    def _rows(self, index_type: str) -> list[Array]:
        """The offsets, the indices and the values."""
        return [*self._array.indices(index_type), self._array.values()]


class Matrix(Stored):
    """A sparse or dense matrix. A position either holds an entry or is empty.

    It is made from any SciPy sparse format, a 2-D array, a PyTorch tensor, or anything with
    `__dlpack__`. Repeated entries add up, and stored zeros are entries, except the padding of BSR
    and DIA. A masked array has entries where it is not masked. All is copied, except that a dense
    array on a GPU is shared: do not write to that while you use the matrix.

    >>> A = wb.Matrix(scipy.sparse.coo_array(([1.0, 2.0], ([0, 0], [1, 1])), shape=(2, 2)))
    >>> A.shape, A.nnz, A.T.to_numpy().tolist()
    ((2, 2), 1, [[0.0, 0.0], [3.0, 0.0]])
    """

    __slots__ = ()
    ndim = 2

    @staticmethod
    def from_entries(
        shape: tuple[int, int], rows: ArrayLike, columns: ArrayLike, values: ArrayLike
    ) -> "Matrix":
        """Repeated entries add up.

        >>> wb.Matrix.from_entries((1, 3), [0, 0], [2, 0], [5, 6]).to_numpy().tolist()
        [[6, 0, 5]]
        """
        if len(shape) != 2:
            raise ValueError(f"a matrix has two sides, not {len(shape)}")
        return Matrix._of(_sources.coordinates(shape, rows, columns, values))

    @staticmethod
    def read(path: str | os.PathLike[str], dtype: DTypeLike | None = None) -> "Matrix":
        """Reads Matrix Market, gzipped or not, as the file's type or as `dtype`."""
        return Matrix._of(read_matrix(path, None if dtype is None else name_of(dtype)).kept())

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes Matrix Market, whole or not at all. A name that ends in `.gz` compresses it."""
        write_matrix(path, self._array)

    @property
    def T(self) -> "Matrix":
        """The transpose, at no cost. It is a matrix of its own: a write to one leaves the other."""
        return Matrix._of(self._array.transposed())

    def to_entries(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[Any]]:
        """The rows, columns and values of the entries, in order.

        >>> [part.tolist() for part in wb.Matrix([[5], [6]]).to_entries()]
        [[0, 1], [0, 0], [5, 6]]
        """
        call = Call()
        rows, columns = (
            call.apply(self._array, op, self._array.type) for op in ("rowindex", "colindex")
        )
        return (
            rows.values().to_numpy(),
            columns.values().to_numpy(),
            self._array.values().to_numpy(),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        if self._array.is_full:
            return Matrix, (self.to_numpy(),)
        return Matrix.from_entries, (self.shape, *self.to_entries())

    def to_scipy(self) -> Any:
        """A new `scipy.sparse.csr_array`, with sorted rows.

        >>> wb.Matrix([[0, 2]]).to_scipy().nnz
        2
        """
        from scipy.sparse import csr_array

        rows = self._rows("i32" if max(self.nnz, *self.shape) < 2**31 else "i64")
        offsets, indices, values = (array.to_numpy() for array in rows)
        return csr_array((values, indices, offsets), shape=self.shape)

    def to_torch(self) -> Any:
        """A sparse CSR tensor, on the GPU if the matrix is. `torch.from_dlpack` gives a dense one."""
        import torch

        # PyTorch has no tensors that are read-only, and the older form of capsule copies such values.
        capsules = (Vector._of(part).__dlpack__() for part in self._rows("i64"))
        arrays = map(torch.from_dlpack, capsules)
        return torch.sparse_csr_tensor(*arrays, self.shape, check_invariants=False)


class Vector(Stored):
    """A sparse or dense vector, made from a 1-D array or tensor as a `Matrix` is.

    >>> wb.Vector([1.5, 0.0]).nnz
    2
    """

    __slots__ = ()
    ndim = 1

    @staticmethod
    def from_entries(size: int, indices: ArrayLike, values: ArrayLike) -> "Vector":
        """Repeated entries add up. One value may stand for all.

        >>> wb.Vector.from_entries(4, [3, 0], 9).to_numpy().tolist()
        [9, 0, 0, 9]
        """
        places = index_array(indices)
        if is_number(values) or getattr(values, "ndim", None) == 0:
            values = np.full(len(places), host_array(values))
        return Vector._of(_sources.coordinates((size,), np.zeros_like(places), places, values))

    def to_entries(self) -> tuple[NDArray[np.int64], NDArray[Any]]:
        """The indices and values of the entries, in order.

        >>> [part.tolist() for part in wb.Vector.from_entries(9, [4, 2], [1, 0]).to_entries()]
        [[2, 4], [0, 1]]
        """
        _, indices, values = self._rows("i64")
        return indices.to_numpy(), values.to_numpy()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._array.is_full:
            return Vector, (self.to_numpy(),)
        return Vector.from_entries, (*self.shape, *self.to_entries())


@dataclass(frozen=True)
class Mask:
    """The positions that a result may have: `A.S` or `A.V`. `~mask` allows the others.

    >>> v = wb.Vector([0, 5])
    >>> wb.apply(v, "identity", mask=~v.V).to_entries()[0].tolist()
    [0]
    """

    of: Stored
    is_structural: bool
    is_complement: bool = False

    def __invert__(self) -> "Mask":
        return Mask(self.of, self.is_structural, not self.is_complement)

    def __bool__(self) -> NoReturn:
        raise ValueError("a Mask is neither true nor false; `mask.of.nnz` counts the entries")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NoReturn:
        raise TypeError("a Mask is no array; it goes to an operation as `mask=`")


KINDS: dict[int, type[Stored]] = {1: Vector, 2: Matrix}


def _refuse_shape(source: object, dimensions: int) -> None:
    """SciPy's constructors make an empty matrix of a shape, and ours do not."""
    is_pair = isinstance(source, tuple) and len(source) == 2 and all(map(is_number, source))
    if dimensions == 2 and is_pair:
        empty = f"Matrix.from_entries({source}, [], [], [])"
    elif dimensions == 1 and is_number(source):
        empty = f"Vector.from_entries({source}, [], [])"
    else:
        return
    raise ValueError(f"values are needed, not a shape; {empty} has that shape and no entries")


def lowered(source: object) -> tuple[Array, int]:
    """The array of anything that an operation takes, and its dimensions."""
    if isinstance(source, Stored):
        return source._array, source.ndim
    array, dimensions = _sources.read(source)
    return (array.vector() if dimensions == 1 else array).passing(), dimensions


def _matmul(a: object, b: object) -> Stored | float:
    x, left = lowered(a)
    y, right = lowered(b)
    of = common(x.type, y.type)
    call = Call(chosen())
    if left == right == 1:
        return call.reduce(call.ewise_mult(x, y, "times", of), "plus", of)
    return KINDS[min(left, right)]._of(call.product(x, y, "plus_times", of))


def operand(source: object, needed: int) -> Array:
    array, dimensions = lowered(source)
    if dimensions != needed:
        kinds = [KINDS[it].__name__.lower() for it in (needed, dimensions)]
        raise ValueError(f"a {kinds[0]} is needed, but this is a {kinds[1]}")
    return array
