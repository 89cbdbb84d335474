"""A NetworkX graph, with its nodes numbered in their own order."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import Matrix
from .._native import Edges
from .._prepared import Prepared


def weights_of(graph: Any, key: Hashable) -> list[Any]:
    """That of each arc. An undirected edge is two, unless it is a loop."""
    return [it.get(key, 1) for _, row in graph.adjacency() for it in row.values()]


class Converted:
    __networkx_backend__ = "warpblas"

    def __init__(self, original: Any) -> None:
        self.original, self.nodes = original, [node for node, _ in original.adjacency()]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        rows = [row for _, row in original.adjacency()]
        self.sources = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64))
        self.targets = self.numbered(chain.from_iterable(rows))
        self._weighted: dict[Hashable, Prepared] = {}

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return False

    def numbered(self, nodes: Iterable[Hashable]) -> NDArray[np.int64]:
        return np.fromiter(map(self.numbers.__getitem__, nodes), np.int64)

    def weights(self, key: Hashable) -> NDArray[np.float64]:
        return np.fromiter(weights_of(self.original, key), np.float64, len(self.sources))

    def arcs(self, key: Hashable = None) -> Prepared:
        """With the weights under this key, or at None with none."""
        if key not in self._weighted:
            weights = None if key is None else self.weights(key)
            weights = None if weights is None or (weights == 1).all() else weights
            edges = Edges(len(self.nodes), [self.sources, self.targets], weights)
            self._weighted[key] = Prepared(edges, directed=True)
        return self._weighted[key]

    def matrix(self, values: NDArray[Any]) -> Matrix:
        """With a value for each arc, loops too."""
        return Matrix.from_entries((len(self.nodes),) * 2, self.sources, self.targets, values)

    @cached_property
    def pattern(self) -> Matrix:
        return self.matrix(np.ones(len(self.sources), np.int64))

    def by_node(self, values: NDArray[Any], nodes: Any = None) -> Any:
        """As NetworkX answers for all nodes, for some, or for one."""
        if nodes is None:
            return dict(zip(self.nodes, values.tolist(), strict=True))
        if nodes in self.original:
            return values[self.numbers[nodes]].item()
        return {
            node: values[self.numbers[node]].item() for node in self.original.nbunch_iter(nodes)
        }
