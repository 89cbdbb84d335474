"""The ids of a graph that was read from a file, which compare here as they did there."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._ids import array_of
from ._native import GraphFile
from ._types import is_number

# Ascending ids, and whether they compare by value. Only a bipartite graph has two sides.
Side: TypeAlias = tuple[NDArray[Any], bool]

_LEADING_ZERO = re.compile(r"[+-]?0\d")


def sides_of(file: GraphFile) -> list[Side]:
    sides: list[Side] = []
    for ids, are_whole in file.sides():
        if not isinstance(ids, list):
            sides.append((ids, are_whole))
        elif are_whole and not any(map(_LEADING_ZERO.match, ids)):
            sides.append((array_of([int(Decimal(it)) for it in ids]), are_whole))
        else:
            sides.append((np.array(ids, object), are_whole))
    return sides


def joined(sides: list[Side]) -> NDArray[Any]:
    """An id for each vertex. Where two sides share one, all are pairs of the side and the id."""
    if len(sides) == 1:
        return sides[0][0]
    if not _share_an_id(*sides):
        return np.concatenate([ids for ids, _ in sides])
    pairs = [(side, id_) for side, (ids, _) in enumerate(sides) for id_ in ids.tolist()]
    return np.fromiter(pairs, object, len(pairs))


def _share_an_id(first: Side, second: Side) -> bool:
    if first[0].dtype == second[0].dtype == np.int64:
        return bool(np.isin(first[0], second[0]).any())
    key = _key(first)
    return not set(map(key, first[0])).isdisjoint(map(key, second[0]))


def position(sides: list[Side], id_: Any) -> int | None:
    """The vertex with this id, on the first side that has it, or on the side of a pair."""
    wanted = range(len(sides))
    if len(sides) == 2 and isinstance(id_, tuple) and len(id_) == 2 and id_[0] in wanted:
        wanted = range(id_[0], id_[0] + 1)
        id_ = id_[1]
    if not (isinstance(id_, str) or is_number(id_)):
        return None
    for side in wanted:
        place = _place(sides[side], id_)
        if place is not None:
            return place + side * len(sides[0][0])
    return None


def _place(side: Side, id_: object) -> int | None:
    ids = side[0]
    key = _key(side)
    wanted = key(id_)
    if wanted is None:
        return None
    place = bisect_left(ids, wanted, key=key)
    return place if place < len(ids) and key(ids[place]) == wanted else None


def _key(side: Side) -> Callable[[object], Any]:
    return _value if side[1] else _text


def _value(id_: object) -> Decimal | None:
    try:
        value = Decimal(str(id_))
    except InvalidOperation:
        return None
    return value if value.is_finite() else None


def _text(id_: object) -> str:
    return unicodedata.normalize("NFC", str(id_))
