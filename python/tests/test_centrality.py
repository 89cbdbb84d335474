"""`Graph.centrality` against NetworkX."""

import itertools

import networkx as nx
import numpy as np
import pytest
import warpblas as wb

ARCS = ["ab1", "bc2", "ca3", "cd4", "ac5", "dd1", "eb2", "de1", "ec1"]


def both(directed):
    theirs = nx.DiGraph() if directed else nx.Graph()
    theirs.add_weighted_edges_from((u, v, int(weight)) for u, v, weight in ARCS)
    source, target, weights = zip(*theirs.edges(data="weight"), strict=True)
    return wb.Graph.from_edges(source, target, weights, directed=directed), theirs


def assert_same(graph, ours, theirs):
    assert dict(zip(graph.ids, ours, strict=True)) == pytest.approx(dict(theirs), abs=1e-5)


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [None, True])
@pytest.mark.parametrize(
    ("measure", "key"),
    [
        ("betweenness", "weight"),
        ("closeness", "distance"),
        ("harmonic", "distance"),
        ("eigenvector", "weight"),
        ("katz", "weight"),
    ],
)
def test_scores_are_those_of_networkx(measure, key, weighted, directed):
    graph, theirs = both(directed)
    expected = getattr(nx, f"{measure}_centrality")(theirs, **{key: weighted and "weight"})
    assert_same(graph, graph.centrality(measure, weighted=weighted), expected)


@pytest.mark.usefixtures("engine")
def test_hits_takes_the_weights_unless_told():
    graph, theirs = both(directed=True)
    for weighted, same in (None, theirs), (False, nx.DiGraph(list(theirs.edges))):
        found = graph.centrality("hits", weighted=weighted)
        assert list(found) == ["hub", "authority"]
        for ours, expected in zip(found.values(), nx.hits(same), strict=True):
            assert_same(graph, ours, expected)


@pytest.mark.usefixtures("engine")
def test_degrees_count_both_ends_of_a_loop():
    graph, theirs = both(directed=False)
    assert graph.centrality("degree").dtype == np.int64
    assert_same(graph, graph.centrality("degree"), theirs.degree)
    assert_same(graph, graph.centrality("degree", weighted=True), theirs.degree(weight="weight"))
    graph, theirs = both(directed=True)
    assert_same(graph, graph.centrality("degree")["in"], theirs.in_degree)
    assert_same(graph, graph.centrality("degree")["out"], theirs.out_degree)


def test_only_the_chosen_vertices_are_scored():
    graph, theirs = both(directed=True)
    expected = dict.fromkeys("abcde", np.nan) | nx.harmonic_centrality(theirs, ["d", "a"])
    found = graph.centrality("harmonic", vertices=["d", "a"])
    assert dict(zip(graph.ids, found, strict=True)) == pytest.approx(expected, nan_ok=True)


def test_chosen_sources_of_betweenness_are_scaled_to_all():
    path = wb.Graph.from_edges([0, 1, 2], [1, 2, 3])
    assert path.centrality("betweenness", vertices=[0]) == pytest.approx([0, 4 / 3, 2 / 3, 0])
    drawn = {tuple(path.centrality("betweenness", samples=1, seed=it)) for it in range(30)}
    assert drawn == {tuple(path.centrality("betweenness", vertices=[it])) for it in range(4)}


def test_katz_on_a_clique_of_12_gives_an_alpha_that_converges():
    clique = wb.Graph.from_edges(*zip(*itertools.combinations(range(12), 2), strict=True))
    with pytest.raises(ValueError, match=r"diverges.* alpha=0\.077 converges"):
        clique.centrality("katz")
    assert clique.centrality("katz", alpha=0.077) == pytest.approx([12**-0.5] * 12)


def test_scores_that_do_not_converge_get_a_warning_at_the_callers_line():
    chain = wb.Graph.from_edges([0, 1], [1, 2], directed=True)
    with pytest.warns(RuntimeWarning, match="not converged") as caught:
        chain.centrality("eigenvector")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("measure", "arguments", "error", "words"),
    [
        ("pagerank", {}, ValueError, "choose one of betweenness"),
        ("katz", {"samples": 2}, ValueError, "`samples` does not apply to katz"),
        ("degree", {"alpha": 0.5}, ValueError, "`alpha`"),
        ("betweenness", {"samples": 0}, ValueError, "samples"),
        ("betweenness", {"samples": -1}, ValueError, "samples"),
        ("closeness", {"vertices": ["z"]}, KeyError, "z"),
        ("closeness", {"vertices": "a"}, TypeError, "list of ids"),
        ("katz", {"alpha": np.nan}, ValueError, "alpha"),
        ("katz", {"weighted": "weight"}, TypeError, "weighted"),
    ],
)
def test_a_wrong_argument_is_named(measure, arguments, error, words):
    with pytest.raises(error, match=words):
        both(directed=False)[0].centrality(measure, **arguments)


def test_a_bad_declared_weight_stops_only_the_measure_that_takes_it(tmp_path):
    (tmp_path / "signed.csv").write_text("from,to,weight\na,b,-1\nb,c,2\n")
    graph = wb.Graph.read(tmp_path / "signed.csv")
    with pytest.raises(ValueError, match="weights=False"):
        graph.centrality("hits")
    assert graph.centrality("eigenvector") == pytest.approx([0.5, 0.5**0.5, 0.5])
