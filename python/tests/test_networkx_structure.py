"""The backend's centralities, communities, strong components, forests and paths, against NetworkX's."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networkx_cases import BY_MODULARITY, NODES, compare, graphs, nodes, outcomes
from warpblas._networkx.support import VERSION

signed = st.one_of(st.none(), st.integers(-1, 3), st.just(0.5))
keys = st.sampled_from([None, "weight"])
partitions = st.lists(st.integers(0, 3), min_size=len(NODES), max_size=len(NODES))


def unordered(parts):
    return Counter(map(frozenset, parts))


@given(graphs(), nodes, keys, st.integers(1, 6), st.booleans())
def test_measures_of_shortest_paths(graph, node, key, k, flag):
    for sample in ({}, {"k": k, "seed": 7}):
        arguments = {"weight": key, "normalized": flag, **sample}
        compare("betweenness_centrality", graph, may_decline="lengths of 0", **arguments)
    for u in (None, node):
        compare("closeness_centrality", graph, u=u, distance=key, wf_improved=flag)
    for nbunch in (None, node, NODES[:3]):
        compare("harmonic_centrality", graph, nbunch=nbunch, distance=key)


@given(graphs(signed), keys, st.integers(0, 40), st.booleans())
def test_iterations_stop_or_fail_where_those_of_networkx_do(graph, key, rounds, flag):
    by_node = {node: 1 + at % 3 for at, node in enumerate(graph)}
    common = {"weight": key, "max_iter": rounds, "tol": 1e-3, "nstart": by_node if flag else None}
    compare("eigenvector_centrality", graph, **common)
    compare("katz_centrality", graph, **common)
    compare("katz_centrality", graph, alpha=0.02, beta=by_node, normalized=flag, weight=key)
    compare("katz_centrality", graph, beta={"other": 1})


@given(graphs())
def test_degrees_count_loops_and_parallel_edges(graph):
    for name in ("degree_centrality", "in_degree_centrality", "out_degree_centrality"):
        compare(name, graph)


@given(graphs())
def test_hits_where_one_answer_fits(graph):
    values = np.linalg.svd(nx.to_numpy_array(graph), compute_uv=False) if graph else []
    if len(values) < 2 or not values[1] < 0.99 * values[0]:
        return
    for method in [{}, {"method": "svd"}] if VERSION >= (3, 7) else [{}]:
        both = outcomes("hits", graph, None, method)
        if isinstance(both[1], type):
            assert both[0] is both[1]
            continue
        for ours, theirs in zip(*both, strict=True):
            assert ours == pytest.approx(theirs, abs=1e-8)


@given(graphs())
def test_strong_components_come_after_all_that_they_lead_to(graph):
    if graph.is_directed():
        found = nx.strongly_connected_components(graph, backend="warpblas")
        assert all(u > v for u, v in nx.condensation(graph, list(found)).edges)
    for name in ("strongly_connected", "kosaraju_strongly_connected", "attracting"):
        compare(f"{name}_components", graph, key=unordered)
    for name in ("number_strongly_connected_components", "number_attracting_components"):
        compare(name, graph)
    for name in ("is_strongly_connected", "is_attracting_component"):
        compare(name, graph)


@given(graphs(signed), keys, st.booleans(), st.booleans())
def test_forests_have_the_same_edges_in_the_same_order_despite_ties(graph, key, has_keys, has_data):
    for kind in ("minimum", "maximum"):
        compare(f"{kind}_spanning_tree", graph, weight=key)
        compare(f"{kind}_spanning_edges", graph, weight=key, keys=has_keys, data=has_data)


@given(graphs(signed), nodes, nodes, keys, st.sampled_from(["dijkstra", "bellman-ford"]))
def test_a_path_is_one_of_the_shortest(graph, source, target, key, method):
    def ends_and_length(path):
        steps = (graph[u][v] for u, v in nx.utils.pairwise(path))
        parallel = (it.values() if graph.is_multigraph() else [it] for it in steps)
        return path[0], path[-1], sum(min(it.get(key, 1) for it in edges) for edges in parallel)

    common = {"source": source, "target": target, "weight": key, "may_decline": "negative"}
    compare("shortest_path", graph, method=method, key=ends_and_length, **common)
    compare("shortest_path_length", graph, method=method, **common)
    compare("dijkstra_path", graph, key=ends_and_length, **common)
    compare("dijkstra_path_length", graph, **common)
    compare("has_path", graph, source=source, target=target)


@given(graphs(), nodes, keys, st.integers(0, 3), st.booleans(), st.booleans())
def test_ego_graphs(graph, node, key, radius, center, undirected):
    def in_any_order(ego):
        attributes, members, edges = ego
        ends = tuple if graph.is_directed() else frozenset
        return attributes, dict(members), Counter((ends(it[:2]), str(it[2])) for it in edges)

    arguments = {"radius": radius, "center": center, "undirected": undirected, "distance": key}
    compare("ego_graph", graph, key=in_any_order, n=node, **arguments)


@given(graphs(signed), partitions, keys, st.sampled_from([0, 1, 2.5]))
def test_modularity_follows_direction_and_needs_a_partition(graph, labels, key, resolution):
    label = dict(zip(NODES, labels, strict=True))
    parts = [{node for node in graph if label[node] == it} for it in range(4)]
    for communities in (parts, parts[1:], [*parts, parts[0]], [*parts, {"other"}]):
        compare("modularity", graph, communities=communities, weight=key, resolution=resolution)


@given(graphs(), keys)
def test_no_node_gains_by_leaving_a_community_of_leiden_to_be_alone(graph, key):
    arguments = {"weight": key, "seed": 1, "backend": "warpblas", **BY_MODULARITY}
    if graph.is_directed():
        with pytest.raises((nx.NetworkXNotImplemented, NotImplementedError)):
            nx.community.leiden_communities(graph, **arguments)
        return
    found = nx.community.leiden_communities(graph, **arguments)
    assert found == nx.community.louvain_communities(graph, key, seed=1, backend="warpblas")
    assert nx.community.is_partition(graph, found)
    assert all(nx.is_connected(graph.subgraph(it)) for it in found)
    for node in graph if graph.size(key) else ():
        apart = [*(it - {node} for it in found), {node}]
        ours, other = (nx.community.modularity(graph, it, key) for it in (found, apart))
        assert ours >= other - 1e-9


@given(graphs(), keys)
def test_each_propagated_label_weighs_most_among_the_neighbours(graph, key):
    for name in ("asyn_lpa_communities", "fast_label_propagation_communities"):
        if (both := outcomes(name, graph, None, {"weight": key, "seed": 1})) is None:
            continue
        assert nx.community.is_partition(graph, both[0])
        label = {node: at for at, part in enumerate(both[0]) for node in part}
        voters = nx.Graph(graph) if key is None and name.startswith("asyn") else graph
        for node in graph:
            votes = Counter()
            for _, other, attributes in voters.edges(node, data=True):
                votes[label[other]] += attributes.get(key, 1)
            assert votes[label[node]] == max(votes.values(), default=0)


@pytest.mark.usefixtures("engine")
def test_each_back_end_answers():
    graph = nx.karate_club_graph()
    for name in ("betweenness", "closeness", "eigenvector", "degree"):
        compare(f"{name}_centrality", graph)
    compare("katz_centrality", graph, alpha=0.01)
    compare("maximum_spanning_tree", graph)
    communities = nx.community.leiden_communities(
        graph, weight=None, seed=1, backend="warpblas", **BY_MODULARITY
    )
    compare("modularity", graph, communities=communities)
    assert nx.community.modularity(graph, communities, weight=None) > 0.415


def test_katz_on_a_clique_of_12_fails_as_in_networkx():
    with pytest.raises(nx.PowerIterationFailedConvergence):
        nx.katz_centrality(nx.complete_graph(12), backend="warpblas")
