"""Products over any semiring, and the Kronecker product."""

from numpy.typing import DTypeLike

from ._arrays import Mask, Matrix, Stored, Vector, operand
from ._locks import locks_out
from ._native import Array
from ._output import call, written
from ._types import DTYPES, name_of
from ._widening import COMPARISONS, pair_type


def _domain(a: Array, b: Array, semiring: str, dtype: DTypeLike | None, out: Stored | None) -> str:
    if dtype is not None:
        return name_of(dtype)
    if semiring == "any_pair" and isinstance(out, Stored):
        # Every value is 1, whatever the operands hold.
        return out._array.type
    monoid, _, multiply = str(semiring).partition("_")
    of = pair_type(a, b, multiply)
    # A count needs room, and int64 compares the narrower integers exactly.
    counts_matches = multiply in COMPARISONS and DTYPES[of].kind != "f" and of != "u64"
    return "i64" if monoid == "plus" and (multiply == "pair" or counts_matches) else of


@locks_out
def mxm(
    a: object,
    b: object,
    semiring: str = "plus_times",
    *,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Matrix | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Matrix:
    """The product of two matrices. It has an entry wherever the mask allows one and there is a term.

    A semiring is named by its monoid and its multiply. It computes in `dtype`: by default the type
    that NumPy would use, and int64 for `plus_pair`, or to count comparisons of integers.

    With `out`, the result goes into that, under the mask. `accum` names a function that merges it
    with the old entries, and `replace` removes the old entries that the mask does not allow. A cast
    into `out` that NumPy's `same_kind` rule forbids is a `TypeError`. Threads that write to one
    `out` take turns.

    >>> A = wb.select(wb.Matrix(np.ones((3, 3))), "upper")
    >>> wb.reduce(wb.mxm(A, A.T, "plus_pair", mask=A.S), "plus")  # The triangles.
    1
    """
    x, y = operand(a, 2), operand(b, 2)
    of = _domain(x, y, semiring, dtype, out)
    made = call(2, mask, out, accum, replace).product(x, y, semiring, of)
    result: Matrix = written(2, out, made)
    return result


@locks_out
def mxv(
    a: object,
    v: object,
    semiring: str = "plus_times",
    *,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Vector | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Vector:
    """The product of a matrix and a vector. The arguments are as for `mxm`.

    >>> v = wb.Vector([0, 9])
    >>> wb.mxv([[0, 4], [4, 0]], v, "min_plus", out=v, accum="min").to_numpy().tolist()
    [0, 4]
    """
    x, y = operand(a, 2), operand(v, 1)
    of = _domain(x, y, semiring, dtype, out)
    made = call(1, mask, out, accum, replace).product(x, y, semiring, of)
    result: Vector = written(1, out, made)
    return result


@locks_out
def vxm(
    v: object,
    a: object,
    semiring: str = "plus_times",
    *,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Vector | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Vector:
    """The product of a vector and a matrix. The arguments are as for `mxm`.

    >>> wb.vxm([1, 10], [[1, 2], [3, 4]]).to_numpy().tolist()
    [31, 42]
    """
    x, y = operand(v, 1), operand(a, 2)
    of = _domain(x, y, semiring, dtype, out)
    made = call(1, mask, out, accum, replace).product(x, y, semiring, of)
    result: Vector = written(1, out, made)
    return result


@locks_out
def kronecker(
    a: object,
    b: object,
    op: str = "times",
    *,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Matrix | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Matrix:
    """A copy of `b`'s pattern for each entry of `a`, with `op` of the two entries as each value.
    The other arguments are as for `mxm`.

    >>> wb.kronecker([[1, 10]], [[2, 3]]).to_numpy().tolist()
    [[2, 3, 20, 30]]
    """
    x, y = operand(a, 2), operand(b, 2)
    of = pair_type(x, y, op, dtype)
    result: Matrix = written(2, out, call(2, mask, out, accum, replace).kronecker(x, y, op, of))
    return result
