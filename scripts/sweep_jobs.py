"""What the sweep times: each job in warpblas, in CuPy or SciPy, and in SuiteSparse.

A call gets its library's operands, which `sweep_operands.Host` describes. A job that writes to an
operand copies it first, in every library.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

import numpy as np
import warpblas as wb

import sweep_steps as steps

Call = Callable[[Any], Any]

USUAL = ("mesh14", "social20")
# For work that makes many entries of each one, or that the host bounds.
MESHES = ("mesh14", "mesh20")
LARGE = ("mesh22", "social20")

EVERYDAY = [
    *(f"{job}/{graph}" for job in ("rows", "subgraph", "power20") for graph in LARGE),
    "range/social20",
    "spmm5/mesh14",
]


class Job(NamedTuple):
    name: str
    ours: Call
    arrays: Call
    suitesparse: Call | None = None
    graphs: tuple[str, ...] = USUAL
    torch: Call | None = None
    needs_torch: bool = False


PRODUCTS = [
    Job("mxv", lambda o: wb.mxv(o.S, o.x), lambda a: a.S @ a.x, lambda g: g.S.mxv(g.x).new()),
    Job("vxm", lambda o: wb.vxm(o.x, o.S), lambda a: a.S.T @ a.x, lambda g: g.x.vxm(g.S).new()),
    Job(
        "vxm_sparse",
        lambda o: wb.vxm(o.u, o.S),
        lambda a: a.S.T @ a.u,
        lambda g: g.u.vxm(g.S).new(),
    ),
    Job(
        "mxv_masked",
        lambda o: wb.mxv(o.S, o.x, mask=o.u.V),
        lambda a: (a.S @ a.x) * (a.u > 0),
        lambda g: g.S.mxv(g.x).new(mask=g.u.V),
    ),
    Job(
        "mxv_accum",
        lambda o: wb.mxv(o.S, o.x, out=copy(o.y), accum="plus"),
        lambda a: a.y + a.S @ a.x,
        lambda g: g.y.ewise_add(g.S.mxv(g.x).new()).new(),
    ),
    Job(
        "mxv_max_times",
        lambda o: wb.mxv(o.S, o.x, "max_times"),
        lambda a: a.S.multiply(a.x).max(axis=1).toarray().ravel(),
        lambda g: g.S.mxv(g.x, "max_times").new(),
    ),
    Job(
        "dot", lambda o: o.x @ o.y, lambda a: float((a.x * a.y).sum()), lambda g: (g.x @ g.y).new()
    ),
    Job(
        "spmm5",
        lambda o: o.S @ o.tensor,
        lambda a: a.S @ a.X5,
        lambda g: g.S.mxm(g.X5).new(),
        torch=lambda t: t.S @ t.X5,
    ),
    Job(
        "spmm5_to_tensor",
        lambda o: steps.to_tensor(o.S @ o.tensor),
        lambda a: a.S @ a.X5,
        torch=lambda t: t.S @ t.X5,
        needs_torch=True,
    ),
    Job(
        "spmm32",
        lambda o: wb.mxm(o.S, o.X32),
        lambda a: a.S @ a.X32,
        lambda g: g.S.mxm(g.X32).new(),
        torch=lambda t: t.S @ t.X32,
    ),
    Job(
        "sddmm32",
        lambda o: wb.mxm(o.X32, o.X32.T, mask=o.S.S),
        steps.sddmm_by_gathers,
        lambda g: g.X32.mxm(g.X32.T).new(mask=g.S.S),
        MESHES,
        lambda t: t.torch.sparse.sampled_addmm(t.S, t.X32, t.X32.t(), beta=0.0),
    ),
    Job("spgemm", lambda o: o.S @ o.S, lambda a: a.S @ a.S, lambda g: g.S.mxm(g.S).new(), MESHES),
    Job(
        "mxm_masked",
        lambda o: wb.mxm(o.S, o.S.T, mask=o.S.S),
        lambda a: (a.S @ a.S.T).multiply(a.ones),
        lambda g: g.S.mxm(g.S.T).new(mask=g.S.S),
        MESHES,
    ),
    Job(
        "kronecker",
        lambda o: wb.kronecker(o.S, o.tile),
        lambda a: a.sp.kron(a.S, a.tile, format="csr"),
        lambda g: g.S.kronecker(g.tile).new(),
        MESHES,
    ),
]

ON_MATRICES = [
    Job(
        "add",
        lambda o: wb.ewise_add(o.S, o.B),
        lambda a: a.S + a.B,
        lambda g: g.S.ewise_add(g.B).new(),
    ),
    Job(
        "add_transpose",
        lambda o: wb.ewise_add(o.S, o.B.T),
        lambda a: a.S + a.B.T,
        lambda g: g.S.ewise_add(g.B.T).new(),
    ),
    Job(
        "add_dense",
        lambda o: wb.ewise_add(o.X32, o.X32),
        lambda a: a.X32 + a.X32,
        lambda g: g.X32.ewise_add(g.X32).new(),
    ),
    Job(
        "multiply",
        lambda o: wb.ewise_mult(o.S, o.B),
        lambda a: a.S.multiply(a.B),
        lambda g: g.S.ewise_mult(g.B).new(),
    ),
    Job(
        "abs", lambda o: wb.apply(o.S, "abs"), lambda a: abs(a.S), lambda g: g.S.apply("abs").new()
    ),
    Job(
        "scale",
        lambda o: wb.apply(o.S, "times", right=2.0),
        lambda a: a.S * 2.0,
        lambda g: g.S.apply("times", right=np.float32(2)).new(),
    ),
    Job(
        "scale_rows",
        lambda o: wb.apply(o.S, "times", right=o.x, axis=1),
        lambda a: a.S.multiply(a.x[:, None]),
        lambda g: g.x.diag().mxm(g.S).new(),
    ),
    Job(
        "scale_columns",
        lambda o: wb.apply(o.S, "times", right=o.x, axis=0),
        lambda a: a.S.multiply(a.x),
        lambda g: g.S.mxm(g.x.diag()).new(),
    ),
    Job(
        "cast",
        lambda o: wb.Matrix(o.S, np.float64),
        lambda a: a.S.astype(np.float64),
        lambda g: g.S.dup(np.float64),
    ),
    Job("copy", lambda o: copy(o.S), lambda a: a.S.copy(), lambda g: g.S.dup()),
    # A matrix keeps its transpose, so each call makes a new one to transpose.
    Job(
        "transpose",
        lambda o: copy(wb.apply(o.S, "abs").T),
        lambda a: abs(a.S).T.tocsr(),
        lambda g: g.S.apply("abs").new().T.new(),
    ),
    Job(
        "select_values",
        lambda o: wb.select(o.S, "gt", 1.0),
        steps.over_one,
        lambda g: g.S.select(">", np.float32(1)).new(),
    ),
    Job(
        "select_triangle",
        lambda o: wb.select(o.S, "tril"),
        lambda a: a.sp.tril(a.S, format="csr"),
        lambda g: g.S.select("tril").new(),
    ),
    Job(
        "mask",
        lambda o: wb.apply(o.B, "identity", mask=~o.S.S),
        lambda a: a.B - a.B.multiply(a.ones),
        lambda g: g.B.dup(mask=~g.S.S),
    ),
    Job(
        "sum",
        lambda o: wb.reduce(o.S),
        lambda a: float(a.S.data.sum()),
        lambda g: g.S.reduce_scalar().new(),
    ),
    Job(
        "row_sums",
        lambda o: wb.reduce(o.S, axis=1),
        lambda a: a.S.sum(axis=1).ravel(),
        lambda g: g.S.reduce_rowwise().new(),
    ),
    Job(
        "column_sums",
        lambda o: wb.reduce(o.S, axis=0),
        lambda a: a.S.sum(axis=0).ravel(),
        lambda g: g.S.reduce_columnwise().new(),
    ),
    Job(
        "row_maxima",
        lambda o: wb.reduce(o.S, "max", axis=1),
        lambda a: a.S.max(axis=1).toarray().ravel(),
        lambda g: g.S.reduce_rowwise("max").new(),
    ),
    Job(
        "row_sums_dense",
        lambda o: wb.reduce(o.X32, axis=1),
        lambda a: a.X32.sum(axis=1),
        lambda g: g.X32.reduce_rowwise().new(),
    ),
    Job(
        "column_sums_dense",
        lambda o: wb.reduce(o.X32, axis=0),
        lambda a: a.X32.sum(axis=0),
        lambda g: g.X32.reduce_columnwise().new(),
    ),
]

ON_VECTORS = [
    Job(
        "vector_add",
        lambda o: wb.ewise_add(o.x, o.y),
        lambda a: a.x + a.y,
        lambda g: g.x.ewise_add(g.y).new(),
    ),
    Job(
        "vector_add_sparse",
        lambda o: wb.ewise_add(o.u, o.v),
        lambda a: a.u + a.v,
        lambda g: g.u.ewise_add(g.v).new(),
    ),
    Job(
        "vector_multiply",
        lambda o: wb.ewise_mult(o.x, o.y),
        lambda a: a.x * a.y,
        lambda g: g.x.ewise_mult(g.y).new(),
    ),
    Job(
        "vector_multiply_sparse",
        lambda o: wb.ewise_mult(o.u, o.x),
        lambda a: a.u * a.x,
        lambda g: g.u.ewise_mult(g.x).new(),
    ),
    Job(
        "vector_scale",
        lambda o: wb.apply(o.x, "times", right=2.0),
        lambda a: a.x * 2.0,
        lambda g: g.x.apply("times", right=np.float32(2)).new(),
    ),
    Job(
        "vector_cast",
        lambda o: wb.Vector(o.x, np.float64),
        lambda a: a.x.astype(np.float64),
        lambda g: g.x.dup(np.float64),
    ),
    Job(
        "vector_select",
        lambda o: wb.select(o.x, "gt", 1.0),
        lambda a: a.x * (a.x > 1),
        lambda g: g.x.select(">", np.float32(1)).new(),
    ),
    Job(
        "vector_sum",
        lambda o: wb.reduce(o.x),
        lambda a: float(a.x.sum()),
        lambda g: g.x.reduce().new(),
    ),
    Job(
        "vector_extract",
        lambda o: wb.extract(o.x, o.shuffled),
        lambda a: a.x[a.shuffled],
        lambda g: g.x[g.shuffled].new(),
    ),
    Job(
        "vector_assign",
        lambda o: wb.assign(copy(o.x), o.x_tenth, o.tenth),
        lambda a: steps.with_item(a.x.copy(), a.tenth, a.x_tenth),
        lambda g: steps.with_item(g.x.dup(), g.tenth, g.x_tenth),
    ),
    Job(
        "vector_assign_masked",
        lambda o: wb.assign(copy(o.x), 2.0, mask=o.u.S),
        lambda a: steps.with_item(a.x.copy(), a.tenth, 2.0),
        lambda g: steps.with_masked(g.x.dup(), g.u.S, 2.0),
    ),
]

PARTS = [
    Job(
        "rows",
        lambda o: wb.extract(o.S, o.tenth),
        lambda a: a.S[a.tenth],
        lambda g: g.S[g.tenth, :].new(),
        ("mesh14", *LARGE),
    ),
    Job(
        "rows_shuffled",
        lambda o: wb.extract(o.S, o.shuffled),
        lambda a: a.S[a.shuffled],
        lambda g: g.S[g.shuffled, :].new(),
        LARGE,
    ),
    Job(
        "subgraph",
        lambda o: wb.extract(o.S, o.tenth, o.tenth),
        lambda a: a.S[a.tenth][:, a.tenth],
        lambda g: g.S[g.tenth, g.tenth].new(),
        ("mesh14", *LARGE),
    ),
    Job(
        "subgraph_shuffled",
        lambda o: wb.extract(o.S, o.shuffled, o.shuffled),
        lambda a: a.S[a.shuffled][:, a.shuffled],
        lambda g: g.S[g.shuffled, g.shuffled].new(),
        LARGE,
    ),
    Job(
        "range",
        lambda o: wb.extract(o.S, slice(o.half)),
        lambda a: a.S[: a.half],
        lambda g: g.S[: g.half, :].new(),
    ),
    Job(
        "columns",
        lambda o: wb.extract(o.S, None, o.tenth),
        lambda a: a.S[:, a.tenth],
        lambda g: g.S[:, g.tenth].new(),
    ),
    Job(
        "one_row",
        lambda o: wb.extract(o.S, o.hub),
        lambda a: a.S[a.hub : a.hub + 1].toarray().ravel(),
        lambda g: g.S[g.hub, :].new(),
    ),
    Job(
        "diagonal",
        lambda o: wb.diag(o.B),
        lambda a: a.B.diagonal(),
        lambda g: g.B.diag(),
    ),
    Job(
        "diagonal_matrix",
        lambda o: wb.diag(o.x),
        steps.diagonal_matrix,
        lambda g: g.x.diag(),
    ),
    Job(
        "resize",
        lambda o: steps.resized(copy(o.S), (o.half, o.half)),
        lambda a: a.S[: a.half, : a.half],
        lambda g: steps.resized(g.S.dup(), g.half, g.half),
    ),
    Job(
        "assign_rows",
        lambda o: wb.assign(copy(o.S), o.B_tenth, o.tenth),
        steps.with_other_rows,
        lambda g: steps.with_item(g.S.dup(), (g.tenth, slice(None)), g.B_tenth),
    ),
    Job(
        "assign_range",
        lambda o: wb.assign(copy(o.S), o.B_half, slice(o.half)),
        lambda a: a.sp.vstack([a.B_half, a.S[a.half :]], format="csr"),
        lambda g: steps.with_item(g.S.dup(), (slice(g.half), slice(None)), g.B_half),
    ),
    Job(
        "assign_masked",
        lambda o: wb.assign(copy(o.B), 1.0, mask=o.S.S),
        lambda a: a.B - a.B.multiply(a.ones) + a.ones,
        lambda g: steps.with_masked(g.B.dup(), g.S.S, 1.0),
    ),
    Job(
        "get",
        lambda o: o.S.get((o.hub, o.neighbour)),
        lambda a: float(a.S[a.hub, a.neighbour]),
        lambda g: g.S.get(g.hub, g.neighbour),
    ),
    Job("edit", steps.edited, steps.edited_arrays, steps.edited_suitesparse, MESHES),
]


def alike(name: str, call: Call, graphs: tuple[str, ...] = USUAL) -> Job:
    """The same line runs in warpblas, CuPy and SciPy."""
    return Job(name, call, call, None, graphs)


AS_IN_SCIPY = [
    alike("operators", lambda o: abs(2 * o.S - o.B)),
    alike("compare", lambda o: o.S.multiply(o.S > 1)),
    alike("maximum", lambda o: o.S.maximum(o.B) + o.S.minimum(o.B)),
    alike("square", lambda o: o.S.power(2).astype(np.float64)),
    alike("normalise_rows", lambda o: o.S.multiply(1 / o.S.sum(axis=1).reshape(-1, 1))),
    alike("means", lambda o: (o.S.mean(axis=0).ravel(), o.S.mean(axis=1).ravel())),
    alike("extremes", lambda o: (o.S.max(axis=1).toarray().ravel(), float(o.S.min()))),
    alike("places_of_extremes", lambda o: (int(o.x.argmax()), int(o.x.argmin()))),
    alike("counts", lambda o: (int(o.S.count_nonzero()), o.S.size)),
    alike("index_rows", lambda o: o.S[o.tenth][:, : o.half]),
    alike("index_points", lambda o: o.S[o.tenth, o.tenth - 1].ravel()),
    alike("threshold", steps.thresholded),
    alike("set_diagonal", steps.with_diagonal, MESHES),
    alike("transposed_dot", lambda o: o.S.transpose().dot(o.x)),
    Job(
        "truth",
        lambda o: (int(o.x.any()), int(o.u.all())),
        lambda a: (int(a.x.any()), int(a.u.all())),
    ),
    Job(
        "trace",
        lambda o: (o.B.diagonal(), float(o.B.trace())),
        lambda a: (a.B.diagonal(), float(a.B.diagonal().sum())),
    ),
    Job(
        "empty",
        lambda o: wb.Matrix.empty((o.n, o.n), np.float32) @ o.x + wb.Vector.empty(o.n, np.float32),
        lambda a: a.csr((a.n, a.n), dtype=np.float32) @ a.x,
    ),
]

# Each starts or ends on the host.
CONVERSIONS = [
    Job(
        "from_scipy",
        lambda o: wb.apply(wb.Matrix(o.host.S), "abs"),
        lambda a: abs(a.csr(a.host.S)),
        lambda g: g.gb.io.from_scipy_sparse(g.host.S).apply("abs").new(),
        MESHES,
    ),
    Job(
        "from_numpy",
        lambda o: wb.apply(wb.Vector(o.host.x), "abs"),
        lambda a: abs(a.xp.array(a.host.x)),
        lambda g: g.gb.Vector.from_dense(g.host.x).apply("abs").new(),
        MESHES,
    ),
    Job(
        "build",
        lambda o: wb.apply(wb.Matrix.from_entries((o.n, o.n), *o.host.entries), "abs"),
        steps.built,
        lambda g: g.gb.Matrix.from_coo(*g.host.entries, nrows=g.n, ncols=g.n).apply("abs").new(),
        MESHES,
    ),
    Job(
        "vector_build",
        lambda o: wb.apply(wb.Vector.from_entries(o.n, o.shuffled, o.host.x_tenth), "abs"),
        steps.built_vector,
        lambda g: g.gb.Vector.from_coo(g.shuffled, g.host.x_tenth, size=g.n).apply("abs").new(),
        MESHES,
    ),
    Job(
        "write_and_read",
        lambda o: steps.through_file(o.S.write, wb.Matrix.read),
        lambda a: steps.through_scipys_file(a.to_host(a.S)),
        graphs=("mesh14",),
    ),
    Job(
        "to_scipy",
        lambda o: o.S.to_scipy(),
        lambda a: a.to_host(a.S),
        lambda g: g.gb.io.to_scipy_sparse(g.S),
        MESHES,
    ),
    Job(
        "to_entries",
        lambda o: o.S.to_entries(),
        steps.listed,
        lambda g: g.S.to_coo(),
        MESHES,
    ),
    Job(
        "to_numpy",
        lambda o: o.x.to_numpy(),
        lambda a: a.to_host(a.x),
        lambda g: g.x.to_dense(),
        MESHES,
    ),
    Job(
        "vector_to_entries",
        lambda o: o.u.to_entries(),
        lambda a: (a.to_host(a.tenth), a.to_host(a.u[a.tenth])),
        lambda g: g.u.to_coo(),
        MESHES,
    ),
    Job("nonzero", lambda o: o.S.nonzero(), lambda a: steps.listed(a)[:2], None, MESHES),
    Job(
        "solver_products",
        lambda o: o.S.rmatvec(o.S.matvec(o.host.x)),
        lambda a: a.to_host(a.S.T @ a.xp.array(a.to_host(a.S @ a.xp.array(a.host.x)))),
        None,
        MESHES,
    ),
    Job("to_torch", lambda o: o.S.to_torch(), lambda a: a.S.copy(), None, MESHES, needs_torch=True),
]

LOOPS = [
    Job("power20", steps.power, steps.power_arrays, steps.power_suitesparse, ("mesh14", *LARGE)),
    Job(
        "search", steps.search, steps.search_arrays, steps.search_suitesparse, ("road14", "road20")
    ),
]

JOBS = PRODUCTS + ON_MATRICES + ON_VECTORS + PARTS + AS_IN_SCIPY + CONVERSIONS + LOOPS
