"""A NetworkX graph, with its nodes numbered in their own order."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import Matrix
from .._native import Network


def weights_of(graph: Any, key: Hashable) -> list[Any]:
    """That of each arc. An undirected edge is two, unless it is a loop."""
    return [it.get(key, 1) for _, row in graph.adjacency() for it in row.values()]


def current_weights(graph: Any, key: Hashable) -> list[Any]:
    """As `weights_of`. Setting a weight in place does not clear NetworkX's cache, so this also has
    the conversions there forget older weights."""
    listed = weights_of(graph, key)
    cache = getattr(graph, "__networkx_cache__", None) or {}
    for converted in list(cache.get("backends", {}).get("warpblas", {}).values()):
        if isinstance(converted, Converted):
            converted.forget_unless(key, listed)
    return listed


@dataclass(frozen=True)
class Weighted:
    """All that a call needs of the weights under one key, from one reading of them."""

    listed: list[Any]
    values: NDArray[np.float64]
    are_whole: bool
    arcs: Network


class Converted:
    __networkx_backend__ = "warpblas"

    def __init__(self, original: Any) -> None:
        self.original = original
        self.nodes = [node for node, _ in original.adjacency()]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        rows = [row for _, row in original.adjacency()]
        self.sources = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64))
        self.targets = self.numbered(chain.from_iterable(rows))

    def __reduce__(self) -> tuple[Any, ...]:
        """NetworkX pickles its cache with the graph. This loads as None, which is a miss there."""
        return type(None), ()

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return False

    def numbered(self, nodes: Iterable[Hashable]) -> NDArray[np.int64]:
        return np.fromiter(map(self.numbers.__getitem__, nodes), np.int64)

    def weighted(self, key: Hashable) -> Weighted:
        if key not in self._by_key:
            listed = weights_of(self.original, key)
            values = np.fromiter(listed, np.float64, len(self.sources))
            are_whole = not any(isinstance(it, float) for it in listed)
            arcs = self.arcs() if (values == 1).all() else self._network(values)
            self._by_key[key] = Weighted(listed, values, are_whole, arcs)
        return self._by_key[key]

    def forget_unless(self, key: Hashable, listed: list[Any]) -> None:
        """Drops what was made of the weights under this key, unless they were these."""
        kept = self._by_key.get(key)
        if kept is not None and kept.listed != listed:
            self._by_key.pop(key, None)

    def arcs(self, key: Hashable = None) -> Network:
        """With the weights under this key, or at None with none."""
        return self._unweighted if key is None else self.weighted(key).arcs

    @cached_property
    def _unweighted(self) -> Network:
        return self._network(None)

    @cached_property
    def _by_key(self) -> dict[Hashable, Weighted]:
        return {}

    def _network(self, weights: NDArray[np.float64] | None) -> Network:
        return Network(len(self.nodes), [self.sources, self.targets], weights, directed=True)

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
