"""Paths, neighbours, edges and subgraphs, under the user's ids."""

import pickle

import numpy as np
import pytest
import warpblas as wb
from hypothesis import given
from hypothesis import strategies as st

NAMES = st.sampled_from("abcdefgh")
ROWS = st.lists(st.tuples(NAMES, NAMES, st.sampled_from([0.0, 0.5, 1.0, 4.0])), min_size=1)


def rows(graph):
    return list(zip(*(column.tolist() for column in graph.edges().values()), strict=True))


def read(tmp_path, text, **options):
    path = tmp_path / "graph.csv"
    path.write_text(text)
    return wb.Graph.read(path, **options)


@given(listed=ROWS, directed=st.booleans(), hops=st.integers(0, 3))
def test_networkx_agrees(listed, directed, hops):
    nx = pytest.importorskip("networkx")
    ours = wb.Graph.from_edges(*zip(*listed, strict=True), directed=directed)
    theirs = nx.MultiDiGraph() if directed else nx.MultiGraph()
    theirs.add_weighted_edges_from(listed)

    def rows_of(graph):
        edges = graph.edges(data="weight")
        return sorted(edges if directed else [(*sorted(it[:2]), it[2]) for it in edges])

    source = listed[0][0]
    distances = nx.single_source_dijkstra_path_length(theirs, source)
    for target in ours.ids:
        path = ours.path(source, target)
        length = path and nx.path_weight(theirs, path, "weight")
        assert length == distances.get(target)
        assert path is None or (path[0], path[-1]) == (source, target)
        assert ours.neighbors(target).tolist() == sorted(theirs.neighbors(target))

    near = nx.ego_graph(theirs, source, hops, undirected=True)
    for part in ours.around(source, hops), ours.subgraph(set(near)):
        assert (part.ids.tolist(), part.directed) == (sorted(near), directed)
        assert sorted(rows(part)) == rows_of(near)
    assert sorted(rows(ours)) == rows_of(theirs)


def test_paths_on_each_back_end(engine):
    G = wb.Graph.from_edges([30, 10, 30, 7], [10, 20, 20, 7], [4, -2, 3, -1], directed=True)
    assert (G.path(30, 20), G.path(20, 30), G.path(10, 10)) == ([30, 10, 20], None, [10])
    with pytest.raises(wb.NegativeCycleError):
        G.path(7, 7)
    with pytest.raises(KeyError):
        G.path(30, 99)


def test_a_subgraph_merges_repeats_as_the_whole_does(engine, tmp_path):
    G = wb.Graph.from_edges([1, 2, 2, 2], [2, 1, 2, 3], [5, 3, 1, 9])
    part = G.subgraph([2, 1])
    part.write(tmp_path / "part.graphml")
    for same in part, pickle.loads(pickle.dumps(part)), wb.Graph.read(tmp_path / "part.graphml"):
        assert rows(same) == [(1, 2, 5.0), (1, 2, 3.0), (2, 2, 1.0)]
        assert same.shortest_paths(1).tolist() == [0, 3]
        assert same.adjacency().toarray().tolist() == [[0, 8], [8, 1]]

    matrix = wb.Graph.from_scipy(wb.apply(np.array([[0, 5, 0], [3, 0, 2], [0, 2, 0]]), "abs"))
    assert rows(matrix) == [(0, 1, 3.0), (1, 2, 2.0)]
    assert matrix.around(2).adjacency().toarray().tolist() == [[0, 2], [2, 0]]
    assert rows(wb.Graph.from_edges([1, 2], [2, 1])) == [(1, 2)]


def test_a_subgraph_takes_ids_or_a_mask():
    pd = pytest.importorskip("pandas")
    G = wb.Graph.from_edges([0, 1, 5], [1, 5, 9])
    mask = [False, True, True, False]
    for given_ in (
        [5, 1, 5],
        (it for it in (1, 5.0)),
        np.array([5, 1], np.uint8),
        pd.Series([5, 1]),
        mask,
        np.array(mask),
        pd.Series(mask, index=G.ids),
        pd.Series(mask, dtype="boolean"),
    ):
        assert rows(G.subgraph(given_)) == [(1, 5)]
    assert G.subgraph([0, 1]).ids.tolist() == [0, 1]

    nothing = G.subgraph([])
    assert (nothing.ids.tolist(), rows(nothing), nothing.triangles()) == ([], [], 0)
    assert nothing.subgraph(nothing.ids > 0).ids.tolist() == []

    for wrong, error, message in [
        ([1, 7], KeyError, "7"),
        ([1, True], KeyError, "True"),
        (["1"], KeyError, "1"),
        (5, TypeError, r"such as \[5\]"),
        (mask[1:], ValueError, "each of the 4 ids"),
        ([True, None, True, True], ValueError, "only booleans"),
        (pd.Series(mask, index=G.ids[::-1]), ValueError, "reindex"),
        (np.array([[1, 5]]), ValueError, "column"),
    ]:
        with pytest.raises(error, match=message):
            G.subgraph(wrong)
    with pytest.raises(ValueError, match="hops"):
        G.around(1, hops=-1)


def test_a_subgraph_of_a_file_keeps_spellings_and_sides(tmp_path):
    part = read(tmp_path, "007,010\n010,30\n30,40\n").subgraph([7, "010", "030"])
    for same in part, pickle.loads(pickle.dumps(part)):
        assert same.path(7, 30) == ["007", "010", "30"]
        assert same.subgraph([30]).ids.tolist() == ["30"]
        with pytest.raises(KeyError):
            same.neighbors(40)

    G = read(tmp_path, "1,1\n1,5\n2,5\n3,9\n", bipartite=True)
    part = G.around((1, 5))
    assert part.ids.tolist() == [(0, 1), (0, 2), (1, 5)]
    assert part.path(1, 2) == [(0, 1), (1, 5), (0, 2)]
    assert rows(G.subgraph([(0, 1), (1, 1)])) == [((0, 1), (1, 1))]


def test_a_subgraph_has_only_the_faults_of_its_own_weights(tmp_path):
    G = read(tmp_path, "source,target,weight\na,b,2\nb,c,-1\n")
    assert G.subgraph(["a", "b"]).pagerank().tolist() == [0.5, 0.5]
    with pytest.raises(ValueError, match="weights=False"):
        G.subgraph(["b", "c"]).pagerank()

    part = read(tmp_path, "source,target,weight\na,b,2\nb,c,\n").around("a")
    assert part.neighbors("a").tolist() == ["b"]
    for measure in part.edges, part.pagerank, lambda: part.path("a", "b"):
        with pytest.raises(ValueError, match="weights=False"):
            measure()
