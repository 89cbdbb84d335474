"""Operations on parts of a matrix or a vector.

`mask`, `out`, `accum` and `replace` are as for `mxm`.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Kind, Mask, Stored, Vector, lowered, operand
from ._dlpack import is_on_a_device
from ._locks import lock_of, locks_out
from ._native import Array
from ._output import allowed_by, call, written
from ._types import DTYPES, Allowed, is_number, whole
from ._values import SEQUENCES, host_array, index_array
from ._widening import fitted, fitted_list

Subscript: TypeAlias = ArrayLike | Vector | Mask | slice | None
Lowered: TypeAlias = NDArray[np.int64] | tuple[int, int] | Array | Allowed
Places: TypeAlias = tuple[Lowered | int, Lowered | int]


def _indices(given: Subscript, side: int) -> Lowered:
    """The library checks them against the side, in the pass that copies them."""
    if given is None:
        return 0, side
    if isinstance(given, slice):
        start, stop, step = given.indices(side)
        if step == 1:
            return start, max(start, stop)
        return np.arange(start, stop, step, dtype=np.int64)
    if isinstance(given, Mask):
        return allowed_by(given, 1)
    if isinstance(given, Stored) or is_on_a_device(given):
        vector = operand(given, 1)
        if vector.shape[1] == 0:
            return 0, 0
        if DTYPES[vector.type].kind not in "biu":
            raise TypeError(f"indices must be integers, not {DTYPES[vector.type]}")
        return vector
    listed = host_array(given)
    if listed.dtype == np.bool_ and listed.ndim > 0 and listed.size > 0:
        return operand(listed, 1)
    return index_array(np.atleast_1d(listed))


def _region(shape: tuple[int, ...], rows: Subscript, columns: Subscript) -> tuple[Lowered, Lowered]:
    if len(shape) == 2:
        down = _indices(rows, shape[0])
        is_same = columns is rows and shape[0] == shape[1]
        return down, down if is_same else _indices(columns, shape[1])
    if columns is not None:
        raise ValueError("a vector takes one list of indices")
    return (0, 1), _indices(rows, shape[0])


@locks_out
def extract(
    a: object,
    rows: Subscript = None,
    columns: Subscript = None,
    *,
    mask: Mask | None = None,
    out: Stored | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Any:
    """Some rows and columns, in the order given. Each is a list, a slice, or None for all. One
    integer gives that row or column as a vector. A vector takes its indices as `rows`.

    A list may be a `Vector` or an array on a GPU, which is checked and used there. Booleans, or a
    vector's mask such as `x.S`, choose the places where they hold.

    >>> wb.extract([[1, 2], [3, 4]], [1, 0, 0], 1).to_numpy().tolist()
    [4, 2, 2]
    >>> wb.extract([5, 6, 7], [True, False, True]).to_numpy().tolist()
    [5, 7]
    """
    x, dimensions = lowered(a)
    down, across = _region(x.shape[-dimensions:], rows, columns)
    if dimensions == 2 and is_number(columns) and not is_number(rows):
        x = x.transposed()
        down, across = across, down
    dimensions = 1 if is_number(rows) or is_number(columns) else dimensions
    how = call(dimensions, mask, out, accum, replace)
    return written(dimensions, out, how.extract(x, down, across))


def _line(block: tuple[Lowered, Lowered], rows: Any, columns: Any) -> Places:
    """The one row or column that a vector's mask covers."""
    if is_number(rows) == is_number(columns):
        raise ValueError(
            "a vector masks one row or one column of a matrix; give that as an integer, and the "
            "other side as a list, a slice or None"
        )
    if is_number(rows):
        return whole("the row", rows), block[1]
    return block[0], whole("the column", columns)


def assign(
    out: Kind,
    source: Any,
    rows: Subscript = None,
    columns: Subscript = None,
    *,
    mask: Mask | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Kind:
    """Writes a number, a vector or a matrix to some rows and columns of `out`, and returns that.

    The indices are as for `extract`. The mask has the shape of the whole output. To write to one
    row or column it may instead be a vector's, and `replace` then touches only that line.

    A number, or a list of integers for an integer output, is judged by its values; any other source
    by NumPy's `same_kind` rule.

    >>> wb.assign(wb.Matrix([[1, 2], [3, 4]]), [10, 20], None, 0, accum="plus").to_numpy().tolist()
    [[11, 2], [23, 4]]
    """
    if not isinstance(out, Stored):
        raise TypeError(f"only a warpblas.Matrix or Vector is written to, not {type(out).__name__}")
    masks_a_line = out.ndim == 2 and isinstance(mask, Mask) and isinstance(mask.of, Vector)
    of = out._array.type
    with lock_of(out):
        block = _region(out.shape, rows, columns)
        places = _line(block, rows, columns) if masks_a_line else block
        how = call(out.ndim, mask, out, accum, replace, 1 if masks_a_line else None)
        if is_number(source):
            made = how.assign(fitted(source, of), places)
        else:
            is_list = isinstance(source, SEQUENCES)
            made = how.assign(lowered(fitted_list(source, of) if is_list else source)[0], places)
        written(out.ndim, out, made)
    return out


@locks_out
def diag(
    a: object,
    offset: int = 0,
    *,
    mask: Mask | None = None,
    out: Stored | None = None,
    accum: str | None = None,
    replace: bool = False,
) -> Any:
    """A matrix's diagonal, `offset` above the main one; or the square matrix with a vector there.

    >>> wb.diag([7], -1).to_numpy().tolist()
    [[0, 0], [7, 0]]
    """
    x, dimensions = lowered(a)
    how = call(3 - dimensions, mask, out, accum, replace)
    offset = whole("offset", offset, -(2**63))
    return written(3 - dimensions, out, how.diag(x, offset))
