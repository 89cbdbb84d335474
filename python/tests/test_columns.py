"""Graphs from columns and matrices of every kind, against plain Python."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
import warpblas as wb
from hypothesis import given
from hypothesis import strategies as st


def assert_has_rows(graph, source, target):
    """For a directed graph."""
    ids = sorted({*source, *target})
    assert graph.ids.tolist() == ids
    rows, columns, _ = graph.adjacency().to_entries()
    assert {(ids[i], ids[j]) for i, j in zip(rows, columns)} == set(zip(source, target))


def chunked(values, kind):
    """With an empty chunk, and one that does not start where its buffers do."""
    whole = pa.array(values, kind)
    return pa.chunked_array([whole[:1], whole[:0], whole[1:]])


def with_unused(values):
    return pd.Categorical(values, categories=["unused", *dict.fromkeys(values)])


def two_dictionaries(values):
    halves = values[: len(values) // 2], values[len(values) // 2 :]
    return pa.chunked_array([pa.array(half, pa.string()).dictionary_encode() for half in halves])


def in_records(kind):
    """A field of packed records, as `DataFrame.to_records` makes them."""
    return lambda ids: np.array([(it, True) for it in ids], [("id", kind), ("flag", bool)])["id"]


NAME_COLUMNS = [
    list,
    lambda it: np.array(it, object),
    lambda it: np.array(it, np.dtypes.StringDType()),
    lambda it: np.array(it[::-1], object)[::-1],
    in_records(object),
    lambda it: pd.Series(it, dtype=object),
    lambda it: pd.Series(it, dtype="string[pyarrow]"),
    lambda it: pd.Series(it, dtype="string[python]"),
    lambda it: pd.Index(it, dtype="string[pyarrow]"),
    with_unused,
    two_dictionaries,
    lambda it: pa.array(it, pa.string()),
    lambda it: pa.array(it, pa.string_view()),
    lambda it: chunked(it, pa.large_string()),
    lambda it: pl.Series(it, dtype=pl.String),
    lambda it: pl.Series(it, dtype=pl.Categorical),
]
INTEGER_COLUMNS = [
    list,
    lambda it: np.array(it, "i8"),
    lambda it: np.array(it, ">i8"),
    lambda it: np.array([(id_, 0) for id_ in it], "i8").reshape(-1, 2)[:, 0],
    in_records("i8"),
    in_records(object),
    lambda it: pd.Series(it, dtype="int64"),
    lambda it: pd.Series(it, dtype="Int64"),
    lambda it: pd.Series(it, dtype="int64").astype("category"),
    lambda it: chunked(it, pa.int64()),
    lambda it: pl.Series(it, dtype=pl.Int64),
]
# Long ones tie in the bytes by which the sort first tries.
NAMES = st.builds(
    str.__add__,
    st.sampled_from(["", "https://example.org/a/long/way/"]),
    st.text("aé0\U0001f600 ", max_size=3),
)
INTEGERS = st.sampled_from(
    [
        st.integers(0, 9),
        st.integers(-20, 20),
        st.integers(10**15, 10**15 + 30),
        st.integers(-(2**63), 2**63 - 1),
        st.sampled_from([-(2**63), -1, 0, 2**32 - 1, 2**32, 2**63 - 1]),
    ]
)


def columns_of(ids):
    return st.lists(st.tuples(ids, ids)).map(lambda it: ([u for u, _ in it], [v for _, v in it]))


def on_card(values):
    """A result, which lies on the device of the engine of the moment."""
    return wb.ewise_add(values, values, "max")


@pytest.mark.parametrize("first", NAME_COLUMNS)
@given(columns_of(NAMES), st.sampled_from(NAME_COLUMNS))
def test_names_come_in_any_column(first, columns, second):
    source, target = columns
    assert_has_rows(wb.Graph.from_edges(first(source), second(target), directed=True), *columns)


@pytest.mark.parametrize("first", INTEGER_COLUMNS)
@given(INTEGERS.flatmap(columns_of), st.sampled_from(INTEGER_COLUMNS))
def test_integers_come_in_any_column(first, columns, second):
    source, target = columns
    assert_has_rows(wb.Graph.from_edges(first(source), second(target), directed=True), *columns)


@pytest.mark.parametrize(
    "column", [pd.period_range("2020", periods=2, freq="M"), pd.MultiIndex.from_tuples([(1, 2)])]
)
def test_periods_and_pairs_are_no_ids(column):
    with pytest.raises(ValueError, match="a name or a number"):
        wb.Graph.from_edges(column, column)


@pytest.mark.parametrize("form", [np.array, pa.array, pl.Series, on_card])
@pytest.mark.parametrize("kind", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
@pytest.mark.usefixtures("engine")
def test_every_integer_type_keeps_its_extremes(form, kind):
    source = [int(np.iinfo(kind).max), 1, int(np.iinfo(kind).min)]
    for target in ([1, 2, 1], [1, -1, 1]):
        columns = form(np.array(source, kind)), form(np.array(target, "i1"))
        assert_has_rows(wb.Graph.from_edges(*columns, directed=True), source, target)


@pytest.mark.parametrize("scale", [1, 3, 2**45 + 1])
@pytest.mark.usefixtures("engine")
def test_long_columns_of_integers(scale):
    """These are cut into several tasks, and a device that has started sorts them."""
    source, target = np.random.default_rng(1).integers(-400, 400, (2, 33_000)) * scale
    graph = wb.Graph.from_edges(source, chunked(target, pa.int64()), directed=True)
    assert_has_rows(graph, source.tolist(), target.tolist())


@pytest.mark.parametrize("form", [list, with_unused, two_dictionaries, pl.Series])
def test_long_columns_of_names(form):
    numbers = np.random.default_rng(1).integers(0, 40_000, (2, 70_000))
    source, target = ([f"user_{number}" for number in side] for side in numbers)
    assert_has_rows(wb.Graph.from_edges(form(source), form(target), directed=True), source, target)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ([0.5, 2.0], [2, 3]),
        ([2**80, 1], [1, -1]),
        (np.array([1e19, 1]), [1, 2]),
        (["a\ud800", "b"], ["b", "c"]),
        (["a", "a\0"], ["a\0\0", ""]),
        (["é", "e\u0301"], ["7", "07"]),
    ],
)
def test_rare_ids_keep_their_values(source, target):
    assert_has_rows(wb.Graph.from_edges(source, target, directed=True), source, target)


@pytest.mark.parametrize(
    "column",
    [
        ["a", "b", None],
        [1, 2, None],
        [1, 2, pd.NA],
        np.array([1, 2, np.nan]),
        np.ma.masked_array([1, 2, 3], [False, False, True]),
        pd.Series(["a", "b", None], index=[7, 8, 9]),
        pd.Series(["a", "b", np.nan], dtype=object),
        pd.Series([1, 2, None], dtype="Int64"),
        pd.Series([1, 2, None], dtype="Float64"),
        pd.Categorical(["a", "b", None]),
        pd.Categorical([1, 2, None]),
        chunked([1, 2, None], pa.int8()),
        chunked([1, 2, None], pa.float32()),
        pa.DictionaryArray.from_arrays([1, 1, 0], [None, "a"]),
        pl.Series(["a", "b", None]),
        wb.Vector.from_entries(3, [0, 1], [5, 6]),
    ],
)
def test_a_missing_id_is_named_by_its_row(column):
    with pytest.raises(ValueError, match="row 2 of target is missing"):
        wb.Graph.from_edges([1, 2, 3], column)


def test_wrong_columns():
    offsets = pa.py_buffer(np.array([0, 1], "i4"))
    not_text = pa.Array.from_buffers(pa.string(), 1, [None, offsets, pa.py_buffer(b"\xff")])
    outside = pa.DictionaryArray.from_arrays([0, 5], ["a"], safe=False)
    for error, words, columns in [
        (ValueError, "not UTF-8", (not_text, ["a"])),
        (ValueError, "outside its dictionary", (outside, ["a", "b"])),
        (ValueError, "one length", (pa.array(["a"]), ["a", "b"])),
        (ValueError, "one length", (pl.DataFrame({"a": [1], "b": [2]}), [1])),
        (ValueError, "one is b'a'", ([b"a"], [b"b"])),
        (TypeError, "all names or all numbers", (pa.array(["1"]), pa.array([1]))),
    ]:
        with pytest.raises(error, match=words):
            wb.Graph.from_edges(*columns)


def test_pandas_needs_no_pyarrow():
    program = """
