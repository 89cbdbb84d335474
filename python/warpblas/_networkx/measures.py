"""NetworkX's functions on triangles, cores and shared neighbours."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._arrays import Matrix
from .._elementwise import apply, ewise_add, ewise_mult, reduce, select
from .._measuring import measure
from .._products import mxm
from .graph import Converted

Pairs = Iterable[tuple[Hashable, Hashable]]
Scores = Iterator[tuple[Hashable, Hashable, float]]
Numbers = NDArray[np.int64]

# Pairs are scored in batches that double, as the caller may want only the first few, and all that
# are no edge may be far too many to hold.
_FIRST_PAIRS = 1 << 12
_MOST_PAIRS = 1 << 20


def _refuse_multigraph(G: Converted) -> None:
    if G.is_multigraph():
        raise nx.NetworkXNotImplemented("not implemented for multigraph type")


def triangles(G: Converted, nodes: Any = None) -> Any:
    # NetworkX takes parallel edges as one, but only when it counts for all nodes.
    if nodes is not None:
        _refuse_multigraph(G)
    return G.by_node(measure(G.arcs, "triangles", per="vertex").columns()["triangles"], nodes)


def transitivity(G: Converted) -> float:
    _refuse_multigraph(G)
    return float(measure(G.arcs, "clustering").summary["transitivity"])


def clustering(G: Converted, nodes: Any = None, weight: Hashable = None) -> Any:
    _refuse_multigraph(G)
    if weight is None and not G.is_directed():
        return G.by_node(measure(G.arcs, "clustering").columns()["clustering"], nodes)
    # An edge counts by the cube root of its weight, and once for each of its directions.
    weights = np.ones(len(G.sources)) if weight is None else G.weighted(weight).values
    if len(weights) and not weights.any():
        raise NotImplementedError("the weights must not all be zero")
    roots = select(G.matrix(np.cbrt(weights / weights.max(initial=0))), "offdiag")
    links = select(G.pattern, "offdiag")
    roots = ewise_add(roots, roots.T)
    links = ewise_add(links, links.T)
    closed = reduce(ewise_mult(roots, mxm(roots, roots.T, mask=roots.S)), axis=1).to_numpy()
    pairs = (
        reduce(links, axis=1).to_numpy() ** 2 - reduce(ewise_mult(links, links), axis=1).to_numpy()
    )
    return G.by_node(closed / np.maximum(2 * pairs, 1), nodes)


def average_clustering(
    G: Converted, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True
) -> float:
    shares: list[float] = [it for it in clustering(G, nodes, weight).values() if count_zeros or it]
    return sum(shares) / len(shares)


def _refuse_loops(G: Converted) -> None:
    if (G.sources == G.targets).any():
        raise nx.NetworkXNotImplemented("Input graph has self loops which is not permitted")


def core_number(G: Converted) -> Any:
    _refuse_loops(G)
    return G.by_node(measure(G.arcs, "cores").columns()["core"])


def k_truss(G: Converted, k: float) -> Any:
    _refuse_loops(G)
    *ends, numbers = measure(G.arcs, "truss_numbers").columns().values()
    truss = G.original.copy()
    weak = (map(G.nodes.__getitem__, end[numbers < k].tolist()) for end in ends)
    truss.remove_edges_from(zip(*weak, strict=True))
    truss.remove_nodes_from([node for node, row in truss.adjacency() if not row])
    return truss


def _shared(a: Matrix, b: Matrix, us: Numbers, vs: Numbers) -> NDArray[Any]:
    """Row `u` of `a` times row `v` of `b`, for each pair."""
    size = a.shape[0]
    wanted = Matrix.from_entries((size, size), us, vs, np.zeros(len(us), a.dtype))
    rows, columns, sums = mxm(a, b.T, mask=wanted.S, out=wanted, accum="plus").to_entries()
    found: NDArray[Any] = sums[np.searchsorted(rows * size + columns, us * size + vs)]
    return found


def _scored(G: Converted, ebunch: Pairs | None, score: Callable[[Numbers, Numbers], Any]) -> Scores:
    pairs = nx.non_edges(G.original) if ebunch is None else [(u, v) for u, v in ebunch]
    for pair in () if ebunch is None else pairs:
        for node in pair:
            if node not in G.original:
                raise nx.NodeNotFound(f"Node {node} not in G.")

    def scores(left: Iterator[tuple[Hashable, Hashable]]) -> Scores:
        at_once = _FIRST_PAIRS
        while batch := list(islice(left, at_once)):
            at_once = min(2 * at_once, _MOST_PAIRS)
            us, vs = zip(*batch, strict=True)
            for u, v, value in zip(
                us, vs, score(G.numbered(us), G.numbered(vs)).tolist(), strict=True
            ):
                if value == np.inf:
                    # A neighbour of degree 1, which only a pair of one node twice can have.
                    raise ZeroDivisionError("float division by zero")
                yield u, v, value

    return scores(iter(pairs))


def jaccard_coefficient(G: Converted, ebunch: Pairs | None = None) -> Scores:
    # A loop makes a node its own neighbour in the union, but never a common one.
    plain = select(G.pattern, "offdiag")
    lengths = reduce(G.pattern, axis=1).to_numpy()

    def score(us: Numbers, vs: Numbers) -> Any:
        common = _shared(plain, plain, us, vs)
        both = common if plain.nnz == G.pattern.nnz else _shared(G.pattern, G.pattern, us, vs)
        return common / np.maximum(lengths[us] + lengths[vs] - both, 1)

    return _scored(G, ebunch, score)


def adamic_adar_index(G: Converted, ebunch: Pairs | None = None) -> Scores:
    plain = select(G.pattern, "offdiag")
    lengths = reduce(G.pattern, axis=1).to_numpy()
    # A loop adds 2 to a degree.
    degrees = 2 * lengths - reduce(plain, axis=1).to_numpy()
    weighted = apply(plain, "div", right=np.log(np.maximum(degrees, 1)), axis=0)
    return _scored(G, ebunch, lambda us, vs: _shared(weighted, plain, us, vs))
