"""The public functions: they check and cast their arguments, and call an operator."""

from __future__ import annotations

from typing import Literal

import torch
from torch import Tensor

from . import _csr, _operators
from ._adjacency import Adjacency
from ._passes import TYPE_NAMES, computed_in


def spmm(
    sparse: Adjacency | Tensor,
    dense: Tensor,
    weights: Tensor | None = None,
    reduce: Literal["sum", "mean", "max", "min"] = "sum",
) -> Tensor:
    """For each target, the sum, mean, maximum or minimum of its sources' rows, or zeros if it has none.

    `dense` is (N, D) or (N, H, D). Each row is first multiplied by its edge's weight. `weights` is (E,)
    or (E, H), and is by default the adjacency's values, if it has any.

    With a CSR tensor in place of an `Adjacency`, this is the plain product of the two.
    """
    if not isinstance(sparse, Adjacency):
        if weights is not None or reduce != "sum":
            raise TypeError("weights and reduce need an Adjacency; make one with Adjacency(tensor)")
        return _csr.spmm(sparse, dense)
    if reduce not in ("sum", "mean", "max", "min"):
        raise ValueError(f"reduce must be 'sum', 'mean', 'max' or 'min', not {reduce!r}")
    graph = sparse._graph
    x = _features(sparse, dense)
    _check_rows("the features", x, graph.sources)
    weights = sparse.values if weights is None else weights
    if weights is not None:
        weights = _numbers(sparse, weights, x)
        heads = x.shape[1:-1] if weights.ndim > 1 else ()
        _check_shape("the weights", weights, (graph.edges, *heads))
    return _operators.spmm(graph, x, weights, reduce)


def sddmm(mask: Adjacency | Tensor, q: Tensor, k: Tensor) -> Tensor:
    """The dot product of the target's row of `q` and the source's row of `k`, on each edge.

    They are (N, D) or (N, H, D), and the result is (E,) or (E, H).

    With a CSR tensor in place of an `Adjacency`, the result is a CSR tensor with `q[i] · k[j]` at each
    entry `(i, j)`, whatever its value. The columns of each of its rows ascend.
    """
    if not isinstance(mask, Adjacency):
        return _csr.sddmm(mask, q, k)
    q = _features(mask, q)
    k = _features(mask, k, beside=q)
    _check_rows("q", q, mask.num_targets)
    _check_shape("k", k, (mask.num_sources, *q.shape[1:]))
    return _operators.sddmm(mask._graph, q, k, q.ndim == 3, q.dtype)


def softmax(scores: Tensor, adj: Adjacency | None = None) -> Tensor:
    """The softmax over each target's edges, of scores that are (E,) or (E, H).

    With a CSR tensor and no `Adjacency`, it is that of the entries in each row.
    """
    if adj is None:
        return _csr.softmax(scores)
    _check_floats(adj, scores)
    _check_shape("the scores", scores, (adj.num_edges, *scores.shape[1:2]))
    if _autocast_type(scores) is not None:
        scores = scores.to(computed_in(scores.dtype))
    return _operators.softmax(adj._graph, scores)


def attention(
    adj: Adjacency,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    scale: float | None = None,
    dropout: float = 0.0,
) -> Tensor:
    """`spmm(adj, v, softmax(scale * sddmm(adj, q, k), adj))`, with nothing stored for an edge.

    All three are (N, D) or (N, H, D), and `v` may have another D. `scale` is 1/√D by default.
    `dropout` is the chance that a head drops an edge's share, so pass 0 outside training.
    """
    q = _features(adj, q)
    k = _features(adj, k, beside=q)
    v = _features(adj, v, beside=q)
    _, *heads, key_width = q.shape
    width = v.shape[-1]
    _check_rows("q", q, adj.num_targets)
    _check_shape("k", k, (adj.num_sources, *heads, key_width))
    _check_shape("v", v, (adj.num_sources, *heads, width))
    if key_width == 0 and width != 0:
        raise ValueError("q and k need at least one column")
    scale = max(int(key_width), 1) ** -0.5 if scale is None else scale
    return _attend(adj, (q, k, v), is_additive=False, factor=scale, dropout=dropout)


