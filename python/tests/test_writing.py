"""Other libraries open the files that we write, and find the right types and values."""

import math
import subprocess
import sys
import warnings
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse
import warpblas as wb

AWKWARD = ["<a&b>", 'say "hi"', " padded ", "tab\there", "two\r\nlines", "é😀", "'", "]]>"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        yield


def command(line, **files):
    for name, text in files.items():
        with open(name, "w", encoding="utf-8") as file:
            file.write(text)
    arguments = [sys.executable, "-m", "warpblas", *line.split(), "--backend", "cpu"]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)


def opened(path):
    """The type and the values of each column, on which three libraries agree."""
    table = pq.read_table(path)
    assert pl.read_parquet(path).to_dict(as_series=False) == table.to_pydict()
    assert pa.table(pd.read_parquet(path, dtype_backend="pyarrow")).to_pydict() == table.to_pydict()
    return {name: (str(table[name].type), table[name].to_pylist()) for name in table.column_names}


def path_graph():
    return wb.Graph.from_edges(["a", "b"], ["b", "c"])


@pytest.mark.parametrize(
    ("ids", "kind", "values"),
    [
        ("1 20", "int64", [1, 20]),
        ("-9223372036854775808 7", "int64", [-(2**63), 7]),
        ("7 18446744073709551615", "uint64", [7, 2**64 - 1]),
        ("-1 18446744073709551615", "string", ["-1", "18446744073709551615"]),
        ("007 8", "string", ["007", "8"]),
        ("7.0 8.0", "string", ["7.0", "8.0"]),
        ("=1+2 é", "string", ["=1+2", "é"]),
    ],
)
def test_the_commands_ids_are_integers_unless_their_spelling_would_be_lost(ids, kind, values):
    command("pagerank g --no-header -o out.parquet", g=ids)
    assert opened("out.parquet") == {"vertex": (kind, values), "pagerank": ("double", [0.5, 0.5])}


@pytest.mark.parametrize(
    "call",
    [
        "stats kron:6",
        "bfs kron:6 --source 1",
        "pagerank kron:6 --top 3",
        "jaccard kron:6",
        "recommend kron:6",
        "ktruss kron:6",
        "ktruss kron:6 -k 99",
    ],
)
def test_parquet_has_the_table_of_the_text(call):
    command(f"{call} -o out.parquet")
    command(f"{call} -o out.csv")
    text = pl.read_csv("out.csv")
    found = opened("out.parquet")
    assert {name: values for name, (_, values) in found.items()} == text.to_dict(as_series=False)
    assert [kind for kind, _ in found.values()] == [
        "double" if dtype == pl.Float64 else "int64" for dtype in text.dtypes
    ]


def test_a_large_graph_has_several_row_groups_in_order():
    command("generate urand:14 -o g.parquet --threads 1")
    command("generate urand:14 -o threads.parquet --threads 3")
    command("generate urand:14 -o g.csv")
    assert pq.ParquetFile("g.parquet").num_row_groups > 1
    for name in ("g.parquet", "threads.parquet"):
        assert pd.read_parquet(name).equals(pd.read_csv("g.csv"))


@pytest.mark.parametrize(
    ("of", "kind", "value"),
    [("i8", "int64", -6), ("f32", "double", -6.0)],
)
def test_a_product_becomes_a_table_of_entries(of, kind, value):
    banner = "%%MatrixMarket matrix coordinate integer general\n"
    files = {"a": f"{banner}3 2 1\n2 1 -2\n", "b": f"{banner}2 5 1\n1 4 3\n"}
    command(f"mxm a b --type {of} -o c.parquet", **files)
    assert opened("c.parquet") == {
        "row": ("int64", [2]),
        "column": ("int64", [4]),
        "value": (kind, [value]),
    }
    shape = pq.read_metadata("c.parquet").metadata
    assert shape == {b"warpblas.rows": b"3", b"warpblas.columns": b"5"}


