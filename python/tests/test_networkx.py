"""The backend against NetworkX's own code."""

import copy
import copyreg
import io
import logging
import pickle
import subprocess
import sys
from collections.abc import Iterator

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networkx_cases import BY_MODULARITY, NODES, compare, function_named, graphs, nodes, outcome
from warpblas import Matrix, _measuring
from warpblas._networkx import FUNCTIONS, costs, measures
from warpblas._networkx import graph as conversion


@pytest.mark.usefixtures("engine")
@given(graphs(), nodes, st.lists(st.tuples(nodes, nodes)), st.integers(0, 5))
def test_results_and_exceptions_are_those_of_networkx(graph, node, pairs, k):
    for name in FUNCTIONS:
        if name.startswith("single_source"):
            compare(name, graph, source=node)
        elif "connected" in name and "strongly" not in name:
            compare(name, graph, **{"n": node} if name.startswith("node") else {})
    for name in ("triangles", "clustering", "average_clustering", "transitivity", "core_number"):
        compare(name, graph)
    for name in ("jaccard_coefficient", "adamic_adar_index", "pagerank"):
        compare(name, graph)
    for name, arguments in [
        ("k_truss", {"k": k}),
        ("triangles", {"nodes": node}),
        ("triangles", {"nodes": NODES[:3]}),
        ("clustering", {"weight": "weight"}),
        ("average_clustering", {"weight": "weight", "count_zeros": False}),
        ("jaccard_coefficient", {"ebunch": pairs}),
        ("adamic_adar_index", {"ebunch": pairs}),
        ("pagerank", {"weight": None, "alpha": 0.5, "personalization": {node: 2, 4: 7, 5: 0}}),
        ("pagerank", {"max_iter": k}),
        ("single_source_dijkstra_path_length", {"source": node, "weight": None}),
        ("single_source_shortest_path_length", {"source": node, "cutoff": k / 2 - 1}),
        ("single_source_dijkstra_path_length", {"source": node, "cutoff": k - 1}),
        ("shortest_path_length", {"source": node}),
        ("shortest_path_length", {"source": node, "weight": "weight"}),
    ]:
        compare(name, graph, may_decline="all be zero", **arguments)


@given(graphs(st.integers(-1, 6)), nodes)
def test_negative_weights(graph, node):
    compare("single_source_bellman_ford_path_length", graph, source=node)


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_negative_loop_counts_only_if_it_is_reached(kind):
    graph = kind()
    name = "single_source_bellman_ford_path_length"
    graph.add_weighted_edges_from([(0, 1, 2), (2, 3, 1), (3, 3, -1), (4, 4, -1)])
    found = [outcome(name, graph, source=it, backend="warpblas") for it in (0, 2, 3, 4)]
    assert found == [{0: 0, 1: 2}, *[nx.NetworkXUnbounded] * 3]


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_parallel_edges_mean_what_each_function_says(kind):
    graph = kind()
    graph.add_weighted_edges_from(
        [(0, 1, 5), (0, 1, 2), (0, 2, 1), (1, 2, 9), (2, 2, 1), (2, 2, 3)]
    )
    assert nx.shortest_path_length(graph, 0, weight="weight", backend="warpblas")[1] == 2
    for weight in ("weight", "absent", None):
        theirs = nx.pagerank(graph, weight=weight)
        assert nx.pagerank(graph, weight=weight, backend="warpblas") == pytest.approx(theirs)
        assert nx.pagerank(nx.DiGraph(graph), weight=weight) != pytest.approx(theirs)
    for name in ("clustering", "average_clustering", "transitivity", "core_number"):
        assert outcome(name, graph, backend="warpblas") is nx.NetworkXNotImplemented
    if not graph.is_directed():
        assert nx.triangles(graph, backend="warpblas") == {0: 1, 1: 1, 2: 1}
        assert outcome("triangles", graph, nodes=0, backend="warpblas") is nx.NetworkXNotImplemented


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("new", [7, 0.25, 1, -1])
def test_weights_that_are_set_in_place_give_the_old_answer_until_the_cache_is_cleared(new):
    graph = nx.DiGraph([(0, 1, {"weight": 1.5}), (1, 2, {"weight": 1.0})])

    def lengths():
        return nx.single_source_bellman_ford_path_length(graph, 0, backend="warpblas")

    assert lengths() == {0: 0, 1: 1.5, 2: 2.5}
    for _, _, attributes in graph.edges(data=True):
        attributes["weight"] = new
    assert lengths() == {0: 0, 1: 1.5, 2: 2.5}
    assert nx.single_source_dijkstra_path_length(graph, 0, backend="warpblas") == lengths()
    graph.__networkx_cache__.clear()
    assert lengths() == {0: 0, 1: new, 2: 2 * new}
    nx.set_edge_attributes(graph, 3, "weight")
    assert lengths() == {0: 0, 1: 3, 2: 6}


