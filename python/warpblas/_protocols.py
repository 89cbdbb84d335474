"""Keeps Python and other libraries from taking a matrix or a vector for something else."""

from types import FrameType
from typing import Any, NoReturn


class Guarded:
    """Raises where the answer for any object would be a wrong one for an array."""

    __slots__ = ()
    # Makes NumPy leave its operators, such as `array @ matrix`, to us.
    __array_ufunc__ = None

    def __bool__(self) -> NoReturn:
        name = type(self).__name__
        raise ValueError(f"a {name} is neither true nor false; `nnz` counts its entries")

    def _refuse_comparison(self, other: object) -> Any:
        # These are plainly no arrays, so Python's own answer is right.
        if other is None or isinstance(other, str):
            return NotImplemented
        raise TypeError(
            f"a {type(self).__name__} has no comparison operators; `select` and `ewise_mult` "
            "compare entries, and `to_numpy` gives an array to compare"
        )

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse_comparison
    __hash__ = object.__hash__

    def __iter__(self) -> NoReturn:
        # Without this method, pandas would take the whole object for the value of one cell.
        name = type(self).__name__
        raise TypeError(f"a {name} cannot be iterated; use `to_numpy` or `to_entries`")


def is_scipys_product(caller: FrameType | None) -> bool:
    """SciPy has no protocol for leaving `sparse @ other` to `other`. It does so only if NumPy makes
    a lone object of that, and would otherwise multiply by a dense copy, on the host."""
    if caller is None or caller.f_code.co_name != "_matmul_dispatch":
        return False
    return str(caller.f_globals.get("__name__")).startswith("scipy.sparse.")
