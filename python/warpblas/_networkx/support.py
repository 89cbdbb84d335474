"""Whether our answer would be NetworkX's, as far as a call's arguments tell.

This is asked at every call, so it reads no edges. Weights are judged when they are read.
"""

from collections.abc import Callable
from math import inf
from typing import Any, Literal, TypeAlias

# True, or the reason why not.
Verdict: TypeAlias = Literal[True] | str

_NO_FUNCTION = "a function cannot give the weights"


def _undirected(G: Any) -> Verdict:
    # For any multigraph we raise, as NetworkX does.
    return not G.is_directed() or G.is_multigraph() or "directed graphs are not supported"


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


def _bellman_ford(G: Any, source: Any, weight: Any = None) -> Verdict:
    return not callable(weight) or _NO_FUNCTION


def _shortest_path_length(
    G: Any, source: Any = None, target: Any = None, weight: Any = None, method: str = "dijkstra"
) -> Verdict:
    if source is None or target is not None:
        return "only a source with no target is supported"
    if method not in ("dijkstra", "bellman-ford"):
        return "that method is not supported"
    return not callable(weight) or _NO_FUNCTION


# Each takes the arguments of NetworkX's function. The other functions support all of theirs.
_CHECKS: dict[str, Callable[..., Verdict]] = {
    "average_clustering": _clustering,
    "clustering": _clustering,
    "core_number": _undirected,
    "pagerank": _pagerank,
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
