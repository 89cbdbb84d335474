"""The layers of graph networks for PyTorch, on CPU or CUDA tensors, with gradients.

>>> import torch, warpblas.torch as wt
>>> adj = wt.Adjacency.from_edge_index(torch.tensor([[0, 1], [1, 1]]), 2)
>>> x = torch.tensor([[2.0], [4.0]])
>>> wt.spmm(adj, x).tolist(), wt.attention(adj, 0 * x, x, x).tolist()
([[0.0], [6.0]], [[0.0], [3.0]])
"""

from ._adjacency import Adjacency
from ._layers import attention, gat, sddmm, softmax, spmm

__all__ = ["Adjacency", "attention", "gat", "sddmm", "softmax", "spmm"]
