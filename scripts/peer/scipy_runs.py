"""Products with no mask, and algorithms, by SciPy, which uses one core."""

from typing import Any

import numpy as np
import scipy
from scipy.sparse import csgraph

from .algorithms import ALGORITHMS, adjacency, drawn_weights, from_sources
from .workload import (
    DAMPING,
    RANK_ROUNDS,
    SPARSE_SALT,
    X_SALT,
    Bench,
    Timing,
    split_width,
    values_at,
    wall_time,
)

VERSION = scipy.__version__


def product(bench: Bench, work: str, graph: str) -> Timing:
    (offsets, indices) = bench.pattern(graph, "S")
    (kind, width) = split_width(work)
    size = len(offsets) - 1
    of = np.float64 if kind == "spgemm" else np.float32
    entries = values_at(np.arange(len(indices), dtype=np.int64), SPARSE_SALT).astype(of)
    s = adjacency(offsets, indices, entries)
    x = values_at(np.arange(size * width, dtype=np.int64), X_SALT).astype(of)

    def multiply() -> Any:
        if kind != "spgemm":
            return s @ (x if kind == "mxv" else x.reshape(size, width))
        c = s @ s
        c.sort_indices()
        return c.data

    milliseconds, result = wall_time(bench, multiply)
    return Timing(milliseconds, float(result.sum(dtype=np.float64)))


def sum_of_levels(tree: tuple[np.ndarray, np.ndarray]) -> float:
    order, parents = (array.tolist() for array in tree)
    levels = [0] * len(parents)
    for vertex in order[1:]:
        levels[vertex] = levels[parents[vertex]] + 1
    return sum(levels)


def ranks(s: Any) -> np.ndarray:
    size = s.shape[0]
    degrees = np.diff(s.indptr)
    damped = np.where(degrees > 0, DAMPING / degrees.clip(1), 0).astype(np.float32)
    rank = np.full(size, 1 / size, np.float32)
    for _ in range(RANK_ROUNDS):
        rank = s @ (rank * damped)
        rank += (1 - rank.sum()) / size
    return rank


def algorithm(bench: Bench, work: str, graph: str) -> Timing:
    offsets, indices = bench.pattern(graph, "S")
    if work == "shortest_paths":
        weighted = adjacency(offsets, indices, drawn_weights(offsets, indices))
        return from_sources(
            bench,
            graph,
            lambda source: csgraph.dijkstra(weighted, indices=source),
            lambda found: float(found[np.isfinite(found)].sum()),
        )
    s = adjacency(offsets, indices, np.ones(len(indices), "f4" if work == "pagerank" else "f8"))
    if work == "pagerank":
        milliseconds, found = wall_time(bench, lambda: ranks(s))
        return Timing(milliseconds, float(np.square(found, dtype=np.float64).sum()))
    if work == "components":
        # On a symmetric matrix the strong components are the same, and need no transpose.
        return Timing(
            *wall_time(bench, lambda: csgraph.connected_components(s, connection="strong")[0])
        )
    return from_sources(bench, graph, lambda at: csgraph.breadth_first_order(s, at), sum_of_levels)


def run(bench: Bench, work: str, graph: str) -> Timing:
    return (algorithm if work in ALGORITHMS else product)(bench, work, graph)
