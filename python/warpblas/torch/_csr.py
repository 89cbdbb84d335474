"""The products and the softmax on CSR tensors, which are checked and copied at every call."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import copy_context
from typing import Any, TypeAlias

import torch
from torch.autograd.function import once_differentiable

from .. import _sources
from .._arrays import Matrix, Vector
from .._elementwise import apply, ewise_add, ewise_mult, reduce
from .._native import Array
from .._products import mxm

_Gradients: TypeAlias = "tuple[torch.Tensor | None, ...]"


@torch.compiler.disable  # type: ignore[untyped-decorator]
def sddmm(mask: torch.Tensor, q: torch.Tensor, k: torch.Tensor) -> torch.Tensor:
    q = _widened(q)
    k = _widened(k)
    _check(mask, q, k)
    if q.shape[1] != k.shape[1] or mask.shape != (len(q), len(k)):
        shapes = [tuple(it.shape) for it in (mask, q, k)]
        raise ValueError("a mask of {} does not suit q of {} and k of {}".format(*shapes))
    return _Sddmm.apply(mask.detach(), q, k)


@torch.compiler.disable  # type: ignore[untyped-decorator]
def softmax(scores: torch.Tensor) -> torch.Tensor:
    scores = _widened(scores)
    _check(scores)
    return _Softmax.apply(scores)


@torch.compiler.disable  # type: ignore[untyped-decorator]
def spmm(sparse: torch.Tensor, dense: torch.Tensor) -> torch.Tensor:
    sparse = _widened(sparse)
    dense = _widened(dense)
    _check(sparse, dense)
    if sparse.dtype != dense.dtype:
        raise TypeError(f"the tensors differ in type: {sparse.dtype} and {dense.dtype}")
    return _Spmm.apply(sparse, dense)


def _widened(tensor: torch.Tensor) -> torch.Tensor:
    """Under autocast, these calls are in float32."""
    is_half = getattr(tensor, "dtype", None) in (torch.float16, torch.bfloat16)
    return tensor.float() if is_half and torch.is_autocast_enabled(tensor.device.type) else tensor


def _check(sparse: torch.Tensor, *dense: torch.Tensor) -> None:
    tensors = (sparse, *dense)
    layouts = [torch.sparse_csr] + [torch.strided] * len(dense)
    if [getattr(it, "layout", None) for it in tensors] != layouts:
        raise TypeError("the graph must be an Adjacency or a sparse CSR tensor, and the rest dense")
    if {it.dtype for it in dense or tensors} not in ({torch.float32}, {torch.float64}):
        raise TypeError("the values must be all float32 or all float64; halves need an Adjacency")
    if any(it.ndim != 2 or it.device != sparse.device for it in tensors):
        raise ValueError("the tensors must have two dimensions, and be on one device")


class _Rows:
    """A sparse tensor as a matrix, with index tensors that list its entries in the same order."""

    def __init__(self, tensor: torch.Tensor, is_mask: bool = False) -> None:
        offsets = tensor.crow_indices()
        columns = tensor.col_indices()
        values = tensor.values()
        values = torch.ones_like(values, dtype=torch.bool) if is_mask else values
        array, self.is_in_order = _sources.compressed(tensor.shape, offsets, columns, values)
        self.matrix = Matrix._of(array)
        self.device = tensor.device
        self.indices = [offsets, columns]
        if not self.is_in_order:
            self.indices = [self.dense(Vector._of(it)) for it in array.indices("i64")]

    def dense(self, array: Matrix | Vector) -> torch.Tensor:
        return torch.from_dlpack(array).to(self.device)

    def _padded(self, matrix: Matrix) -> Array:
        """The values at our entries, with 0 where it has none."""
        zeros = apply(self.matrix, "second", right=0, dtype=matrix.dtype)
        padded: Matrix = ewise_add(zeros, matrix, "second", mask=self.matrix.S)
        return padded._array

    def sparse(self, matrix: Matrix) -> torch.Tensor:
        """The tensor of a matrix that has no entries but ours."""
        array = matrix._array if matrix.nnz == self.matrix.nnz else self._padded(matrix)
        values = self.dense(Vector._of(array.values()))
        return torch.sparse_csr_tensor(*self.indices, values, matrix.shape, check_invariants=False)

    def within(self, gradient: torch.Tensor) -> Matrix:
        """A gradient at our entries. It mostly has our very indices, which then need no check."""
        if gradient.layout == torch.sparse_csr:
            theirs = gradient.crow_indices(), gradient.col_indices()
            if all(own.is_set_to(other) for own, other in zip(self.indices, theirs, strict=True)):
                return Matrix._of(self.matrix._array.with_values(_sources.row(gradient.values())))
        return Matrix._of(self._padded(Matrix(gradient)))


def _start(ctx: Any, rows: _Rows) -> _Rows:
    ctx.rows = rows
    ctx.is_in_order = rows.is_in_order
    ctx.engines = copy_context()
    ctx.set_materialize_grads(False)
    return rows


def _backward(step: Callable[[Any, _Rows | None, torch.Tensor], object]) -> Any:
    """Gives no gradients where it gets none, and refuses a second derivative.

    PyTorch frees only saved tensors, so the first pass takes the rows away. Under `retain_graph` a
    later step gets None, and makes them again.
    """

    def backward(ctx: Any, gradient: torch.Tensor | None) -> object:
        rows = ctx.rows
        ctx.rows = None
        if gradient is None:
            return (None,) * len(ctx.needs_input_grad)
        if ctx.needs_input_grad[0] and not ctx.is_in_order:
            # PyTorch would hand the gradients to the values as if those were sorted.
            raise ValueError(
                "a CSR tensor gets a gradient only if the columns of each row ascend, with no "
                "repeats; make it with torch.sparse_coo_tensor(...).coalesce().to_sparse_csr()"
            )
        # PyTorch has threads of its own, and another engine would get our matrices by way of the host.
        return ctx.engines.copy().run(step, ctx, rows, gradient)

    return once_differentiable(backward)


class _Sddmm(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, mask: torch.Tensor, q: torch.Tensor, k: torch.Tensor) -> torch.Tensor:
        rows = _start(ctx, _Rows(mask, is_mask=True))
        ctx.save_for_backward(mask, q, k)
        return rows.sparse(mxm(q, k.t(), mask=rows.matrix.S))

    @staticmethod
    @_backward
    def backward(ctx: Any, rows: _Rows | None, gradient: torch.Tensor) -> _Gradients:
        mask, q, k = ctx.saved_tensors
        _, of_q, of_k = ctx.needs_input_grad
        rows = rows or _Rows(mask, is_mask=True)
        slopes = rows.within(gradient)
        to_q = rows.dense(mxm(slopes, k)) if of_q else None
        return None, to_q, rows.dense(mxm(slopes.T, q)) if of_k else None


class _Softmax(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, scores: torch.Tensor) -> torch.Tensor:
        rows = _start(ctx, _Rows(scores))
        highest = reduce(rows.matrix, "max", axis=1)
        powers = apply(apply(rows.matrix, "minus", right=highest, axis=1), "exp")
        # The scores are not needed again, and the shares have the same entries.
        rows.matrix = apply(powers, "div", right=reduce(powers, axis=1), axis=1)
        shares = rows.sparse(rows.matrix)
        # The two share their values, so PyTorch must see to it that those are not changed.
        ctx.save_for_backward(shares)
        return shares

    @staticmethod
    @_backward
    def backward(ctx: Any, rows: _Rows | None, gradient: torch.Tensor) -> torch.Tensor:
        (shares,) = ctx.saved_tensors
        rows = rows or _Rows(shares)
        slopes = rows.within(gradient)
        means = reduce(ewise_mult(rows.matrix, slopes), axis=1)
        return rows.sparse(ewise_mult(rows.matrix, apply(slopes, "minus", right=means, axis=1)))


class _Spmm(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, sparse: torch.Tensor, dense: torch.Tensor) -> torch.Tensor:
        rows = _start(ctx, _Rows(sparse))
        ctx.save_for_backward(sparse, dense)
        return rows.dense(mxm(rows.matrix, dense))

    @staticmethod
    @_backward
    def backward(ctx: Any, rows: _Rows | None, gradient: torch.Tensor) -> _Gradients:
        sparse, dense = ctx.saved_tensors
        of_sparse, of_dense = ctx.needs_input_grad
        rows = rows or _Rows(sparse)
        slopes = Matrix(gradient)
        to_sparse = rows.sparse(mxm(slopes, dense.t(), mask=rows.matrix.S)) if of_sparse else None
        return to_sparse, rows.dense(mxm(rows.matrix.T, slopes)) if of_dense else None
