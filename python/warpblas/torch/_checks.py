"""Checks a layer's arguments, and casts them for its operator. None of this looks at a tensor's values."""

from __future__ import annotations

from typing import Any, TypeAlias

import torch
from torch import Tensor

from ._passes import TYPE_NAMES, Graph, computed_in

Arguments: TypeAlias = tuple[Any, ...]


def spmm(graph: Graph, x: Tensor, weights: Tensor | None, reduce: str) -> Arguments:
    if reduce not in ("sum", "mean", "max", "min"):
        raise ValueError(f"reduce must be 'sum', 'mean', 'max' or 'min', not {reduce!r}")
    x = _features(graph, x)
    _check_rows("the features", x, graph.sources)
    if weights is not None:
        weights = _numbers(graph, weights, x)
        heads = x.shape[1:-1] if weights.ndim > 1 else ()
        _check_shape("the weights", weights, (graph.edges, *heads))
    return x, weights, reduce


def sddmm(graph: Graph, q: Tensor, k: Tensor, *settings: Any) -> Arguments:
    q = _features(graph, q)
    k = _features(graph, k, beside=q)
    _check_rows("q", q, graph.targets)
    _check_shape("k", k, (graph.sources, *q.shape[1:]))
    return q, k, *settings


def softmax(graph: Graph, scores: Tensor) -> Arguments:
    _check_floats(graph, scores)
    _check_shape("the scores", scores, (graph.edges, *scores.shape[1:2]))
    if _autocast_type(scores) is not None:
        scores = scores.to(computed_in(scores.dtype))
    return (scores,)


def attention(graph: Graph, q: Tensor, k: Tensor, v: Tensor, *settings: Any) -> Arguments:
    q = _features(graph, q)
    k = _features(graph, k, beside=q)
    v = _features(graph, v, beside=q)
    _, *heads, key_width = q.shape
    width = v.shape[-1]
    _check_rows("q", q, graph.targets)
    _check_shape("k", k, (graph.sources, *heads, key_width))
    _check_shape("v", v, (graph.sources, *heads, width))
    if key_width == 0 and width != 0:
        raise ValueError("q and k need at least one column")
    return q, k, v, *settings


def gat(graph: Graph, q: Tensor, k: Tensor, v: Tensor, *settings: Any) -> Arguments:
    v = _features(graph, v)
    q = _numbers(graph, q, v)
    k = _numbers(graph, k, v)
    _check_rows("v", v, graph.sources)
    _check_shape("target_scores", q, (graph.targets, *v.shape[1:-1]))
    _check_shape("source_scores", k, v.shape[:-1])
    if q.dtype != k.dtype:
        q, k = q.float(), k.float()
    return q, k, v, *settings


def _check_place(graph: Graph, tensor: Tensor) -> None:
    if not isinstance(tensor, Tensor) or tensor.layout != torch.strided:
        raise TypeError("beside an Adjacency, features and values on edges are dense tensors")
    device = graph.by_target.device
    if tensor.device != device:
        raise ValueError(f"a tensor is on {tensor.device}, and the adjacency on {device}")


def _check_floats(graph: Graph, tensor: Tensor) -> None:
    _check_place(graph, tensor)
    if tensor.dtype not in TYPE_NAMES:
        raise TypeError(f"a layer takes float16, bfloat16, float32 or float64, not {tensor.dtype}")


def _check_shape(name: str, tensor: Tensor, shape: tuple[int, ...]) -> None:
    if tensor.shape != shape:
        raise ValueError(f"the shape of {name} must be {tuple(shape)}, not {tuple(tensor.shape)}")


def _check_rows(name: str, tensor: Tensor, rows: int) -> None:
    _check_shape(name, tensor, (rows, *tensor.shape[1:]))


def _autocast_type(tensor: Tensor) -> torch.dtype | None:
    device = "cuda" if tensor.is_cuda else "cpu"
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else None


def _features(graph: Graph, tensor: Tensor, beside: Tensor | None = None) -> Tensor:
    """The tensor, in the type that autocast asks for. That must be the type of those `beside` it."""
    _check_floats(graph, tensor)
    if tensor.ndim not in (2, 3):
        raise ValueError(f"features must be (N, D) or (N, H, D), not {tuple(tensor.shape)}")
    wanted = _autocast_type(tensor)
    if wanted is not None and tensor.dtype != torch.float64:
        tensor = tensor.to(wanted)
    if beside is not None and tensor.dtype != beside.dtype:
        raise TypeError(f"the tensors differ in type: {beside.dtype} and {tensor.dtype}")
    return tensor


def _numbers(graph: Graph, tensor: Tensor, features: Tensor) -> Tensor:
    """Weights or scores, in the type of the features or in the one that those are summed in."""
    _check_place(graph, tensor)
    if tensor.dtype == features.dtype:
        return tensor
    if tensor.is_complex():
        raise TypeError("weights and scores must be real")
    return tensor.to(computed_in(features.dtype))
