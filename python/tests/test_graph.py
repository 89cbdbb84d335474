"""Graphs, against SciPy and against the command."""

import io
import json
import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import warpblas as wb
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csgraph

FRIENDS = "source,target,w\nann,bob,1\nbob,cy,2\ncy,ann,4\ncy,di,1\ndi,ed,3\nbob,ann,5\nflo,gus,1\n"


def command(*arguments):
    call = [sys.executable, "-m", "warpblas", *map(str, arguments)]
    return subprocess.run(call, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def friends(tmp_path):
    (tmp_path / "friends.csv").write_text(FRIENDS)
    return tmp_path / "friends.csv"


@pytest.mark.usefixtures("engine")
@given(st.dictionaries(st.tuples(*[st.integers(0, 9)] * 2), st.integers(1, 9)), st.booleans())
def test_algorithms_agree_with_scipy(edges, directed):
    dense = np.zeros((10, 10))
    for place, weight in edges.items():
        dense[place] = weight
    matrix = sp.csr_array(dense)
    graph = wb.Graph.from_scipy(matrix, directed)
    steps = csgraph.dijkstra(matrix, directed, 0, unweighted=True)
    np.testing.assert_array_equal(graph.shortest_paths(0), csgraph.dijkstra(matrix, directed, 0))
    np.testing.assert_array_equal(graph.bfs(0), np.nan_to_num(steps, posinf=-1))
    ours = graph.components()
    theirs = csgraph.connected_components(matrix, False)[1]
    np.testing.assert_array_equal(np.equal.outer(ours, ours), np.equal.outer(theirs, theirs))
    links = ((dense + dense.T > 0) & ~np.eye(10, dtype=bool)).astype(int)
    np.testing.assert_array_equal(2 * graph.triangles_by_vertex(), np.diag(links @ links @ links))
    assert 3 * graph.triangles() == graph.triangles_by_vertex().sum()
    either = dense if directed else dense + dense.T
    np.testing.assert_array_equal(graph.adjacency().to_numpy() > 0, either > 0)


def test_every_source_gives_what_the_command_does(friends):
    frame = pd.read_csv(friends)
    read = wb.Graph.read(friends, weights="w")
    columns = wb.Graph.from_edges(frame.source, frame.target.astype("category"), weights=frame.w)
    report = json.loads(command("stats", friends, "--json"))
    for arguments, measure in [
        (["pagerank", "--weights", "w"], lambda it: it.pagerank()),
        (["pagerank", "--weights", "w", "--restart", "cy"], lambda it: it.pagerank(restart=["cy"])),
        (["clustering"], wb.Graph.clustering),
        (["components"], wb.Graph.components),
        (["cores"], wb.Graph.cores),
        (["jaccard"], wb.Graph.jaccard),
        (["ktruss", "--per-edge"], wb.Graph.truss_numbers),
        (["recommend"], wb.Graph.recommend),
    ]:
        theirs = pd.read_csv(io.StringIO(command(*arguments, friends, "-o", "-")), sep="\t")
        for graph in (read, columns, pickle.loads(pickle.dumps(read))):
            ours = measure(graph)
            ours = ours if isinstance(ours, dict) else dict(zip(theirs, [graph.ids, ours]))
            pd.testing.assert_frame_equal(pd.DataFrame(ours), theirs)
            assert graph.stats().items() <= report.items()
            assert graph.shortest_paths("ann").tolist() == [0, 1, 3, 4, 7, np.inf, np.inf]


@pytest.mark.parametrize(
    ("source", "target", "ids"),
    [
        (np.array([5, -2], "i1"), np.array([3, 5], "u2"), [-2, 3, 5]),
        (np.array([10**15, 1]), np.array([2, 10**15]), [1, 2, 10**15]),
        (np.array([2**64 - 1, 1], "u8"), np.array([2, 3]), [1, 2, 3, 2**64 - 1]),
        (pd.Series([1.0, 2.0]), pd.Series([2, 3], dtype="Int64"), [1, 2, 3]),
        (np.array(["b", "é"]), ["a", "b"], ["a", "b", "é"]),
    ],
)
def test_ids_keep_their_values(source, target, ids):
    graph = wb.Graph.from_edges(source, target, directed=True)
    assert graph.ids.tolist() == ids
    assert graph.bfs(source[0])[ids.index(target[0])] == 1
    for stranger in ("nobody", 4, 2.5, 2**70, None, (1, 2)):
        with pytest.raises(KeyError):
            graph.bfs(stranger)


def test_a_file_keeps_its_flags_and_warnings(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("1 2\n2 3\n3 152oo\n")
    with pytest.warns(wb.InputWarning, match="edges.txt:3") as caught:
        assert wb.Graph.read(path).ids.tolist() == ["1", "152oo", "2", "3"]
    assert caught[0].filename == __file__
    path.write_text("day a b\n9 7.0 1\n9 1 99999999999999999999\n")
    graph = wb.Graph.read(path, directed=True, columns=("b", 2), header=True)
    assert (graph.ids.tolist(), graph.bfs(1).tolist()) == ([1, 7, 10**20 - 1], [0, 1, -1])


@pytest.mark.usefixtures("engine")
def test_a_zero_in_a_dense_array_is_no_edge():
    karate = nx.karate_club_graph()
    dense = nx.to_numpy_array(karate)
    for source in (dense, dense.tolist(), nx.to_pandas_adjacency(karate), wb.Matrix(dense)):
        assert wb.Graph.from_scipy(source).triangles() == 45
    stored = sp.csr_array(([1.0, 0, 0, 1], [0, 1, 0, 1], [0, 2, 4]))
    assert wb.Graph.from_scipy(stored).shortest_paths(0).tolist() == [0, 0]


@pytest.mark.usefixtures("engine")
def test_a_zero_in_a_dense_result_is_no_edge():
    dense = np.array([[0, 1, 0], [0, 0, 0], [1, 0, 0]])
    sparse = wb.Matrix(sp.csr_array(dense))
    for result in (sparse @ dense, dense @ sparse, wb.Matrix(dense).reshape(9).reshape(3, 3)):
        arcs = wb.Graph.from_scipy(result, directed=True).adjacency()
        assert arcs.nnz == np.count_nonzero(result) > 0


@pytest.mark.usefixtures("engine")
def test_a_gap_in_a_dense_result_is_a_zero_and_not_missing():
    weights = wb.Matrix.from_entries((2, 1), [1], [0], [3.0]) @ np.ones(1)
    assert wb.Graph.from_edges([0, 1], [1, 2], weights).shortest_paths(0).tolist() == [0, 0, 3]
    assert wb.Vector.from_entries(2, [1, 0], weights).toarray().tolist() == [3, 0]


def test_a_data_frame_keeps_its_labels():
    frame = pd.DataFrame([[2, 0, 0], [0, 5, 0], [0, 0, 0]], index=[*"cab"], columns=[*"abc"])
    graph = wb.Graph.from_scipy(frame, directed=True)
    assert dict(zip(graph.ids, graph.shortest_paths("c"))) == {"a": 2, "b": 7, "c": 0}
    saved = pd.read_csv(io.StringIO(",20,10\n10,3,0\n20,0,0\n"), index_col=0)
    assert wb.Graph.from_scipy(saved, directed=True).shortest_paths(10).tolist() == [0, 3]
    with pytest.raises(ValueError, match="same labels"):
        wb.Graph.from_scipy(frame.set_axis([*"abd"], axis=1))


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_ranks_follow_loops_and_shares(kind):
    rows = [("a", "a", 2), ("a", "b", 1), ("b", "c", 3), ("c", "a", 1), ("c", "d", 5)]
    theirs = kind()
    theirs.add_weighted_edges_from(rows)
    graph = wb.Graph.from_edges(*zip(*rows), directed=theirs.is_directed())
    for shares in (None, {"a": 0.99, "b": 0.01}, {"d": 3, "a": 0, "b": 1}):
        expected = nx.pagerank(theirs, personalization=shares, tol=1e-13, max_iter=999)
        assert dict(zip(graph.ids, graph.pagerank(restart=shares or ()))) == pytest.approx(expected)
    for shares in ({}, {"a": 0}, {"a": -1, "b": 2}, {"a": np.nan}):
        with pytest.raises(ValueError, match="shares"):
            graph.pagerank(restart=shares)


def test_shares_in_a_column_are_not_taken_for_ids():
    path = wb.Graph.from_edges([0, 1, 2], [1, 2, 3])
    for shares in (pd.Series({0: 3, 3: 1}), pd.Series([1.0, 2.0]), np.array([1.0, 0, 0, 0])):
        with pytest.raises(TypeError, match="to_dict"):
            path.pagerank(restart=shares)
    for ids in (pd.Series([3, 1], name="seed"), np.array([3, 1])):
        np.testing.assert_array_equal(path.pagerank(restart=ids), path.pagerank(restart=[1, 3]))


@pytest.mark.parametrize(
    "column",
    [
        np.array([1, "NaT"], "m8[s]"),
        pd.Series(pd.to_timedelta(["1s", None])),
        [np.timedelta64(1, "s"), np.timedelta64("NaT", "s")],
        [1, pd.NaT],
        np.ma.masked_array([1, 2], [False, True]),
        pd.Series([1, None], dtype="Int64"),
        wb.Vector.from_entries(2, [0], [1]),
    ],
)
def test_a_missing_weight_or_id_is_refused(column):
    with pytest.raises(ValueError, match="missing"):
        wb.Graph.from_edges([0, 1], [1, 2], weights=column)
    with pytest.raises(ValueError, match="missing"):
        wb.Graph.from_edges([0, 1], column)


def test_a_graph_is_prepared_on_the_engine_of_the_moment():
    graph = wb.Graph.from_edges([0, 1, 2], [1, 2, 0], weights=[1, 2, 4])
    engines = [wb.Engine("emulator"), wb.Engine("emulator")]
    for engine in engines:
        with engine:
            assert (graph.triangles(), graph.shortest_paths(0).tolist()) == (1, [0, 1, 3])
        assert [it.device_bytes > 0 for it in engines] == [it is engine for it in engines]


def test_a_pickled_matrix_graph_still_keeps_the_lesser_weight():
    graph = wb.Graph.from_scipy(np.array([[0, 5], [2, 0]]))
    for each in (graph, pickle.loads(pickle.dumps(graph))):
        assert each.adjacency().to_numpy().tolist() == [[0, 2], [2, 0]]


def test_an_empty_graph_has_empty_measures():
    graph = wb.Graph.from_edges([], [])
    assert set(graph.stats().values()) == {0}
    assert len(graph.pagerank()) == len(graph.recommend()["score"]) == graph.adjacency().nnz == 0


def test_wrong_graphs(friends):
    pair = wb.Graph.from_edges([0], [1], weights=[-1])
    for error, words, call in [
        (FileNotFoundError, "missing.csv", lambda: wb.Graph.read(friends.with_name("missing.csv"))),
        (ValueError, "friends.csv:1", lambda: wb.Graph.read(friends, weights="km")),
        (ValueError, "one length", lambda: wb.Graph.from_edges([1], [1, 2])),
        (ValueError, "length", lambda: wb.Graph.from_edges([1], [2], weights=[1, 2])),
        (ValueError, "missing", lambda: wb.Graph.from_edges(["a", None], ["b", "c"])),
        (ValueError, "missing", lambda: wb.Graph.from_edges(pd.Series([1, None]), [2, 3])),
        (ValueError, "finite", lambda: wb.Graph.from_edges([1], [2], weights=[np.nan])),
        (TypeError, "all names or all numbers", lambda: wb.Graph.from_edges([1], ["1"])),
        (ValueError, "square", lambda: wb.Graph.from_scipy(np.ones((1, 2)))),
        (ValueError, "negative weight", pair.pagerank),
        (wb.NegativeCycleError, "cycle", lambda: pair.shortest_paths(0)),
        (ValueError, "per_vertex", lambda: pair.recommend(-1)),
        (ValueError, "jaccard", lambda: pair.recommend(score="best")),
    ]:
        with pytest.raises(error, match=words):
            call()
    with pytest.warns(RuntimeWarning, match="not converged") as caught:
        wb.Graph.from_edges([0, 1], [1, 2]).pagerank(damping=1)
    assert caught[0].filename == __file__
