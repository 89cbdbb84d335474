"""cuSPARSE's transpose, through CuPy, timed by CUDA events."""

import cupy
from cupyx.scipy.sparse import csr_matrix

from .workload import SPARSE_SALT, X_SALT, Bench, Timing, values_at

VERSION = cupy.__version__


def values(count: int, salt: int) -> cupy.ndarray:
    return values_at(cupy.arange(count, dtype="i8"), salt).astype("f4")


def run(bench: Bench, _work: str, graph: str) -> Timing:
    offsets, indices = (cupy.asarray(array.astype("i4")) for array in bench.pattern(graph, "S"))
    size = len(offsets) - 1
    s = csr_matrix((values(len(indices), SPARSE_SALT), indices, offsets), (size, size))

    def elapsed() -> float:
        start = cupy.cuda.Event()
        stop = cupy.cuda.Event()
        start.record()
        s.tocsc()
        stop.record()
        stop.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, stop))

    sums = s.tocsc().T @ cupy.ones(size, "f4")
    return Timing(bench.median(elapsed), float((values(size, X_SALT) * sums).sum(dtype="f8")))
