"""Communities, betweenness, strong components and forests, by igraph, which uses one core."""

import random
from typing import Any

import igraph
import numpy as np

from .algorithms import drawn_weights, kept_arcs, rows_of, seeded_sources
from .workload import Bench, Timing, split_width, wall_time

VERSION = igraph.__version__


def communities(bench: Bench, work: str, graph: Any) -> Timing:
    def search() -> Any:
        random.seed(1)
        if work == "communities":
            return graph.community_leiden(objective_function="modularity")
        return graph.community_label_propagation()

    milliseconds, found = wall_time(bench, search)
    return Timing(milliseconds, graph.modularity(found.membership))


def betweenness(bench: Bench, graph: Any, sources: list[int]) -> Timing:
    """The checksum adds the roots of the scores, scaled as ours are. igraph halves its sums."""
    milliseconds, sums = wall_time(bench, lambda: graph.betweenness(sources=sources))
    n = graph.vcount()
    scores = 2 * np.array(sums) * n / len(sources) / max((n - 1) * (n - 2), 1)
    return Timing(milliseconds, float(np.sqrt(scores).sum()))


def strong_components(graph: Any) -> Any:
    # igraph remembers that a graph is strongly connected, and would then do no work.
    graph.__invalidate_cache()
    return graph.connected_components("strong")


def run(bench: Bench, work: str, name: str) -> Timing:
    offsets, indices = bench.pattern(name, "S")
    kind, width = split_width(work)
    rows = rows_of(offsets)
    kept = kept_arcs(rows, indices) if kind == "strong" else rows < indices
    edges = zip(rows[kept].tolist(), indices[kept].tolist(), strict=True)
    graph = igraph.Graph(len(offsets) - 1, edges, directed=kind == "strong")

    if kind == "strong":
        milliseconds, parts = wall_time(bench, lambda: strong_components(graph))
        return Timing(milliseconds, len(parts))
    if kind == "forest":
        weights = drawn_weights(offsets, indices)[kept].tolist()
        milliseconds, chosen = wall_time(
            bench, lambda: graph.spanning_tree(weights, return_tree=False)
        )
        return Timing(milliseconds, sum(weights[edge] for edge in chosen))
    if kind == "betweenness":
        return betweenness(bench, graph, sorted(set(seeded_sources(offsets, indices, width))))
    return communities(bench, work, graph)
