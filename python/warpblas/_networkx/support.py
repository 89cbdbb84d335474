"""Whether our answer would be NetworkX's, as far as a call's arguments tell.

This is asked at every call, so it reads no edges. Weights are judged when they are read.
"""

import re
from collections.abc import Callable, Mapping
from math import inf
from numbers import Real
from typing import Any, Literal, TypeAlias

import networkx as nx

# True, or the reason why not.
Verdict: TypeAlias = Literal[True] | str

_NO_FUNCTION = "a function cannot give the weights"
_NO_DIRECTION = "directed graphs are not supported"

VERSION = tuple(int(it) for it in re.findall(r"\d+", nx.__version__)[:2])
# Earlier versions scale sampled betweenness in other ways.
_SCALES_BY_OTHER_SOURCES = VERSION >= (3, 6)
# The defaults of arguments that earlier versions lack, or else what those did.
HITS_METHOD = "power_iteration" if VERSION >= (3, 7) else "svd"
_LEIDEN_METRIC = "cpm" if VERSION >= (3, 7) else "modularity"


def _undirected(G: Any) -> Verdict:
    # For any multigraph we raise, as NetworkX does.
    return not G.is_directed() or G.is_multigraph() or _NO_DIRECTION


def _clustering(G: Any, nodes: Any = None, weight: Any = None, count_zeros: Any = True) -> Verdict:
    return not callable(weight) or _NO_FUNCTION


def _pagerank(
    G: Any,
    alpha: float = 0.85,
    personalization: Any = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: Any = None,
    weight: Any = None,
    dangling: Any = None,
) -> Verdict:
    if not all(0 <= share < inf for share in (personalization or {}).values()):
        return "the personalization must be finite, and not negative"
    if nstart is not None or dangling is not None:
        return "nstart and dangling are not supported"
    if not (0 <= alpha <= 1 and tol >= 0):
        return "alpha must be from 0 to 1, and tol must not be negative"
    return not callable(weight) or _NO_FUNCTION


def _dijkstra(G: Any, source: Any, cutoff: Any = None, weight: Any = None) -> Verdict:
    return not callable(weight) or _NO_FUNCTION


def _dijkstra_to(G: Any, source: Any, target: Any, weight: Any = None) -> Verdict:
    if target is None:
        return "there must be a target"
    return not callable(weight) or _NO_FUNCTION


def _bellman_ford(G: Any, source: Any, weight: Any = None) -> Verdict:
    return not callable(weight) or _NO_FUNCTION


def _shortest_path_length(
    G: Any, source: Any = None, target: Any = None, weight: Any = None, method: str = "dijkstra"
) -> Verdict:
    if source is None:
        return "there must be a source"
    if method not in ("dijkstra", "bellman-ford"):
        return "that method is not supported"
    return not callable(weight) or _NO_FUNCTION


def _shortest_path(
    G: Any, source: Any = None, target: Any = None, weight: Any = None, method: str = "dijkstra"
) -> Verdict:
    if target is None:
        return "there must be a target"
    return _shortest_path_length(G, source, target, weight, method)


def _ego(
    G: Any,
    n: Any,
    radius: Any = 1,
    center: Any = True,
    undirected: Any = False,
    distance: Any = None,
) -> Verdict:
    if undirected and distance is not None and G.is_directed():
        return "opposite arcs have no one distance"
    return not callable(distance) or _NO_FUNCTION


def _betweenness(
    G: Any,
    k: Any = None,
    normalized: Any = True,
    weight: Any = None,
    endpoints: Any = False,
    seed: Any = None,
) -> Verdict:
    if endpoints:
        return "endpoints is not supported"
    if k is not None and not (k > 0 and _SCALES_BY_OTHER_SOURCES):
        return "k must be positive, and needs NetworkX 3.6"
    return not callable(weight) or _NO_FUNCTION


def _closeness(
    G: Any, u: Any = None, distance: Any = None, wf_improved: Any = True, sp: Any = None
) -> Verdict:
    if sp is not None:
        return "sp is not supported"
    if G.is_directed() and not wf_improved:
        return "a directed graph needs wf_improved"
    return not callable(distance) or _NO_FUNCTION