import sys; sys.modules["pyarrow"] = None
import pandas as pd, warpblas as wb
rows = pd.DataFrame({"u": ["b", "a"], "v": pd.Categorical(["c", "b"])})
assert wb.Graph.from_edges(rows.u, rows.v).ids.tolist() == ["a", "b", "c"]
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def assert_alike(ours, theirs):
    source = theirs.ids[0]
    for graph in (ours, pickle.loads(pickle.dumps(ours))):
        assert graph.ids.tolist() == theirs.ids.tolist()
        assert graph.stats() == pytest.approx(theirs.stats())
        assert graph.adjacency().to_numpy(-9).tolist() == theirs.adjacency().to_numpy(-9).tolist()
        assert graph.components().tolist() == theirs.components().tolist()
        assert graph.shortest_paths(source).tolist() == theirs.shortest_paths(source).tolist()
        assert graph.pagerank(rounds=3) == pytest.approx(theirs.pagerank(rounds=3))


@pytest.mark.usefixtures("card")
@given(INTEGERS.flatmap(columns_of).filter(lambda it: it[0]), st.booleans(), st.booleans())
def test_columns_on_a_device_give_the_same_graph(columns, directed, is_weighted):
    weights = np.arange(1.0, len(columns[0]) + 1) if is_weighted else None
    there = [it if it is None else on_card(np.array(it)) for it in (*columns, weights)]
    assert there[0].device != "cpu"
    ours = wb.Graph.from_edges(*there, directed)
    with wb.Engine("cpu"):
        theirs = wb.Graph.from_edges(*columns, weights, directed)
    assert_alike(ours, theirs)


