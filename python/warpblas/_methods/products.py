"""Products of matrices and vectors, and those that make a matrix an operator for SciPy's solvers."""

from typing import Any

from numpy.typing import ArrayLike, NDArray

from .._engine import chosen
from .._native import Call
from .._types import common, computed_in, is_number
from .dense import converted
from .handle import Handle, operand_of
from .operand import Operand


def product(a: Operand, b: Operand) -> Operand | float:
    """It has the entries that `mxm` gives, even where it stands for a NumPy array."""
    of = common(a.type, b.type)
    call = Call(chosen())
    if a.ndim == b.ndim == 1:
        wide = computed_in(of)
        total = call.reduce(call.ewise_mult(a.array, b.array, "times", wide), "plus", wide)
        return total if wide == of else float(converted(total, of))
    made = call.product(a.array, b.array, "plus_times", of)
    return Operand(made, min(a.ndim, b.ndim), a.is_dense or b.is_dense)


class Products(Handle):
    __slots__ = ()

    def __matmul__(self, other: object) -> Any:
        return self._given(product(self._operand, operand_of(other)))

    def __rmatmul__(self, other: object) -> Any:
        return self._given(product(operand_of(other), self._operand))

    def dot(self, other: Any) -> Any:
        """`self @ other`, or for a number `self * other`."""
        return other * self if is_number(other) else self @ other


def _for_numpy(matrix: Operand, x: ArrayLike) -> NDArray[Any]:
    result = product(matrix, operand_of(x))
    assert isinstance(result, Operand)
    return result.to_numpy()


class LinearMap(Handle):
    """What `scipy.sparse.linalg.aslinearoperator` looks for. The solvers keep their vectors on the
    host, and the matrix stays where it is."""

    __slots__ = ()

    def matvec(self, x: ArrayLike) -> NDArray[Any]:
        """`self @ x` as a NumPy array.

        >>> x, status = scipy.sparse.linalg.cg(wb.Matrix([[2.0, 0], [0, 4]]), [2, 2])
        >>> x.round(3).tolist()
        [1.0, 0.5]
        """
        return _for_numpy(self._operand, x)

    def rmatvec(self, x: ArrayLike) -> NDArray[Any]:
        """`self.T @ x` as a NumPy array."""
        return _for_numpy(self._operand.transposed(), x)

    matmat = matvec
    rmatmat = rmatvec
