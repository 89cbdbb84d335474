"""Graphs under the user's own ids."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _adjacency, _columns, _file_ids, _ids, _labels, _parts, _reading, _writing
from ._arrays import Matrix
from ._engine import chosen
from ._native import Algorithm, Findings, GraphFile, Ids, Network, report
from ._report import Report
from ._types import truth, whole

Counts: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]
Table: TypeAlias = dict[str, NDArray[Any]]

_COMMUNITIES = Algorithm.defaults("communities")
_CENTRALITY = Algorithm.defaults("centrality")
_PAGERANK = Algorithm.defaults("pagerank")
_RECOMMEND = Algorithm.defaults("recommend")


class InputWarning(UserWarning):
    """A sign that a file may not mean what it was read as."""


class Graph:
    """A graph, made by `read`, `from_edges` or `from_scipy`. It is prepared once, at its first use.

    Values for each vertex come in the order of `ids`. `edges`, `subgraph`, `around`, `adjacency` and
    `write` keep direction, weights and loops. Of the measures:

    - `shortest_paths`, `path` and `pagerank` follow direction and use weights;
    - `bfs`, `neighbors`, `centrality` and strong `components` follow direction;
    - `communities`, `modularity` and `spanning_forest` use weights, as `centrality` may;
    - the others take the simple graph, which has no direction, weights or loops.

    >>> G = wb.Graph.from_edges(["ann", "bob", "cy", "cy"], ["bob", "cy", "ann", "di"])
    >>> dict(zip(G.ids, G.triangles_by_vertex().tolist()))
    {'ann': 1, 'bob': 1, 'cy': 1, 'di': 0}
    """

    _network: Network
    # None until they are needed, if the library has them or they are just the vertices' numbers.
    _known_ids: NDArray[Any] | None = None
    # The library's copy of those of two columns.
    _column_ids: Ids | None = None
    # A file has its ids until they are needed, and the sides then do.
    _file: GraphFile | None = None
    _sides: list[_file_ids.Side] | None = None
    # Why a file's weights will not do, for the measures that use them.
    _fault_of_lengths: str | None = None
    _fault_of_strengths: str | None = None
    # What becomes of the weights of a repeated edge, but in shortest paths. Pickles need it.
    _repeats: Literal["added", "least"] = "added"

    def __init__(self, *arguments: object) -> None:
        raise TypeError("use Graph.read, Graph.from_edges or Graph.from_scipy")

    @staticmethod
    def _of(network: Network) -> "Graph":
        graph = object.__new__(Graph)
        graph._network = network
        return graph

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        directed: bool | None = None,
        weights: str | int | None = None,
        *,
        header: bool | None = None,
        columns: tuple[str | int, str | int] | None = None,
        bipartite: bool = False,
        ids: Literal["text", "numbers"] | None = None,
        encoding: str | None = None,
    ) -> "Graph":
        """Reads an edge list, Parquet, GraphML, Matrix Market or DIMACS, as the command does.

        Direction and weights are those that the file declares, and `False` overrules either. A
        column is given by name, or by position from 1. Doubts become `InputWarning`s. A fault of
        the declared weights is raised only by a measure that uses them.
        """
        choices = _reading.Choices(
            header=_reading.optional_truth("header", header),
            columns=_reading.column_pair(columns),
            bipartite=truth("bipartite", bipartite),
            directed=_reading.optional_truth("directed", directed),
            weights=_reading.weights_column(weights),
            unweighted=weights is False,
            ids=ids,
            encoding=encoding,
        )
        file = _reading.read(path, choices)
        for doubt in file.warnings:
            warnings.warn(_reading.in_python_terms(doubt), InputWarning, stacklevel=2)
        graph = Graph._of(file.network)
        graph._file = file
        graph._fault_of_lengths = file.fault_of_lengths
        graph._fault_of_strengths = file.fault_of_strengths
        return graph

    @staticmethod
    def from_edges(
        source: ArrayLike,
        target: ArrayLike,
        weights: ArrayLike | None = None,
        directed: bool = False,
    ) -> "Graph":
        """Takes columns, such as a data frame's, with names or numbers as ids.

        They may be NumPy's, pandas', Polars' or PyArrow's, lists, or integer tensors on a GPU. A
        missing id is a `ValueError` that gives its row, counting from 0.

        Of repeated edges, paths and forests keep the best weight, and the others add them.

        >>> wb.Graph.from_edges([30, 10], [10, 20]).ids.tolist()
        [10, 20, 30]
        """
        directed = truth("directed", directed)
        columns = _columns.id_columns(source, target)
        reals = _columns.weights(weights)
        if columns and (found := Network.of_columns(columns, reals, chosen(), directed=directed)):
            graph = Graph._of(found[0])
            graph._column_ids = found[1]
            return graph
        ids, ends = _ids.numbered(*(_columns.on_host(it).tolist() for it in (source, target)))
        graph = Graph._of(Network(len(ids), list(ends), reals, directed=directed))
        graph._known_ids = ids
        return graph

    @staticmethod
    def from_scipy(matrix: object, directed: bool = False) -> "Graph":
        """Takes each entry of a square matrix as an edge, and its value as the weight.

        A zero in a dense array is no edge. The ids are 0, 1 and so on, or a data frame's labels. If
        the graph is undirected and both `(i, j)` and `(j, i)` are edges, the lesser weight stays.
        A matrix or a tensor that is on a GPU becomes a graph there.

        >>> wb.Graph.from_scipy(scipy.sparse.eye_array(3, k=1)).bfs(2).tolist()
        [2, 1, 0]
        """
        network, ids = _adjacency.network_of(matrix, truth("directed", directed))
        graph = Graph._of(network)
        graph._known_ids = ids
        graph._repeats = "least"
        return graph

    def _file_sides(self) -> list[_file_ids.Side] | None:
        if self._sides is None and self._file is not None:
            self._sides = _file_ids.sides_of(self._file)
        return self._sides

    def _fetched_ids(self) -> NDArray[Any]:
        if self._column_ids is not None:
            ids = self._column_ids.values()
            return np.array(ids, object) if isinstance(ids, list) else ids
        sides = self._file_sides()
        return np.arange(self._network.vertices) if sides is None else _file_ids.joined(sides)

    @property
    def ids(self) -> NDArray[Any]:
        """The id of each vertex, ascending.

        A file's whole numbers are integers, or text if any has a leading zero. In a bipartite graph
        the first side's come first, and if the sides share an id all are pairs `(side, id)`.
        """
        if self._known_ids is None:
            self._known_ids = self._fetched_ids()
        view = self._known_ids.view()
        view.flags.writeable = False
        return view

    @property
    def directed(self) -> bool:
        return self._network.directed

    def _vertex(self, id_: Any) -> int:
        sides = self._file_sides()
        found = _ids.position(self.ids, id_) if sides is None else _file_ids.position(sides, id_)
        if found is None:
            raise KeyError(id_)
        return found

    def _vertices(self, ids: Iterable[Any]) -> list[int]:
        if isinstance(ids, str):
            raise TypeError(f"a list of ids is needed, such as [{ids!r}]")
        return list(map(self._vertex, ids))

    def _measure(self, name: str, shortcuts: str | None = None, /, **settings: Any) -> Findings:
        """Call it straight from a public method, so that a warning names the user's line.

        `shortcuts` are the arguments to try, if the algorithm can foresee a very long run.
        """
        algorithm = Algorithm(name, settings)
        if algorithm.weighing == "lengths":
            _raise_if(self._fault_of_lengths)
        elif algorithm.weighing == "strengths":
            _raise_if(self._fault_of_strengths)
        if shortcuts and (seconds := self._network.long_run(chosen(), algorithm)) is not None:
            warnings.warn(_long_run(seconds, shortcuts), RuntimeWarning, stacklevel=3)
        findings = self._network.measure(chosen(), algorithm)
        if findings.unconverged is not None:
            what, rounds = findings.unconverged
            message = f"{what} have not converged after {rounds} rounds"
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        return findings

    def _of_pairs(self, findings: Findings) -> Table:
        columns = findings.columns()
        return columns | {end: self.ids[columns[end]] for end in ("source", "target")}

    def _restarts(self, restart: Iterable[Any]) -> dict[str, list[Any]]:
        if isinstance(restart, Mapping):
            if not restart:
                raise ValueError("restart has no shares; leave it out to restart at any vertex")
            vertices = list(map(self._vertex, restart))
            return {"restart": vertices, "restart_shares": list(restart.values())}
        if _may_be_shares(restart, self._network.vertices):
            raise TypeError(
                "restart may hold ids or shares; give restart.tolist() for ids, or for shares a "
                "dictionary by id, such as restart.to_dict()"
            )
        return {"restart": self._vertices(restart)}

    def degrees(self) -> Counts:
        """The neighbours of each vertex, in either direction."""
        return self._measure("degrees").columns()["degree"]

    def triangles(self) -> int:
        """The number of triangles."""
        return int(self._measure("triangles").summary["triangles"])

    def triangles_by_vertex(self) -> Counts:
        """The triangles at each vertex."""
        return self._measure("triangles", per="vertex").columns()["triangles"]

    def clustering(self) -> Reals:
        """The share of the pairs of each vertex's neighbours that are linked."""
        return self._measure("clustering").columns()["clustering"]

    def components(self, strong: bool = False) -> Counts:
        """The component of each vertex, numbered from 0 by descending size.

        With `strong`, its vertices all reach each other along arcs. That makes a difference only
        if the graph is `directed`.

        >>> G = wb.Graph.from_edges([0, 1, 2], [1, 2, 1], directed=True)
        >>> G.components(strong=True).tolist()
        [1, 0, 0]
        """
        name = "strong_components" if truth("strong", strong) else "components"
        return self._measure(name).columns()["component"]

    def spanning_forest(self, maximum: bool = False) -> Table:
        """Columns `source`, `target` and `weight`: the lightest edges that join each component, or
        with `maximum` the heaviest. Direction is ignored, and of repeated edges the best counts.

        >>> wb.Graph.from_edges([0, 0, 1], [1, 2, 2], [4, 9, 2]).spanning_forest()["weight"].tolist()
        [4.0, 2.0]
        """
        return self._of_pairs(self._measure("spanning_forest", maximum=truth("maximum", maximum)))

    def communities(
        self,
        method: Literal["leiden", "label-propagation"] = _COMMUNITIES["method"],
        resolution: float = _COMMUNITIES["resolution"],
        seed: int = _COMMUNITIES["seed"],
    ) -> Counts:
        """The community of each vertex, numbered from 0 by descending size. Opposite arcs add up.

        Leiden's are connected, and smaller at a higher `resolution`. A seed fixes the result.

        >>> wb.Graph.from_edges([0, 1, 2, 2, 3, 4, 5], [1, 2, 0, 3, 4, 5, 3]).communities().tolist()
        [0, 0, 0, 1, 1, 1]
        """
        seed = _seed(seed)
        findings = self._measure("communities", method=method, resolution=resolution, seed=seed)
        return findings.columns()["community"]

    def modularity(
        self, labels: ArrayLike | Mapping[Any, Any], resolution: float = _COMMUNITIES["resolution"]
    ) -> float:
        """How much more of the weight joins equal labels than chance would have it.

        The labels come in the order of `ids`, or by id in a dictionary or a pandas Series.
        """
        _raise_if(self._fault_of_strengths)
        return self._network.modularity(chosen(), _labels.numbered(labels, self.ids), resolution)

    def cores(self) -> Counts:
        """For each vertex, the highest k for which it is in a subgraph of degrees k or more."""
        return self._measure("cores").columns()["core"]

    def pagerank(
        self,
        damping: float = _PAGERANK["damping"],
        tolerance: float = _PAGERANK["tolerance"],
        rounds: int | None = None,
        restart: Iterable[Any] | Mapping[Any, float] = (),
    ) -> Reals:
        """How often a random walk is at each vertex. The ranks sum to 1.

        It stops when the ranks' changes add up to less than `tolerance`, with a warning after 1000
        rounds, or after exactly `rounds`. The walk restarts evenly at the ids in `restart`, or by
        their shares if it is a dictionary, or else at all vertices.

        >>> wb.Graph.from_edges([0, 1], [1, 2]).pagerank().round(2).tolist()
        [0.26, 0.49, 0.26]
        """
        exact = None if rounds is None else whole("rounds", rounds)
        findings = self._measure(
            "pagerank",
            damping=damping,
            tolerance=tolerance,
            rounds=exact,
            **self._restarts(restart),
        )
        return findings.columns()["pagerank"]

    def centrality(
        self,
        measure: Literal[
            "betweenness", "closeness", "harmonic", "eigenvector", "katz", "hits", "degree"
        ],
        samples: int | None = None,
        vertices: Iterable[Any] | None = None,
        weighted: bool | None = None,
        alpha: float = _CENTRALITY["alpha"],
        *,
        seed: int = _CENTRALITY["seed"],
        tolerance: float = _CENTRALITY["tolerance"],
        most_rounds: int = _CENTRALITY["most_rounds"],
    ) -> NDArray[Any] | Table:
        """How central each vertex is, with NetworkX's values, but that `degree` is a count.

        `hits` gives columns `hub` and `authority`, and `degree` of a directed graph `in` and `out`.
        Only `hits` takes the weights, unless `weighted` says otherwise. They are lengths in
        betweenness, closeness and harmonic.

        Betweenness is estimated from `samples` sources, which `seed` draws, or from the ids in
        `vertices`. Closeness and harmonic score only `vertices`, and give the others NaN.
        Eigenvector, Katz and HITS stop at `tolerance`, or with a warning after `most_rounds`. If
        Katz diverges, the `ValueError` gives an `alpha` that converges.

        >>> wb.Graph.from_edges([0, 1], [1, 2]).centrality("betweenness").tolist()
        [0.0, 1.0, 0.0]
        """
        shortcuts = "vertices= limits it to the ids that you list"
        if measure == "betweenness":
            shortcuts = f"samples= estimates it from fewer sources, such as 256, and {shortcuts}"
        columns = self._measure(
            "centrality",
            shortcuts,
            measure=measure,
            samples=None if samples is None else whole("samples", samples, 1),
            vertices=None if vertices is None else self._vertices(vertices),
            weighted=_reading.optional_truth("weighted", weighted),
            alpha=alpha,
            seed=_seed(seed),
            tolerance=tolerance,
            most_rounds=whole("most_rounds", most_rounds),
        ).columns()
        if len(columns) > 1:
            return columns
        scores = columns[measure]
        # A vertex with no row comes as infinitely far, which would top a ranking.
        return scores if vertices is None else np.where(np.isinf(scores), np.nan, scores)

    def bfs(self, source: Any) -> Counts:
        """The fewest edges from `source` to each vertex, and -1 where there is no path.

        >>> wb.Graph.from_edges(["a", "b"], ["b", "c"], directed=True).bfs("b").tolist()
        [-1, 0, 1]
        """
        return self._measure("bfs", source=self._vertex(source)).columns()["distance"]

    def shortest_paths(self, source: Any) -> Reals:
        """The least sum of weights from `source` to each vertex, and inf where there is no path.

        It raises `NegativeCycleError` if the source reaches one.

        >>> wb.Graph.from_edges([0, 2], [1, 3], weights=[0.5, 1]).shortest_paths(1).tolist()
        [0.5, 0.0, inf, inf]
        """
        return self._measure("shortest_paths", source=self._vertex(source)).columns()["distance"]

    def path(self, source: Any, target: Any) -> list[Any] | None:
        """The ids on a shortest path, by the weights if there are any, or None if there is no path.

        Of several, it is one with the fewest edges. It raises as `shortest_paths` does.

        >>> wb.Graph.from_edges(["a", "b", "a"], ["b", "c", "c"], [1, 1, 5]).path("a", "c")
        ['a', 'b', 'c']
        """
        _raise_if(self._fault_of_lengths)
        found = self._network.path(chosen(), self._vertex(source), self._vertex(target))
        return None if found is None else self.ids[found[0]].tolist()

    def neighbors(self, vertex: Any) -> NDArray[Any]:
        """The ids to which an edge leads from this one, which is among them if it has a loop.

        >>> wb.Graph.from_edges([1, 2], [2, 3], directed=True).neighbors(2).tolist()
        [3]
        """
        return self.ids[self._network.neighbors(chosen(), self._vertex(vertex))]

    def edges(self) -> Table:
        """Columns `source`, `target` and any `weight`, for each edge and loop, in the order of `ids`.

        A repeated edge comes once with each of its weights, as in `write`, or else just once.
        """
        _raise_if(self._fault_of_lengths and self._fault_of_strengths)
        (source, target), weights = self._network.edges(chosen())
        ends = {"source": self.ids[source], "target": self.ids[target]}
        return ends if weights is None else ends | {"weight": weights}

    def subgraph(self, vertices: Iterable[Any]) -> "Graph":
        """Some vertices and the edges among them. It takes ids, or a boolean for each of `ids`.

        >>> G = wb.Graph.from_edges(["a", "b", "c", "c"], ["b", "c", "a", "d"])
        >>> G.subgraph(G.cores() >= 2).ids.tolist()
        ['a', 'b', 'c']
        """
        listed = _parts.chosen_vertices(self, vertices)
        return _parts.part_of(self, *self._network.subgraph(chosen(), listed))

    def around(self, vertex: Any, hops: int = 1) -> "Graph":
        """The `subgraph` of the vertices within `hops` edges of this one, both ways along arcs."""
        found = self._network.around(chosen(), self._vertex(vertex), whole("hops", hops))
        return _parts.part_of(self, *found)

    def truss_numbers(self) -> Table:
        """Columns `source`, `target` and `truss`: the highest k whose k-truss holds each edge."""
        return self._of_pairs(self._measure("truss_numbers"))

    def jaccard(self) -> Table:
        """Columns `source`, `target` and `jaccard`: the share of their neighbours that the ends of
        each edge have in common."""
        return self._of_pairs(self._measure("jaccard"))

    def recommend(
        self,
        per_vertex: int = _RECOMMEND["per_vertex"],
        score: Literal["jaccard", "adamic-adar", "common"] = _RECOMMEND["score"],
        vertices: Iterable[Any] | None = None,
    ) -> Table:
        """Columns `source`, `target` and `score`: for each vertex, or each of `vertices`, the best
        of those at distance two.

        >>> wb.Graph.from_edges(["a", "b"], ["b", "c"]).recommend(vertices=["a"])["target"].tolist()
        ['c']
        """
        count = whole("per_vertex", per_vertex)
        listed = None if vertices is None else self._vertices(vertices)
        findings = self._measure("recommend", score=score, per_vertex=count, vertices=listed)
        return self._of_pairs(findings)

    def stats(self) -> dict[str, float]:
        """The summary, under the keys of `warpblas stats --json`."""
        return self._measure("stats").summary

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        title: str = "Graph report",
        resolution: float = _COMMUNITIES["resolution"],
        seed: int = _COMMUNITIES["seed"],
    ) -> Report:
        """One HTML page with the summary, the top vertices and a map of the communities.

        A notebook shows the result. With a `path`, the page is also written, whole or not at all.
        """
        _raise_if(self._fault_of_strengths)
        html, findings = report(
            self._network,
            chosen(),
            _writing.typed_ids(self.ids),
            path=path,
            title=title,
            resolution=resolution,
            seed=_seed(seed),
        )
        return Report(html, findings.summary)

    def adjacency(self) -> Matrix:
        """The weight of each arc, or 1, in the row of the vertex that it leaves."""
        # A matrix can hold negative weights, and needs none, so only unreadable ones are a fault.
        _raise_if(self._fault_of_lengths and self._fault_of_strengths)
        return Matrix._of(self._network.adjacency(chosen()))

    def write(self, path: str | os.PathLike[str], /, **columns: ArrayLike) -> None:
        """Writes a `.graphml`, `.parquet`, `.csv`, `.tsv` or `.mtx` file, whole or not at all.

        Each column has a value for each of `ids`. GraphML holds the graph with the columns as its
        vertices' attributes. A table holds the edges, or if there are columns, the vertices.
        """
        _raise_if(self._fault_of_lengths and self._fault_of_strengths)
        _writing.write_graph(path, self._network, self.ids, columns)

    def __copy__(self) -> "Graph":
        """It shares the edges and their prepared forms, which never change."""
        copy = object.__new__(Graph)
        vars(copy).update(vars(self))
        return copy

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_sides": self._file_sides(), "_file": None}
        if state.pop("_column_ids", None) is not None:
            state["_known_ids"] = self.ids
        network = state.pop("_network")
        state["_prepared"] = network.vertices, *network.listed(), network.directed
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        vertices, ends, weights, directed = vars(self).pop("_prepared")
        keeps_least = self._repeats == "least"
        self._network = Network(vertices, ends, weights, directed=directed, keeps_least=keeps_least)

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<Graph, {kind}, of {self._network.vertices} vertices>"


def _seed(seed: int) -> int:
    return whole("seed", seed, most=2**64 - 1)


def _long_run(seconds: float, shortcuts: str) -> str:
    minutes = seconds / 60
    time = f"{minutes:.0f} min" if minutes < 120 else f"{minutes / 60:,.0f} hours"
    return f"this may be a very long run, perhaps {time}; {shortcuts}"


def _raise_if(fault: str | None) -> None:
    if fault is not None:
        raise ValueError(_reading.in_python_terms(fault))


def _may_be_shares(given: Any, vertices: int) -> bool:
    """Whether a column of numbers could be shares: by its index, or with one for each vertex."""
    kind = getattr(getattr(given, "dtype", None), "kind", None)
    if not hasattr(given, "to_dict") or kind is None:
        return kind == "f" and len(given) == vertices
    is_plain_column = given.name is not None and list(given.index) == list(range(len(given)))
    return kind == "f" or (kind in ("i", "u") and not is_plain_column)
