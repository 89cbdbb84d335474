"""Products, algorithms and the largest truss, by SuiteSparse:GraphBLAS."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from suitesparse_graphblas import ffi, lib

from .algorithms import ALGORITHMS
from .command import Json
from .suitesparse import NULL, call, handle, imported, index_array
from .suitesparse_algorithms import algorithm
from .workload import X_SALT, Bench, Timing, split_width, values_at, wall_time

VERSION = f"{lib.GxB_IMPLEMENTATION_MAJOR}.{lib.GxB_IMPLEMENTATION_MINOR}"


def square(of: object, size: int) -> Any:
    matrix = handle()
    call("GrB_Matrix_new", matrix, of, size, size)
    return matrix


def entries(matrix: Any) -> int:
    count = ffi.new("uint64_t*")
    call("GrB_Matrix_nvals", count, matrix[0])
    return int(count[0])


def reduced(matrix: Any, monoid: str, of: str) -> float:
    total = ffi.new("int64_t*" if of == "INT64" else "double*")
    operator = getattr(lib, f"GrB_{monoid}_MONOID_{of}")
    call(f"GrB_Matrix_reduce_{of}", total, NULL, operator, matrix[0], NULL)
    return float(total[0])


def masked_square(a: Any, size: int, by_values: bool = False) -> Any:
    """C<A> = A·Aᵀ, by plus_times on f32 or by plus_pair."""
    c = square(lib.GrB_FP32 if by_values else lib.GrB_INT64, size)
    semiring = lib.GrB_PLUS_TIMES_SEMIRING_FP32 if by_values else lib.GxB_PLUS_PAIR_INT64
    call("GrB_mxm", c[0], a[0], NULL, semiring, a[0], a[0], lib.GrB_DESC_ST1)
    call("GrB_Matrix_wait", c[0], lib.GrB_MATERIALIZE)
    return c


@cache
def product(bench: Bench, graph: str, matrix: str, by_values: bool) -> tuple[Timing, float]:
    """The product's timing, and the milliseconds that summing it then takes."""
    # For `support` alone, `bench` saves only U.
    saved = matrix if bench.file(graph, matrix, "offsets").exists() else "U"
    offsets, indices = bench.pattern(graph, saved)
    a = imported(offsets, indices)
    if saved != matrix:
        call("GrB_transpose", a[0], NULL, lib.GrB_PLUS_FP32, a[0], NULL)
        call("GrB_Matrix_wait", a[0], lib.GrB_MATERIALIZE)
    multiplying, c = wall_time(bench, lambda: masked_square(a, len(offsets) - 1, by_values))
    summing, checksum = wall_time(
        bench, lambda: reduced(c, "PLUS", "FP64" if by_values else "INT64")
    )
    return Timing(multiplying, checksum), summing


def unmasked(bench: Bench, kind: str, width: int, graph: str) -> Timing:
    """S times a full matrix of this width, which for `mxv` is 1, or times itself in f64."""
    offsets, indices = bench.pattern(graph, "S")
    a = imported(offsets, indices)
    b = handle()
    size = len(offsets) - 1
    of = "FP64" if kind == "spgemm" else "FP32"
    columns = size if kind == "spgemm" else width
    if kind == "spgemm":
        call("GrB_Matrix_new", b, lib.GrB_FP64, size, size)
        call("GrB_Matrix_apply", b[0], NULL, NULL, lib.GrB_IDENTITY_FP64, a[0], NULL)
        a = b
    else:
        places = np.arange(size * width, dtype=np.int64)
        x = ffi.from_buffer("float[]", values_at(places, X_SALT).astype(np.float32))
        call("GrB_Matrix_new", b, lib.GrB_FP32, size, width)
        rows = index_array(places // width)
        within = index_array(places % width)
        call("GrB_Matrix_build_FP32", b[0], rows, within, x, len(places), NULL)
    call("GrB_Matrix_wait", b[0], lib.GrB_MATERIALIZE)
    semiring = getattr(lib, f"GrB_PLUS_TIMES_SEMIRING_{of}")

    def multiply() -> Any:
        c = handle()
        call("GrB_Matrix_new", c, getattr(lib, f"GrB_{of}"), size, columns)
        call("GrB_mxm", c[0], NULL, NULL, semiring, a[0], b[0], NULL)
        call("GrB_Matrix_wait", c[0], lib.GrB_MATERIALIZE)
        return c

    milliseconds, c = wall_time(bench, multiply)
    return Timing(milliseconds, reduced(c, "PLUS", "FP64"))


def run(bench: Bench, work: str, graph: str) -> Timing:
    """Rows that need the same product share one timing of it."""
    kind, width = split_width(work)
    if work in ALGORITHMS:
        return algorithm(bench, work, graph)
    if kind in ("mxv", "spmm", "spgemm"):
        return unmasked(bench, kind, width, graph)
    matrix = "S" if work in ("general", "support") else "U"
    timing, summing = product(bench, graph, matrix, by_values=work == "plus_times")
    if work == "count":
        return Timing(timing.milliseconds + summing, timing.checksum)
    if work == "support":
        # S holds each edge twice.
        return Timing(timing.milliseconds, timing.checksum // 2)
    return timing


def answers(path: Path) -> Json:
    """The largest truss of an edge list that has each edge once, by peeling with a rising k."""
    ends = np.loadtxt(path, dtype=np.uint64, ndmin=2)
    size = int(ends.max()) + 1
    graph = square(lib.GrB_BOOL, size)
    present = ffi.from_buffer("bool[]", np.ones(ends.size, bool))
    rows = index_array(ends.ravel())
    columns = index_array(ends[:, ::-1].ravel())
    call("GrB_Matrix_build_BOOL", graph[0], rows, columns, present, ends.size, lib.GrB_LOR)

    k = 2
    edges = entries(graph) // 2
    while left := entries(graph):
        support = masked_square(graph, size)
        if entries(support) == left and (least := reduced(support, "MIN", "INT64")) > k - 2:
            k = int(least) + 2
            edges = left // 2
        # Only the edges that may be in the (k + 1)-truss go on.
        keep = lib.GrB_VALUEGT_INT64
        call("GrB_Matrix_select_INT64", support[0], NULL, NULL, keep, support[0], k - 2, NULL)
        graph = support
    return {"ktruss": {"k": k, "edges": edges}}
