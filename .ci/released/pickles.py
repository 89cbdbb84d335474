"""Checks that a release's pickles open, and give the answers that they gave in that release.

pickles.py write FILE    with the release's own wheel installed
pickles.py check FILE    with today's
"""

import argparse
import pickle
import tempfile
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import warpblas as wb

TYPES = ["bool", "int8", "uint16", "int32", "uint64", "float32", "float64"]


def read(text: str, **options: Any) -> wb.Graph:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edges.csv"
        path.write_text(text)
        return wb.Graph.read(path, **options)


def arrays() -> dict[str, Any]:
    made: dict[str, Any] = {}
    for dtype in TYPES:
        values = np.array([3, 0, 1], dtype)
        made[f"full {dtype} matrix"] = wb.Matrix(np.array([values, values[::-1]]))
        made[f"sparse {dtype} matrix"] = wb.Matrix.from_entries(
            (2, 5), [0, 0, 1], [1, 4, 2], values
        )
        made[f"full {dtype} vector"] = wb.Vector(values)
        made[f"sparse {dtype} vector"] = wb.Vector.from_entries(9, [1, 4, 8], values)
    made["transpose"] = made["sparse int32 matrix"].T
    made["empty matrix"] = wb.Matrix.from_entries((3, 4), [], [], [])
    made["mask of entries"] = made["sparse int32 vector"].S
    made["complement of a mask"] = ~made["sparse int32 vector"].V
    return made


def graphs() -> dict[str, Any]:
    sources = [30, 10, 20, 20, 10]
    targets = [10, 20, 30, 40, 20]
    weights = [1.0, 2.0, 4.0, 0.5, 3.0]
    roads = "source,target,km\nann,bob,1\nbob,cy,2\ncy,ann,4\ncy,di,0.5\n"
    # NetworkX pickles its cache, which a call on our backend has filled.
    club = nx.karate_club_graph()
    nx.pagerank(club, backend="warpblas")
    return {
        "graph of numbers": wb.Graph.from_edges(sources, targets),
        "graph with weights": wb.Graph.from_edges(sources, targets, weights),
        "directed graph": wb.Graph.from_edges(sources, targets, weights, directed=True),
        "graph of names": wb.Graph.from_edges(["a", "b", "c"], ["b", "c", "a"]),
        "graph of a matrix": wb.Graph.from_scipy(
            wb.Matrix.from_entries((3, 3), [0, 1, 1], [1, 0, 2], [5.0, 2.0, 1.0])
        ),
        "graph of a file": read(roads, weights="km"),
        "directed graph of a file": read("source,target\n7,5\n5,9\n9,7\n2,7\n", directed=True),
        "graph of NetworkX's": club,
    }


def answers(sample: Any) -> Any:
    """What a sample says of itself, as plain Python values."""
    if isinstance(sample, wb.Graph):
        first = sample.ids[0]
        return {
            "ids": sample.ids.tolist(),
            "directed": sample.directed,
            "triangles": sample.triangles(),
            "hops": sample.bfs(first).tolist(),
            "distances": sample.shortest_paths(first).tolist(),
            "ranks": sample.pagerank().round(4).tolist(),
            "adjacency": answers(sample.adjacency()),
        }
    if isinstance(sample, nx.Graph):
        ranks = nx.pagerank(sample, backend="warpblas")
        return sorted(ranks, key=ranks.get)[-3:], nx.triangles(sample, backend="warpblas")
    if isinstance(sample, wb.Mask):
        return answers(wb.apply(np.arange(9), "identity", mask=sample))
    entries = [part.tolist() for part in sample.to_entries()]
    return type(sample).__name__, sample.shape, str(sample.dtype), entries


def write(path: Path) -> None:
    samples = arrays() | graphs()
    stored = {name: (pickle.dumps(sample), answers(sample)) for name, sample in samples.items()}
    path.write_bytes(pickle.dumps(stored))


def check(path: Path) -> None:
    stored = pickle.loads(path.read_bytes())
    for name, (pickled, expected) in stored.items():
        try:
            found = answers(pickle.loads(pickled))
        except Exception as error:
            raise AssertionError(f"the release's {name} no longer works") from error
        assert found == expected, f"the release's {name} gave {expected}, and now gives {found}"
    print(f"{len(stored)} pickles of the release give its answers")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verb", choices=["write", "check"])
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    action = write if arguments.verb == "write" else check
    action(arguments.file)
