"""Ids as Python's objects: finding one, and numbering those that the library does not."""

from bisect import bisect_left
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._types import is_number

Numbered = tuple[NDArray[Any], NDArray[np.int64]]

# How Python, NumPy and pandas spell their objects that stand for no value.
_MISSING = ("None", "nan", "NaT", "<NA>")


def numbered(source: list[Any], target: list[Any]) -> Numbered:
    """The distinct ids in ascending order, and two rows with the numbers of the edges' ends. It is
    for such ids as fractions, and integers of over 64 bits."""
    if len(source) != len(target):
        raise ValueError("source and target must be columns of one length")
    for name, column in ("source", source), ("target", target):
        for row, id_ in enumerate(column):
            check_present(name, row, id_)
    both = source + target
    distinct = list(map(_plain, dict.fromkeys(both)))
    try:
        distinct.sort()
    except TypeError:
        raise TypeError("the ids must be all names or all numbers") from None
    numbers = {id_: number for number, id_ in enumerate(distinct)}
    ends = np.fromiter(map(numbers.__getitem__, both), np.int64, len(both))
    return array_of(distinct), ends.reshape(2, -1)


def missing(name: str, row: int) -> ValueError:
    return ValueError(f"the id in row {row} of {name} is missing; fill or drop that row first")


def is_missing(id_: object) -> bool:
    return not isinstance(id_, (str, int)) and str(id_) in _MISSING


def check_present(name: str, row: int, id_: object) -> None:
    if is_missing(id_):
        raise missing(name, row)


def _plain(id_: object) -> str | float:
    """An id as Python's own type. A float that is whole is an integer, as in a file."""
    id_ = id_.item() if isinstance(id_, np.generic) else id_
    if not isinstance(id_, (str, int, float)):
        raise ValueError(f"an id must be a name or a number, and one is {id_!r}")  # noqa: TRY004
    return int(id_) if isinstance(id_, float) and id_.is_integer() else id_


def array_of(ids: list[Any]) -> NDArray[Any]:
    fits = all(isinstance(it, int) and -(2**63) <= it < 2**63 for it in ids)
    return np.array(ids, np.int64 if fits else object)


def position(ids: NDArray[Any], id_: Any) -> int | None:
    """Where the ids have this one, or else None. They ascend, or do so on each of two sides."""
    if isinstance(id_, (bool, np.bool_)) or not (isinstance(id_, str) or is_number(id_)):
        return None
    if len(ids) and isinstance(ids[0], str) == isinstance(id_, str):
        at = bisect_left(ids, id_)
        if at < len(ids) and ids[at] == id_:
            return at
    return next(iter(np.flatnonzero(ids == id_).tolist()), None)
