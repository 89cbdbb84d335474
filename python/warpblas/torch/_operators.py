"""The operators in `torch.ops.warpblas`. Their signatures may change in any release, with `REVISION`.

A "slope" is the gradient of the loss by what it names. Sums and dot products are each other's
derivatives, so they have those of every order.
"""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import torch
from torch import Tensor

from ._dispatch import Derivative, Tensors, operator
from ._passes import Form, Graph, computed_in
from ._plans import record

Wanted: TypeAlias = tuple[bool, ...]

_SCORING = "Tensor? seed, bool is_additive, float? factor, float dropout"


def _like(tensor: Tensor, rows: int) -> Tensor:
    """A new one, with one of the graph's counts as its rows."""
    return tensor.new_empty((rows, *tensor.shape[1:]))


def _weighted_form(x: Tensor, weights: Tensor | None) -> Form:
    """Heads that share their weights are one wide head."""
    numbers = x.dtype if weights is None else weights.dtype
    if weights is not None and weights.ndim == 2:
        return Form(x.shape[1], 1, x.shape[2], x.dtype, numbers)
    return Form(1, 1, math.prod(x.shape[1:]), x.dtype, numbers)


class _OfSpmm(Derivative):
    @staticmethod
    def keep(ctx: Any, output: Tensor, *arguments: Any) -> Tensors:
        x, weights, ctx.reduce = arguments
        if ctx.reduce in ("max", "min"):
            return x, weights, output
        return x if weights is not None and weights.requires_grad else None, weights, None

    @staticmethod
    def repay(ctx: Any, graph: Graph, wanted: Wanted, slope: Tensor, *kept: Any) -> Tensors:
        x, weights, result = kept
        of_x, of_weights, _ = wanted
        if result is not None:
            slopes = extreme_slopes(graph, slope, x, result, weights, ctx.reduce, of_x, of_weights)
            return slopes[0] if of_x else None, slopes[1] if of_weights else None
        if ctx.reduce == "mean":
            slope = mean_portions(graph, slope)
        to_x = spmm(graph.reversed(), slope, weights, "sum") if of_x else None
        if not of_weights:
            return (to_x,)
        return to_x, sddmm(graph, slope, x, weights.ndim == 2, weights.dtype)


@operator("(Tensor x, Tensor? weights, str reduce) -> Tensor", _OfSpmm)
def spmm(graph: Graph, x: Tensor, weights: Tensor | None, reduce: str) -> Tensor:
    result = _like(x, graph.targets)
    form = _weighted_form(x, weights)
    is_weighted = weights is not None
    record("aggregate", graph, form, [x, weights], [result], reduce=reduce, is_weighted=is_weighted)
    return result


@operator("(Tensor slope) -> Tensor")
def mean_portions(graph: Graph, slope: Tensor) -> Tensor:
    """What each edge gets of the slope of a mean."""
    portions = _like(slope, graph.targets)
    record("apportion", graph, _weighted_form(slope, None), [slope], [portions], reduce="mean")
    return portions


@operator(
    "(Tensor slope, Tensor x, Tensor result, Tensor? weights, str reduce, bool of_x,"
    " bool of_weights) -> (Tensor, Tensor)"
)
def extreme_slopes(
    graph: Graph,
    slope: Tensor,
    x: Tensor,
    result: Tensor,
    weights: Tensor | None,
    reduce: str,
    of_x: bool,
    of_weights: bool,
) -> tuple[Tensor, Tensor]:
    """Those of the features and the weights of a maximum or a minimum. One not asked for is empty."""
    form = _weighted_form(x, weights)
    settings = {"reduce": reduce, "is_weighted": weights is not None}
    portions = _like(slope, graph.targets)
    record("apportion", graph, form, [slope, x, result, weights], [portions], **settings)

    def repaid(step: str, to: Tensor | None, rows: int) -> Tensor:
        if to is None:
            return x.new_empty((rows, 0))
        slopes = _like(to, rows)
        record(step, graph, form, [portions, x, result, weights], [slopes], **settings)
        return slopes

    to_x = repaid("repay_values", x if of_x else None, graph.sources)
    to_weights = repaid("repay_weights", weights if of_weights else None, graph.edges)
    return to_x, to_weights


class _OfSddmm(Derivative):
    @staticmethod
    def keep(ctx: Any, output: Tensor, *arguments: Any) -> Tensors:
        return arguments[:2]

    @staticmethod
    def repay(ctx: Any, graph: Graph, wanted: Wanted, slope: Tensor, *kept: Any) -> Tensors:
        q, k = kept
        to_q = spmm(graph, k, slope, "sum") if wanted[0] else None
        to_k = spmm(graph.reversed(), q, slope, "sum") if wanted[1] else None
        return to_q, to_k


