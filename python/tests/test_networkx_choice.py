"""Which calls the backend takes when it is not named, and what it reads for them."""

import os
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from functools import cache

import networkx as nx
import pytest
from networkx_cases import HAS_OWN_LEIDEN
from warpblas._networkx import backend, choice
from warpblas._networkx import graph as conversion

NODES = 3000


class Rows:
    """All that NetworkX's search needs of a graph."""

    def __init__(self):
        self._adj = {0: [1], 1: []}

    def __contains__(self, node):
        return node in self._adj


@cache
def one_piece():
    return nx.barabasi_albert_graph(NODES, 4, seed=1)


@pytest.fixture
def graph():
    return one_piece().copy()


@pytest.fixture
def counts(monkeypatch):
    """Gives us priority, and counts conversions, readings of weights, trials and calls that we run."""
    counted = Counter()

    def count(owner, name, key):
        function = getattr(owner, name)

        def counting(*arguments, **named):
            counted[key] += 1
            return function(*arguments, **named)

        monkeypatch.setattr(owner, name, counting)

    count(conversion.Converted, "__init__", "conversions")
    count(conversion, "weights_of", "readings")
    count(choice, "_reaches", "trials")
    count(backend, "_functions", "calls")
    for kind in ("algos", "generators"):
        monkeypatch.setattr(nx.config.backend_priority, kind, ["warpblas"])
    return counted


LOCAL = {
    "triangles": lambda G, v: nx.triangles(G, v),
    "clustering": lambda G, v: nx.clustering(G, [v]),
    "average": lambda G, v: nx.average_clustering(G, nodes=[v]),
    "pair": lambda G, v: list(nx.jaccard_coefficient(G, [(v, 0)])),
    "iterator": lambda G, v: list(nx.adamic_adar_index(G, iter([(v, 0)]))),
    "first pair": lambda G, v: next(nx.jaccard_coefficient(G)),
    "hops": lambda G, v: nx.single_source_shortest_path_length(G, v, 1),
    "cutoff": lambda G, v: nx.single_source_dijkstra_path_length(G, v, cutoff=1),
    "target": lambda G, v: nx.shortest_path_length(G, v, 0),
    "component": lambda G, v: nx.node_connected_component(G, v),
    "connected": lambda G, v: nx.is_connected(G),
    "path": lambda G, v: nx.shortest_path(G, v, 0),
    "ego": lambda G, v: nx.ego_graph(G, v),
    "degrees": lambda G, v: nx.degree_centrality(G),
}
WHOLE = {
    "pagerank": nx.pagerank,
    "triangles": nx.triangles,
    "average": nx.average_clustering,
    "transitivity": nx.transitivity,
    "cores": nx.core_number,
    "truss": lambda G: nx.k_truss(G, 3),
    "betweenness": lambda G: nx.betweenness_centrality(G, k=20),
    "eigenvector": nx.eigenvector_centrality,
    "katz": lambda G: nx.katz_centrality(G, alpha=0.01),
    "forest": nx.minimum_spanning_tree,
    "louvain": nx.community.louvain_communities,
    "labels": nx.community.asyn_lpa_communities,
}


@pytest.mark.parametrize("query", LOCAL.values(), ids=LOCAL)
def test_local_queries_stay_in_networkx_even_after_a_conversion(query, graph, counts):
    nx.pagerank(graph)
    for node in range(1, 40):
        query(graph, node)
    assert counts == {"conversions": 1, "readings": 1, "calls": 1}


@pytest.mark.parametrize("call", WHOLE.values(), ids=WHOLE)
def test_a_whole_graph_comes_to_us_unless_it_is_small(call, graph, counts):
    small = nx.karate_club_graph()
    for _ in range(20):
        call(small)
    assert not counts
    call(graph)
    assert counts["calls"] == 1


def test_one_conversion_and_one_reading_serve_every_function(graph, counts):
    for _ in range(2):
        for call in WHOLE.values():
            call(graph)
    assert counts == {"conversions": 1, "readings": 1, "calls": 2 * len(WHOLE)}


@pytest.mark.parametrize("weight", [None, "weight"])
def test_a_loop_of_wide_searches_comes_to_us_once_it_has_paid(weight, graph, counts):
    nx.shortest_path_length(graph, 0, weight=weight)
    assert not counts
    for source in range(1, 40):
        found = nx.shortest_path_length(graph, source, weight=weight)
    assert counts["conversions"] == 1
    assert counts["readings"] == (weight is not None)
    assert counts["calls"] >= 25
    assert found == nx.single_source_shortest_path_length(graph, source, backend="networkx")


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_searches_that_reach_little_stay_in_networkx_and_are_seldom_tried(kind, graph, counts):
    graph = kind(graph)
    graph.add_edges_from((-node, -node - 1) for node in range(1, 400, 2))
    if graph.is_directed():
        graph.add_edges_from((0, -node) for node in range(1, 400, 2))
    for source in range(20):
        nx.single_source_dijkstra_path_length(graph, source)
    assert counts["calls"]
    counts.clear()
    for source in range(1, 400, 2):
        assert len(nx.single_source_dijkstra_path_length(graph, -source)) == 2
    assert counts.keys() == {"trials"}
    assert counts["trials"] < 20


def test_a_graph_in_many_pieces_is_never_converted_for_searches(counts):
    pieces = nx.disjoint_union_all([nx.path_graph(1000)] * 8)
    for source in range(0, 8000, 80):
        nx.single_source_dijkstra_path_length(pieces, source)
    assert counts.keys() == {"trials"}


