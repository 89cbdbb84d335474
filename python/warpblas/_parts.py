"""Chooses some vertices of a graph, and gives their subgraph its ids."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _columns, _writing
from ._file_ids import Side
from ._native import Network

if TYPE_CHECKING:
    from ._graph import Graph

Vertices = NDArray[np.int64]


def chosen_vertices(graph: "Graph", given: Any) -> Vertices:
    """Those that some ids name, or for which a mask is true."""
    if isinstance(given, (str, bytes)) or not hasattr(given, "__iter__"):
        raise TypeError(f"a list of ids is needed, such as [{given!r}]")
    if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given):
        raise ValueError("a value is masked; fill it or drop it first")
    has_array = hasattr(given, "__array__")
    items = _columns.on_host(given) if has_array else np.fromiter(given, object)
    if items.ndim != 1:
        raise ValueError(f"the ids or the mask must be a column, and have {items.ndim} dimensions")
    if items.dtype == bool or any(map(_is_truth, items[:1])):
        return _where_true(graph, given, items)
    return _named(graph, items)


def _is_truth(item: object) -> bool:
    return isinstance(item, (bool, np.bool_))


def _where_true(graph: "Graph", given: Any, mask: NDArray[Any]) -> Vertices:
    if mask.dtype != bool and not all(map(_is_truth, mask)):
        raise ValueError("a mask must hold only booleans, with none missing")
    if len(mask) != len(graph.ids):
        raise ValueError(
            f"a mask needs one value for each of the {len(graph.ids)} ids, and has {len(mask)}"
        )
    _writing.check_order("mask", given, graph.ids)
    return np.flatnonzero(mask)


def _named(graph: "Graph", wanted: NDArray[Any]) -> Vertices:
    """Looks for all at once, and then one at a time for those that are not spelled as the graph's."""
    ids = graph.ids
    vertices = np.zeros(len(wanted), np.int64)
    is_found = np.zeros(len(wanted), bool)
    alike = _as_type_of(ids, wanted)
    if alike is not None:
        # The sides of a bipartite graph may have ids of two types.
        with suppress(TypeError):
            vertices = np.searchsorted(ids, alike).clip(max=len(ids) - 1)
            is_found = ids[vertices] == alike
    vertices[~is_found] = graph._vertices(wanted[~is_found].tolist())
    return vertices


def _as_type_of(ids: NDArray[Any], wanted: NDArray[Any]) -> NDArray[Any] | None:
    """None unless they are all integers or all text, as the ids are."""
    if len(ids) == 0:
        return None
    if wanted.dtype.kind == ids.dtype.kind == "i":
        return wanted.astype(ids.dtype)
    items = wanted.tolist()
    types = set(map(type, items))
    if ids.dtype == object and types == {str}:
        return wanted.astype(object)
    if ids.dtype.kind == "i" and types <= {int, np.int64}:
        with suppress(OverflowError):
            return np.array(items, ids.dtype)
    return None


def part_of(whole: "Graph", network: Network, vertices: Vertices) -> "Graph":
    """The graph that has these vertices of another, which ascend, under the same ids."""
    part = whole._of(network)
    part._known_ids = whole.ids[vertices]
    sides = whole._file_sides()
    part._sides = None if sides is None else _sides_of(sides, vertices)
    part._fault_of_lengths = whole._fault_of_lengths
    if whole._fault_of_strengths is not None:
        # Weights that could not be read are missing here too, but negative ones may be gone.
        weights = network.listed()[1]
        if weights is None or (weights < 0).any():
            part._fault_of_strengths = whole._fault_of_strengths
    return part


def _sides_of(sides: list[Side], vertices: Vertices) -> list[Side]:
    kept = []
    first = 0
    for ids, are_whole in sides:
        places = vertices[(first <= vertices) & (vertices < first + len(ids))] - first
        kept.append((ids[places], are_whole))
        first += len(ids)
    return kept
