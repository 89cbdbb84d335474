"""Communities and modularity, beside NetworkX."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import warpblas as wb


def club():
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda it: f"member {it}")
    source, target, weights = zip(*graph.edges(data="weight"), strict=True)
    return graph, wb.Graph.from_edges(source, target, weights)


def sets_of(G, labels):
    return [set(G.ids[labels == it]) for it in np.unique(labels)]


@pytest.mark.parametrize("method", ["leiden", "label-propagation"])
@pytest.mark.parametrize("resolution", [0.5, 1.0, 3.0])
def test_modularity_is_networkxs(method, resolution):
    graph, G = club()
    labels = G.communities(method, resolution)
    sizes = np.bincount(labels).tolist()
    assert sizes == sorted(sizes, reverse=True)
    expected = nx.community.modularity(graph, sets_of(G, labels), resolution=resolution)
    assert G.modularity(labels, resolution) == pytest.approx(expected, abs=1e-12)


def test_leiden_finds_the_best_division_of_the_club():
    _, G = club()
    assert G.modularity(G.communities()) == pytest.approx(0.4449036, abs=1e-6)
    assert G.communities(resolution=0).max() == 0
    assert G.communities(resolution=1e6).max() == 33


def test_a_seed_fixes_the_result():
    G = wb.Graph.from_edges(np.arange(500), np.arange(1, 501))
    assert np.array_equal(G.communities(seed=5), G.communities(seed=5))
    assert not np.array_equal(G.communities(seed=5), G.communities(seed=6))


def test_labels_may_be_names_and_go_by_id():
    graph, G = club()
    by_id = dict(graph.nodes(data="club"))
    in_order = [by_id[it] for it in G.ids]
    expected = nx.community.modularity(graph, sets_of(G, np.array(in_order)))
    for labels in by_id, pd.Series(by_id), in_order, np.array(in_order), pd.Series(in_order):
        assert G.modularity(labels) == pytest.approx(expected, abs=1e-12)


def test_wrong_arguments_are_named():
    G = wb.Graph.from_edges([0, 1], [1, 2])
    with pytest.raises(ValueError, match="2 labels for 3 vertices"):
        G.modularity([0, 1])
    with pytest.raises(ValueError, match="missing"):
        G.modularity(np.array([0, np.nan, 1]))
    with pytest.raises(ValueError, match="none for the id 2"):
        G.modularity({0: "a", 1: "b"})
    with pytest.raises(TypeError, match="not a set"):
        G.modularity([{0}, {1}, {2}])
    with pytest.raises(ValueError, match="resolution"):
        G.communities(resolution=-1)
    with pytest.raises(ValueError, match="label-propagation"):
        G.communities("louvain")
    with pytest.raises(ValueError, match="negative"):
        wb.Graph.from_edges([0], [1], [-1]).communities()
