"""Parquet and GraphML that other libraries write give the same graph as their text."""

import datetime
import decimal
import json
import uuid

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import warpblas as wb


def meaning(path, **choices):
    graph = wb.Graph.read(path, **choices)
    return graph.ids.tolist(), graph.directed, graph.pagerank().tolist()


@pytest.fixture(params=["numbers", "hashes", "names"])
def edges(request):
    random = np.random.default_rng(25)
    ids = {
        "numbers": np.arange(900),
        "hashes": random.integers(-(2**62), 2**62, 900),
        "names": np.array([f"üser {at}" for at in range(900)], object),
    }[request.param]
    source, target = random.choice(ids, (2, 3000))
    weight = random.integers(1, 99, 3000) / 4
    return pd.DataFrame({"weight": weight, "target": target, "note": "a, b", "source": source})


@pytest.fixture
def expected(edges, tmp_path):
    edges.to_csv(tmp_path / "g.csv", index=False)
    return meaning(tmp_path / "g.csv", directed=True)


def test_pyarrow_s_files_give_the_graph_of_their_text(edges, expected, tmp_path):
    table = pa.Table.from_pandas(edges)
    is_text = not pa.types.is_integer(table["source"].type)
    deltas = ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"] if is_text else ["DELTA_BINARY_PACKED"]
    small = {"row_group_size": 1100, "write_batch_size": 50, "data_page_size": 300}
    ways = [
        {},
        {**small, "dictionary_pagesize_limit": 800},
        {**small, "write_page_checksum": True, "write_page_index": True, "version": "1.0"},
    ]
    for version in ("1.0", "2.0"):
        paged = {**small, "data_page_version": version}
        ways += [{**paged, "compression": it} for it in ("none", "gzip", "zstd", "lz4")]
        for delta in deltas:
            encodings = {"source": delta, "target": delta, "weight": "BYTE_STREAM_SPLIT"}
            ways.append({**paged, "use_dictionary": False, "column_encoding": encodings})
    for way in ways:
        pq.write_table(table, tmp_path / "g", **way)
        assert meaning(tmp_path / "g", directed=True) == expected, way


def test_polars_and_pandas_files_give_the_graph_of_their_text(edges, expected, tmp_path):
    path = tmp_path / "g"
    frame = pl.from_pandas(edges)
    frame.write_parquet(path)
    assert meaning(path, directed=True) == expected
    frame.cast({"source": pl.String}).cast({"source": pl.Categorical}).write_parquet(
        path, row_group_size=700
    )
    assert meaning(path, directed=True) == expected
    for variant in (edges.astype({"target": "category"}), edges.set_index(["source", "target"])):
        variant.to_parquet(path)
        assert meaning(path, directed=True) == expected


def test_a_partitioned_folder_keeps_the_column_in_its_names(tmp_path):
    table = pa.table({"src": ["a/b", "a/b", "ü c"], "dst": ["ü c", "d", "d"], "weight": [1, 7, 2]})
    pq.write_table(table, tmp_path / "whole")
    pq.write_to_dataset(table, tmp_path / "arrow", partition_cols=["src"])
    pl.from_arrow(table).write_parquet(tmp_path / "polars", partition_by="dst")
    for folder in ("arrow", "polars"):
        (tmp_path / folder / "_SUCCESS").touch()
        assert meaning(tmp_path / folder) == meaning(tmp_path / "whole")
    (tmp_path / "empty").mkdir()
    with pytest.raises(IsADirectoryError, match="no Parquet files"):
        wb.Graph.read(tmp_path / "empty")


@pytest.mark.parametrize(
    ("column", "ids"),
    [
        (pa.array([1, 255], pa.uint8()), [1, 255]),
        (pa.array([-3, 5], pa.int16()), [-3, 5]),
        (pa.array([1, 2**64 - 1], pa.uint64()), [1, 2**64 - 1]),
        (pa.array([1.0, 2.0]), [1, 2]),
        (pa.array([decimal.Decimal(-4), decimal.Decimal(9)], pa.decimal256(60, 2)), [-4, 9]),
        (pa.array(["02134", "10001"], pa.large_string()), ["02134", "10001"]),
        (pa.array([uuid.UUID(int=10).bytes] * 2, pa.uuid()), [str(uuid.UUID(int=10))]),
    ],
)
def test_ids_keep_their_values(column, ids, tmp_path):
    others = {"tags": [[1], []], "at": [datetime.date(2020, 1, 1)] * 2, "no": [None] * 2}
    pq.write_table(pa.table({**others, "src": column, "dst": column[::-1]}), tmp_path / "g")
    graph = wb.Graph.read(tmp_path / "g")
    assert graph.ids.tolist() == ids
    assert graph.shortest_paths(ids[0]).tolist() == list(range(len(ids)))


