"""Reads what stands between square brackets, by SciPy's rules and with its exceptions."""

import operator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._dlpack import is_on_a_device
from .._values import host_array
from .handle import Handle, operand_of
from .operand import Indices, Operand, broadcast_shape

# Checked, and not negative. An operand is a full vector of integers, or only has entries that are true.
Index: TypeAlias = int | range | NDArray[np.int64] | Operand


class Block(NamedTuple):
    """Each of some rows with each of some columns."""

    rows: Index
    columns: Index
    shape: tuple[int, ...]


class Points(NamedTuple):
    """A row and a column for each value of the result."""

    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    shape: tuple[int, ...]


class Pattern(NamedTuple):
    """The places of a matrix's entries, in order."""

    entries: Operand


def shape_of(index: Index) -> tuple[int, ...]:
    if isinstance(index, int):
        return ()
    if isinstance(index, range):
        return (len(index),)
    return (index.array.entries(),) if isinstance(index, Operand) else index.shape


def listed(index: Index) -> NDArray[np.int64]:
    if isinstance(index, Operand):
        return (index.mapped("colindex") if index.type == "bool" else index).array.value_list()
    if isinstance(index, range):
        return np.arange(index.start, index.stop, index.step, dtype=np.int64)
    return np.asarray(index, np.int64)


def lowered(index: Index) -> Indices:
    if isinstance(index, int):
        return index, index + 1
    if isinstance(index, range) and index.step == 1:
        return index.start, max(index.start, index.stop)
    if isinstance(index, Operand) and index.type == "bool":
        return index.structure()
    if isinstance(index, Operand):
        return index.array
    return np.require(listed(index).ravel(), np.int64, ["C", "A"])


def _check_range(least: int, most: int, side: int) -> None:
    for index in (most, least):
        if not -side <= index < side:
            raise IndexError(f"index {index} is outside a side of size {side}")


def _item(given: Any) -> Any:
    """None, an ellipsis, a slice, an integer, a NumPy array, or an operand."""
    if given is None or given is Ellipsis or isinstance(given, (slice, int)):
        return given
    if isinstance(given, np.integer):
        return int(given)
    is_ours = isinstance(given, Handle) or hasattr(given, "tocoo")
    if is_ours or (is_on_a_device(given) and getattr(given, "ndim", 1) > 0):
        return _operand_item(operand_of(given))
    if hasattr(given, "__index__") and getattr(given, "ndim", 0) == 0:
        return operator.index(given)
    array = host_array(given)
    if array.ndim not in (1, 2) or (array.dtype.kind not in "biu" and array.size):
        raise IndexError(
            "an index is an integer, a slice, or integers or booleans in one or two dimensions, "
            f"not {array.dtype} of shape {array.shape}"
        )
    return operand_of(array) if array.dtype == bool and array.ndim == 2 else array


def _operand_item(index: Operand) -> Any:
    if index.type == "bool":
        return index
    if index.dtype.kind == "f" or (not index.is_dense and (index.ndim == 2 or index.has_gaps())):
        raise IndexError("a matrix or a vector indexes by booleans, or by integers with no gaps")
    return index.filled() if index.ndim == 1 and index.shape != (0,) else index.to_numpy()


def _width(item: Any) -> int:
    """The axes that it stands for."""
    if item is None or item is Ellipsis:
        return 0
    return item.ndim if isinstance(item, Operand) else 1


def _spelled_out(key: object, ndim: int) -> list[Any]:
    """The items, with a slice for each axis that the key leaves out."""
    items = [_item(it) for it in (key if isinstance(key, tuple) else (key,))]
    ellipses = [at for at, it in enumerate(items) if it is Ellipsis]
    if len(ellipses) > 1:
        raise IndexError("an index can have only one ellipsis")
    missing = ndim - sum(map(_width, items))
    if missing < 0:
        raise IndexError(f"{ndim - missing} indices are too many for {ndim} dimensions")
    at = ellipses[0] if ellipses else len(items)
    return [*items[:at], *[slice(None)] * missing, *items[at + 1 :]]


def _check_mask(given: tuple[int, ...], needed: tuple[int, ...]) -> None:
    if given != needed:
        raise IndexError(f"a boolean index needs the shape {needed}, not {given}")


def _index(item: Any, side: int) -> Index:
    if isinstance(item, slice):
        return range(*item.indices(side))
    if isinstance(item, int):
        _check_range(item, item, side)
        return item % side
    if item.dtype == bool:
        _check_mask(item.shape, (side,))
        return item.nonzeros() if isinstance(item, Operand) else np.flatnonzero(item)
    if isinstance(item, Operand):
        least, most = (int(item.reduced(monoid, item.type)) for monoid in ("min", "max"))
        _check_range(least, most, side)
        if least >= 0:
            return item
        return item.union(item.selected("lt", 0).bound("plus", "i64", side), "second", "i64")
    if not item.size:
        return np.zeros(item.shape, np.int64)
    least = int(item.min())
    _check_range(least, int(item.max()), side)
    indices: NDArray[np.int64] = item.astype(np.int64, copy=False)
    return indices if least >= 0 else indices % side


def _joint_shape(arrays: list[Index]) -> tuple[int, ...]:
    try:
        return broadcast_shape(shape_of(arrays[0]), shape_of(arrays[-1]))
    except ValueError as error:
        raise IndexError(f"the lists of rows and of columns do not match: {error}") from None


def _result_shape(indices: list[Index | None], arrays: list[Index]) -> tuple[int, ...]:
    shape: list[int] = []
    joint = _joint_shape(arrays) if arrays else ()
    for index in indices:
        if index is None:
            shape.append(1)
        elif isinstance(index, range):
            shape.append(len(index))
        else:
            # As in NumPy, the lists' shape stands where the first list or integer does.
            shape.extend(joint)
            joint = ()
    if len(shape) > 2:
        raise IndexError(f"the result would have {len(shape)} dimensions, and a matrix has two")
    return tuple(shape)


def parse(key: object, shape: tuple[int, ...]) -> Block | Points | Pattern:
    items = _spelled_out(key, len(shape))
    if any(_width(it) == 2 for it in items):
        if len(items) > 1:
            raise IndexError("a boolean matrix must be the only index")
        _check_mask(items[0].shape, shape)
        return Pattern(items[0].nonzeros())
    sides = iter(shape)
    indices = [None if it is None else _index(it, next(sides)) for it in items]
    *_, rows, columns = 0, *(it for it in indices if it is not None)
    arrays: list[Index] = [it for it in (rows, columns) if not isinstance(it, (int, range))]
    result = _result_shape(indices, arrays)
    if len(arrays) < 2 or _is_outer(shape_of(rows), shape_of(columns)):
        return Block(rows, columns, result)
    down, across = np.broadcast_arrays(listed(rows), listed(columns))
    return Points(down.ravel(), across.ravel(), result)


def _is_outer(rows: tuple[int, ...], columns: tuple[int, ...]) -> bool:
    """Whether a column of indices meets a row of them, as `np.ix_` makes them."""
    return rows[1:] == (1,) and columns[:-1] in ((), (1,))
