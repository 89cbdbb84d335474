"""Records what a call allocates and which passes it runs, so that the module can repeat it by itself.

On a small graph, the Python of an operator takes many times as long as its kernels. A plan serves
graphs of any size: while it is recorded, a graph's counts are 0, 1 and 2, which stand for the real ones.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .. import _native
from .._engine import CUDA, default_on
from ._passes import TYPE_NAMES, Form, Graph


class Step(NamedTuple):
    """A pass, and what it runs on. It reads a side of the graph first."""

    kernel: _native.Pass
    counts: tuple[int, ...]
    read: list[Blank]
    written: Sequence[Blank]


@dataclass(eq=False, slots=True)
class Blank:
    """Stands for a tensor while a plan is recorded. All those of one plan share its `steps`."""

    steps: list[Step]
    # An argument's rows are None, as a plan must not depend on them.
    shape: tuple[Any, ...]
    dtype: torch.dtype
    # Among the call's arguments, unless the call makes it.
    position: int | None = None

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def new_empty(self, shape: tuple[int, ...], dtype: torch.dtype | None = None) -> Blank:
        return Blank(self.steps, shape, dtype or self.dtype)


class Made(NamedTuple):
    """A new tensor, as the module takes it."""

    rows: int
    widths: tuple[int, ...]
    dtype: torch.dtype
    is_written: bool


def record(
    name: str,
    graph: Graph,
    form: Form,
    read: Sequence[Tensor | None],
    written: Sequence[Tensor],
    **settings: Any,
) -> None:
    """Adds a pass to the plan, if one is being recorded. The library's `Pass` gives the lists' order."""
    if isinstance(graph.by_target, Blank) and 0 not in form[:3]:
        types = TYPE_NAMES[form.features], TYPE_NAMES[form.numbers]
        kernel = _native.Pass(name, (form.heads, form.key_width, form.width), types, **settings)
        side = graph.by_source if kernel.is_by_source else graph.by_target
        given = [side, *(it for it in read if it is not None)]
        side.steps.append(Step(kernel, graph[2:], given, written))


def plan_of(work: Callable[..., Any], graph: Graph, arguments: tuple[Any, ...]) -> _native.Plan:
    """What `work` does with a graph and any arguments of this signature."""
    steps: list[Step] = []
    by_target, by_source, *blanks = [
        Blank(steps, (None, *it.shape[1:]), it.dtype, position) if isinstance(it, Tensor) else it
        for position, it in enumerate((graph.by_target, graph.by_source, *arguments))
    ]
    output = work(Graph(by_target, by_source, 0, 1, 2), *blanks)
    results = [output] if isinstance(output, Blank) else output
    written = [it for step in steps for it in step.written]
    used = dict.fromkeys([*results, *written, *(it for step in steps for it in step.read)])
    made = [it for it in used if it is not None and it.position is None]
    read = {it: it.position for it in used if it is not None and it.position is not None}
    slots = {blank: slot for slot, blank in enumerate([*made, *read])}
    device = graph.by_target.device
    return _native.Plan(
        made=[Made(it.shape[0], it.shape[1:], it.dtype, it in written) for it in made],
        read=list(read.values()),
        steps=[
            (step.kernel, step.counts, [slots[it] for it in (*step.read, *step.written)])
            for step in steps
        ],
        results=slots[output] if isinstance(output, Blank) else [slots.get(it) for it in output],
        device=device,
        card=_card(device.index) if device.type == "cuda" else None,
    )


def _card(index: int) -> tuple[_native.Engine, Callable[[], int]]:
    # The public way makes an object of the stream, which takes as long as a launch.
    return default_on((CUDA, index)), partial(torch._C._cuda_getCurrentRawStream, index)


@dataclass(slots=True)
class Plans:
    """Those of an operator, for one signature."""

    forward: _native.Plan
    # By which arguments need a gradient, and by the signature of what was saved, which hooks may change.
    backward: dict[Hashable, _native.Plan] = field(default_factory=dict)
