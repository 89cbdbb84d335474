"""The ways out for a matrix or a vector as a dense array."""

import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _dlpack
from ._engine import Device
from ._methods.handle import Handle
from ._protocols import is_scipys_operator, is_scipys_sparse_code
from ._types import Number, scalar
from ._widening import fill_type


class DenseExports(Handle):
    __slots__ = ()

    def to_numpy(self, fill: Number = 0) -> NDArray[Any]:
        """A new array, with `fill` where there is no entry. Its type widens to hold that,
        and it is a `ValueError` if no type holds both that and the entries.

        >>> wb.Vector.from_entries(3, [1], [7]).to_numpy(fill=np.inf).tolist()
        [inf, 7.0, inf]
        """
        full = self._array.filled(scalar(fill, fill_type(self._array, fill)))
        return full.to_numpy().reshape(self._operand.shape)

    def toarray(self) -> NDArray[Any]:
        """SciPy's name for `to_numpy()`."""
        return self.to_numpy()

    todense = toarray

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """The dense values, with 0 where there is no entry.

        >>> int(np.argmax(wb.Vector([1.0, 5.0, 2.0])))
        1
        """
        caller = sys._getframe().f_back
        if is_scipys_operator(caller):
            return np.empty((), object)
        is_sparse_matrix = self.ndim == 2 and not self._is_dense
        if is_sparse_matrix and is_scipys_sparse_code(caller) and self._operand.has_gaps():
            raise TypeError("SciPy would make this sparse Matrix dense; pass its `to_scipy()`")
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