def test_networkx_computes_the_commands_columns_from_its_graphml():
    rows = "# Directed graph\nfrom,to,weight\nb,a,2\nb,a,3\na,b,1\nc,c,4\na,c,5\nb,c,9\nd,a,1\n"
    command("pagerank g -o ranks.graphml", g=rows)
    graph = nx.read_graphml("ranks.graphml")
    assert graph.is_directed()
    assert dict(graph.nodes("pagerank")) == pytest.approx(nx.pagerank(graph, tol=1e-12), abs=1e-5)

    command("shortest-paths g --source b -o km.graphml.gz")
    graph = nx.read_graphml("km.graphml.gz")
    found = nx.get_node_attributes(graph, "distance")
    assert found == nx.single_source_dijkstra_path_length(graph, "b") == {"a": 2, "b": 0, "c": 7}


@pytest.mark.parametrize(
    ("ids", "kind", "values"),
    [
        ([-5, 2**62], "int64", [-5, 2**62]),
        ([1, 2**64 - 1], "uint64", [1, 2**64 - 1]),
        ([1, 2**70], "string", ["1", str(2**70)]),
        ([0.1, 2.0], "string", ["0.1", "2"]),
        (["1", "2"], "string", ["1", "2"]),
    ],
)
def test_any_ids_of_from_edges_are_written_exactly(ids, kind, values):
    wb.Graph.from_edges(ids[:1], ids[1:], [0.25], directed=True).write("g.parquet")
    assert opened("g.parquet") == {
        "source": (kind, values[:1]),
        "target": (kind, values[1:]),
        "weight": ("double", [0.25]),
    }
    assert pq.read_metadata("g.parquet").metadata == {b"warpblas.directed": b"true"}


def test_awkward_names_come_back_unchanged():
    G = wb.Graph.from_edges(AWKWARD[:-1], AWKWARD[1:])
    edges = {frozenset(pair) for pair in pairwise(AWKWARD)}
    with pytest.warns(UserWarning, match="line break"):
        G.write("g.graphml", **{"<name>": G.ids})
    graph = nx.read_graphml("g.graphml")
    assert dict(graph.nodes("<name>")) == {name: name for name in AWKWARD}
    assert set(map(frozenset, graph.edges)) == edges
    with pytest.warns(UserWarning, match="line break|start or end with a blank"):
        G.write("g.csv")
    assert set(map(frozenset, pd.read_csv("g.csv").to_numpy().tolist())) == edges


@pytest.mark.parametrize("name", ["g.tsv", "g.parquet", "g.graphml"])
@pytest.mark.parametrize(
    "ids",
    [
        ["<a&b>", 'say "hi"', "#tag", "é😀", "a,b", "{c}", "source"],
        [-(2**63), -1, 0, 2**63 - 1],
        [1, 2, 2**64 - 1],
        [-1, 2, 2**100],
        ["007", "08", "9"],
        [",", ";", "|", "word"],
        ["a", "{'a': 1}", "{1: 2}", "caf\ufffd"],
    ],
)
def test_our_reader_finds_the_same_ids(name, ids):
    G = wb.Graph.from_edges(ids, ids[1:] + ids[:1])
    G.write(name)
    back = wb.Graph.read(name)
    assert back.ids.tolist() == G.ids.tolist()
    assert back.adjacency().to_numpy().tolist() == G.adjacency().to_numpy().tolist()


def test_an_edge_that_is_spelled_as_the_header_is_not_lost():
    wb.Graph.from_edges(["source", "a"], ["target", "b"]).write("g.csv")
    assert wb.Graph.read("g.csv").ids.tolist() == ["a", "b", "source", "target"]


def test_blanks_around_a_name_are_kept_or_their_loss_is_named():
    G = wb.Graph.from_edges([" a", "a\xa0"], ["a", "a"])
    for name in ("g.parquet", "g.graphml"):
        G.write(name)
        with pytest.warns(UserWarning, match="differ only"):
            assert wb.Graph.read(name).ids.tolist() == [" a", "a", "a\xa0"]
    for name in ("g.csv", "g.tsv"):
        with pytest.warns(UserWarning, match=r"vertices may merge; a \.parquet"):
            G.write(name)


@pytest.mark.parametrize("name", ["g.csv", "g.parquet", "g.graphml"])
@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (["", "a"], "will not read this file back"),
        (["a", "b\nc"], "will not read this file back"),
        (["7", "7.0"], '"7" and "7.0" spell the same'),
        (["007", "7"], '"007" and "7" spell the same'),
        (["e\u0301", "\xe9"], "spell the same"),
    ],
)
def test_ids_that_would_not_read_back_are_written_exactly_and_named(name, ids, cause):
    with pytest.warns(UserWarning, match=cause):
        wb.Graph.from_edges(ids[:1], ids[1:]).write(name)
    if name == "g.parquet":
        assert opened(name) == {"source": ("string", ids[:1]), "target": ("string", ids[1:])}


