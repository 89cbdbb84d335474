"""Gives a graph's ids and a caller's columns the types that files hold."""

import os
import sys
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

# Text, or an array of `int64`, `uint64`, `float64`, or `uint8` for booleans.
Values: TypeAlias = NDArray[Any] | list[str]

_WIDEST = {"b": np.uint8, "i": np.int64, "u": np.uint64, "f": np.float64}


class Ids(NamedTuple):
    values: Values
    second_side: int | None


class Column(NamedTuple):
    name: str
    values: Values
    missing: NDArray[np.uint8]


def write_graph(
    path: str | os.PathLike[str],
    network: _native.Network,
    ids: NDArray[Any],
    columns: Mapping[str, ArrayLike],
) -> None:
    """Call it straight from a public method, so that a warning names the user's line."""
    typed = [_column(name, given, ids) for name, given in columns.items()]
    for notice in _native.write_graph(path, network, typed_ids(ids), typed):
        warnings.warn(notice, stacklevel=3)


def typed_ids(ids: NDArray[Any]) -> Ids:
    """Integers if 64 bits hold them all, and otherwise as Python spells them."""
    if ids.dtype.kind in "iu":
        return Ids(_widest(ids), None)
    items = ids.tolist()
    second_side = None
    if items and isinstance(items[0], tuple):
        second_side = sum(side == 0 for side, _ in items)
        items = [id_ for _, id_ in items]
    integers = _integers(items) if all(isinstance(it, int) for it in items) else None
    return Ids(_texts("an id", items) if integers is None else integers, second_side)


def _column(name: str, given: Any, ids: NDArray[Any]) -> Column:
    check_order(name, given, ids)
    array = _array(given)
    if array.shape != ids.shape:
        raise ValueError(
            f"{name} needs one value for each of the {len(ids)} ids, and has the shape {array.shape}"
        )
    missing = np.ma.getmaskarray(given) if np.ma.isMaskedArray(given) else np.zeros(len(ids), bool)
    values: Values
    if array.dtype.kind in _WIDEST:
        values = _widest(array)
        missing = missing | np.isnan(array)
    elif array.dtype.kind in "OUT":
        items = [
            it.item() if isinstance(it, (np.number, np.bool_)) else it for it in array.tolist()
        ]
        missing = missing | np.array(list(map(_is_missing, items)), bool)
        values = _of_objects(name, items, missing.tolist())
    else:
        raise TypeError(f"{name} must hold real numbers, booleans or text, not {array.dtype}")
    return Column(name, values, missing.view(np.uint8))


def check_order(name: str, given: Any, ids: NDArray[Any]) -> None:
    """Refuses values that have keys of their own, which would be ignored."""
    if isinstance(given, Mapping):
        raise TypeError(f"{name} must be in the order of G.ids; give [{name}[id] for id in G.ids]")
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(given, pandas.Series):
        index = given.index.tolist()
        if index != ids.tolist() and index != list(range(len(index))):
            raise ValueError(
                f"the index of {name} is not G.ids; give {name}.reindex(G.ids), or "
                f"{name}.to_numpy() if its values are in that order"
            )


def _array(given: Any) -> NDArray[Any]:
    if not hasattr(given, "__array__"):
        # From a list, NumPy would make text of numbers beside names, and round large integers.
        return np.array(given, object)
    array = np.asarray(given)
    to_list = getattr(given, "to_pylist", None) or getattr(given, "to_list", None)
    # Beside a null, the integers of pandas, Polars and PyArrow have become floats.
    if to_list is not None and array.dtype.kind == "f" and np.isnan(array).any():
        return np.array(to_list(), object)
    return array


def _widest(array: NDArray[Any]) -> NDArray[Any]:
    return np.require(array, _WIDEST[array.dtype.kind], ["C", "A"])


def _is_missing(item: object) -> bool:
    pandas = sys.modules.get("pandas")
    is_null = item is None or item is np.ma.masked or (pandas is not None and item is pandas.NA)
    return is_null or (isinstance(item, float) and item != item)  # noqa: PLR0124, which finds NaN


def _of_objects(name: str, items: list[Any], missing: list[bool]) -> Values:
    present = [item for item, is_missing in zip(items, missing, strict=True) if not is_missing]
    if not present:
        return np.zeros(len(items))
    # Any value of the right type will do where one is missing.
    items = [present[0] if gap else item for item, gap in zip(items, missing, strict=True)]
    types = set(map(type, present))
    if all(issubclass(it, str) for it in types):
        return _texts(f"a value of {name}", items)
    if types == {bool}:
        return np.array(items, np.uint8)
    if not types <= {int, float}:
        found = " and ".join(sorted(it.__name__ for it in types))
        raise TypeError(f"{name} must hold only numbers, only booleans or only text, not {found}")
    numbers = _integers(items) if types == {int} else _reals(items)
    if numbers is None:
        raise ValueError(f"no 64-bit type holds all the numbers of {name}; give them as text")
    return numbers


def _integers(items: list[int]) -> NDArray[Any] | None:
    least = min(items, default=0)
    most = max(items, default=0)
    for dtype in (np.int64, np.uint64):
        if np.iinfo(dtype).min <= least and most <= np.iinfo(dtype).max:
            return np.array(items, dtype)
    return None


def _reals(items: list[float]) -> NDArray[np.float64] | None:
    """None if an integer among them would be rounded."""
    try:
        reals = np.array(items, np.float64)
    except OverflowError:
        return None
    return reals if reals.tolist() == items else None


def _texts(what: str, items: list[Any]) -> list[str]:
    texts = [it if isinstance(it, str) else str(it) for it in items]
    try:
        "".join(texts).encode()
    except UnicodeEncodeError as error:
        lone = error.object[error.start]
        raise ValueError(f"{what} has the surrogate {lone!r}, which UTF-8 cannot hold") from None
    return texts