def gat(
    adj: Adjacency,
    source_scores: Tensor,
    target_scores: Tensor,
    v: Tensor,
    negative_slope: float = 0.2,
    dropout: float = 0.0,
) -> Tensor:
    """As `attention`, where an edge's score is the leaky ReLU of the sum of its two ends' scores.

    Those are (N,) if `v` is (N, D), and (N, H) if it is (N, H, D).
    """
    v = _features(adj, v)
    q = _numbers(adj, target_scores, v)
    k = _numbers(adj, source_scores, v)
    _check_rows("v", v, adj.num_sources)
    _check_shape("target_scores", q, (adj.num_targets, *v.shape[1:-1]))
    _check_shape("source_scores", k, v.shape[:-1])
    if q.dtype != k.dtype:
        q, k = q.float(), k.float()
    return _attend(adj, (q, k, v), is_additive=True, factor=negative_slope, dropout=dropout)


def _attend(
    adj: Adjacency,
    operands: tuple[Tensor, Tensor, Tensor],
    *,
    is_additive: bool,
    factor: float,
    dropout: float,
) -> Tensor:
    if not 0 <= dropout <= 1:
        raise ValueError(f"dropout must be from 0 to 1, not {dropout}")
    if isinstance(factor, Tensor):
        raise TypeError("scale and negative_slope are numbers; to learn a scale, multiply q by it")
    # On the device, so that each replay of a CUDA graph draws another.
    seed = torch.randint(2**62, (1,), device=adj.device) if dropout > 0 else None
    result, _ = _operators.attention(adj._graph, *operands, seed, is_additive, factor, dropout)
    return result


def _check_place(adj: Adjacency, tensor: Tensor) -> None:
    if not isinstance(adj, Adjacency):
        raise TypeError("this needs an Adjacency; make one with Adjacency.from_edge_index")
    if not isinstance(tensor, Tensor) or tensor.layout != torch.strided:
        raise TypeError("beside an Adjacency, features and values on edges are dense tensors")
    if tensor.device != adj.device:
        raise ValueError(f"a tensor is on {tensor.device}, and the adjacency on {adj.device}")


def _check_floats(adj: Adjacency, tensor: Tensor) -> None:
    _check_place(adj, tensor)
    if tensor.dtype not in TYPE_NAMES:
        raise TypeError(f"a layer takes float16, bfloat16, float32 or float64, not {tensor.dtype}")


def _check_shape(name: str, tensor: Tensor, shape: tuple[int, ...]) -> None:
    if tensor.shape != shape:
        raise ValueError(f"the shape of {name} must be {tuple(shape)}, not {tuple(tensor.shape)}")


def _check_rows(name: str, tensor: Tensor, rows: int) -> None:
    if tensor.shape[0] != rows:
        _check_shape(name, tensor, (rows, *tensor.shape[1:]))


def _autocast_type(tensor: Tensor) -> torch.dtype | None:
    device = "cuda" if tensor.is_cuda else "cpu"
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else None


def _features(adj: Adjacency, tensor: Tensor, beside: Tensor | None = None) -> Tensor:
    """The tensor, in the type that autocast asks for. That must be the type of those `beside` it."""
    _check_floats(adj, tensor)
    if tensor.ndim not in (2, 3):
        raise ValueError(f"features must be (N, D) or (N, H, D), not {tuple(tensor.shape)}")
    wanted = _autocast_type(tensor)
    if wanted is not None and tensor.dtype != torch.float64:
        tensor = tensor.to(wanted)
    if beside is not None and tensor.dtype != beside.dtype:
        raise TypeError(f"the tensors differ in type: {beside.dtype} and {tensor.dtype}")
    return tensor


def _numbers(adj: Adjacency, tensor: Tensor, features: Tensor) -> Tensor:
    """Weights or scores, in the type of the features or in the one that those are summed in."""
    _check_place(adj, tensor)
    if tensor.dtype == features.dtype:
        return tensor
    if tensor.is_complex():
        raise TypeError("weights and scores must be real")
    return tensor.to(computed_in(features.dtype))
