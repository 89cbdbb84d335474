"""The inputs of `warpblas bench`, and the timing rule."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

SPARSE_SALT = 0
X_SALT = 1
Y_SALT = 2
DAMPING = 0.85
RANK_ROUNDS = 20


class Timing(NamedTuple):
    milliseconds: float
    checksum: float


@dataclass(frozen=True)
class Bench:
    """The folder that `bench --save` wrote, and the seconds over which work is not repeated."""

    inputs: Path
    once_over: float

    def file(self, graph: str, matrix: str, array: str) -> Path:
        return self.inputs / f"{graph.replace(':', '_').replace('/', '_')}.{matrix}.{array}"

    def pattern(self, graph: str, matrix: str) -> tuple[np.ndarray, np.ndarray]:
        """The CSR offsets and indices of U or S."""
        offsets = np.fromfile(self.file(graph, matrix, "offsets"), "<u8")
        return offsets, np.fromfile(self.file(graph, matrix, "indices"), "<u4")

    def median(self, milliseconds: Callable[[], float]) -> float:
        """The median of ten runs after a warm-up, or the first run alone if that is long."""
        first = milliseconds()
        if first > self.once_over * 1000:
            return first
        return statistics.median(milliseconds() for _ in range(10))


def values_at(positions: Any, salt: int) -> Any:
    """The values that `bench` has at these positions, a NumPy or PyTorch array of int64."""
    return 0.5 + ((((positions + salt) * 2654435761) & 0xFFFFFFFF) >> 24) / 256


def split_width(work: str) -> tuple[str, int]:
    """The kind of work, and the width that its name ends in, or 1."""
    kind = work.rstrip("0123456789")
    return kind, int(work[len(kind) :] or 1)


def moved_on(offsets: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A square pattern with each column one further on, and the last one first."""
    moved = (indices + 1) % (len(offsets) - 1)
    for row in np.searchsorted(offsets, np.flatnonzero(moved == 0), side="right") - 1:
        moved[offsets[row] : offsets[row + 1]].sort()
    return offsets, moved


def wall_time(bench: Bench, work: Callable[[], Any]) -> tuple[float, Any]:
    """The median time, and the last result. Freeing a result is not timed."""
    result = None

    def once() -> float:
        nonlocal result
        result = None
        start = time.perf_counter()
        result = work()
        return (time.perf_counter() - start) * 1000

    return bench.median(once), result
