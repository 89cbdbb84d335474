"""Graphs under the user's own ids."""

import os
import warnings
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _ids
from ._arrays import Matrix
from ._native import Edges, Network
from ._prepared import Prepared
from ._types import whole

Counts: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]
Table: TypeAlias = dict[str, NDArray[Any]]

_MOST_ROUNDS = 1000


class InputWarning(UserWarning):
    """A sign that a file may not mean what it was read as."""


class Graph:
    """A graph, made by `read`, `from_edges` or `from_scipy`. It is prepared once, at its first use.

    Loops are dropped. Only `bfs`, `shortest_paths`, `pagerank` and `adjacency` follow direction,
    and only the last three use weights. Values for each vertex come in the order of `ids`.

    >>> G = wb.Graph.from_edges(["ann", "bob", "cy", "cy"], ["bob", "cy", "ann", "di"])
    >>> dict(zip(G.ids, G.triangles_by_vertex().tolist()))
    {'ann': 1, 'bob': 1, 'cy': 1, 'di': 0}
    """

    _prepared: Prepared
    # None until they are needed, if they are a file's or just the vertices' numbers.
    _known_ids: NDArray[Any] | None = None
    _is_from_file = False
    _repeats: Literal["added", "least"] = "added"

    def __init__(self, *arguments: object) -> None:
        raise TypeError("use Graph.read, Graph.from_edges or Graph.from_scipy")

    @staticmethod
    def _of(edges: Edges, directed: bool) -> "Graph":
        graph = object.__new__(Graph)
        graph._prepared = Prepared(edges, bool(directed))
        return graph

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        directed: bool = False,
        weights: str | int | None = None,
        *,
        header: bool | None = None,
        columns: tuple[str | int, str | int] | None = None,
        bipartite: bool = False,
    ) -> "Graph":
        """Reads an edge list, Matrix Market or DIMACS, as the command does under the same flags.

        A column is given by name, or by position from 1. Doubts become `InputWarning`s.
        """
        if isinstance(columns, str) or (columns is not None and len(columns) != 2):
            raise ValueError("columns must be a pair, such as ('from', 'to')")
        ids = None if columns is None else tuple(map(str, columns))
        column = None if weights is None else str(weights)
        edges, doubts = Edges.read(path, (header, ids, bool(bipartite), bool(directed), column))
        for doubt in doubts:
            warnings.warn(doubt, InputWarning, stacklevel=2)
        graph = Graph._of(edges, directed)
        graph._is_from_file = True
        return graph

    @staticmethod
    def from_edges(
        source: ArrayLike,
        target: ArrayLike,
        weights: ArrayLike | None = None,
        directed: bool = False,
    ) -> "Graph":
        """Takes columns, such as a data frame's, with names or numbers as ids.

        Of repeated edges, `shortest_paths` keeps the least weight, and the others add them.

        >>> wb.Graph.from_edges([30, 10], [10, 20]).ids.tolist()
        [10, 20, 30]
        """
        ids, ends = _ids.numbered(source, target)
        graph = Graph._of(Edges(len(ids), list(ends), _weights(weights)), directed)
        graph._known_ids = ids
        return graph

    @staticmethod
    def from_scipy(matrix: object, directed: bool = False) -> "Graph":
        """Takes each entry of a square matrix as an edge, and its value as the weight.

        The ids are 0, 1 and so on. If the graph is undirected and both `(i, j)` and `(j, i)` have
        an entry, the lesser weight stays.

        >>> wb.Graph.from_scipy(scipy.sparse.eye_array(3, k=1)).bfs(2).tolist()
        [2, 1, 0]
        """
        square = Matrix(matrix)
        if square.shape[0] != square.shape[1]:
            raise ValueError(f"a graph's matrix must be square, and this is {square.shape}")
        *ends, values = square.to_entries()
        weights = None if (values == 1).all() else _weights(values)
        graph = Graph._of(Edges(square.shape[0], list(ends), weights), directed)
        graph._repeats = "least"
        return graph

    @property
    def ids(self) -> NDArray[Any]:
        """The id of each vertex, ascending. In a bipartite graph, the first side's come first."""
        if self._known_ids is None:
            ids, are_whole = self._prepared.edges.ids()
            if isinstance(ids, list):
                ids = _ids.array_of([int(Decimal(it)) for it in ids] if are_whole else ids)
            self._known_ids = ids
        view = self._known_ids.view()
        view.flags.writeable = False
        return view

    @property
    def directed(self) -> bool:
        return self._prepared.directed

    def _vertex(self, id_: Any) -> int:
        if self._is_from_file or self._known_ids is None:
            found = self._prepared.edges.find(str(id_))
        else:
            found = _ids.position(self._known_ids, id_)
        if found is None:
            raise KeyError(id_)
        return found

    def _vertices(self, ids: Iterable[Any]) -> list[int]:
        if isinstance(ids, str):
            raise TypeError(f"a list of ids is needed, such as [{ids!r}]")
        return list(dict.fromkeys(map(self._vertex, ids)))

    def _table(self, name: str, columns: tuple[Counts, Counts, NDArray[Any]]) -> Table:
        return {"source": self.ids[columns[0]], "target": self.ids[columns[1]], name: columns[2]}

    def _unweighted(self) -> Network:
        return self._prepared.network("ignored")

    def degrees(self) -> Counts:
        """The neighbours of each vertex, in either direction."""
        return self._prepared.simple().degrees().view(np.int64)

    def triangles(self) -> int:
        """The number of triangles."""
        return self._prepared.simple().triangles()

    def triangles_by_vertex(self) -> Counts:
        """The triangles at each vertex."""
        return self._prepared.simple().triangles_by_vertex().view(np.int64)

    def clustering(self) -> Reals:
        """The share of the pairs of each vertex's neighbours that are linked."""
        return self._prepared.simple().clustering()[0]

    def components(self) -> Counts:
        """The component of each vertex, numbered from 0 by descending size."""
        return self._unweighted().components().view(np.int64)

    def cores(self) -> Counts:
        """For each vertex, the highest k for which it is in a subgraph of degrees k or more."""
        return self._unweighted().cores().view(np.int64)

    def pagerank(
        self,
        damping: float = 0.85,
        tolerance: float = 1e-9,
        rounds: int | None = None,
        restart: Iterable[Any] = (),
    ) -> Reals:
        """How often a random walk is at each vertex. The ranks sum to 1.

        It stops when the ranks' changes add up to less than `tolerance`, with a warning after 1000
        rounds, or after exactly `rounds`. The walk restarts at the ids in `restart`, or at all.

        >>> wb.Graph.from_edges([0, 1], [1, 2]).pagerank().round(2).tolist()
        [0.26, 0.49, 0.26]
        """
        exact, targets = (
            None if rounds is None else whole("rounds", rounds),
            self._vertices(restart),
        )
        network = self._prepared.network(self._repeats)
        ranks, converged = network.pagerank(damping, tolerance, (exact, _MOST_ROUNDS), targets)
        if not converged and rounds is None:
            message = f"the ranks have not converged after {_MOST_ROUNDS} rounds"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        return ranks

    def bfs(self, source: Any) -> Counts:
        """The fewest edges from `source` to each vertex, and -1 where there is no path.

        >>> wb.Graph.from_edges(["a", "b"], ["b", "c"], directed=True).bfs("b").tolist()
        [-1, 0, 1]
        """
        vertex = self._vertex(source)
        return self._unweighted().bfs(vertex).view(np.int64)

    def shortest_paths(self, source: Any) -> Reals:
        """The least sum of weights from `source` to each vertex, and inf where there is no path.

        It raises `NegativeCycleError` if the source reaches one.

        >>> wb.Graph.from_edges([0, 2], [1, 3], weights=[0.5, 1]).shortest_paths(1).tolist()
        [0.5, 0.0, inf, inf]
        """
        vertex = self._vertex(source)
        return self._prepared.network("least").shortest_paths(vertex)

    def truss_numbers(self) -> Table:
        """Columns `source`, `target` and `truss`: the highest k whose k-truss holds each edge."""
        *ends, numbers = self._prepared.simple().truss_numbers()
        return self._table("truss", (ends[0], ends[1], numbers.view(np.int64)))

    def jaccard(self) -> Table:
        """Columns `source`, `target` and `jaccard`: the share of their neighbours that the ends of
        each edge have in common."""
        return self._table("jaccard", self._prepared.simple().jaccard())

    def recommend(
        self,
        per_vertex: int = 10,
        score: Literal["jaccard", "adamic-adar", "common"] = "jaccard",
        vertices: Iterable[Any] | None = None,
    ) -> Table:
        """Columns `source`, `target` and `score`: for each vertex, or each of `vertices`, the best
        of those at distance two.

        >>> wb.Graph.from_edges(["a", "b"], ["b", "c"]).recommend(vertices=["a"])["target"].tolist()
        ['c']
        """
        count = whole("per_vertex", per_vertex)
        listed = None if vertices is None else self._vertices(vertices)
        return self._table("score", self._unweighted().recommend(score, count, listed))

    def stats(self) -> dict[str, float]:
        """The first report, under the keys of `warpblas stats --json`."""
        simple, size = self._prepared.simple(), self._prepared.edges.vertices
        (_, average, transitivity), parts = simple.clustering(), np.bincount(self.components())
        return {
            "vertices": size,
            "edges": simple.edges,
            "density": 2 * simple.edges / max(size * (size - 1), 1),
            "max_degree": int(self.degrees().max(initial=0)),
            "components": len(parts),
            "largest_component": int(parts.max(initial=0)),
            "triangles": simple.triangles(),
            "average_clustering": average,
            "transitivity": transitivity,
            "max_core": int(self.cores().max(initial=0)),
        }

    def adjacency(self) -> Matrix:
        """The weight of each arc, or 1, in the row of the vertex that it leaves."""
        return Matrix._of(self._prepared.network(self._repeats).adjacency())

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_known_ids": self.ids, "_is_from_file": False}

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<Graph, {kind}, of {self._prepared.edges.vertices} vertices>"


def _weights(given: ArrayLike | None) -> Reals | None:
    if given is None:
        return None
    if np.iscomplexobj(given):
        raise TypeError("weights cannot be complex")
    weights = np.require(np.asarray(given), np.float64, ["C", "A"])
    if weights.ndim != 1 or not np.isfinite(weights).all():
        raise ValueError("the weights must be a column of finite numbers, with none missing")
    return weights
