"""Operations that go entry by entry, and reductions. Each takes matrices or vectors.

`mask`, `out`, `accum` and `replace` are as for `mxm`.
"""

from typing import Any, cast, overload

from numpy.typing import DTypeLike

from ._arrays import Mask, Stored, Vector, lowered, operand
from ._locks import locks_out
from ._native import is_defined
from ._output import call, written
from ._types import Number, holds, is_number, name_of, scalar, sum_type, whole
from ._widening import COMPARISONS, arithmetic_type, comparison, pair_type

BY_DIAGONAL = ("tril", "triu", "diag", "offdiag")
BY_INDEX = ("rowle", "rowgt", "colle", "colgt")


@locks_out
def ewise_add(
    a: object,
    b: object,
    op: str = "plus",
    *,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Stored | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Any:
    """The union of two patterns: `op` where both have an entry, and a lone entry as it is. A
    comparison gives booleans, so a lone entry is then true unless it is zero.

    >>> wb.ewise_add([1, 2], wb.Vector.from_entries(2, [1], [5]), "minus").to_numpy().tolist()
    [1, -3]
    """
    x, dimensions = lowered(a)
    how = call(dimensions, mask, out, accum, replace)
    y = operand(b, dimensions)
    of = pair_type(x, y, op, dtype)
    return written(dimensions, out, how.ewise_add(x, y, op, of))


@locks_out
def ewise_mult(
    a: object,
    b: object,
    op: str = "times",
    *,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Stored | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Any:
    """The intersection of two patterns: `op` where both have an entry.

    >>> wb.ewise_mult([1, 2], wb.Vector.from_entries(2, [1], [5])).to_numpy().tolist()
    [0, 10]
    """
    x, dimensions = lowered(a)
    how = call(dimensions, mask, out, accum, replace)
    y = operand(b, dimensions)
    of = pair_type(x, y, op, dtype)
    return written(dimensions, out, how.ewise_mult(x, y, op, of))


@locks_out
def apply(
    a: object,
    op: str,
    *,
    left: Any = None,
    right: Any = None,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Stored | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Any:
    """A function of each entry: `abs`, `ainv`, `minv`, `lnot`, `bnot`, `one`, `sqrt`, `exp`, `log`,
    `identity`, `rowindex` or `colindex`. The last two give int64.

    With `left` or `right`, it is a function of two values, of which that is one. That is a number,
    or a vector such as `reduce` gives for the same `axis`.

    >>> A = wb.Matrix([[1.0, 3.0]])
    >>> wb.apply(A, "div", right=wb.reduce(A, "plus", axis=1), axis=1).to_numpy().tolist()
    [[0.25, 0.75]]
    """
    x, dimensions = lowered(a)
    how = call(dimensions, mask, out, accum, replace)
    given = left if right is None else right
    of = None if dtype is None else name_of(dtype)
    if left is not None and right is not None:
        raise ValueError("give `left` or `right`, not both")
    if (axis is None) != (given is None or is_number(given)) or (
        axis is not None and dimensions == 1
    ):
        raise ValueError("`axis` goes with a matrix, and a vector as `left` or `right`")
    if given is None:
        is_widened = not is_defined(op, x.type) and is_defined(op, "f64")
        made = how.apply(x, op, of or ("f64" if is_widened else x.type))
    elif axis is None:
        of = of or arithmetic_type(x, given)
        made = how.bind(x, op, of, scalar(given, of), is_left=left is not None)
    else:
        vector = operand(given, 1)
        of = pair_type(x, vector, op, dtype)
        made = how.bind(x, op, of, vector, is_left=left is not None, is_by_row=_is_by_row(axis))
    return written(dimensions, out, made)


def _is_by_row(axis: int) -> bool:
    return whole("axis", axis, -2, 1) % 2 == 1


@locks_out
def select(
    a: object,
    test: str,
    value: Number | None = None,
    *,
    mask: Mask | None = None,
    out: Stored | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Any:
    """The entries that pass a test:

    - `eq`, `ne`, `lt`, `le`, `gt` or `ge` compare them with `value`.
    - `lower` and `upper` are the strict triangles.
    - `tril`, `triu`, `diag` and `offdiag` go by the diagonal that is `value` above the main one,
      by default 0. The triangles include it.
    - `rowle`, `rowgt`, `colle` and `colgt` compare the row or the column with `value`. In a vector
      both are the index.

    >>> wb.select([1, 2, 3], "gt", 1.5).to_entries()[1].tolist()
    [2, 3]
    """
    x, dimensions = lowered(a)
    how = call(dimensions, mask, out, accum, replace)
    if dimensions == 1 and (value is None or test in BY_DIAGONAL):
        raise ValueError("a vector has no diagonal; select by a value or an index")
    if value is None:
        bound = None
    elif test in BY_DIAGONAL or test in BY_INDEX:
        bound = scalar(whole("value", cast(int, value), -(2**63)), "i64")
    elif holds(x.type, value) or test not in COMPARISONS:
        bound = scalar(value, x.type)
    else:
        wide, limit = comparison(x.type, value)
        bound = scalar(limit, wide)
    return written(dimensions, out, how.select(x, test, bound))


@overload
def reduce(a: object, monoid: str = ..., *, dtype: DTypeLike | None = ...) -> float: ...
@overload
def reduce(
    a: object,
    monoid: str = ...,
    *,
    axis: int,
    dtype: DTypeLike | None = ...,
    mask: Mask | None = ...,
    out: Vector | None = ...,
    accum: str | None = ...,
    replace: bool = ...,
) -> Vector: ...
@locks_out
def reduce(
    a: object,
    monoid: str = "plus",
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    mask: Mask | None = None,
    out: Vector | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Any:
    """Combines all entries into a number; or with `axis=1` each row's, and with 0 each column's,
    into a vector with an entry for each that has any.

    As in NumPy, `plus` and `times` widen booleans and integers to 64 bits, unless `dtype` is given.

    >>> wb.reduce([[1, 2], [3, 4]], "max"), wb.reduce([[1, 2], [3, 4]], axis=1).to_numpy().tolist()
    (4, [3, 7])
    """
    x = lowered(a)[0] if axis is None else operand(a, 2)
    how = call(1, mask, out, accum, replace)
    if dtype is not None:
        of = name_of(dtype)
    elif monoid in ("plus", "times"):
        of = sum_type(x.type)
    else:
        of = x.type
    if axis is not None:
        rows = x if _is_by_row(axis) else x.transposed()
        return written(1, out, how.reduce_to_vector(rows, monoid, of))
    if mask is not None or out is not None:
        raise ValueError("a number takes no mask or `out`; give an axis")
    return how.reduce(x, monoid, of)
