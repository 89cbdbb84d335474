"""What the peers' algorithms share with `warpblas bench`: sources, weights and arcs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from .workload import Bench, Timing, wall_time

ALGORITHMS = ("bfs", "bfs_by_calls", "shortest_paths", "pagerank", "components", "cores")
SOURCES = 5


def adjacency(offsets: np.ndarray, indices: np.ndarray, weights: np.ndarray) -> Any:
    size = len(offsets) - 1
    return csr_array((weights, indices.astype(np.int32), offsets.astype(np.int32)), (size, size))


def rows_of(offsets: np.ndarray) -> np.ndarray:
    """The row of each entry."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.uint64), np.diff(offsets).astype(int))


def kept_arcs(rows: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Whether each entry is among the three in four that `strong` takes as arcs."""
    hashes = rows * 2654435761 + indices.astype(np.uint64) * 40503
    return np.asarray((hashes >> 7) % 4 != 0)


def drawn_weights(offsets: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Whole numbers from 1 to 255, from SplitMix64's mix of each edge's ends."""
    rows = rows_of(offsets)
    bits = np.minimum(rows, indices) << 32 | np.maximum(rows, indices)
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return np.asarray((bits ^ bits >> 31) % 255 + 1, np.float64)


def seeded_sources(offsets: np.ndarray, indices: np.ndarray, count: int) -> list[int]:
    """Vertices of the largest component."""
    _, parts = connected_components(adjacency(offsets, indices, np.ones(len(indices))))
    largest = np.flatnonzero(parts == np.bincount(parts).argmax())
    return [int(largest[(at + 1) * 2654435761 % len(largest)]) for at in range(count)]


def from_sources(
    bench: Bench, graph: str, search: Callable[[int], Any], total: Callable[[Any], float]
) -> Timing:
    """The mean time of a search from each seeded source, and the sum of their totals."""
    sources = seeded_sources(*bench.pattern(graph, "S"), SOURCES)
    milliseconds, found = wall_time(bench, lambda: [search(source) for source in sources])
    return Timing(milliseconds / SOURCES, sum(map(total, found)))
