"""A NetworkX graph, with its nodes numbered in their own order."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._arrays import Matrix
from .._measuring import measure
from .._native import Network
from .cached import is_view

_INEXACT = "the weights must be finite, and their sums exact in a float"


def weights_of(graph: Any, key: Hashable) -> list[Any]:
    """That of each arc. An undirected edge is two, unless it is a loop."""
    edges = chain.from_iterable(row.values() for _, row in graph.adjacency())
    if graph.is_multigraph():
        edges = chain.from_iterable(parallel.values() for parallel in edges)
    return [it.get(key, 1) for it in edges]


@dataclass(frozen=True)
class Weighted:
    """All that a call needs of the weights under one key, from one reading of them."""

    # The source and the target of the arc that has each value.
    ends: list[NDArray[np.int64]]
    values: NDArray[np.float64]
    are_whole: bool
    has_negative: bool
    arcs: Network


@dataclass(frozen=True)
class Parts:
    """Components or communities, numbered in the order of their first nodes."""

    of_node: NDArray[np.int64]
    grouped: list[Hashable]
    starts: list[int]

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[set[Hashable]]:
        return map(self.members, range(len(self)))

    def members(self, part: int) -> set[Hashable]:
        return set(self.grouped[self.starts[part] : self.starts[part + 1]])


class Converted:
    """`sources` and `targets` have one arc for all the parallel edges of a multigraph."""

    __networkx_backend__ = "warpblas"

    def __init__(self, original: Any) -> None:
        if is_view(original):
            original.__networkx_cache__ = None
        self.original = original
        self.nodes = [node for node, _ in original.adjacency()]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        rows = [row for _, row in original.adjacency()]
        if is_view(original):
            # The length of a row of a multigraph's view counts the neighbours that it hides.
            rows = [list(iter(row)) for row in rows]
        self.sources = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64))
        self.targets = self.numbered(chain.from_iterable(rows))
        # A string says why the weights under that key will not do.
        self.readings: dict[Hashable, Weighted | str] = {}
        self.undirected: dict[Hashable, Network] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """NetworkX pickles its cache with the graph. This loads as None, which is a miss there."""
        return type(None), ()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickles of version 0.1 hold a conversion, which may be stale. Their graph is not whole
        until the pickle has loaded, so it is read again at the first use."""
        self.original = state["original"]

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if "readings" not in vars(self):
                self.__init__(vars(self)["original"])
            return object.__getattribute__(self, name)

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.original.is_multigraph())

    def numbered(self, nodes: Iterable[Hashable]) -> NDArray[np.int64]:
        return np.fromiter(map(self.numbers.__getitem__, nodes), np.int64)

    def source(self, node: Hashable) -> int:
        """The number of a node from which to search."""
        if node not in self.original:
            raise nx.NodeNotFound(f"Source {node} is not in G")
        return self.numbers[node]

    @cached_property
    def arcs(self) -> Network:
        return Network(len(self.nodes), [self.sources, self.targets], None, directed=True)

    @cached_property
    def links(self) -> Network:
        """Undirected, with one edge for all the arcs between two nodes."""
        return Network(len(self.nodes), [self.sources, self.targets], None, directed=False)

    def edges(self, key: Hashable) -> Network:
        """With the graph's own direction, so an undirected edge counts once, as a loop does."""
        if key is None and not self.is_multigraph():
            return self.arcs if self.is_directed() else self.links
        weighted = self.weighted(key)
        if self.is_directed():
            return weighted.arcs
        if key not in self.undirected:
            is_listed = weighted.ends[0] <= weighted.ends[1]
            ends = [end[is_listed] for end in weighted.ends]
            values = weighted.values[is_listed]
            self.undirected[key] = Network(len(self.nodes), ends, values, directed=False)
        return self.undirected[key]

    def has_network(self, key: Hashable) -> bool:
        """With the weights under this key, or at None with none."""
        return key in self.readings or (key is None and "arcs" in vars(self))

    def weighted(self, key: Hashable, *, may_be_negative: bool = False) -> Weighted:
        """NetworkX takes a `NotImplementedError` as our declining the call."""
        if key not in self.readings:
            self.readings[key] = self._read(key)
        reading = self.readings[key]
        if isinstance(reading, str):
            raise NotImplementedError(reading)
        if reading.has_negative and not may_be_negative:
            raise NotImplementedError("the weights must not be negative")
        return reading

    def _read(self, key: Hashable) -> Weighted | str:
        listed = weights_of(self.original, key)
        kinds = set(map(type, listed))
        if not kinds <= {bool, int, float, np.int64, np.float64}:
            return "the weights must be of type int or float"
        try:
            values = np.fromiter(listed, np.float64, len(listed))
        except OverflowError:
            return _INEXACT
        with np.errstate(over="ignore"):
            total = np.abs(values).sum()
        if not total < (np.inf if kinds.isdisjoint({int, np.int64}) else 2**53):
            return _INEXACT
        are_whole = kinds.isdisjoint({float, np.float64})
        return self._weighted(values, are_whole=are_whole)

    def _weighted(self, values: NDArray[np.float64], *, are_whole: bool) -> Weighted:
        has_negative = bool((values < 0).any())
        ends = [self.sources, self.targets]
        if len(values) != len(self.sources):
            # As in NetworkX, a path takes the least of parallel edges, and PageRank their sum.
            parallel = chain.from_iterable(row.values() for _, row in self.original.adjacency())
            counts = np.fromiter(map(len, parallel), np.int64)
            ends = [np.repeat(end, counts) for end in ends]
        elif (values == 1).all():
            return Weighted(ends, values, are_whole, has_negative, self.arcs)
        arcs = Network(len(self.nodes), ends, values, directed=True)
        return Weighted(ends, values, are_whole, has_negative, arcs)

    @cached_property
    def components(self) -> Parts:
        return self.parts(measure(self.arcs, "components").columns()["component"])

    @cached_property
    def strong_components(self) -> Parts:
        return self.parts(measure(self.arcs, "strong_components").columns()["component"])

    def parts(self, by_size: NDArray[np.int64]) -> Parts:
        """From the part of each node, as the library numbers them."""
        _, firsts = np.unique(by_size, return_index=True)
        _, of_node, sizes = np.unique(firsts[by_size], return_inverse=True, return_counts=True)
        order = np.argsort(of_node, kind="stable").tolist()
        grouped = list(map(self.nodes.__getitem__, order))
        return Parts(of_node, grouped, [0, *sizes.cumsum().tolist()])

    def matrix(self, values: NDArray[Any], ends: list[NDArray[np.int64]] | None = None) -> Matrix:
        """With a value for each arc, loops too, or else for each of `ends`. Repeats add up."""
        sources, targets = ends or (self.sources, self.targets)
        return Matrix.from_entries((len(self.nodes),) * 2, sources, targets, values)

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
