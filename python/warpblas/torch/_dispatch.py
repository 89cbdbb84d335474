"""Makes a function and its derivative an operator of PyTorch's, with a short cut past the dispatcher.

The way through the dispatcher and back into Python costs more than a small graph's whole layer. So a
call takes it only if something of PyTorch's is watching: a compiler, a mode or a tensor's subclass.
Either way ends in a plan, which is recorded once for each signature.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from operator import attrgetter
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch.autograd import forward_ad

from .._native import signature
from ._passes import Graph
from ._plans import Blank, Plans, plan_of

Tensors: TypeAlias = "tuple[Tensor | None, ...]"

_LIBRARY = torch.library.Library("warpblas", "DEF")
# The name of every operator's overload. Raise it when a schema or a derivative changes: the compiler
# caches a backward graph on disk, by the forward one alone.
REVISION = "v1"

_GRAPH = "Tensor by_target, Tensor by_source, SymInt sources, SymInt targets, SymInt edges"
_GRAPH_FIELDS = len(Graph._fields)
_PLAIN_TYPES = {Tensor, torch.nn.Parameter, type(None), bool, int, float, str, torch.dtype}

# An operator forgets its plans when it has this many.
_MOST_PLANS = 1024


def _is_watched(arguments: tuple[Any, ...]) -> bool:
    """Whether PyTorch must see the call, or a plan is being recorded."""
    return bool(
        torch.compiler.is_dynamo_compiling()
        or not _PLAIN_TYPES.issuperset(map(type, arguments))
        or torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
        or forward_ad._current_level >= 0
    )


def _refuse_tangents(arguments: tuple[object, ...]) -> None:
    """PyTorch would drop them without a word."""
    for it in arguments:
        if isinstance(it, Tensor) and forward_ad.unpack_dual(it).tangent is not None:
            raise NotImplementedError("warpblas's layers have no forward-mode derivatives")


class Derivative:
    """How an operator is differentiated. This one refuses, as PyTorch would otherwise take zeros."""

    @staticmethod
    def keep(ctx: Any, output: Any, *arguments: Any) -> Tensors:
        """The tensors to save, given the arguments after the graph."""
        return ()

    @staticmethod
    def repay(
        ctx: Any, graph: Graph, wanted: tuple[bool, ...], slope: Tensor, *kept: Any
    ) -> Tensors:
        """The slopes of the first of those arguments, from that of the first result."""
        raise RuntimeError(
            "of warpblas's layers, only sddmm and spmm's sum have a second derivative"
        )


def _save(ctx: Any, graph: Graph, kept: Tensors) -> None:
    ctx.counts = graph[2:]
    ctx.save_for_backward(*graph[:2], *kept)
    ctx.set_materialize_grads(False)


def _repaid(
    derivative: type[Derivative], ctx: Any, leading: int, graph: Graph, slope: Any, *kept: Any
) -> Tensors:
    """A slope or None for each argument, of which the `leading` ones come before the schema's own."""
    wanted = ctx.needs_input_grad[leading:]
    slopes: Tensors = ()
    # One that refuses must do so whichever of its results has a slope.
    if slope is not None or derivative is Derivative:
        slopes = derivative.repay(ctx, graph, wanted, slope, *kept)
    return (None,) * leading + slopes + (None,) * (len(wanted) - len(slopes))