@operator("(Tensor q, Tensor k, bool by_head, ScalarType? dtype) -> Tensor", _OfSddmm)
def sddmm(graph: Graph, q: Tensor, k: Tensor, by_head: bool, dtype: torch.dtype | None) -> Tensor:
    dots = q.new_empty((graph.edges, *(q.shape[1:-1] if by_head else ())), dtype=dtype)
    form = _weighted_form(q, dots)
    record("dots", graph, form._replace(key_width=form.width, width=1), [q, k], [dots])
    return dots


def _edge_form(numbers: Tensor) -> Form:
    return Form(math.prod(numbers.shape[1:]), 1, 1, numbers.dtype, numbers.dtype)


def _by_head(graph: Graph, form: Form, like: Tensor, width: int) -> Tensor:
    """Room for a few numbers about each head of each target."""
    return like.new_empty((graph.targets, form.heads, width), dtype=computed_in(form.features))


class _OfSoftmax(Derivative):
    @staticmethod
    def keep(ctx: Any, output: Tensor, *arguments: Any) -> Tensors:
        return (output,)

    @staticmethod
    def repay(ctx: Any, graph: Graph, wanted: Wanted, slope: Tensor, *kept: Any) -> Tensors:
        return (softmax_slopes(graph, slope, *kept),)


@operator("(Tensor scores) -> Tensor", _OfSoftmax)
def softmax(graph: Graph, scores: Tensor) -> Tensor:
    form = _edge_form(scores)
    totals = _by_head(graph, form, scores, 2)
    record("sum_scores", graph, form, [scores], [totals])
    shares = _like(scores, graph.edges)
    record("share", graph, form, [scores, totals], [shares])
    return shares


@operator("(Tensor slope, Tensor shares) -> Tensor")
def softmax_slopes(graph: Graph, slope: Tensor, shares: Tensor) -> Tensor:
    form = _edge_form(shares)
    means = _by_head(graph, form, shares, 1)
    record("average_slopes", graph, form, [shares, slope], [means])
    to_scores = _like(shares, graph.edges)
    record("repay_scores", graph, form, [shares, slope, means], [to_scores])
    return to_scores


def _attention_form(q: Tensor, v: Tensor, is_additive: bool) -> Form:
    heads = v.shape[1] if v.ndim == 3 else 1
    return Form(heads, 1 if is_additive else q.shape[-1], v.shape[-1], v.dtype, q.dtype)


class _OfAttention(Derivative):
    @staticmethod
    def keep(ctx: Any, output: tuple[Tensor, Tensor], *arguments: Any) -> Tensors:
        result, totals = output
        q, k, v, seed, *ctx.settings = arguments
        ctx.mark_non_differentiable(totals)
        return result, totals, q, k, v, seed

    @staticmethod
    def repay(ctx: Any, graph: Graph, wanted: Wanted, slope: Tensor, *kept: Any) -> Tensors:
        return tuple(attention_slopes(graph, slope, *kept, *ctx.settings))


@operator(f"(Tensor q, Tensor k, Tensor v, {_SCORING}) -> (Tensor, Tensor)", _OfAttention)
def attention(
    graph: Graph,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    seed: Tensor | None,
    is_additive: bool,
    factor: float | None,
    dropout: float,
) -> tuple[Tensor, Tensor]:
    """The result, and what each softmax ended with."""
    form = _attention_form(q, v, is_additive)
    settings = {"is_additive": is_additive, "factor": factor, "dropout": dropout}
    result = _like(v, graph.targets)
    totals = _by_head(graph, form, v, 2)
    record("attend", graph, form, [q, k, v, seed], [result, totals], **settings)
    return result, totals


@operator(
    f"(Tensor slope, Tensor result, Tensor totals, Tensor q, Tensor k, Tensor v, {_SCORING})"
    " -> (Tensor, Tensor, Tensor)"
)
def attention_slopes(
    graph: Graph,
    slope: Tensor,
    result: Tensor,
    totals: Tensor,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    seed: Tensor | None,
    is_additive: bool,
    factor: float | None,
    dropout: float,
) -> tuple[Tensor, Tensor, Tensor]:
    form = _attention_form(q, v, is_additive)
    settings = {"is_additive": is_additive, "factor": factor, "dropout": dropout}
    to_q = _like(q, graph.targets)
    to_k = _like(k, graph.sources)
    to_v = _like(v, graph.sources)
    means = _by_head(graph, form, v, 1)
    shared = q, k, v, slope, totals
    record("repay_targets", graph, form, [*shared, result, seed], [to_q, means], **settings)
    record("repay_sources", graph, form, [*shared, means, seed], [to_k, to_v], **settings)
    return to_q, to_k, to_v
