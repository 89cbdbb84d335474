"""What the library's passes are told of a graph and of their arrays."""

from __future__ import annotations

from typing import NamedTuple

import torch

TYPE_NAMES = {
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
}


class Graph(NamedTuple):
    """An `Adjacency`, as the first arguments of every operator."""

    by_target: torch.Tensor
    by_source: torch.Tensor
    sources: int
    targets: int
    edges: int

    def reversed(self) -> Graph:
        return Graph(self.by_source, self.by_target, self.targets, self.sources, self.edges)


class Form(NamedTuple):
    """The widths and the types of a pass's arrays."""

    heads: int
    key_width: int
    width: int
    features: torch.dtype
    # Of weights and additive scores.
    numbers: torch.dtype


def computed_in(dtype: torch.dtype) -> torch.dtype:
    return torch.float64 if dtype == torch.float64 else torch.float32
