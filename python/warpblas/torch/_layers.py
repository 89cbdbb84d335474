"""The public functions. Each is an operator, and the checks of its arguments."""

from __future__ import annotations

from typing import Literal

import torch
from torch import Tensor

from . import _checks, _csr, _operators
from ._adjacency import Adjacency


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
    weights = sparse.values if weights is None else weights
    return _operators.spmm(sparse._graph, dense, weights, reduce, accept=_checks.spmm)


def sddmm(mask: Adjacency | Tensor, q: Tensor, k: Tensor) -> Tensor:
    """The dot product of the target's row of `q` and the source's row of `k`, on each edge.

    They are (N, D) or (N, H, D), and the result is (E,) or (E, H).

    With a CSR tensor in place of an `Adjacency`, the result is a CSR tensor with `q[i] · k[j]` at each
    entry `(i, j)`, whatever its value. The columns of each of its rows ascend.
    """
    if not isinstance(mask, Adjacency):
        return _csr.sddmm(mask, q, k)
    return _operators.sddmm(mask._graph, q, k, True, None, accept=_checks.sddmm)


def softmax(scores: Tensor, adj: Adjacency | None = None) -> Tensor:
    """The softmax over each target's edges, of scores that are (E,) or (E, H).

    With a CSR tensor and no `Adjacency`, it is that of the entries in each row.
    """
    if adj is None:
        return _csr.softmax(scores)
    _check_adjacency(adj)
    return _operators.softmax(adj._graph, scores, accept=_checks.softmax)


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
    operands = target_scores, source_scores, v
    return _attend(adj, operands, is_additive=True, factor=negative_slope, dropout=dropout)


def _attend(
    adj: Adjacency,
    operands: tuple[Tensor, Tensor, Tensor],
    *,
    is_additive: bool,
    factor: float | None,
    dropout: float,
) -> Tensor:
    _check_adjacency(adj)
    if isinstance(factor, Tensor):
        raise TypeError("scale and negative_slope are numbers; to learn a scale, multiply q by it")
    # They may be NumPy's, which an operator does not take.
    factor = None if factor is None else float(factor)
    dropout = float(dropout)
    if not 0 <= dropout <= 1:
        raise ValueError(f"dropout must be from 0 to 1, not {dropout}")
    # On the device, so that each replay of a CUDA graph draws another.
    seed = torch.randint(2**62, (1,), device=adj.device) if dropout > 0 else None
    arguments = *operands, seed, is_additive, factor, dropout
    accept = _checks.gat if is_additive else _checks.attention
    result, _ = _operators.attention(adj._graph, *arguments, accept=accept)
    return result


def _check_adjacency(adj: object) -> None:
    if not isinstance(adj, Adjacency):
        raise TypeError("this needs an Adjacency; make one with Adjacency.from_edge_index")
