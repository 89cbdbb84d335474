#!/usr/bin/env python3
"""Times whole calls from Python, conversions included, beside SciPy, CuPy and NetworkX.

It needs the wheel, and `pip install scipy networkx cupy`. The exit status is 1 if an answer
differs.
"""

import math
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse
import warpblas as wb

from peer.command import Json, Report, parser_for, warpblas
from peer.workload import SPARSE_SALT, X_SALT, Bench, values_at

Call = Callable[[], Any]


def compared(bench: Bench, name: str, checksum: Callable[[Any], float], **calls: Call) -> Json:
    """The first call is ours."""
    found: list[Json] = []
    for peer, call in calls.items():
        results: list[Any] = []

        def milliseconds(call: Call = call, results: list[Any] = results) -> float:
            results.clear()
            start = time.perf_counter()
            results.append(call())
            return 1e3 * (time.perf_counter() - start)

        # The first call compiles kernels, or starts a library.
        if peer in ("warpblas", "CuPy"):
            call()
        timing = {"peer": peer, "milliseconds": bench.median(milliseconds)}
        found.append({**timing, "answer": checksum(results[0])})
    ours, *peers = found
    for it in peers:
        it["agrees"] = math.isclose(it["answer"], ours["answer"], rel_tol=1e-3)
    return {"name": name, "milliseconds": ours["milliseconds"], "peers": peers}


def varied(count: int, salt: int) -> Any:
    return values_at(np.arange(count), salt).astype(np.float32)


def symmetric(bench: Bench, graph: str) -> Any:
    offsets, indices = (array.astype(np.int32) for array in bench.pattern(graph, "S"))
    values = varied(len(indices), SPARSE_SALT)
    return scipy.sparse.csr_array((values, indices, offsets), (len(offsets) - 1,) * 2)


def products(bench: Bench, graph: str, on_gpu: bool) -> list[Json]:
    """Each from a SciPy matrix to a SciPy matrix."""
    a = symmetric(bench, graph)

    def square(x: Any) -> Any:
        return x @ x

    def masked(x: Any) -> Any:
        return (x @ x).multiply(x > 0)

    def ours_masked(x: wb.Matrix) -> wb.Matrix:
        return wb.mxm(x, x, mask=x.S)

    def row(
        name: str, ours: Callable[[wb.Matrix], wb.Matrix], theirs: Callable[[Any], Any]
    ) -> Json:
        calls = {"warpblas": lambda: ours(wb.Matrix(a)).to_scipy(), "SciPy": lambda: theirs(a)}
        if on_gpu:
            from cupyx.scipy.sparse import csr_matrix

            calls["CuPy"] = lambda: theirs(csr_matrix(a)).get()
        return compared(bench, f"{name}/{graph}", lambda it: it.data.sum(dtype=float), **calls)

    return [row("square", square, square), row("masked", ours_masked, masked)]


def measures(bench: Bench, graph: str) -> list[Json]:
    """Each from a NetworkX graph to a dict, with no conversion kept between calls."""
    nx.config.cache_converted_graphs = False
    network = nx.from_scipy_sparse_array(symmetric(bench, graph).astype(float))

    def row(measure: Callable[..., dict[int, float]]) -> Json:
        return compared(
            bench,
            f"{measure.__name__}/{graph}",
            lambda values: sum(it * it for it in values.values()),
            warpblas=lambda: measure(network, backend="warpblas"),
            NetworkX=lambda: measure(network),
        )

    return [row(nx.pagerank), row(nx.triangles)]


def small_call(bench: Bench, rust: Json) -> Json:
    """The mean of many calls on resident data, which is too small for the work to count."""
    a = wb.Matrix(symmetric(bench, rust["name"].partition("/")[2]))
    calls = 1000
    x = wb.apply(varied(a.shape[0], X_SALT), "abs")

    def many() -> float:
        start = time.perf_counter()
        for _ in range(calls):
            y = wb.mxv(a, x)
        wb.reduce(y)
        return 1e3 * (time.perf_counter() - start) / calls

    answer = wb.reduce(a @ x)
    peer = {"peer": "From Rust", "milliseconds": rust["milliseconds"], "answer": rust["checksum"]}
    peer["agrees"] = math.isclose(answer, rust["checksum"], rel_tol=1e-4)
    return {"name": rust["name"], "milliseconds": bench.median(many), "peers": [peer]}


def main() -> int:
    options = parser_for(__doc__).parse_args()
    on_gpu = options.backend == "gpu"
    with tempfile.TemporaryDirectory(prefix="calls-") as scratch, wb.Engine(options.backend):
        bench = Bench(options.inputs or Path(scratch), once_over=0.3)
        names = [f"mxv/{graph}" for graph in ("mesh:4", "mesh:20", "kron:14")]
        ours = warpblas(options, "bench", *names, "--save", str(bench.inputs))
        report = Report({"device": ours["device"]}, options.output)
        report.add(small_call(bench, ours["rows"][0]))
        for graph in ("mesh:20", "kron:14"):
            for row in products(bench, graph, on_gpu):
                report.add(row)
        for row in measures(bench, "kron:14"):
            report.add(row)
    return report.exit_status()


if __name__ == "__main__":
    sys.exit(main())