def _registered(
    function: Callable[..., Any], run: Callable[..., Any], schema: str, derivative: type[Derivative]
) -> Any:
    """The operator in `torch.ops.warpblas`. PyTorch traces `function`, and calls `run` on real tensors."""

    def flat(work: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *given: work(Graph(*given[:_GRAPH_FIELDS]), *given[_GRAPH_FIELDS:])

    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        graph = Graph(*inputs[:_GRAPH_FIELDS])
        _save(ctx, graph, derivative.keep(ctx, output, *inputs[_GRAPH_FIELDS:]))

    def backward(ctx: Any, slope: Tensor | None, *unused: Tensor | None) -> Tensors:
        by_target, by_source, *kept = ctx.saved_tensors
        graph = Graph(by_target, by_source, *ctx.counts)
        return _repaid(derivative, ctx, _GRAPH_FIELDS, graph, slope, *kept)

    name = f"{function.__name__}.{REVISION}"
    _LIBRARY.define(f"{name}({_GRAPH}, {schema}", tags=torch.Tag.pt2_compliant_tag)
    operator = attrgetter(name)(torch.ops.warpblas)
    for device in ("CPU", "CUDA"):
        _LIBRARY.impl(name, torch.compiler.disable(flat(run)), device)
    torch.library.register_fake(operator, flat(function), lib=_LIBRARY)
    torch.library.register_autograd(operator, backward, setup_context=setup_context, lib=_LIBRARY)
    return operator


def _direct(name: str, derivative: type[Derivative]) -> Callable[..., Any]:
    """The same, as a plain `autograd.Function` that takes its plans first."""

    def forward(ctx: Any, plans: Plans, graph: Graph, *arguments: Any) -> Any:
        output = plans.forward.run(graph, arguments)
        ctx.plans = plans.backward
        _save(ctx, graph, derivative.keep(ctx, output, *arguments))
        return output

    def backward(ctx: Any, slope: Tensor | None, *unused: Tensor | None) -> Any:
        by_target, by_source, *kept = ctx.saved_tensors
        graph = by_target, by_source, *ctx.counts
        tensors = slope, *kept
        if slope is None or torch.is_grad_enabled() or _is_watched(tensors):
            return _repaid(derivative, ctx, 2, Graph(*graph), *tensors)
        key = ctx.needs_input_grad, signature(graph, tensors, Tensor)
        plan = ctx.plans.get(key)
        if plan is None:
            work = partial(_repaid, derivative, ctx, 2)
            plan = ctx.plans[key] = plan_of(work, Graph(*graph), tensors)
        return plan.run(graph, tensors)

    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    made: Any = type(name.title(), (torch.autograd.Function,), methods)
    # `Function.apply` itself is slow, and only adds care for `torch.func`'s tensors.
    apply: Callable[..., Any] = super(torch.autograd.Function, made).apply
    return apply


def _as_given(graph: Graph, *arguments: Any) -> tuple[Any, ...]:
    return arguments


def operator(
    schema: str, derivative: type[Derivative] = Derivative
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Decorates a function of a graph and the schema's arguments, which makes results and records passes.

    It may look only at its tensors' widths and types. A caller may add `accept`, a function of the same
    arguments that checks and casts them. It is skipped for a signature that it has returned, so without
    autocast it must accept those as they are.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        known: dict[Hashable, Plans] = {}

        def plans_for(graph: Graph, arguments: tuple[Any, ...], accept: object) -> Plans:
            key = accept, signature(graph, arguments, Tensor)
            plans = known.get(key)
            if plans is None:
                if len(known) >= _MOST_PLANS:
                    known.clear()
                plans = known[key] = Plans(plan_of(function, graph, arguments))
            return plans

        def run(graph: Graph, *arguments: Any) -> Any:
            return plans_for(graph, arguments, _as_given).forward.run(graph, arguments)

        registered = _registered(function, run, schema.removeprefix("("), derivative)
        direct = _direct(function.__name__, derivative)

        def unplanned(graph: Graph, arguments: tuple[Any, ...]) -> Any:
            # A derivative that is being recorded calls operators, whose passes join its plan.
            if isinstance(graph.by_target, Blank):
                return function(graph, *arguments)
            if forward_ad._current_level >= 0:
                _refuse_tangents(arguments)
            return registered(*graph, *arguments)

        def call(graph: Graph, *arguments: Any, accept: Callable[..., Any] = _as_given) -> Any:
            if _is_watched(arguments):
                return unplanned(graph, accept(graph, *arguments))
            plans = None
            if not torch._C._is_any_autocast_enabled():
                plans = known.get((accept, signature(graph, arguments, Tensor)))
            if plans is None:
                arguments = accept(graph, *arguments)
                if not (graph.by_target.is_cuda or graph.by_target.is_cpu):
                    return unplanned(graph, arguments)
                plans = plans_for(graph, arguments, accept)
            if torch.is_grad_enabled():
                return direct(plans, graph, *arguments)
            return plans.forward.run(graph, arguments)

        return call

    return decorate
