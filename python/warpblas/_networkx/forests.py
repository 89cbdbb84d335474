"""NetworkX's functions for spanning forests, with the edges and the order of its Kruskal's method."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._measuring import measure
from .._native import Network
from .graph import Converted, Weighted

Edges = Iterator[tuple[Any, ...]]
Positions = NDArray[np.int64]


def _forest(G: Converted, weighted: Weighted, sign: int) -> Positions:
    """Where the forest's edges are among the weights, the best first.

    Of equal edges, NetworkX prefers the one that it lists first. So each weighs its place in line.
    """
    sources, targets = weighted.ends
    listed = np.flatnonzero(sources < targets)
    line = listed[np.argsort(sign * weighted.values[listed], kind="stable")]
    places = np.arange(len(line), dtype=np.float64)
    network = Network(len(G.nodes), [sources[line], targets[line]], places, directed=False)
    taken = measure(network, "spanning_forest").columns()["weight"]
    return line[np.sort(taken).astype(np.int64)]


def _among_parallel(weighted: Weighted) -> Positions:
    """For each arc, how many before it have the same ends."""
    sources, targets = weighted.ends
    is_first = (np.diff(sources, prepend=-1) != 0) | (np.diff(targets, prepend=-1) != 0)
    positions = np.arange(len(sources))
    return positions - np.maximum.accumulate(np.where(is_first, positions, 0))


def _edges(G: Converted, weight: Hashable, sign: int, *, keys: bool, data: bool) -> Edges:
    weighted = G.weighted(weight, may_be_negative=True)
    forest = _forest(G, weighted, sign)
    sources, targets = (map(G.nodes.__getitem__, end[forest].tolist()) for end in weighted.ends)
    pairs = zip(sources, targets, strict=True)
    rows = G.original._adj
    if not G.is_multigraph():
        return ((u, v, rows[u][v]) for u, v in pairs) if data else pairs

    def one_of_parallel(pair: tuple[Hashable, Hashable], skipped: int) -> tuple[Any, ...]:
        key, attributes = next(islice(rows[pair[0]][pair[1]].items(), skipped, None))
        return pair + ((key,) if keys else ()) + ((attributes,) if data else ())

    return map(one_of_parallel, pairs, _among_parallel(weighted)[forest].tolist())


def _tree(G: Converted, weight: Hashable, sign: int) -> Any:
    if G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    edges = _edges(G, weight, sign, keys=True, data=True)
    tree = G.original.__class__()
    tree.graph.update(G.original.graph)
    tree.add_nodes_from(G.original.nodes.items())
    tree.add_edges_from(edges)
    return tree


def minimum_spanning_edges(
    G: Converted,
    algorithm: str = "kruskal",
    weight: Hashable = "weight",
    keys: bool = True,
    data: bool = True,
    ignore_nan: bool = False,
) -> Edges:
    return _edges(G, weight, 1, keys=keys, data=data)


def maximum_spanning_edges(
    G: Converted,
    algorithm: str = "kruskal",
    weight: Hashable = "weight",
    keys: bool = True,
    data: bool = True,
    ignore_nan: bool = False,
) -> Edges:
    return _edges(G, weight, -1, keys=keys, data=data)


def minimum_spanning_tree(
    G: Converted, weight: Hashable = "weight", algorithm: str = "kruskal", ignore_nan: bool = False
) -> Any:
    return _tree(G, weight, 1)


def maximum_spanning_tree(
    G: Converted, weight: Hashable = "weight", algorithm: str = "kruskal", ignore_nan: bool = False
) -> Any:
    return _tree(G, weight, -1)