def _harmonic(G: Any, nbunch: Any = None, distance: Any = None, sources: Any = None) -> Verdict:
    if sources is not None:
        return "sources is not supported"
    return not callable(distance) or _NO_FUNCTION


def _katz(G: Any, alpha: Any = 0.1, beta: Any = 1.0, *rest: Any, **named: Any) -> Verdict:
    return isinstance(beta, (Real, Mapping)) or "beta must be a number or a dictionary"


def _hits(
    G: Any,
    max_iter: int = 100,
    tol: Any = None,
    nstart: Any = None,
    normalized: Any = True,
    method: str = HITS_METHOD,
) -> Verdict:
    if method not in ("power_iteration", "svd"):
        return "that method is not supported"
    if method == "svd" and max_iter < 100:
        return "max_iter counts the steps of another method"
    return (nstart is None and bool(normalized)) or "nstart and normalized=False are not supported"


def _kosaraju(G: Any, source: Any = None) -> Verdict:
    return source is None or "a source is not supported"


def _spanning_edges(G: Any, algorithm: Any = "kruskal", *rest: Any, **named: Any) -> Verdict:
    return bool(algorithm == "kruskal") or "other algorithms break ties in their own ways"


def _spanning_tree(
    G: Any, weight: Any = None, algorithm: Any = "kruskal", ignore_nan: Any = False
) -> Verdict:
    return _spanning_edges(G, algorithm)


def _propagation(G: Any, weight: Any = None, seed: Any = None) -> Verdict:
    return not G.is_directed() or _NO_DIRECTION


def _leiden(
    G: Any,
    weight: Any = None,
    resolution: float = 1,
    max_level: int | None = None,
    seed: Any = None,
    metric: str = _LEIDEN_METRIC,
    theta: Any = None,
) -> Verdict:
    if metric != "modularity":
        return "the metric must be 'modularity'"
    # For one that is not positive we raise, as NetworkX does.
    if max_level is not None and max_level > 0:
        return "max_level is not supported"
    if not 0 <= resolution < inf:
        return "the resolution must be finite, and not negative"
    return not G.is_directed() or _NO_DIRECTION


def _louvain(
    G: Any,
    weight: Any = None,
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: Any = None,
) -> Verdict:
    if threshold > 1e-7:
        return "a threshold that stops the search early is not supported"
    return _leiden(G, weight, resolution, max_level, metric="modularity")


# Each takes the arguments of NetworkX's function. The other functions support all of theirs.
_CHECKS: dict[str, Callable[..., Verdict]] = {
    "asyn_lpa_communities": _propagation,
    "average_clustering": _clustering,
    "betweenness_centrality": _betweenness,
    "closeness_centrality": _closeness,
    "clustering": _clustering,
    "core_number": _undirected,
    "dijkstra_path": _dijkstra_to,
    "dijkstra_path_length": _dijkstra_to,
    "ego_graph": _ego,
    "fast_label_propagation_communities": _propagation,
    "harmonic_centrality": _harmonic,
    "hits": _hits,
    "katz_centrality": _katz,
    "kosaraju_strongly_connected_components": _kosaraju,
    "leiden_communities": _leiden,
    "louvain_communities": _louvain,
    "maximum_spanning_edges": _spanning_edges,
    "maximum_spanning_tree": _spanning_tree,
    "minimum_spanning_edges": _spanning_edges,
    "minimum_spanning_tree": _spanning_tree,
    "pagerank": _pagerank,
    "shortest_path": _shortest_path,
    "shortest_path_length": _shortest_path_length,
    "single_source_bellman_ford_path_length": _bellman_ford,
    "single_source_dijkstra_path_length": _dijkstra,
    "transitivity": _undirected,
}


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Verdict:
    if not hasattr(args[0] if args else kwargs["G"], "__networkx_backend__"):
        return "NetworkX converts only its own classes of graph"
    try:
        return name not in _CHECKS or _CHECKS[name](*args, **kwargs)
    except TypeError as error:
        return str(error)
