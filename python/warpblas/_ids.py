"""Numbers the ids in two columns, from 0 in ascending order."""

from bisect import bisect_left
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._types import is_number
from ._values import check_complete

Numbered = tuple[NDArray[Any], NDArray[np.int64]]


def numbered(source: ArrayLike, target: ArrayLike) -> Numbered:
    """The distinct ids, and two rows with the numbers of the edges' ends."""
    check_complete(source)
    check_complete(target)
    # From a list, NumPy would make text of numbers beside names, and round large integers.
    columns = [np.asarray(it, None if hasattr(it, "dtype") else object) for it in (source, target)]
    if columns[0].ndim != 1 or columns[0].shape != columns[1].shape:
        raise ValueError("source and target must be columns of one length")
    if all(np.can_cast(column.dtype, np.int64) for column in columns):
        ids, ends = _integers(np.concatenate(columns, dtype=np.int64))
    else:
        ids, ends = _objects(columns[0].tolist() + columns[1].tolist())
    return ids, ends.reshape(2, -1)


def _integers(both: NDArray[np.int64]) -> Numbered:
    least, most = (int(both.min()), int(both.max())) if len(both) else (0, 0)
    if most - least > 4 * len(both):
        return np.unique(both, return_inverse=True)
    both -= least
    occurs = np.zeros(most - least + 1, bool)
    occurs[both] = True
    return np.flatnonzero(occurs) + least, both if occurs.all() else (occurs.cumsum() - 1)[both]


def _objects(both: list[Any]) -> Numbered:
    distinct = list(map(_plain, dict.fromkeys(both)))
    try:
        distinct.sort()
    except TypeError:
        raise TypeError("the ids must be all names or all numbers") from None
    numbers = {id_: number for number, id_ in enumerate(distinct)}
    return array_of(distinct), np.fromiter(map(numbers.__getitem__, both), np.int64, len(both))


def _plain(id_: object) -> str | float:
    """An id as Python's own type. A float that is whole is an integer, as in a file."""
    id_ = id_.item() if isinstance(id_, np.generic) else id_
    if not isinstance(id_, (str, int, float)) or id_ != id_:  # noqa: PLR0124, which finds NaN
        raise ValueError(f"an id must be a name or a number, and cannot be missing; one is {id_!r}")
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
