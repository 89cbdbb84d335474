"""Matrices, vectors and masks, and their ways out to other libraries."""

import math
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _sources
from ._dense_exports import DenseExports
from ._engine import CUDA, EMULATOR, chosen
from ._locks import lock_of
from ._methods.borrowed import borrowed_method
from ._methods.display import first_entries
from ._methods.handle import operand_of
from ._methods.indexing import Diagonals, Indexing
from ._methods.operand import Operand
from ._methods.operators import Operators
from ._methods.products import LinearMap, Products
from ._methods.reductions import Reductions
from ._methods.shaping import Shaping
from ._native import Array, Call, read_matrix, write_matrix
from ._protocols import Guarded
from ._types import (
    DTYPES,
    MOST_ROWS,
    DType,
    Number,
    computed_in,
    is_number,
    name_of,
    spelled,
    whole,
)
from ._values import SEQUENCES, host_array, index_array, listed_as
from ._widening import fitted

Kind = TypeVar("Kind", bound="Stored")
Index: TypeAlias = int | tuple[int, ...]


class Stored(Operators, Products, Indexing, Reductions, Shaping, DenseExports):
    """What matrices and vectors have in common."""

    __slots__ = ()

    def __init__(self, source: object, dtype: DTypeLike | None = None) -> None:
        _refuse_shape(source, self.ndim)
        if dtype is not None and isinstance(source, SEQUENCES):
            source = listed_as(source, name_of(dtype))
        array = operand(source, self.ndim)
        if dtype is not None:
            array = Call().apply(array, "identity", name_of(dtype))
        self._array = array.kept()
        self._is_dense = False

    @classmethod
    def _of(cls: type[Kind], array: Array) -> Kind:  # noqa: PYI019, as Python 3.10 has no `Self`
        made = object.__new__(cls)
        made._array = array.vector() if cls.ndim == 1 else array
        made._is_dense = False
        return made

    @staticmethod
    def _made(result: Operand) -> "Stored":
        made = KINDS[result.ndim]._of(result.with_ndim(result.ndim).array)
        made._is_dense = result.is_dense
        return made

    if not TYPE_CHECKING:
        __getattr__ = borrowed_method

    @property
    def shape(self) -> tuple[int, ...]:
        return self._array.shape[-self.ndim :]

    @property
    def nnz(self) -> int:
        """The number of entries, stored zeros too."""
        return self._array.entries()

    @property
    def size(self) -> int:
        """As in SciPy, that is `nnz`; but a dense result counts its positions, as in NumPy."""
        return math.prod(self.shape) if self._is_dense else self.nnz

    @property
    def data(self) -> "Vector":
        """The values of the entries, in order. As in SciPy, a write to them changes the array.

        >>> A = wb.Matrix([[1, 5]])
        >>> A.data[A.data < 3] = 0; A.eliminate_zeros(); A.nnz
        1
        """
        with lock_of(self):
            return _data_in_use.setdefault(id(self), Data(self))

    @data.setter
    def data(self, values: object) -> None:
        with lock_of(self):
            if values is self.data:
                return
            old = self._operand
            self._become(old.with_values(Operand(operand(values, 1), 1)))
            replaced = _data_in_use.pop(id(self), None)
            if replaced is not None:
                replaced._whose = self._made(old)

    @property
    def dtype(self) -> DType:
        """The type in which NumPy gets the values. For bfloat16, which it lacks, that is float32."""
        return DTYPES[self._array.type]

    @property
    def dtype_name(self) -> str:
        """The type that is stored, as a `dtype` argument names it.

        >>> v = wb.Vector([0.5], dtype="bfloat16")
        >>> v.dtype_name, v.dtype.name
        ('bfloat16', 'float32')
        """
        return spelled(self._array.type)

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

    def __repr__(self) -> str:
        kind = KINDS[self.ndim].__name__
        sides = " × ".join(map(str, self.shape))
        head = f"<{kind} {sides}, {self.nnz} entries of {self.dtype_name}, on {self.device}>"
        return "\n".join([head, *first_entries(self._operand)])

    def _state(self) -> tuple[None, dict[str, bool]] | None:
        """The slots that `pickle` sets after it has made the array."""
        return (None, {"_is_dense": True}) if self._is_dense else None


