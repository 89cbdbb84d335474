"""Makes a function and its derivative an operator of PyTorch's, with a short cut past the dispatcher.

The way through the dispatcher and back into Python costs more than a small graph's whole layer. So a
call takes it only if something of PyTorch's is watching: a compiler, a mode or a tensor's subclass.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch.autograd import forward_ad

from . import _passes
from ._passes import Graph

Tensors: TypeAlias = "tuple[Tensor | None, ...]"

_LIBRARY = torch.library.Library("warpblas", "DEF")

_GRAPH = "Tensor by_target, Tensor by_source, SymInt sources, SymInt targets, SymInt edges"
_GRAPH_FIELDS = len(Graph._fields)
_PLAIN_TYPES = {Tensor, torch.nn.Parameter, type(None), bool, int, float, str, torch.dtype}


def _needs_dispatcher(graph: Graph, arguments: tuple[Any, ...]) -> bool:
    """Whether PyTorch is watching, or the tensors are where no pass runs."""
    return bool(
        torch.compiler.is_compiling()
        or not (graph.by_target.is_cuda or graph.by_target.is_cpu)
        or not _PLAIN_TYPES.issuperset(map(type, arguments))
        or torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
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


def _repaid(derivative: type[Derivative], ctx: Any, leading: int, slope: Tensor | None) -> Tensors:
    """A slope or None for each argument, of which the `leading` ones are the graph."""
    by_target, by_source, *kept = ctx.saved_tensors
    wanted = ctx.needs_input_grad[leading:]
    slopes: Tensors = ()
    # One that refuses must do so whichever of its results has a slope.
    if slope is not None or derivative is Derivative:
        graph = Graph(by_target, by_source, *ctx.counts)
        slopes = derivative.repay(ctx, graph, wanted, slope, *kept)
    return (None,) * leading + slopes + (None,) * (len(wanted) - len(slopes))


def _registered(function: Callable[..., Any], schema: str, derivative: type[Derivative]) -> Any:
    """The operator in `torch.ops.warpblas`."""

    def running(run: Callable[..., None]) -> Callable[..., Any]:
        return lambda *given: function(run, Graph(*given[:_GRAPH_FIELDS]), *given[_GRAPH_FIELDS:])

    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        graph = Graph(*inputs[:_GRAPH_FIELDS])
        _save(ctx, graph, derivative.keep(ctx, output, *inputs[_GRAPH_FIELDS:]))

    def backward(ctx: Any, slope: Tensor | None, *unused: Tensor | None) -> Tensors:
        return _repaid(derivative, ctx, _GRAPH_FIELDS, slope)

    name = function.__name__
    _LIBRARY.define(f"{name}({_GRAPH}, {schema}", tags=torch.Tag.pt2_compliant_tag)
    operator = getattr(torch.ops.warpblas, name).default
    for device in ("CPU", "CUDA"):
        _LIBRARY.impl(name, torch.compiler.disable(running(_passes.run)), device)
    torch.library.register_fake(operator, running(lambda *given, **settings: None), lib=_LIBRARY)
    torch.library.register_autograd(operator, backward, setup_context=setup_context, lib=_LIBRARY)
    return operator


def _direct(function: Callable[..., Any], derivative: type[Derivative]) -> Callable[..., Any]:
    """The same, as a plain `autograd.Function`."""

    def forward(ctx: Any, graph: Graph, *arguments: Any) -> Any:
        output = function(_passes.run, graph, *arguments)
        _save(ctx, graph, derivative.keep(ctx, output, *arguments))
        return output

    def backward(ctx: Any, slope: Tensor | None, *unused: Tensor | None) -> Tensors:
        return _repaid(derivative, ctx, 1, slope)

    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    made: Any = type(function.__name__.title(), (torch.autograd.Function,), methods)
    # `Function.apply` itself only adds a second look for `torch.func`'s tensors.
    apply: Callable[..., Any] = super(torch.autograd.Function, made).apply
    return apply


def operator(
    schema: str, derivative: type[Derivative] = Derivative
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Decorates a function of `run`, a graph and the schema's arguments. The result takes no `run`.

    The function makes its results, and has `run` fill them. When PyTorch only traces it, that does nothing.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        registered = _registered(function, schema.removeprefix("("), derivative)
        direct = _direct(function, derivative)

        def call(graph: Graph, *arguments: Any) -> Any:
            if forward_ad._current_level >= 0:
                _refuse_tangents(arguments)
            if _needs_dispatcher(graph, arguments):
                return registered(*graph, *arguments)
            if torch.is_grad_enabled():
                return direct(graph, *arguments)
            return function(_passes.run, graph, *arguments)

        return call

    return decorate
