"""NetworkX's functions for centralities."""

import math
from collections.abc import Hashable, Mapping
from random import Random
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._arrays import Matrix, Vector
from .._elementwise import apply, ewise_add, reduce
from .._measuring import measure
from .._native import Network
from .._products import mxv, vxm
from .graph import Converted
from .support import HITS_METHOD

Reals = NDArray[np.float64]
ByNode = Mapping[Hashable, float]

# The library takes lengths within this share of each other as a tie, and NetworkX only equal ones.
_TIE = 1e-12
# Sums of products of weights up to this have finite squares.
_GREATEST_WEIGHT = 1e100
# NetworkX's HITS by `svd` is exact to rounding, whatever its tolerance.
_HITS_UNTIL = {"tolerance": 1e-12, "most_rounds": 3000}


def _scores(network: Network, name: str, **settings: Any) -> NDArray[Any]:
    return measure(network, "centrality", measure=name, **settings).columns()[name]


def _with_exact_ties(G: Converted, weight: Hashable) -> Network:
    """The arcs, if no sum of lengths is rounded, and no two that differ could be taken as a tie."""
    weighted = G.weighted(weight)
    lengths = weighted.values
    if lengths.all():
        unit = 2.0 ** math.frexp(lengths.sum() * _TIE)[1]
        if not np.fmod(lengths, unit).any():
            return weighted.arcs
    raise NotImplementedError("with lengths of 0 or sums that round, paths could tie differently")


def betweenness_centrality(
    G: Converted,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: Any = None,
) -> Any:
    network = G.arcs if weight is None else _with_exact_ties(G, weight)
    size = len(G.nodes)
    sources = None if k in (None, size) else _drawn(seed, size, k)
    if size < 3:
        return dict.fromkeys(G.nodes, 0.0)
    scores = _scores(network, "betweenness", weighted=weight is not None, vertices=sources)
    if sources is not None:
        # Ours is scaled by n/k. NetworkX's is a mean over the sources other than the node itself.
        others = np.full(size, float(len(sources)))
        others[sources] = len(sources) - 1 or np.nan
        scores = scores * (len(sources) / size * (size - 1)) / others
    if not normalized:
        scores = scores * ((size - 1) * (size - 2) / (1 if G.is_directed() else 2))
    return G.by_node(scores)


def _drawn(seed: Random, size: int, count: Any) -> list[int]:
    """The sources that NetworkX would draw."""
    return seed.sample(list(range(size)), count)


def _nearness(G: Converted, name: str, nodes: list[Hashable] | None, distance: Hashable) -> Reals:
    """Only those of `nodes` mean anything."""
    network = G.arcs if distance is None else G.weighted(distance).arcs
    vertices = None if nodes is None else G.numbered(nodes).tolist()
    return _scores(network, name, weighted=distance is not None, vertices=vertices)


def closeness_centrality(
    G: Converted,
    u: Hashable = None,
    distance: Hashable = None,
    wf_improved: bool = True,
    sp: None = None,
) -> Any:
    if u is not None:
        G.source(u)
    scores = _nearness(G, "closeness", None if u is None else [u], distance)
    if not wf_improved:
        reached = np.diff(G.components.starts)[G.components.of_node]
        scores = scores * (len(G.nodes) - 1) / np.maximum(reached - 1, 1)
    return G.by_node(scores, u)


def harmonic_centrality(
    G: Converted, nbunch: Any = None, distance: Hashable = None, sources: Any = None
) -> Any:
    # Any refusal comes before an iterator of nodes is used up.
    if distance is not None:
        G.weighted(distance)
    nodes = None if nbunch is None else list(G.original.nbunch_iter(nbunch))
    return G.by_node(_nearness(G, "harmonic", nodes, distance), nodes)


def _adjacency(G: Converted, weight: Hashable) -> Matrix:
    if weight is None:
        return G.pattern
    weighted = G.weighted(weight, may_be_negative=True)
    if np.abs(weighted.values).max(initial=0) > _GREATEST_WEIGHT:
        raise NotImplementedError("the weights are too large")
    return G.matrix(weighted.values, weighted.ends)


def _vector(G: Converted, values: ByNode | float) -> Vector:
    if not isinstance(values, Mapping):
        return Vector(np.full(len(G.nodes), float(values)))
    if values.keys() != G.numbers.keys():
        raise NotImplementedError("there must be a value for each node, and no other")
    return Vector(np.fromiter(map(values.__getitem__, G.nodes), np.float64))


