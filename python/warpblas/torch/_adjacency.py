"""A graph that is checked, sorted and transposed once."""

from __future__ import annotations

from typing import Any

import torch

from .. import _native, _sources
from .._arrays import Vector
from .._engine import CUDA, engine_on
from .._types import MOST_ROWS, whole
from ._passes import Graph

_INTEGERS = {torch.int8, torch.int16, torch.int32, torch.int64}
_INTEGERS |= {torch.uint8, torch.uint16, torch.uint32, torch.uint64}

# From this many edges, the memory that sorted them is worth the time to give it back to PyTorch.
_RELEASE_FROM = 1 << 22


class Adjacency:
    """The edges of a graph, in the caller's order. A repeated edge is two edges.

    `Adjacency(sparse)` takes a CSR or COO tensor, whose row `i` gathers from its columns, and keeps
    a copy of its values as the weights of `spmm`. One that is being trained is read at each call
    instead. Making an adjacency waits for the GPU; using one does not.

    It can be pickled and copied, and `to` gives it on another device.
    """

    def __init__(self, sparse: torch.Tensor) -> None:
        layout = getattr(sparse, "layout", None)
        if layout not in (torch.sparse_csr, torch.sparse_coo):
            raise TypeError(
                "an Adjacency is made from a sparse CSR or COO tensor, "
                "or by Adjacency.from_edge_index"
            )
        if sparse.ndim != 2 or sparse.dense_dim():
            raise ValueError("a sparse tensor needs two dimensions, and a number in each entry")
        fixed = sparse.detach()
        if layout == torch.sparse_csr:
            rows = _rows_of(fixed)
            columns = fixed.col_indices()
            values = fixed.values()
        else:
            rows, columns = fixed._indices()
            values = fixed._values()
        self._arrange(columns, rows, (sparse.shape[1], sparse.shape[0]))
        if sparse.requires_grad or isinstance(sparse, torch.nn.Parameter):
            _check_gradients_find_their_places(sparse, rows, columns)
            self._values = sparse
        else:
            self._values = _own_copy(values, values.device)

    @classmethod
    def from_edge_index(
        cls, edge_index: torch.Tensor, num_nodes: int | tuple[int, int]
    ) -> Adjacency:
        """The edges from `edge_index[0]` to `edge_index[1]`, as in PyG.

        `num_nodes` counts the vertices, or is the pair of the sources' count and the targets'.
        """
        if (
            not isinstance(edge_index, torch.Tensor)
            or edge_index.layout != torch.strided
            or edge_index.dtype not in _INTEGERS
        ):
            raise TypeError("edge_index must be a dense tensor of integers")
        if edge_index.ndim != 2 or len(edge_index) != 2:
            raise ValueError(f"edge_index must be (2, E), not {tuple(edge_index.shape)}")
        counts = num_nodes if isinstance(num_nodes, (tuple, list)) else (num_nodes, num_nodes)
        if len(counts) != 2:
            raise ValueError("num_nodes must be a count, or those of the sources and the targets")
        made = cls.__new__(cls)
        made._arrange(edge_index[0], edge_index[1], (counts[0], counts[1]))
        made._values = None
        return made

    def _arrange(
        self, sources: torch.Tensor, targets: torch.Tensor, counts: tuple[int, int]
    ) -> None:
        num_sources, num_targets = (whole("num_nodes", it, most=MOST_ROWS) for it in counts)
        ends = _sources.row(sources), _sources.row(targets)
        sides = _native.arrange(*ends, (num_sources, num_targets))
        device = sources.device
        # PyTorch keeps the copies, so they follow its rules for streams and for CUDA graphs.
        by_target, by_source = [
            _own_copy(torch.from_dlpack(Vector._of(side)).view(torch.int32), device)
            for side in sides
        ]
        del sides
        self._graph = Graph(by_target, by_source, num_sources, num_targets, len(sources))
        if sources.is_cuda and self.num_edges >= _RELEASE_FROM:
            engine_on((CUDA, device.index)).release_memory()

    @property
    def num_sources(self) -> int:
        return self._graph.sources

    @property
    def num_targets(self) -> int:
        return self._graph.targets

    @property
    def num_edges(self) -> int:
        return self._graph.edges

    @property
    def device(self) -> torch.device:
        return self._graph.by_target.device

    @property
    def values(self) -> torch.Tensor | None:
        """Those of the sparse tensor, one for each edge."""
        values = self._values
        return values if values is None or values.layout == torch.strided else _trained(values)

    @property
    def edge_index(self) -> torch.Tensor:
        """The source and the target of each edge, in a new tensor."""
        edge_index = torch.empty((2, self.num_edges), dtype=torch.int64, device=self.device)
        for row, words in zip(edge_index, self._graph[:2], strict=True):
            # A side ends with the far end of each edge, and then with its number.
            ends, numbers = words[len(words) - 2 * self.num_edges :].view(2, -1).long()
            row[numbers] = ends
        return edge_index

    @torch.inference_mode(False)  # type: ignore[untyped-decorator]
    def to(self, device: torch.device | str | int, non_blocking: bool = False) -> Adjacency:
        """The same graph on a device."""
        where = {"device": device, "non_blocking": non_blocking}
        moved = Adjacency.__new__(Adjacency)
        by_target, by_source = (words.to(**where) for words in self._graph[:2])
        moved._graph = self._graph._replace(by_target=by_target, by_source=by_source)
        moved._values = None if self._values is None else self._values.to(**where)
        return moved

    def __getstate__(self) -> dict[str, Any]:
        """The edges, and not their arrangement, which may change in any release."""
        counts = self.num_sources, self.num_targets
        return {"edge_index": self.edge_index, "num_nodes": counts, "values": self._values}

    def __setstate__(self, state: dict[str, Any]) -> None:
        sources, targets = state["edge_index"]
        self._arrange(sources, targets, state["num_nodes"])
        self._values = state["values"]

    def __repr__(self) -> str:
        return (
            f"<Adjacency of {self.num_edges} edges from {self.num_sources} sources "
            f"to {self.num_targets} targets, on {self.device}>"
        )