@pytest.mark.parametrize(
    ("given", "kind", "values"),
    [
        (np.array([1, 2, 3], np.int8), "int64", [1, 2, 3]),
        (np.arange(6, dtype=np.uint32)[::2], "int64", [0, 2, 4]),
        (np.array([0.5, np.inf, -np.inf], np.float32), "double", [0.5, math.inf, -math.inf]),
        (np.array([0.1, np.nan, 1e300]), "double", [0.1, None, 1e300]),
        (np.array([True, False, True]), "bool", [True, False, True]),
        (np.array(["x", "é", "7"]), "string", ["x", "é", "7"]),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), "int64", [1, None, 3]),
        ([1, 0.5, None], "double", [1.0, 0.5, None]),
        ([None, np.True_, False], "bool", [None, True, False]),
        ([None] * 3, "double", [None] * 3),
        (range(3), "int64", [0, 1, 2]),
        (pd.Series([2**62 + 1, None, 3], dtype="Int64"), "int64", [2**62 + 1, None, 3]),
        (pd.Series(["x", None, "x"], dtype="category"), "string", ["x", None, "x"]),
        (pd.Series([7, 8, 9], index=["a", "b", "c"]), "int64", [7, 8, 9]),
        (pl.Series([2**62 + 1, None, 3]), "int64", [2**62 + 1, None, 3]),
        (pl.Series(["x", None, "y"]), "string", ["x", None, "y"]),
        (pa.array([True, None, False]), "bool", [True, None, False]),
        (pa.chunked_array([[2**62 + 1], [None, 3]]), "int64", [2**62 + 1, None, 3]),
    ],
)
def test_a_column_keeps_its_type_and_its_gaps(given, kind, values):
    path_graph().write("v.parquet", x=given)
    assert opened("v.parquet") == {"vertex": ("string", ["a", "b", "c"]), "x": (kind, values)}
    path_graph().write("g.graphml", x=given)
    found = [value for _, value in nx.read_graphml("g.graphml").nodes("x")]
    assert [(type(it), it) for it in found] == [(type(it), it) for it in values]