class Matrix(Stored, Diagonals, LinearMap):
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
        return Matrix._of(_sources.coordinates(_two_sides(shape), rows, columns, values))

    @staticmethod
    def empty(shape: tuple[int, int], dtype: DTypeLike = "float64") -> "Matrix":
        """One with no entries, which takes no memory whatever its shape.

        >>> wb.Matrix.empty((3, 4), "int8").nnz
        0
        """
        return Matrix._of(_sources.empty(_two_sides(shape), name_of(dtype)))

    @staticmethod
    def read(path: str | os.PathLike[str], dtype: DTypeLike | None = None) -> "Matrix":
        """Reads Matrix Market, gzipped or not, as the file's type or as `dtype`."""
        return Matrix._of(read_matrix(path, None if dtype is None else name_of(dtype)).kept())

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes Matrix Market, whole or not at all. A name that ends in `.gz` compresses it."""
        write_matrix(path, self._array)

    def to_entries(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[Any]]:
        """The rows, columns and values of the entries, in order.

        >>> [part.tolist() for part in wb.Matrix([[5], [6]]).to_entries()]
        [[0, 1], [0, 0], [5, 6]]
        """
        array = self._array
        rows, columns = (Call().apply(array, op, array.type) for op in ("rowindex", "colindex"))
        return rows.value_list(), columns.value_list(), array.value_list()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._array.type == "bf16":
            return Matrix, (self.astype("float32"), self.dtype_name), self._state()
        if self._array.is_full:
            return Matrix, (self.to_numpy(),), self._state()
        return Matrix.from_entries, (self.shape, *self.to_entries()), self._state()

    def to_scipy(self) -> Any:
        """A new `scipy.sparse.csr_array`, with sorted rows. SciPy has no halves, so those become float32.

        >>> wb.Matrix([[0, 2]]).to_scipy().nnz
        2
        """
        from scipy.sparse import csr_array

        array = self._array
        is_narrow = max(array.entries(), *array.shape) < 2**31
        offsets, indices = array.index_lists("i32" if is_narrow else "i64")
        values = array.value_list().astype(DTYPES[computed_in(array.type)], copy=False)
        return csr_array((values, indices, offsets), shape=array.shape)

    def to_torch(self) -> Any:
        """A sparse CSR tensor, on the GPU if the matrix is. `torch.from_dlpack` gives a dense one."""
        import torch

        array = self._array
        if array.device()[0] == CUDA:
            # PyTorch has no read-only tensors, and the older form of capsule copies such values.
            parts = (*array.indices("i64"), array.values())
            tensors = map(torch.from_dlpack, (Vector._of(it).__dlpack__() for it in parts))
        else:
            tensors = map(torch.from_numpy, (*array.index_lists("i64"), array.value_list()))
        offsets, columns, values = tensors
        if array.type == "bf16":
            values = values.to(torch.bfloat16)
        return torch.sparse_csr_tensor(
            offsets, columns, values, array.shape, check_invariants=False
        )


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

    @staticmethod
    def empty(size: int | tuple[int], dtype: DTypeLike = "float64") -> "Vector":
        """One with no entries, of a size or of another vector's shape."""
        (length,) = size if isinstance(size, tuple) else (size,)
        return Vector._of(_sources.empty((length,), name_of(dtype)))

    def to_entries(self) -> tuple[NDArray[np.int64], NDArray[Any]]:
        """The indices and values of the entries, in order.

        >>> [part.tolist() for part in wb.Vector.from_entries(9, [4, 2], [1, 0]).to_entries()]
        [[2, 4], [0, 1]]
        """
        array = self._array
        return array.index_lists("i64")[1], array.value_list()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._array.type == "bf16":
            return Vector, (self.astype("float32"), self.dtype_name), self._state()
        if self._array.is_full:
            return Vector, (self.to_numpy(),), self._state()
        return Vector.from_entries, (*self.shape, *self.to_entries()), self._state()


class Data(Vector):
    """The values of another array's entries, which it reads and writes there."""

    __slots__ = ("_whose",)

    def __init__(self, whose: Stored) -> None:
        self._whose = whose
        self._is_dense = True

    def _owner(self) -> Guarded:
        return self._whose._owner()

    @property
    def _array(self) -> Array:
        return self._whose._operand.values().array

    @_array.setter
    def _array(self, values: Array) -> None:
        self._whose._become(self._whose._operand.with_values(Operand(values, 1)))


# By the `id` of their array. Whoever holds those that `A.data = ...` replaces keeps the old values.
_data_in_use: WeakValueDictionary[int, Data] = WeakValueDictionary()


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


def _two_sides(shape: tuple[int, ...]) -> tuple[int, ...]:
    if len(shape) != 2:
        raise ValueError(f"a matrix has two sides, not {len(shape)}")
    return shape


def _refuse_shape(source: object, dimensions: int) -> None:
    """SciPy's constructors make an empty matrix of a shape, and ours do not."""
    is_pair = isinstance(source, tuple) and len(source) == 2 and all(map(is_number, source))
    if dimensions == 2 and is_pair:
        empty = f"Matrix.empty({source})"
    elif dimensions == 1 and is_number(source):
        empty = f"Vector.empty({source})"
    else:
        return
    raise ValueError(f"values are needed, not a shape; {empty} has that shape and no entries")


def lowered(source: object) -> tuple[Array, int]:
    """The array of anything that an operation takes, and its dimensions."""
    if isinstance(source, Stored):
        return source._array, source.ndim
    read = operand_of(source)
    return read.array, read.ndim


def operand(source: object, needed: int) -> Array:
    array, dimensions = lowered(source)
    if dimensions != needed:
        kinds = [KINDS[it].__name__.lower() for it in (needed, dimensions)]
        raise ValueError(f"a {kinds[0]} is needed, but this is a {kinds[1]}")
    return array