def test_without_the_cache_weights_that_are_set_in_place_count_at_once():
    graph = nx.Graph([(0, 1, {"weight": 1.5})])
    assert nx.shortest_path_length(graph, 0, weight="weight", backend="warpblas")[1] == 1.5
    graph[0][1]["weight"] = 7
    with nx.config(cache_converted_graphs=False):
        assert nx.shortest_path_length(graph, 0, weight="weight", backend="warpblas")[1] == 7


def test_pairs_are_scored_in_order_across_batches():
    graph = nx.gnm_random_graph(130, 400, seed=1)
    assert len(list(nx.non_edges(graph))) > measures._FIRST_PAIRS
    compare("jaccard_coefficient", graph)


@pytest.mark.usefixtures("engine")
def test_a_view_follows_the_graph_under_it():
    graph = nx.Graph([(0, 1, {"weight": 2}), (1, 2, {"weight": 3})])
    view = graph.subgraph([0, 1, 2])
    assert nx.shortest_path_length(view, 0, weight="weight", backend="warpblas")[2] == 5
    graph.add_edge(0, 2, weight=4)
    assert nx.shortest_path_length(view, 0, weight="weight", backend="warpblas")[2] == 4


def test_a_view_of_a_multigraph_has_only_the_edges_that_it_shows():
    view = nx.MultiGraph([(0, 1), (1, 2), (0, 2), (0, 2)]).edge_subgraph([(0, 1, 0), (1, 2, 0)])
    assert nx.shortest_path_length(view, 0, backend="warpblas") == {0: 0, 1: 1, 2: 2}
    compare("pagerank", view)


def test_a_graph_that_we_have_converted_is_pickled_without_us():
    graph = nx.karate_club_graph()
    ranks = nx.pagerank(graph, backend="warpblas")
    nx.jaccard_coefficient(graph, backend="warpblas")
    assert graph.__networkx_cache__["backends"]["warpblas"]
    assert costs.history_of(graph) is costs.history_of(graph)
    pickled = pickle.dumps(graph)
    text = """
import pickle, sys, networkx
for name in ["warpblas", *(it for it in sys.modules if it.startswith("warpblas."))]:
    sys.modules[name] = None
print(pickle.load(sys.stdin.buffer).number_of_edges())
"""
    assert subprocess.check_output([sys.executable, "-c", text], input=pickled) == b"78\n"
    for other in (pickle.loads(pickled), copy.deepcopy(graph)):
        assert nx.pagerank(other, backend="warpblas") == pytest.approx(ranks)


class ReleasesPickler(pickle.Pickler):
    """Version 0.1 stored a conversion's attributes."""

    def reducer_override(self, given):
        if not isinstance(given, conversion.Converted):
            return NotImplemented
        names = "original", "nodes", "numbers", "sources", "targets"
        state = {name: getattr(given, name) for name in names} | {"_weighted": {}}
        return copyreg.__newobj__, (conversion.Converted,), state


def through_the_releases_pickle(graph, converted):
    graph.__networkx_cache__ = {"backends": {"warpblas": {(True, True): converted}}}
    file = io.BytesIO()
    ReleasesPickler(file).dump(graph)
    return pickle.loads(file.getvalue())


@pytest.mark.parametrize("named", [{}, {"backend": "warpblas"}])
@pytest.mark.parametrize("function", [nx.pagerank, nx.triangles, nx.is_connected])
def test_a_conversion_in_the_releases_pickle_still_answers(function, named, monkeypatch):
    graph = nx.barabasi_albert_graph(1000, 4, seed=1)
    expected = function(graph)
    loaded = through_the_releases_pickle(graph, conversion.Converted(graph))
    monkeypatch.setattr(nx.config.backend_priority, "algos", ["warpblas"])
    assert function(loaded, **named) == pytest.approx(expected, abs=1e-5)


