"""Algorithms as loops of calls to SuiteSparse:GraphBLAS, on a symmetric matrix."""

from typing import Any

import numpy as np
from suitesparse_graphblas import ffi, lib

from .algorithms import drawn_weights, from_sources
from .suitesparse import NULL, call, imported
from .workload import DAMPING, RANK_ROUNDS, Bench, Timing, wall_time

# A frontier of more than one vertex in this many is pulled.
PULLED_FROM = 32


def vector(of: object, size: int) -> Any:
    made = ffi.gc(ffi.new("GrB_Vector*"), lib.GrB_Vector_free)
    call("GrB_Vector_new", made, of, size)
    return made


def filled(of: object, size: int, value: float) -> Any:
    made = vector(of, size)
    call("GrB_Vector_assign_FP64", made[0], NULL, NULL, value, lib.GrB_ALL, size, NULL)
    return made


def entries(u: Any) -> int:
    count = ffi.new("uint64_t*")
    call("GrB_Vector_nvals", count, u[0])
    return int(count[0])


def reduced(u: Any, monoid: str = "PLUS") -> float:
    total = ffi.new("double*")
    operator = getattr(lib, f"GrB_{monoid}_MONOID_FP64")
    call("GrB_Vector_reduce_FP64", total, NULL, operator, u[0], NULL)
    return float(total[0])


def levels(a: Any, size: int, source: int) -> Any:
    found = vector(lib.GrB_INT32, size)
    frontier = vector(lib.GrB_BOOL, size)
    depth = 0
    call("GxB_Vector_Option_set_INT32", found[0], lib.GxB_SPARSITY_CONTROL, lib.GxB_BITMAP)
    call("GrB_Vector_setElement_BOOL", frontier[0], True, source)
    while count := entries(frontier):
        everywhere = lib.GrB_ALL, size, lib.GrB_DESC_S
        call("GrB_Vector_assign_INT32", found[0], frontier[0], NULL, depth, *everywhere)
        unseen = frontier[0], found[0], NULL, lib.GxB_ANY_PAIR_BOOL
        if count * PULLED_FROM > size:
            call("GrB_mxv", *unseen, a[0], frontier[0], lib.GrB_DESC_RSC)
        else:
            call("GrB_vxm", *unseen, frontier[0], a[0], lib.GrB_DESC_RSC)
        depth += 1
    return found


def distances(a: Any, size: int, source: int) -> Any:
    """Bellman and Ford's method, from the vertices that last improved."""
    found = filled(lib.GrB_FP64, size, np.inf)
    frontier = vector(lib.GrB_FP64, size)
    better = vector(lib.GrB_BOOL, size)
    semiring = lib.GrB_MIN_PLUS_SEMIRING_FP64
    call("GrB_Vector_setElement_FP64", frontier[0], 0, source)
    while entries(frontier):
        call(
            "GrB_Vector_assign",
            found[0],
            NULL,
            lib.GrB_MIN_FP64,
            frontier[0],
            lib.GrB_ALL,
            size,
            NULL,
        )
        call("GrB_vxm", frontier[0], NULL, NULL, semiring, frontier[0], a[0], NULL)
        compared = lib.GrB_LT_FP64, frontier[0], found[0], NULL
        call("GrB_Vector_eWiseMult_BinaryOp", better[0], NULL, NULL, *compared)
        kept = lib.GrB_IDENTITY_FP64, frontier[0], lib.GrB_DESC_R
        call("GrB_Vector_apply", frontier[0], better[0], NULL, *kept)
    call(
        "GrB_Vector_select_FP64", found[0], NULL, NULL, lib.GrB_VALUELT_FP64, found[0], np.inf, NULL
    )
    return found


def degrees(a: Any, size: int) -> Any:
    found = vector(lib.GrB_FP32, size)
    ones = filled(lib.GrB_FP32, size, 1)
    call("GrB_mxv", found[0], NULL, NULL, lib.GxB_PLUS_PAIR_FP32, a[0], ones[0], NULL)
    return found


def ranks(a: Any, size: int) -> Any:
    rank = filled(lib.GrB_FP32, size, 1 / size)
    shares = vector(lib.GrB_FP32, size)
    damped = filled(lib.GrB_FP32, size, DAMPING)
    each = degrees(a, size)
    call("GrB_Vector_assign", damped[0], NULL, lib.GrB_DIV_FP32, each[0], lib.GrB_ALL, size, NULL)
    for _ in range(RANK_ROUNDS):
        scaled = lib.GrB_TIMES_FP32, rank[0], damped[0], NULL
        call("GrB_Vector_eWiseMult_BinaryOp", shares[0], NULL, NULL, *scaled)
        call("GrB_mxv", rank[0], NULL, NULL, lib.GxB_PLUS_SECOND_FP32, a[0], shares[0], NULL)
        restart = (1 - reduced(rank)) / size, lib.GrB_ALL, size, NULL
        call("GrB_Vector_assign_FP32", rank[0], NULL, lib.GrB_PLUS_FP32, *restart)
    call("GrB_Vector_wait", rank[0], lib.GrB_MATERIALIZE)
    return rank


def sum_of_cores(a: Any, size: int) -> float:
    left = degrees(a, size)
    going = vector(lib.GrB_FP32, size)
    lost = vector(lib.GrB_FP32, size)
    k = 0.0
    total = 0.0
    while entries(left):
        k = max(k, reduced(left, "MIN"))
        for part, test in (going, lib.GrB_VALUELE_FP32), (left, lib.GrB_VALUEGT_FP32):
            call("GrB_Vector_select_FP32", part[0], NULL, NULL, test, left[0], k, NULL)
        total += k * entries(going)
        counted = lib.GxB_PLUS_PAIR_FP32, going[0], a[0], lib.GrB_DESC_RS
        call("GrB_vxm", lost[0], left[0], NULL, *counted)
        call(
            "GrB_Vector_assign", left[0], NULL, lib.GrB_MINUS_FP32, lost[0], lib.GrB_ALL, size, NULL
        )
    return total


def algorithm(bench: Bench, work: str, graph: str) -> Timing:
    offsets, indices = bench.pattern(graph, "S")
    size = len(offsets) - 1
    is_weighted = work == "shortest_paths"
    a = imported(offsets, indices, drawn_weights(offsets, indices) if is_weighted else None)
    if work == "cores":
        return Timing(*wall_time(bench, lambda: sum_of_cores(a, size)))
    if work == "pagerank":
        milliseconds, rank = wall_time(bench, lambda: ranks(a, size))
        squared = lib.GrB_TIMES_FP32, rank[0], rank[0], NULL
        call("GrB_Vector_eWiseMult_BinaryOp", rank[0], NULL, NULL, *squared)
        return Timing(milliseconds, reduced(rank))
    search = distances if is_weighted else levels
    return from_sources(bench, graph, lambda source: search(a, size, source), reduced)
