"""Whether a call is faster here. NetworkX asks at every call that does not name a backend.

Declining a local query must cost less than the query, so those are known by their arguments.
"""

import random
from collections.abc import Callable, Hashable, Sized
from importlib import import_module
from itertools import islice
from typing import Any

from .cached import cache_of
from .costs import Rate, history_of, is_small, repays, size_of
from .support import VERSION, Verdict

_LOCAL = "the query is local"
_SMALL = "the graph is small"

# What we save once the graph is converted, in the units of `costs`.
_BREADTH_FIRST = Rate(300, 0)
_CLUSTERING = Rate(1800, 700, 80)
_CORES = Rate(700, 150)
_EIGENVECTOR = Rate(3000, 400)
_FOREST = Rate(0, 600)
_HITS = Rate(500, 700)
_KATZ = Rate(1000, 1500)
_LABEL_PROPAGATION = Rate(1200, 150)
_LOUVAIN = Rate(0, 6000)
_MODULARITY = Rate(500, 200)
_PAGERANK = Rate(300, 450)
_SHORTEST_PATHS = Rate(100, 400)
_STRONG_COMPONENTS = Rate(900, 100)
_TRIANGLES = Rate(800, 400)
_TRUSS = Rate(800, 200, 20)
# For each source.
_BETWEENNESS = Rate(100, 20)
_PAIR = 500
_NEIGHBOUR_OF_A_PAIR = 30
# What a call for pairs spends on the whole graph, however few they are.
_PREPARING_FOR_PAIRS = Rate(100, 40)

# Below this mean degree, as on paths and grids, our HITS can take thousands of rounds.
_LEAST_DEGREE_FOR_HITS = 8

# To see how far a search goes is to repeat some of it, so few of a run of local ones are tried.
_SEARCHES_BETWEEN_TRIALS = 16
_TRIALS_AFTER_A_WIDE_SEARCH = 4
# A trial of a whole graph starts at the node of the highest degree among so many.
_STARTS_FOR_A_TRIAL = 64


def _whole(G: Any, saving: Rate, weight: Hashable = None) -> Verdict:
    return _SMALL if is_small(G) else repays(G, saving.of(size_of(G)), weight)


def _reaches(G: Any, source: Hashable, nodes: int) -> bool:
    rows = G._adj
    seen = {source}
    queue = [source]
    for node in queue:
        for neighbour in rows[node]:
            if neighbour not in seen:
                seen.add(neighbour)
                queue.append(neighbour)
        if len(seen) >= nodes:
            return True
    return False


def _search(G: Any, source: Hashable, saving: Rate, weight: Hashable = None) -> Verdict:
    if cache_of(G) is None:
        return "only several searches repay a conversion, and this graph would not keep it"
    if is_small(G):
        return _SMALL
    history = history_of(G)
    history.searches += 1
    last_wide = history.last_wide_search
    follows_wide = last_wide and history.searches - last_wide <= _TRIALS_AFTER_A_WIDE_SEARCH
    # The first is not tried, as a program that changes its graph between searches has no other.
    if not follows_wide and history.searches % _SEARCHES_BETWEEN_TRIALS != 2:
        return "the search may be local"
    # The first wide search shows that the graph is not all in small pieces. After it, a search
    # need only outweigh the time that we spend on nodes which it does not reach.
    enough = 500 + len(G) // (16 if last_wide else 3)
    if source not in G or not _reaches(G, source, enough):
        return _LOCAL
    history.last_wide_search = history.searches
    return _whole(G, saving, weight)


def _breadth_first(G: Any, source: Hashable, cutoff: Any = None) -> Verdict:
    return _search(G, source, _BREADTH_FIRST) if cutoff is None else _LOCAL


def _dijkstra(G: Any, source: Hashable, cutoff: Any = None, weight: Hashable = "weight") -> Verdict:
    return _search(G, source, _SHORTEST_PATHS, weight) if cutoff is None else _LOCAL


def _bellman_ford(G: Any, source: Hashable, weight: Hashable = "weight") -> Verdict:
    return _search(G, source, _SHORTEST_PATHS, weight)


def _triangles(G: Any, nodes: Any = None) -> Verdict:
    return _whole(G, _TRIANGLES) if nodes is None else _LOCAL


def _clustering(G: Any, nodes: Any = None, weight: Hashable = None) -> Verdict:
    if G.is_multigraph():
        return "NetworkX refuses a multigraph at once"
    return _whole(G, _CLUSTERING, weight) if nodes is None else _LOCAL


def _pagerank(
    G: Any,
    alpha: Any = None,
    personalization: Any = None,
    max_iter: Any = None,
    tol: Any = None,
    nstart: Any = None,
    weight: Hashable = "weight",
    dangling: Any = None,
) -> Verdict:
    # NetworkX's PageRank would import it too, so it is no part of our price.
    import_module("numpy")
    return _whole(G, _PAGERANK, weight)


def _betweenness(
    G: Any,
    k: Any = None,
    normalized: Any = True,
    weight: Hashable = None,
    endpoints: Any = False,
    seed: Any = None,
) -> Verdict:
    if is_small(G):
        return _SMALL
    return repays(G, (len(G) if k is None else k) * _BETWEENNESS.of(size_of(G)), weight)


