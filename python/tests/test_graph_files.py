"""`Graph.read`: a file means what it says, before and after pickling."""

import os
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import warpblas as wb


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments, **named):
        (tmp_path / "g").write_bytes(text if isinstance(text, bytes) else text.encode())
        return wb.Graph.read(tmp_path / "g", *arguments, **named)

    return read


def with_pickled(graph):
    return [pickle.loads(pickle.dumps(graph)), graph]


@pytest.mark.usefixtures("engine")
def test_direction_and_weights_follow_the_file(read):
    text = "# Directed graph\nsource,target,weight\na,b,10\nb,c,10\na,c,100\n"
    for named, distances in [
        ({}, [np.inf, 0, 10]),
        ({"directed": False}, [10, 0, 10]),
        ({"weights": False}, [np.inf, 0, 1]),
    ]:
        for graph in with_pickled(read(text, **named)):
            assert graph.shortest_paths("b").tolist() == distances
    assert read("0 -> 0\n0 -> 1\n0 <- 1\n").pagerank() == pytest.approx([0.649123, 0.350877], 1e-5)


@pytest.mark.parametrize(
    ("name", "last", "failing"),
    [
        ("weight", "", ["shortest_paths", "pagerank", "adjacency"]),
        ("weight", "-1", ["pagerank"]),
        ("km", "5", ["shortest_paths"]),
    ],
)
def test_only_a_measure_that_uses_weights_raises_their_fault(read, name, last, failing):
    text = f"source,target,{name}\na,b,1\nb,c,1\nc,a,{last}\n"
    for graph in with_pickled(read(text, directed=True)):
        assert (graph.triangles(), graph.bfs("a").tolist()) == (1, [0, 1, 2])
        for measure, arguments in [("shortest_paths", ["a"]), ("pagerank", []), ("adjacency", [])]:
            if measure in failing:
                with pytest.raises(ValueError, match="g:4: .*weights=False"):
                    getattr(graph, measure)(*arguments)
            else:
                assert getattr(graph, measure)(*arguments).shape[0] == 3


@pytest.mark.parametrize(
    ("text", "ids", "spellings"),
    [
        ("00123,00456\n", ["00123", "00456"], [456, "456", "00456", 456.0]),
        ("1 30\n", [1, 30], [30, "30", "030", np.int32(30)]),
        ("-1 7.0\n", [-1, 7], [7, "7.0"]),
        ("a,é\n", ["a", "é"], ["é", "e\u0301"]),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 0\n", [1, 2], [2, "2"]),
    ],
)
def test_ids_are_given_back_as_spelled_and_found_by_value(read, text, ids, spellings):
    for graph in with_pickled(read(text)):
        assert [graph.bfs(id_)[1] for id_ in spellings] == [0] * len(spellings)
        assert graph.ids.tolist() == ids
        for stranger in ("nobody", "nan", 4, None, (0, 1)):
            with pytest.raises(KeyError):
                graph.bfs(stranger)


def test_the_sides_of_a_bipartite_graph_can_be_told_apart(read):
    for graph in with_pickled(read("1 1\n2 1\n2 5\n", bipartite=True)):
        assert dict(zip(graph.ids, graph.degrees())) == {(0, 1): 1, (0, 2): 2, (1, 1): 2, (1, 5): 1}
        assert [graph.bfs(id_).argmin() for id_ in [*graph.ids, 1, 5]] == [0, 1, 2, 3, 0, 3]
    assert read("1 x\n2 x\n", bipartite=True).ids.tolist() == [1, 2, "x"]


@pytest.mark.parametrize(
    ("text", "argument", "settled"),
    [
        ("007,1\n7,2\n", 'ids="text"', {"ids": "text"}),
        (b"Jos\xe9,Ann\n", 'encoding="windows-1252"', {"encoding": "latin-1"}),
        ("0 0 1 2.5\n1 1 2 1.5\n2 0 2 4.0\n", "columns=(2, 3)", {"columns": (2, 3)}),
        ("person,friend\nAnn,Bob\n", "header=True or header=False", {"header": True}),
        ("userId,movieId\n1,2\n", "bipartite=True", {"bipartite": True}),
    ],
)
def test_a_refusal_names_an_argument_and_no_flag(read, text, argument, settled):
    with pytest.raises(ValueError, match=re.escape(argument)) as caught:
        read(text)
    assert "--" not in str(caught.value)
    assert read(text, **settled).stats()["edges"] > 0


def test_a_message_quotes_the_file_as_it_is(read):
    with pytest.raises(ValueError, match='"--header"'):
        read("a,b\nb,c\n--header\n")


@pytest.mark.parametrize(
    "named", [{"directed": "w"}, {"header": 0}, {"bipartite": "no"}, {"weights": True}]
)
def test_an_argument_of_another_type_is_not_taken_for_true(read, named):
    with pytest.raises(TypeError, match=next(iter(named))):
        read("1 2\n", **named)
    with pytest.raises(TypeError, match="directed"):
        read("1 2\n", "w")
    with pytest.raises(TypeError, match="directed"):
        wb.Graph.from_scipy(np.eye(2), "w")


@pytest.mark.parametrize("has_writer", [False, True])
def test_ctrl_c_stops_a_wait_for_a_pipe(tmp_path, has_writer):
    os.mkfifo(tmp_path / "pipe")
    writer = os.open(tmp_path / "pipe", os.O_RDWR) if has_writer else None
    program = (
        "import os, signal, threading, warpblas as wb; read = wb.Graph.read\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start(); read('pipe')"
    )
    call = [sys.executable, "-c", program]
    ended = subprocess.run(call, cwd=tmp_path, capture_output=True, timeout=120, check=False)
    assert ended.returncode == -signal.SIGINT and b"KeyboardInterrupt" in ended.stderr
    if writer is not None:
        os.close(writer)


def test_pickles_of_version_1_load():
    graphs = pickle.loads((Path(__file__).parent / "stored/graphs-1.pickle").read_bytes())
    assert graphs["file"].shortest_paths(1).tolist() == [0, 0.5, 4.5]
    assert graphs["sides"].ids.tolist() == [1, 2, 3, 2, 3]
    assert graphs["names"].shortest_paths("c").tolist() == [5, 3, 0]
    assert graphs["matrix"].shortest_paths(2).tolist() == [4, 2, 0]
