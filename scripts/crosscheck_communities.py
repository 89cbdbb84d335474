#!/usr/bin/env python3
"""Compares the command's Leiden communities with igraph's, on each graph in a folder.

igraph reads the GraphML that the command writes, which has the graph with its weights, loops and
communities. Needs `pip install igraph`. The exit status is 1 if a community is not connected, if
the modularity is not the one reported, or if it falls short of igraph's.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import igraph

# How far our modularity may be below the median of igraph's, from these seeds.
SHORTFALL = 0.005
SEEDS = range(5)


def weights_of(graph: Any) -> str | None:
    return "weight" if "weight" in graph.edge_attributes() else None


def leiden_modularity(graph: Any, seed: int) -> float:
    random.seed(seed)
    found = graph.community_leiden(objective_function="modularity", weights=weights_of(graph))
    return float(graph.modularity(found.membership, weights_of(graph)))


def faults(graph: Any, reported: float, theirs: float) -> Iterator[str]:
    labels = [int(label) for label in graph.vs["community"]]
    recomputed = graph.modularity(labels, weights_of(graph))
    if not abs(recomputed - reported) <= 1e-6:
        yield f"its labels have a modularity of {recomputed}"
    if reported < theirs - SHORTFALL:
        yield "it falls short"
    inside = [at for at, (u, v) in enumerate(graph.get_edgelist()) if labels[u] == labels[v]]
    pieces = graph.subgraph_edges(inside, delete_vertices=False).connected_components()
    if len(pieces) != len(set(labels)):
        yield f"{len(set(labels))} communities are in {len(pieces)} pieces"


def is_right(options: argparse.Namespace, original: Path, written: Path) -> bool:
    line = [options.warpblas.resolve(), "communities", original, "--backend", options.backend]
    done = subprocess.run([*line, "--json", "-o", written], capture_output=True, check=True)
    ours = json.loads(done.stdout)["modularity"]
    graph = igraph.Graph.Read_GraphML(str(written))
    # Opposite arcs stay as two edges, and so add up.
    graph.to_undirected(mode="each")
    theirs = statistics.median(leiden_modularity(graph, seed) for seed in SEEDS)
    found = list(faults(graph, ours, theirs))
    print(f"{original.name}: {ours:.4f} beside igraph's {theirs:.4f}", *found, sep="; WRONG: ")
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--warpblas", type=Path, required=True, help="the command to check")
    parser.add_argument("--backend", default="cpu")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        written = Path(scratch, "communities.graphml")
        verdicts = [is_right(options, it, written) for it in sorted(options.folder.iterdir())]
    print(f"{sum(verdicts)} of {len(verdicts)} graphs have good communities")
    return int(not verdicts or not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
