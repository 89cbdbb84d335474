"""Runs the library's passes on tensors' own memory, and on their current stream."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch

from .. import _native
from .._engine import CUDA, default_on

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


def new_tensor(like: torch.Tensor, *shape: int, dtype: torch.dtype | None = None) -> torch.Tensor:
    """An unfilled one. PyTorch takes twice as long over a shape that is not given by keyword."""
    return like.new_empty(size=shape, dtype=dtype)


@lru_cache(maxsize=1024)
def _prepared(step: str, form: Form, **settings: Any) -> _native.Pass:
    types = TYPE_NAMES[form.features], TYPE_NAMES[form.numbers]
    return _native.Pass(step, (form.heads, form.key_width, form.width), types, **settings)


def run(
    step: str,
    graph: Graph,
    form: Form,
    read: Sequence[torch.Tensor | None],
    written: Sequence[torch.Tensor],
    **settings: Any,
) -> None:
    """Fills new tensors on the graph's device. The library's `Pass` gives the order of both lists."""
    if 0 in form[:3]:
        for tensor in written:
            tensor.zero_()
        return
    place = None
    if graph.by_target.is_cuda:
        card = graph.by_target.get_device()
        # The public way makes an object of the stream, which takes as long as a launch.
        place = default_on((CUDA, card)), torch._C._cuda_getCurrentRawStream(card)
    _prepared(step, form, **settings).run(graph, read, written, place)
