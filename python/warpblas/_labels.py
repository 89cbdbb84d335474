"""A label for each vertex, as the library takes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns, _ids


def numbered(labels: Any, ids: NDArray[Any]) -> NDArray[np.int64]:
    """Takes a column in the order of the ids, or a dictionary or a pandas Series by id."""
    if hasattr(labels, "to_dict") and _has_own_index(labels):
        labels = labels.to_dict()
    if isinstance(labels, Mapping):
        try:
            return _by_first_use([labels[id_] for id_ in ids.tolist()])
        except KeyError as absent:
            raise ValueError(f"labels has none for the id {absent}") from None
    if isinstance(labels, (list, tuple)):
        return _by_first_use(list(labels))
    column = _columns.on_host(labels)
    if column.ndim != 1:
        raise ValueError("labels must have one label for each of ids")
    if column.dtype.kind in "biu":
        return np.ascontiguousarray(column, np.int64)
    return _by_first_use(column.tolist())


def _has_own_index(series: Any) -> bool:
    return hasattr(series, "index") and not np.array_equal(series.index, np.arange(len(series)))


def _by_first_use(labels: list[Any]) -> NDArray[np.int64]:
    if any(isinstance(it, (set, frozenset, list)) for it in labels[:1]):
        raise TypeError("labels must have one label for each of ids, and not a set of ids for each")
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    if any(map(_ids.is_missing, numbers)):
        raise ValueError("a label is missing")
    return np.fromiter(map(numbers.__getitem__, labels), np.int64, len(labels))