def _closeness(
    G: Any, u: Any = None, distance: Hashable = None, wf_improved: Any = True, sp: Any = None
) -> Verdict:
    """It takes a search from each node."""
    if u is not None:
        return _LOCAL
    if is_small(G):
        return _SMALL
    start, _ = max(islice(G._adj.items(), _STARTS_FOR_A_TRIAL), key=lambda it: len(it[1]))
    reached = len(G) // 3
    if not _reaches(G, start, reached):
        return "the graph may be in small pieces"
    return repays(G, reached * _BREADTH_FIRST.of(size_of(G)), distance)


def _harmonic(
    G: Any, nbunch: Any = None, distance: Hashable = None, sources: Any = None
) -> Verdict:
    return _closeness(G, nbunch, distance)


def _eigenvector(
    G: Any, max_iter: Any = None, tol: Any = None, nstart: Any = None, weight: Hashable = None
) -> Verdict:
    return _whole(G, _EIGENVECTOR, weight)


def _katz(
    G: Any,
    alpha: Any = None,
    beta: Any = None,
    max_iter: Any = None,
    tol: Any = None,
    nstart: Any = None,
    normalized: Any = True,
    weight: Hashable = None,
) -> Verdict:
    return _whole(G, _KATZ, weight)


def _hits(G: Any, *rest: Any, **named: Any) -> Verdict:
    if not is_small(G) and size_of(G).degree < _LEAST_DEGREE_FOR_HITS:
        return "NetworkX's method suits so sparse a graph better"
    # NetworkX's would import it too.
    import_module("numpy")
    return _whole(G, _HITS, "weight")


def _forest(
    G: Any, algorithm: Any = None, weight: Hashable = "weight", *rest: Any, **named: Any
) -> Verdict:
    return _whole(G, _FOREST, weight)


def _unless_seeded(G: Any, seed: Any, saving: Rate, weight: Hashable) -> Verdict:
    # NetworkX has put the global generator in the place of no seed.
    if seed is not random._inst:
        return "a seed asks for the very communities that NetworkX would find"
    return _whole(G, saving, weight)


def _louvain(
    G: Any,
    weight: Hashable = "weight",
    resolution: Any = None,
    threshold: Any = None,
    max_level: Any = None,
    seed: Any = None,
) -> Verdict:
    return _unless_seeded(G, seed, _LOUVAIN, weight)


def _leiden(
    G: Any, *rest: Any, weight: Hashable = "weight", seed: Any = None, **named: Any
) -> Verdict:
    # Earlier versions have none of their own.
    return VERSION < (3, 7) or _unless_seeded(G, seed, _LOUVAIN, weight)


def _propagation(G: Any, weight: Hashable = None, seed: Any = None) -> Verdict:
    return _unless_seeded(G, seed, _LABEL_PROPAGATION, weight)


def _modularity(
    G: Any, communities: Any, weight: Hashable = "weight", resolution: Any = None
) -> Verdict:
    return _whole(G, _MODULARITY, weight)


def _pairs(G: Any, ebunch: Any = None) -> Verdict:
    if not isinstance(ebunch, Sized):
        return "the pairs may be few, or only the first few may be wanted"
    if len(ebunch) < 1000:
        return _LOCAL
    if is_small(G):
        return _SMALL
    size = size_of(G)
    saving = len(ebunch) * (_PAIR + _NEIGHBOUR_OF_A_PAIR * size.degree)
    return repays(G, saving - _PREPARING_FOR_PAIRS.of(size))


# Each takes the arguments of NetworkX's function. Connected components and degrees are missing
# because NetworkX finds them in less time than a conversion takes, and paths to a target because it
# stops early. So are the functions whose answer is as right as NetworkX's, but may not be the same:
# lists of strong components, and `label_propagation_communities`. NetworkX hands
# `average_clustering`, `shortest_path_length` and the spanning trees on to functions that are here,
# and asks again.
_CHOICES: dict[str, Callable[..., Verdict]] = {
    "adamic_adar_index": _pairs,
    "asyn_lpa_communities": _propagation,
    "betweenness_centrality": _betweenness,
    "closeness_centrality": _closeness,
    "clustering": _clustering,
    "core_number": lambda G: _whole(G, _CORES),
    "eigenvector_centrality": _eigenvector,
    "fast_label_propagation_communities": _propagation,
    "harmonic_centrality": _harmonic,
    "hits": _hits,
    "jaccard_coefficient": _pairs,
    "k_truss": lambda G, k: _whole(G, _TRUSS),
    "katz_centrality": _katz,
    "leiden_communities": _leiden,
    "louvain_communities": _louvain,
    "maximum_spanning_edges": _forest,
    "minimum_spanning_edges": _forest,
    "modularity": _modularity,
    "number_strongly_connected_components": lambda G: _whole(G, _STRONG_COMPONENTS),
    "pagerank": _pagerank,
    "single_source_bellman_ford_path_length": _bellman_ford,
    "single_source_dijkstra_path_length": _dijkstra,
    "single_source_shortest_path_length": _breadth_first,
    "transitivity": _clustering,
    "triangles": _triangles,
}


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Verdict:
    if name not in _CHOICES:
        return "NetworkX is as fast, or hands the work to another function"
    try:
        return _CHOICES[name](*args, **kwargs)
    except TypeError as error:
        return str(error)