@pytest.mark.parametrize("name", ["g.csv", "g.tsv", "g.txt.gz", "g.mtx", "g.graphml", "g.parquet"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weights", [None, [5, 3, 0.1, 2, 1, 7]])
def test_a_written_graph_gives_the_same_answers(name, directed, weights):
    G = wb.Graph.from_edges([1, 1, 2, 3, 4, 2], [2, 2, 3, 3, 1, 1], weights, directed)
    G.write(name)
    back = wb.Graph.read(name)
    assert (back.ids.tolist(), back.directed) == ([1, 2, 3, 4], directed)
    assert back.shortest_paths(1).tolist() == G.shortest_paths(1).tolist()
    assert back.pagerank() == pytest.approx(G.pagerank())
    assert not wb.Graph.read(name, directed=False).directed


def test_a_matrixs_graph_has_each_edge_once_and_its_isolated_vertices():
    G = wb.Graph.from_scipy(np.array([[0, 2, 0], [3, 4, 0], [0, 0, 0]]))
    G.write("g.graphml")
    graph = nx.read_graphml("g.graphml", node_type=int)
    assert (type(graph), list(graph)) == (nx.Graph, [0, 1, 2])
    assert list(graph.edges(data="weight")) == [(0, 1, 2.0), (1, 1, 4.0)]
    with pytest.warns(UserWarning, match="leaves out the vertices") as caught:
        G.write("g.parquet")
    assert caught[0].filename == __file__


def test_an_id_on_both_sides_is_two_nodes(tmp_path):
    (tmp_path / "g").write_text("1 1\n1 2\n")
    G = wb.Graph.read("g", bipartite=True)
    G.write("g.graphml", degree=G.degrees())
    assert dict(nx.read_graphml("g.graphml").nodes(data=True)) == {
        "0:1": {"degree": 2, "bipartite": 0, "label": "1"},
        "1:1": {"degree": 1, "bipartite": 1, "label": "1"},
        "1:2": {"degree": 1, "bipartite": 1, "label": "2"},
    }
    with pytest.warns(UserWarning, match="sides share ids"):
        G.write("g.parquet")
    assert opened("g.parquet") == {"source": ("int64", [1, 1]), "target": ("int64", [1, 2])}


def test_a_csv_guards_formulas_and_says_so_in_pythons_terms(tmp_path):
    with pytest.warns(UserWarning, match=r"leading '.*\.tsv or \.parquet"):
        wb.Graph.from_edges(["=1+2"], ["a"]).write("g.csv")
    assert (tmp_path / "g.csv").read_text() == "source,target\n'=1+2,a\n"


@pytest.mark.parametrize(
    ("name", "columns", "error", "cause"),
    [
        ("g.xlsx", {}, ValueError, r"\.xlsx; name a \.csv"),
        ("g.parquet.gz", {}, ValueError, "drop the .gz"),
        ("g.mtx", {}, ValueError, "whole numbers from 1"),
        ("g.mtx", {"x": [1, 2, 3]}, ValueError, "values for vertices"),
        ("g.csv", {"vertex": [1, 2, 3]}, ValueError, "two columns"),
        ("g.csv", {"x": [1, 2]}, ValueError, "each of the 3 ids"),
        ("g.csv", {"x": "abc"}, ValueError, "each of the 3 ids"),
        ("g.csv", {"x": np.ones((3, 2))}, ValueError, "each of the 3 ids"),
        ("g.csv", {"x": {"a": 1, "b": 2, "c": 3}}, TypeError, "order of G.ids"),
        ("g.csv", {"x": pd.Series([1, 2, 3], ["c", "b", "a"])}, ValueError, "reindex"),
        ("g.csv", {"x": [1, "b", 3]}, TypeError, "int and str"),
        ("g.csv", {"x": np.ones(3, complex)}, TypeError, "complex"),
        ("g.csv", {"x": [0.5, 2**53 + 1, 0]}, ValueError, "as text"),
        ("g.csv", {"x": [-1, 2**63, 0]}, ValueError, "as text"),
        ("g.csv", {"x": ["a", "\ud800", "c"]}, ValueError, "surrogate"),
        ("g.graphml", {"x": [1, 2**63, 0]}, ValueError, "as text"),
        ("g.graphml", {"x": ["a", "b\x01", "c"]}, ValueError, r"U\+0001"),
    ],
)
def test_what_cannot_be_held_is_refused_and_the_old_file_stays(
    tmp_path, name, columns, error, cause
):
    (tmp_path / name).write_text("old")
    with pytest.raises(error, match=cause):
        path_graph().write(name, **columns)
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [(name, "old")]


def test_a_missing_folder_and_unreadable_weights_are_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        path_graph().write(tmp_path / "nowhere" / "g.csv")
    (tmp_path / "g").write_text("from,to,weight\na,b,1\nb,c,\n")
    with pytest.raises(ValueError, match="weights=False"):
        wb.Graph.read("g").write("g.csv")


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float32", "float64"])
def test_a_matrix_reads_back_with_its_type(engine, dtype):
    given = np.array([[0, 1.1, 0], [3, 0, 0]]).astype(dtype)
    A = wb.apply(wb.Matrix(scipy.sparse.csr_array(given)), "identity")
    A.T.write("a.mtx.gz")
    back = wb.Matrix.read("a.mtx.gz")
    assert (back.dtype, back.nnz, back.to_numpy().tolist()) == (dtype, 2, given.T.tolist())
    assert np.array_equal(scipy.io.mmread("a.mtx.gz").toarray().astype(dtype), given.T)


def test_scipys_matrix_is_read_as_any_type_that_holds_it(tmp_path):
    scipy.io.mmwrite("a.mtx", scipy.sparse.coo_array([[0, 300], [300, 1]]))
    A = wb.Matrix.read(tmp_path / "a.mtx", dtype="float32")
    assert (A.dtype, A.to_numpy().tolist()) == ("float32", [[0, 300], [300, 1]])
    with pytest.raises(ValueError, match="300"):
        wb.Matrix.read("a.mtx", dtype="int8")
    with pytest.raises(FileNotFoundError):
        wb.Matrix.read("absent.mtx")
    with pytest.raises(ValueError, match=r"name a \.mtx"):
        A.write("a.parquet")