def test_a_stale_conversion_of_a_view_in_the_releases_pickle_is_not_used():
    graph = nx.path_graph(3)
    view = graph.subgraph(range(3))
    stale = conversion.Converted(view)
    graph.add_edge(0, 2)
    loaded = through_the_releases_pickle(view, stale)
    assert nx.triangles(loaded, 0, backend="warpblas") == 1
    loaded._graph.remove_edge(0, 2)
    assert nx.triangles(loaded, 0, backend="warpblas") == 0


NEEDED = {
    "dijkstra_path": [3, 30],
    "dijkstra_path_length": [3, 30],
    "ego_graph": [3],
    "has_path": [3, 30],
    "k_truss": [3],
    "modularity": [[range(17), range(17, 34)]],
    "node_connected_component": [3],
    "shortest_path": [3, 30],
    "shortest_path_length": [3],
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_call_really_reaches_us(name, monkeypatch, caplog):
    graph = nx.karate_club_graph()
    if any(it in name for it in ("weakly", "strongly", "attracting", "_degree")):
        graph = graph.to_directed()
    arguments = [3] if name.startswith("single_source") else NEEDED.get(name, [])
    reached = []
    chosen = _measuring.chosen
    matrix = Matrix.from_entries
    monkeypatch.setattr(_measuring, "chosen", lambda: reached.append(1) or chosen())
    monkeypatch.setattr(Matrix, "from_entries", lambda *it: reached.append(1) or matrix(*it))
    with caplog.at_level(logging.DEBUG, "networkx"):
        named = BY_MODULARITY if name == "leiden_communities" else {}
        found = function_named(name)(graph, *arguments, backend="warpblas", **named)
        assert list(found) if isinstance(found, Iterator) else found
    assert reached and f"Using backend 'warpblas' for call to '{name}'" in caplog.text


@pytest.mark.parametrize(
    ("name", "weight", "arguments"),
    [
        ("betweenness_centrality", 0.1, {"weight": "weight"}),
        ("betweenness_centrality", 0, {"weight": "weight"}),
        ("betweenness_centrality", 2**45 + 1, {"weight": "weight"}),
        ("betweenness_centrality", 1, {"endpoints": True}),
        ("closeness_centrality", -1, {"distance": "weight"}),
        ("eigenvector_centrality", 1e200, {"weight": "weight"}),
        ("harmonic_centrality", 1, {"sources": [0]}),
        ("hits", 1, {"normalized": False}),
        ("katz_centrality", 1, {"nstart": {0: 1}}),
        ("leiden_communities", -1, BY_MODULARITY),
        ("louvain_communities", 1, {"max_level": 1}),
        ("louvain_communities", 1, {"threshold": 0.1}),
        ("minimum_spanning_tree", np.nan, {"ignore_nan": True}),
        ("minimum_spanning_tree", 1, {"algorithm": "prim"}),
        ("pagerank", 1, {"nstart": {0: 1}}),
        ("pagerank", 1, {"personalization": {0: 3, 1: -1}}),
        ("pagerank", -1, {}),
        ("pagerank", np.nan, {}),
        ("clustering", 0, {"weight": "weight"}),
        ("shortest_path_length", 1, {"target": 1}),
        ("shortest_path", 1, {"source": 0}),
        ("shortest_path_length", -1, {"source": 0, "weight": "weight"}),
        ("single_source_dijkstra_path_length", 10**400, {"source": 0}),
        ("single_source_dijkstra_path_length", 1e308, {"source": 0}),
        ("single_source_dijkstra_path_length", None, {"source": 0}),
        ("single_source_dijkstra_path_length", 2**60 + 1, {"source": 0}),
        ("single_source_dijkstra_path_length", 1, {"source": 0, "weight": lambda *edge: 1}),
    ],
)
def test_what_might_differ_is_declined(name, weight, arguments):
    graph = nx.Graph([(0, 1, {"weight": weight})])
    with pytest.raises(NotImplementedError):
        function_named(name)(graph, backend="warpblas", **arguments)