@pytest.mark.parametrize("index", [["payé", "payee"], ["payé"]])
def test_a_named_index_comes_first_as_in_the_frame(index, tmp_path):
    rows = {"payé": [1, 1, 2], "payee": [2, 3, 3], "amount": [50, 60, 70], "count": [1, 2, 2]}
    pd.DataFrame(rows).set_index(index).to_parquet(tmp_path / "g")
    graph = wb.Graph.read(tmp_path / "g", directed=True, weights="amount")
    assert graph.ids.tolist() == [1, 2, 3]
    assert graph.shortest_paths(1).tolist() == [0, 50, 60]


def test_the_index_of_a_filtered_frame_is_no_weight(tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [2, 3, 4]}, index=[9, 4, 7])
    frame.to_parquet(tmp_path / "g")
    assert wb.Graph.read(tmp_path / "g").shortest_paths(1).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("columns", "way", "cause"),
    [
        ({"src": [1, 2, None], "dst": [2, 3, 4]}, {}, 'row 3: the id in column 1 ."src". is null'),
        ({"src": [b"\xff"], "dst": [b"a"]}, {}, "row 1: .* not UTF-8"),
        ({"src": [[1]], "dst": [2]}, {}, r"nested values; .* columns=\(A, B\)"),
        ({"src": [1], "dst": [2]}, {"compression": "brotli"}, "Brotli"),
    ],
)
def test_what_cannot_be_read_is_named(columns, way, cause, tmp_path):
    pq.write_table(pa.table(columns), tmp_path / "g", **way)
    with pytest.raises(ValueError, match=cause):
        wb.Graph.read(tmp_path / "g")


def test_a_changed_value_fails_its_checksum(tmp_path):
    path = tmp_path / "g"
    table = pa.table({"src": ["Ann"], "dst": ["Bob"]})
    pq.write_table(table, path, compression="none", write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(b"Ann", b"Amy"))
    with pytest.raises(ValueError, match="checksum"):
        wb.Graph.read(path)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("name", ["g.graphml", "g.graphml.gz"])
def test_networkx_s_graphml_gives_the_graph_of_its_text(kind, name, tmp_path):
    graph = kind(nx.les_miserables_graph())
    graph.add_edge("Zoë & <co>", "Valjean", weight=0.5)
    graph.add_edge("Valjean", "Valjean", weight=2)
    graph.add_edge("Valjean", "Javert", weight=3.25)
    nx.to_pandas_edgelist(graph).to_csv(tmp_path / "g.csv", index=False)
    nx.write_graphml(graph, tmp_path / name)
    assert meaning(tmp_path / name) == meaning(tmp_path / "g.csv", directed=graph.is_directed())

    graph.add_node("alone", weight=5)
    nx.write_graphml(graph, tmp_path / name, encoding="iso-8859-1", named_key_ids=False)
    assert wb.Graph.read(tmp_path / name).ids.tolist() == sorted(graph)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", ["ours.parquet", "ours.graphml"])
def test_our_own_files_read_back(name, directed, edges, tmp_path):
    edges.to_csv(tmp_path / "g.csv", index=False)
    wb.Graph.read(tmp_path / "g.csv", directed=directed).write(tmp_path / name)
    ids, is_directed, ranks = meaning(tmp_path / "g.csv", directed=directed)
    assert meaning(tmp_path / name) == (ids, is_directed, pytest.approx(ranks))
    assert not wb.Graph.read(tmp_path / name, directed=False).directed


def write_json(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))


@pytest.mark.parametrize("write", [nx.write_gexf, nx.write_gml, nx.write_pajek, write_json])
def test_a_suggested_conversion_keeps_direction_weights_and_isolated_vertices(
    write, tmp_path, monkeypatch
):
    graph = nx.DiGraph()
    graph.add_nodes_from(range(4))
    graph.add_weighted_edges_from([(0, 1, 2.5), (1, 2, 4), (2, 0, 1)])
    if write is nx.write_gml:
        graph.edges[0, 1]["graphics"] = {"width": 3}
    write(graph, tmp_path / "g")
    with pytest.raises(ValueError, match="NetworkX: ") as refusal:
        wb.Graph.read(tmp_path / "g")
    monkeypatch.chdir(tmp_path)
    names = {"nx": nx, "json": json, "FILE": "g", "KEY_OF_THE_EDGES": "links"}
    exec(str(refusal.value).split("NetworkX: ")[1], names)  # noqa: S102
    assert wb.Graph.read("graph.graphml").shortest_paths(0).tolist() == [0, 2.5, 6.5, np.inf]
