"""Strong components and spanning forests, against SciPy and NetworkX."""

import pickle

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
import warpblas as wb
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csgraph

VERTICES = st.integers(0, 9)


@pytest.mark.usefixtures("engine")
@given(st.sets(st.tuples(VERTICES, VERTICES)), st.booleans())
def test_strong_components_agree_with_scipy(arcs, directed):
    dense = np.zeros((10, 10))
    for arc in arcs:
        dense[arc] = 1
    matrix = sp.csr_array(dense)
    ours = wb.Graph.from_scipy(matrix, directed).components(strong=True)
    theirs = csgraph.connected_components(matrix, directed, "strong")[1]
    np.testing.assert_array_equal(np.equal.outer(ours, ours), np.equal.outer(theirs, theirs))


@pytest.mark.usefixtures("engine")
@given(
    st.lists(st.tuples(VERTICES, VERTICES, st.integers(-3, 9)), min_size=1),
    st.booleans(),
    st.booleans(),
)
def test_forests_weigh_what_networkx_finds(edges, directed, maximum):
    graph = wb.Graph.from_edges(*map(list, zip(*edges)), directed=directed)
    ours = graph.spanning_forest(maximum=maximum)
    whole = nx.MultiGraph()
    whole.add_weighted_edges_from(edges)
    theirs = (nx.maximum_spanning_tree if maximum else nx.minimum_spanning_tree)(whole)
    assert (len(ours["weight"]), ours["weight"].sum()) == (theirs.size(), theirs.size("weight"))
    for u, v, weight in zip(ours["source"], ours["target"], ours["weight"]):
        assert (u, v, weight) in edges or (v, u, weight) in edges


def test_a_forest_is_under_the_users_ids_and_outlasts_a_pickle():
    graph = wb.Graph.from_edges(["cy", "bob", "ann"], ["ann", "ann", "bob"], [2, 1, 7])
    for copy in (graph, pickle.loads(pickle.dumps(graph))):
        forest = {name: it.tolist() for name, it in copy.spanning_forest(maximum=True).items()}
        assert forest == {"source": ["ann", "ann"], "target": ["bob", "cy"], "weight": [7, 2]}
        assert copy.spanning_forest()["weight"].tolist() == [1, 2]


@pytest.mark.parametrize("maximum", [False, True])
def test_a_forest_refuses_numbers_that_may_be_its_weights(tmp_path, maximum):
    (tmp_path / "roads.csv").write_text("from,to,km\na,b,10\nb,c,-5\n")
    with pytest.raises(ValueError, match="weights=False"):
        wb.Graph.read(tmp_path / "roads.csv").spanning_forest(maximum)
    roads = wb.Graph.read(tmp_path / "roads.csv", weights="km")
    assert roads.spanning_forest(maximum)["weight"].tolist() == [10, -5]


def test_the_switches_must_be_true_or_false():
    graph = wb.Graph.from_edges([0], [1])
    with pytest.raises(TypeError, match="strong"):
        graph.components(strong="weak")
    with pytest.raises(TypeError, match="maximum"):
        graph.spanning_forest(maximum="no")
