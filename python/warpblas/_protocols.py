"""Keeps Python and other libraries from taking a matrix or a vector for something else."""

import sys
from types import FrameType
from typing import NoReturn

_OPERATORS = {
    f"__{it}__" for it in ("matmul", "mul", "truediv", "eq", "ne", "lt", "le", "gt", "ge")
}


class Guarded:
    """Raises where the answer for any object would be a wrong one for an array."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        name = type(self).__name__
        raise ValueError(
            f"a {name} is neither true nor false; `nnz` counts its entries, and `any()` and "
            "`all()` test its values"
        )

    def _owner(self) -> "Guarded":
        """The array that a write to this one changes."""
        return self


def is_scipys_operator(caller: FrameType | None) -> bool:
    """SciPy has no protocol for leaving `sparse @ other` or `sparse * other` to `other`. It does so
    only if NumPy makes a lone object of that, and would otherwise use a dense copy, on the host."""
    while caller and _module_of(caller).startswith("scipy.sparse._"):
        if caller.f_code.co_name in _OPERATORS:
            return True
        caller = caller.f_back
    return False


def is_scipys_sparse_code(caller: FrameType | None) -> bool:
    """Whether `scipy.sparse` is calling, perhaps by way of NumPy."""
    while caller and _module_of(caller).startswith("numpy."):
        caller = caller.f_back
    return caller is not None and _module_of(caller).startswith("scipy.sparse.")


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def is_scipy_matrix(given: object) -> bool:
    """Whether it is of SciPy's older classes, whose `*` is a product of matrices."""
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and isinstance(given, sparse.spmatrix)