@pytest.mark.usefixtures("card")
@given(
    st.dictionaries(st.tuples(*[st.integers(0, 5)] * 2), st.integers(0, 3)),
    st.sampled_from([(6, "dense"), (6, "sparse"), (6, "ones"), (300, "sparse")]),
    st.booleans(),
)
def test_a_matrix_on_a_device_gives_the_same_graph(entries, form, directed):
    side, kind = form
    places = np.array(list(entries), int).reshape(-1, 2).T
    values = np.array([kind == "ones" or it for it in entries.values()], "f4")
    matrix = sp.coo_array((values, tuple(places)), (side, side))
    matrix = matrix.toarray() if kind == "dense" else matrix
    ours = wb.Graph.from_scipy(on_card(wb.Matrix(matrix)).T, directed)
    assert_alike(ours, wb.Graph.from_scipy(matrix.T, directed))


@pytest.mark.usefixtures("engine")
def test_bad_weights_in_a_matrix_are_found_where_it_is():
    for bad in (np.nan, np.inf):
        with pytest.raises(ValueError, match="finite"):
            wb.Graph.from_scipy(on_card(np.array([[0, bad], [1, 0]])))
    looped = wb.Graph.from_scipy(on_card(np.array([[0, 1], [0, -1]])), directed=True)
    with pytest.raises(wb.NegativeCycleError):
        looped.shortest_paths(0)
    with pytest.raises(ValueError, match="negative"):
        looped.pagerank()


def test_a_graph_stays_on_the_device_that_made_it():
    engine = wb.Engine("emulator")
    with engine:
        graph = wb.Graph.from_edges(on_card([5, 7]), on_card([7, 9]))
    assert engine.device_bytes > 0
    assert graph.adjacency().device == "emulator"
    with wb.Engine("cpu"):
        assert graph.bfs(5).tolist() == [0, 1, 2]
    del graph
    assert engine.device_bytes == 0


def test_tensors_may_change_once_the_graph_is_made(device):
    torch = pytest.importorskip("torch")
    edge_index = torch.tensor([[30, 10], [10, 20]], device=device)
    weights = torch.tensor([0.5, 2], dtype=torch.float64, device=device)
    dense = torch.diag(weights, 1)
    graphs = [
        wb.Graph.from_edges(*edge_index),
        wb.Graph.from_edges(edge_index.T.contiguous()[:, 0], [10, 20], weights),
        wb.Graph.from_scipy(dense),
        wb.Graph.from_scipy(dense.to_sparse_csr()),
    ]
    for tensor in (edge_index, weights, dense):
        tensor.zero_()
    distances = [graph.shortest_paths(graph.ids[0]).tolist() for graph in graphs]
    assert distances == [[0, 1, 1], [0, 2, 0.5], [0, 0.5, 2.5], [0, 0.5, 2.5]]