def test_searches_stay_in_networkx_if_no_conversion_would_last(graph, counts):
    view = graph.subgraph(range(NODES - 1))
    for source in range(5):
        nx.single_source_dijkstra_path_length(view, source)
    with nx.config(cache_converted_graphs=False):
        for source in range(5):
            nx.single_source_dijkstra_path_length(graph, source)
    for source in range(5):
        graph.add_edge(source, NODES - 1)
        nx.single_source_dijkstra_path_length(graph, source)
    assert not counts


def test_a_view_is_converted_only_for_work_that_is_slower_still(graph, counts):
    view = graph.subgraph(range(NODES - 1))
    for _ in range(5):
        nx.pagerank(view)
    assert not counts
    nx.average_clustering(view)
    assert counts == {"conversions": 1, "calls": 1}


@pytest.mark.parametrize("call", [nx.closeness_centrality, nx.harmonic_centrality])
def test_a_search_from_every_node_comes_to_us_unless_the_graph_is_in_pieces(call, counts):
    call(nx.caveman_graph(100, 3))
    assert not counts["calls"]
    call(nx.path_graph(300))
    assert counts["calls"] == 1


def test_hits_comes_to_us_unless_the_graph_is_very_sparse(counts):
    nx.hits(nx.barabasi_albert_graph(NODES, 2, seed=1))
    assert not counts
    nx.hits(nx.barabasi_albert_graph(NODES, 6, seed=1))
    assert counts["calls"] == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda G, **named: nx.community.louvain_communities(G, seed=1, **named),
        lambda G, **named: nx.community.asyn_lpa_communities(G, seed=1, **named),
        nx.community.label_propagation_communities,
        lambda G, **named: nx.strongly_connected_components(G.to_directed(), **named),
    ],
)
@pytest.mark.usefixtures("counts")
def test_priority_changes_no_answer_that_repeats(call):
    graph = nx.connected_caveman_graph(100, 5)
    graph.add_nodes_from(range(-1, -9, -1))
    nx.pagerank(graph, backend="warpblas")
    assert list(call(graph)) == list(call(graph, backend="networkx"))


@pytest.mark.skipif(not HAS_OWN_LEIDEN, reason="NetworkX 3.7 brought the argument")
def test_leiden_comes_to_us_only_for_modularity(graph, counts):
    with pytest.raises(NotImplementedError):
        nx.community.leiden_communities(graph, backend="warpblas")
    assert not counts
    nx.community.leiden_communities(graph, metric="modularity")
    assert counts["calls"] == 1


@pytest.mark.skipif(HAS_OWN_LEIDEN, reason="NetworkX has its own since 3.7")
def test_leiden_comes_to_us_whatever_the_size(counts):
    assert nx.community.leiden_communities(nx.Graph(["ab", "cd"])) == [{"a", "b"}, {"c", "d"}]
    assert counts["calls"] == 1


def test_a_long_list_of_pairs_comes_to_us(graph, counts):
    pairs = list(graph.edges)
    theirs = list(nx.jaccard_coefficient(graph, pairs, backend="networkx"))
    assert list(nx.jaccard_coefficient(graph, pairs)) == theirs
    assert counts["calls"] == 1


def test_weights_that_we_refuse_are_read_once_and_networkx_answers(graph, counts):
    nx.set_edge_attributes(graph, Decimal("0.1"), "weight")
    for _ in range(5):
        found = nx.single_source_dijkstra_path_length(graph, 0)
    assert found[1] == Decimal("0.1")
    assert counts["readings"] == 1


def test_wrong_arguments_raise_as_in_networkx(graph, counts):
    for _ in range(3):
        with pytest.raises(nx.NodeNotFound):
            nx.single_source_shortest_path_length(graph, [])
    with pytest.raises(TypeError, match=r"triangles\(\) got an unexpected"):
        nx.triangles(graph, colour="red")
    assert not counts


def test_what_networkx_would_not_convert_stays_there(counts):
    assert nx.single_source_shortest_path_length(Rows(), 0) == {0: 0, 1: 1}
    assert not counts


def output_of(text, **settings):
    environment = os.environ | settings
    return subprocess.check_output([sys.executable, "-c", text], env=environment, text=True).split()


def test_numpy_and_the_library_are_imported_only_when_calls_would_have_repaid_it():
    text = """
import sys, networkx as nx
graph = nx.circulant_graph(1000, range(1, 5))
nx.clustering(graph, 0), nx.shortest_path_length(graph, 0), nx.triangles(graph)
print("warpblas._networkx.backend" in sys.modules, "numpy" in sys.modules)
print("warpblas._native" in sys.modules)
for _ in range(40):
    nx.clustering(graph.copy())
print("warpblas._networkx.graph" in sys.modules)
"""
    found = output_of(text, NETWORKX_BACKEND_PRIORITY="warpblas")
    assert found == ["True", "False", "False", "True"]


@pytest.mark.parametrize(
    ("variable", "line", "reaches"),
    [
        ("NETWORKX_BACKEND_PRIORITY", "", False),
        ("NETWORKX_BACKEND_PRIORITY_GENERATORS", "", True),
        ("NETWORKX_BACKEND_PRIORITY", "nx.config.backend_priority.k_truss = ['warpblas']", True),
    ],
)
def test_which_setting_reaches_k_truss(variable, line, reaches):
    text = f"""
import networkx as nx, warpblas._networkx.graph
{line}
graph = nx.circulant_graph(1000, range(1, 5))
nx.k_truss(graph, 3)
print("backends" in graph.__networkx_cache__)
"""
    assert output_of(text, **{variable: "warpblas"}) == [str(reaches)]