# Pickles name the public module.
Adjacency.__module__ = __package__
# Loading one checks its indices again.
torch.serialization.add_safe_globals([Adjacency])


def _own_copy(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """One that can be trained with, even if it is first made during validation."""
    with torch.inference_mode(False):
        return tensor.to(device, copy=True)


@torch.compiler.disable  # type: ignore[untyped-decorator]
def _trained(sparse: torch.Tensor) -> torch.Tensor:
    """Its values now. An optimizer forgets that it is coalesced, and the compiler fails on a view."""
    return (sparse.coalesce() if sparse.layout == torch.sparse_coo else sparse).values().clone()


def _rows_of(csr: torch.Tensor) -> torch.Tensor:
    """The row of each entry. PyTorch does not check a tensor's offsets unless it is asked to."""
    offsets = csr.crow_indices()
    entries = len(csr.col_indices())
    if len(offsets) != csr.shape[0] + 1 or len(csr.values()) != entries:
        raise ValueError("a CSR tensor needs an offset for each row, and a value for each column")
    lengths = offsets.diff()
    if (offsets[0] != 0) | (offsets[-1] != entries) | (offsets < 0).any() | (lengths < 0).any():
        raise ValueError("a CSR tensor's offsets must rise from 0 to the number of its entries")
    return torch.repeat_interleave(lengths, output_size=entries)


def _check_gradients_find_their_places(
    sparse: torch.Tensor, rows: torch.Tensor, columns: torch.Tensor
) -> None:
    """PyTorch hands gradients to a sparse tensor's values as if those were sorted."""
    if sparse.layout == torch.sparse_coo:
        is_in_order = sparse.is_coalesced()
    else:
        is_in_order = ((rows.diff() > 0) | (columns.diff() > 0)).all()
    if not is_in_order:
        raise ValueError(
            "a sparse tensor gets a gradient only if it is coalesced, or the columns of each row "
            "ascend with no repeats; or pass the values to spmm as its weights, in any order"
        )
