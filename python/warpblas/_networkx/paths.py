"""NetworkX's functions for shortest paths, their lengths, and the nodes within a distance."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._measuring import measure, path_between
from .._native import NegativeCycleError, Network
from .graph import Converted, Weighted


class Path(NamedTuple):
    nodes: list[Hashable]
    length: float


@contextmanager
def _bounded() -> Iterator[None]:
    try:
        yield
    except NegativeCycleError:
        raise nx.NetworkXUnbounded("Negative cycle detected.") from None


def _nearest_first(G: Converted, distances: NDArray[Any], is_kept: NDArray[np.bool_]) -> Any:
    kept = np.flatnonzero(is_kept)
    kept = kept[np.argsort(distances[kept], kind="stable")]
    return dict(zip(map(G.nodes.__getitem__, kept.tolist()), distances[kept].tolist(), strict=True))


def _levels(G: Converted, source: Hashable, network: Network, cutoff: float | None) -> Any:
    levels = measure(network, "bfs", source=G.source(source)).columns()["distance"]
    # NetworkX takes another step from any level below the cutoff.
    is_near = True if cutoff is None else (levels - 1 < cutoff) | (levels == 0)
    return _nearest_first(G, levels, (levels >= 0) & is_near)


def _lengths(
    G: Converted, source: Hashable, weighted: Weighted, cutoff: float | None = None
) -> Any:
    start = G.source(source)
    with _bounded():
        distances = measure(weighted.arcs, "shortest_paths", source=start).columns()["distance"]
    is_kept = np.isfinite(distances) & ~(distances > (np.inf if cutoff is None else cutoff))
    is_kept[start] = True
    if weighted.are_whole:
        distances = np.where(is_kept, distances, 0).astype(np.int64)
    return _nearest_first(G, distances, is_kept)


def _path(G: Converted, source: Hashable, target: Hashable, weighted: Weighted | None) -> Path:
    start = G.source(source)
    if source == target:
        return Path([source], 0)
    # A negative cycle comes before a missing target.
    end = G.numbers.get(target, start)
    with _bounded():
        found = path_between(weighted.arcs if weighted else G.arcs, start, end)
    if found is None or end == start:
        raise nx.NetworkXNoPath(f"No path between {source} and {target}.")
    vertices, distances = found
    length = distances[-1].item()
    is_whole = weighted is None or weighted.are_whole
    return Path([G.nodes[it] for it in vertices.tolist()], int(length) if is_whole else length)


def _path_from_both_ends(
    G: Converted, source: Hashable, target: Hashable, weight: Hashable
) -> Path:
    """Where NetworkX searches in this way, it checks the target too."""
    G.source(source)
    if target not in G.original:
        raise nx.NodeNotFound(f"Target {target} is not in G")
    return _path(G, source, target, None if weight is None else G.weighted(weight))


def single_source_shortest_path_length(
    G: Converted, source: Hashable, cutoff: float | None = None
) -> Any:
    return _levels(G, source, G.arcs, cutoff)


def single_source_dijkstra_path_length(
    G: Converted, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> Any:
    return _lengths(G, source, G.weighted(weight), cutoff)


def single_source_bellman_ford_path_length(
    G: Converted, source: Hashable, weight: Hashable = "weight"
) -> Any:
    return _lengths(G, source, G.weighted(weight, may_be_negative=True))


def shortest_path_length(
    G: Converted,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> Any:
    if weight is None and target is None:
        return single_source_shortest_path_length(G, source)
    if weight is None:
        return _path_from_both_ends(G, source, target, None).length
    weighted = G.weighted(weight, may_be_negative=method == "bellman-ford")
    if target is None:
        return _lengths(G, source, weighted)
    return _path(G, source, target, weighted).length


def shortest_path(
    G: Converted,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> list[Hashable]:
    if weight is not None and method == "bellman-ford":
        return _path(G, source, target, G.weighted(weight, may_be_negative=True)).nodes
    return _path_from_both_ends(G, source, target, weight).nodes


def dijkstra_path(
    G: Converted, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> list[Hashable]:
    return _path(G, source, target, G.weighted(weight)).nodes


def dijkstra_path_length(
    G: Converted, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> float:
    return _path(G, source, target, G.weighted(weight)).length


def has_path(G: Converted, source: Hashable, target: Hashable) -> bool:
    try:
        shortest_path(G, source, target)
    except nx.NetworkXNoPath:
        return False
    return True


def ego_graph(
    G: Converted,
    n: Hashable,
    radius: float = 1,
    center: bool = True,
    undirected: bool = False,
    distance: Hashable = None,
) -> Any:
    if distance is None:
        near = _levels(G, n, G.links if undirected else G.arcs, radius)
    else:
        near = _lengths(G, n, G.weighted(distance), radius)
    ego = G.original.subgraph(near).copy()
    if not center:
        ego.remove_node(n)
    return ego
