#!/usr/bin/env python3
"""Compares the command's algorithms with igraph's, on each graph in a folder.

The command reads each file, and igraph gets the edges that it writes back. Direction and weights are
then made up for them. Needs `pip install igraph`. The exit status is 1 if a result differs.
"""

import argparse
import csv
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import igraph

Table = list[list[str]]
Comparison = tuple[str, dict[Any, float], dict[Any, float]]

# `recommend` is checked for about this many vertices.
SAMPLED = 40


class Command:
    def __init__(self, path: Path, backend: str) -> None:
        self.start = [str(path), "--backend", backend]

    def table(self, *arguments: object) -> Table:
        line = [*self.start, *map(str, arguments), "-o", "-"]
        text = subprocess.run(line, capture_output=True, text=True, check=True).stdout
        return list(csv.reader(text.splitlines(), delimiter="\t"))[1:]

    def column(self, *arguments: object, at: int = 1) -> dict[Any, float]:
        return {int(row[0]): float(row[at]) for row in self.table(*arguments)}


def finite(values: list[float]) -> dict[Any, float]:
    return {vertex: value for vertex, value in enumerate(values) if math.isfinite(value)}


def with_direction(command: Command, file: Path, graph: Any) -> Iterator[Comparison]:
    flags = ["--directed"] if graph.is_directed() else []
    source = graph.es[0].source
    steps = graph.distances(source)[0]
    lengths = graph.distances(source, weights="weight")[0]
    yield "bfs", command.column("bfs", file, "--source", source, *flags), finite(steps)
    found = command.column("shortest-paths", file, "--source", source, *flags)
    yield "shortest-paths", found, finite(lengths)
    found = command.column("pagerank", file, "--unweighted", *flags)
    yield "pagerank", found, finite(graph.pagerank())
    near = graph.personalized_pagerank(reset_vertices=[source], weights="weight")
    found = command.column("pagerank", file, "--restart", source, *flags)
    yield "pagerank --restart", found, finite(near)


def best_scores(graph: Any, vertex: int, score: str) -> list[float]:
    others = graph.neighborhood(vertex, order=2, mindist=2)
    if score == "jaccard":
        scores = graph.similarity_jaccard(pairs=[(vertex, it) for it in others], loops=False)
    else:
        measure = graph.cocitation if score == "common" else graph.similarity_inverse_log_weighted
        row = measure([vertex])[0]
        scores = [row[other] for other in others]
    return sorted(scores, reverse=True)[:10]


def without_direction(command: Command, file: Path, graph: Any) -> Iterator[Comparison]:
    parts = sorted(graph.connected_components(), key=lambda part: (-len(part), min(part)))
    numbers: dict[Any, float] = {vertex: at for at, part in enumerate(parts) for vertex in part}
    yield "components", command.column("components", file), numbers
    yield "cores", command.column("cores", file), finite(graph.coreness())
    clustering = graph.transitivity_local_undirected(mode="zero")
    yield "stats: degree", command.column("stats", file), finite(graph.degree())
    yield "stats: clustering", command.column("stats", file, at=5), finite(clustering)

    sample = range(0, graph.vcount(), graph.vcount() // SAMPLED + 1)
    listed = file.with_suffix(".for")
    listed.write_text("".join(f"{vertex}\n" for vertex in sample))
    for score in "jaccard", "adamic-adar", "common":
        rows = command.table("recommend", file, "--for", listed, "--score", score)
        best = [it for vertex in sample for it in best_scores(graph, vertex, score)]
        yield f"recommend {score}", finite([float(row[2]) for row in rows]), finite(best)


def compare(command: Command, original: Path, scratch: Path) -> Iterator[Comparison]:
    numbers: dict[str, int] = {}
    rows = command.table("triangles", original, "--per-edge")
    edges = [[numbers.setdefault(id, len(numbers)) for id in row[:2]] for row in rows]
    arcs = [(v, u) if at % 3 == 2 else (u, v) for at, (u, v) in enumerate(edges)]
    weights = [(at * 37 % 101 + 1) / 8 for at in range(len(arcs))]
    file = scratch / "edges.csv"
    lines = (f"{u},{v},{weight}\n" for (u, v), weight in zip(arcs, weights, strict=True))
    file.write_text("source,target,weight\n" + "".join(lines))
    for is_directed in True, False:
        graph = igraph.Graph(arcs, directed=is_directed, edge_attrs={"weight": weights})
        yield from with_direction(command, file, graph)
    yield from without_direction(command, file, graph)


def agree(ours: dict[Any, float], theirs: dict[Any, float]) -> bool:
    return ours.keys() == theirs.keys() and all(abs(ours[at] - theirs[at]) <= 1e-8 for at in ours)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--warpblas", type=Path, required=True, help="the command to check")
    parser.add_argument("--backend", default="cpu")
    options = parser.parse_args()
    command = Command(options.warpblas, options.backend)
    checked = 0
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        for original in sorted(options.folder.iterdir()):
            for name, ours, theirs in compare(command, original, Path(scratch)):
                checked += 1
                if not agree(ours, theirs):
                    wrong += 1
                    print(f"{original.name}: {name} differs from igraph's")
    print(f"{checked - wrong} of {checked} results agree")
    return int(wrong > 0 or checked == 0)


if __name__ == "__main__":
    sys.exit(main())
