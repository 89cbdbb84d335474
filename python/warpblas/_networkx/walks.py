"""NetworkX's functions for PageRank, components and the lengths of shortest paths."""

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._measuring import measure
from .._native import NegativeCycleError
from .graph import Converted, Weighted

Shares = dict[Hashable, float] | None


def pagerank(
    G: Converted,
    alpha: float = 0.85,
    personalization: Shares = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: Shares = None,
    weight: Hashable = "weight",
    dangling: Shares = None,
) -> Any:
    if not G.nodes:
        return {}
    given = personalization or {}
    restart = {G.numbers[it]: share for it, share in given.items() if share and it in G.numbers}
    if personalization is not None and not restart:
        raise ZeroDivisionError
    is_plain = weight is None and not G.is_multigraph()
    findings = measure(
        G.arcs if is_plain else G.weighted(weight).arcs,
        "pagerank",
        damping=alpha,
        tolerance=len(G.nodes) * tol,
        most_rounds=max(max_iter, 0),
        restart=list(restart),
        restart_shares=list(restart.values()),
    )
    if findings.unconverged is not None:
        raise nx.PowerIterationFailedConvergence(max_iter)
    return G.by_node(findings.columns()["pagerank"])


def connected_components(G: Converted) -> Iterator[set[Hashable]]:
    yield from map(G.components.members, range(len(G.components)))


def number_connected_components(G: Converted) -> int:
    return len(G.components)


def is_connected(G: Converted) -> bool:
    if not G.nodes:
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")
    return number_connected_components(G) == 1


def node_connected_component(G: Converted, n: Hashable) -> set[Hashable]:
    return G.components.members(G.components.of_node[G.numbers[n]])


weakly_connected_components = connected_components
number_weakly_connected_components = number_connected_components
is_weakly_connected = is_connected


def _source(G: Converted, source: Hashable) -> int:
    if source not in G.original:
        raise nx.NodeNotFound(f"Source {source} is not in G")
    return G.numbers[source]


def _nearest_first(G: Converted, distances: NDArray[Any], is_kept: NDArray[np.bool_]) -> Any:
    kept = np.flatnonzero(is_kept)
    kept = kept[np.argsort(distances[kept], kind="stable")]
    return dict(zip(map(G.nodes.__getitem__, kept.tolist()), distances[kept].tolist(), strict=True))


def single_source_shortest_path_length(
    G: Converted, source: Hashable, cutoff: float | None = None
) -> Any:
    levels = measure(G.arcs, "bfs", source=_source(G, source)).columns()["distance"]
    # NetworkX takes another step from any level below the cutoff.
    is_near = True if cutoff is None else (levels - 1 < cutoff) | (levels == 0)
    return _nearest_first(G, levels, (levels >= 0) & is_near)


def _lengths(
    G: Converted, source: Hashable, weighted: Weighted, cutoff: float | None = None
) -> Any:
    start = _source(G, source)
    try:
        distances = measure(weighted.arcs, "shortest_paths", source=start).columns()["distance"]
    except NegativeCycleError:
        raise nx.NetworkXUnbounded("Negative cycle detected.") from None
    is_kept = np.isfinite(distances) & ~(distances > (np.inf if cutoff is None else cutoff))
    is_kept[start] = True
    if weighted.are_whole:
        distances = np.where(is_kept, distances, 0).astype(np.int64)
    return _nearest_first(G, distances, is_kept)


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
    if weight is None:
        return single_source_shortest_path_length(G, source)
    return _lengths(G, source, G.weighted(weight, may_be_negative=method == "bellman-ford"))