def _distance(a: Vector, b: Vector) -> float:
    return reduce(apply(ewise_add(a, b, "minus"), "abs"))


# These three stop, or fail, at the very round at which NetworkX's do, so they take its steps. The
# library's own go on until the scores are right.


def eigenvector_centrality(
    G: Converted,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: ByNode | None = None,
    weight: Hashable = None,
) -> Any:
    if not G.nodes:
        raise nx.NetworkXPointlessConcept("cannot compute centrality for the null graph")
    if nstart is not None and not any(nstart.values()):
        raise nx.NetworkXError("initial vector cannot have all zero values")
    a = _adjacency(G, weight or None)
    x = _vector(G, 1 if nstart is None else nstart)
    x = apply(x, "times", right=1 / reduce(x))
    for _ in range(max_iter):
        before = x
        x = ewise_add(x, vxm(x, a))
        x = apply(x, "div", right=math.sqrt(reduce(ewise_add(x, x, "times"))) or 1.0)
        if _distance(x, before) < len(G.nodes) * tol:
            return G.by_node(x.to_numpy())
    raise nx.PowerIterationFailedConvergence(max_iter)


def katz_centrality(
    G: Converted,
    alpha: float = 0.1,
    beta: ByNode | float = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    nstart: ByNode | None = None,
    normalized: bool = True,
    weight: Hashable = None,
) -> Any:
    if not G.nodes:
        return {}
    if isinstance(beta, Mapping) and beta.keys() != G.numbers.keys():
        raise nx.NetworkXError("beta dictionary must have a value for every node")
    a = _adjacency(G, weight)
    own = _vector(G, beta)
    x = _vector(G, 0 if nstart is None else nstart)
    for _ in range(max_iter):
        before = x
        x = ewise_add(apply(vxm(x, a), "times", right=float(alpha)), own)
        change = _distance(x, before)
        if change < len(G.nodes) * tol:
            scores = x.to_numpy()
            length = math.hypot(*scores.tolist()) if normalized else 1
            return G.by_node(scores / (length or 1))
        if math.isnan(change):
            break
    raise nx.PowerIterationFailedConvergence(max_iter)


def _hits_by_steps(G: Converted, max_iter: int, tol: float) -> Any:
    a = _adjacency(G, "weight")
    hubs = _vector(G, 1 / len(G.nodes))
    for _ in range(max_iter):
        before = hubs
        authorities = vxm(hubs, a)
        hubs = mxv(a, authorities)
        hubs = apply(hubs, "div", right=reduce(hubs, "max"))
        if _distance(hubs, before) < tol:
            return tuple(G.by_node(it.to_numpy() / reduce(it)) for it in (hubs, authorities))
    raise nx.PowerIterationFailedConvergence(max_iter)


def hits(
    G: Converted,
    max_iter: int = 100,
    tol: float = 1e-8,
    nstart: ByNode | None = None,
    normalized: bool = True,
    method: str = HITS_METHOD,
) -> Any:
    if not G.nodes:
        return {}, {}
    weighted = G.weighted("weight")
    if len(G.nodes) == 1 or not weighted.values.any():
        raise NotImplementedError("there must be two nodes, and an edge that weighs something")
    if method == "power_iteration":
        return _hits_by_steps(G, max_iter, tol)
    findings = measure(weighted.arcs, "centrality", measure="hits", **_HITS_UNTIL)
    if findings.unconverged is not None:
        raise NotImplementedError("the two leading singular values are too close")
    return tuple(map(G.by_node, findings.columns().values()))


def _degree_shares(G: Converted, *ends: str) -> Any:
    if len(G.nodes) <= 1:
        return dict.fromkeys(G.nodes, 1)
    network = G.edges(None)
    degrees = measure(network, "centrality", measure="degree", weighted=True).columns()
    return G.by_node(np.sum([degrees[it] for it in ends], axis=0) * (1 / (len(G.nodes) - 1)))


def degree_centrality(G: Converted) -> Any:
    return _degree_shares(G, "in", "out") if G.is_directed() else _degree_shares(G, "degree")


def in_degree_centrality(G: Converted) -> Any:
    return _degree_shares(G, "in")


def out_degree_centrality(G: Converted) -> Any:
    return _degree_shares(G, "out")
