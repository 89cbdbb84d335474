"""Products with no mask, by SciPy, which uses one core."""

from typing import Any

import numpy as np
import scipy
from scipy.sparse import csr_array

from .workload import SPARSE_SALT, X_SALT, Bench, Timing, split_width, values_at, wall_time

VERSION = scipy.__version__


def run(bench: Bench, work: str, graph: str) -> Timing:
    (offsets, indices), (kind, width) = bench.pattern(graph, "S"), split_width(work)
    size, of = len(offsets) - 1, np.float64 if kind == "spgemm" else np.float32
    entries = values_at(np.arange(len(indices), dtype=np.int64), SPARSE_SALT).astype(of)
    s = csr_array((entries, indices.astype(np.int32), offsets.astype(np.int32)), (size, size))
    x = values_at(np.arange(size * width, dtype=np.int64), X_SALT).astype(of)

    def multiply() -> Any:
        if kind != "spgemm":
            return s @ (x if kind == "mxv" else x.reshape(size, width))
        c = s @ s
        c.sort_indices()
        return c.data

    milliseconds, result = wall_time(bench, multiply)
    return Timing(milliseconds, float(result.sum(dtype=np.float64)))
