"""cuSPARSE's operations, through PyTorch, and PyTorch's own sum, timed by CUDA events."""

import sys
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from .workload import (
    DAMPING,
    RANK_ROUNDS,
    SPARSE_SALT,
    X_SALT,
    Y_SALT,
    Bench,
    Timing,
    moved_on,
    split_width,
    values_at,
)

VERSION = f"{torch.__version__} (CUDA {torch.version.cuda})"

if not torch.cuda.is_available():
    raise ImportError("PyTorch finds no GPU")
warnings.filterwarnings("ignore", message="Sparse ")


def elapsed(work: Callable[[], object]) -> float:
    start = torch.cuda.Event(enable_timing=True)
    stop = torch.cuda.Event(enable_timing=True)
    torch.cuda.synchronize()
    start.record()
    work()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop))


def values(count: int, salt: int) -> torch.Tensor:
    return values_at(torch.arange(count, dtype=torch.int64, device="cuda"), salt).float()


def uploaded(pattern: tuple[np.ndarray, np.ndarray]) -> list[torch.Tensor]:
    return [torch.from_numpy(array.astype(np.int32)).cuda() for array in pattern]


def reduce(bench: Bench, scale: int) -> Timing:
    full = values(1 << scale, SPARSE_SALT)
    total = torch.zeros((), dtype=torch.float32, pin_memory=True)
    summed = partial(elapsed, lambda: total.copy_(full.sum(), non_blocking=True))
    return Timing(bench.median(summed), total.item())


def sddmm(bench: Bench, graph: str, columns: int) -> Timing:
    """The fastest of a few ways to make the call."""
    offsets, indices = uploaded(bench.pattern(graph, "S" if graph.startswith("kron:") else "U"))
    rows = len(offsets) - 1
    zeros = torch.zeros(len(indices), dtype=torch.float32, device="cuda")
    mask = torch.sparse_csr_tensor(
        offsets, indices, zeros, size=(rows, rows), device="cuda", check_invariants=False
    )
    x, y = (values(rows * columns, salt).view(rows, columns) for salt in (X_SALT, Y_SALT))

    trials: list[tuple[float, Callable[[], torch.Tensor]]] = []
    for right in (y.t(), y.t().contiguous()):
        # In place, PyTorch keeps the mask's 32-bit indices and copies nothing.
        for target in ({}, {"out": mask}):
            call = partial(torch.sparse.sampled_addmm, mask, x, right, beta=0.0, **target)
            try:
                call()
                trials.append((elapsed(call), call))
            except RuntimeError as error:
                print(f"note: sampled_addmm refuses one form of the call: {error}", file=sys.stderr)
    if not trials:
        raise RuntimeError("sampled_addmm refuses every form of the call")
    _, best = min(trials, key=lambda trial: trial[0])
    milliseconds = bench.median(partial(elapsed, best))
    mask.values().zero_()
    return Timing(milliseconds, best().values().sum(dtype=torch.float64).item())


def square(offsets: torch.Tensor, indices: torch.Tensor, entries: torch.Tensor) -> torch.Tensor:
    size = len(offsets) - 1
    return torch.sparse_csr_tensor(offsets, indices, entries, (size, size), check_invariants=False)


def attend(s: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    offsets = s.crow_indices()
    scores = torch.sparse.sampled_addmm(s, x, x.t(), beta=0.0).values()
    rows = torch.repeat_interleave(offsets.diff(), output_size=len(scores))
    powers = (scores - torch.segment_reduce(scores, "max", offsets=offsets)[rows]).exp()
    weights = powers / torch.segment_reduce(powers, "sum", offsets=offsets)[rows]
    product: torch.Tensor = square(offsets, s.col_indices(), weights) @ x
    return product


def operation(bench: Bench, work: str, graph: str) -> Timing:
    """Sparse × sparse is in f32, which favours it: ours is in f64."""
    pattern = bench.pattern(graph, "S")
    (kind, width) = split_width(work)
    entries = values(len(pattern[1]), SPARSE_SALT)
    offsets, indices = uploaded(pattern)
    s = square(offsets, indices, entries)
    rows = len(offsets) - 1
    x = values(rows * width, X_SALT).view(rows, width)
    moved = square(offsets, uploaded(moved_on(*pattern))[1], entries) if kind == "add" else s
    calls: dict[str, Callable[[], torch.Tensor]] = {
        "mxv": lambda: torch.mv(s, x[:, 0]),
        "spmm": lambda: s @ x,
        "spgemm": lambda: s @ s,
        "add": lambda: s + moved,
        "attention": lambda: attend(s, x),
    }
    milliseconds = bench.median(partial(elapsed, calls[kind]))
    result = calls[kind]()
    found = result.values() if result.is_sparse_csr else result
    return Timing(milliseconds, found.sum(dtype=torch.float64).item())


def pagerank(bench: Bench, graph: str) -> Timing:
    """The time is that of the products alone."""
    offsets, indices = uploaded(bench.pattern(graph, "S"))
    s = square(offsets, indices, torch.ones(len(indices), device="cuda"))
    size = len(offsets) - 1
    damped = DAMPING / offsets.diff().clamp(1)
    rank = torch.full([size], 1 / size, device="cuda")
    for _ in range(RANK_ROUNDS):
        rank = torch.mv(s, rank * damped)
        rank += (1 - rank.sum()) / size
    products = partial(elapsed, lambda: [torch.mv(s, rank) for _ in range(RANK_ROUNDS)])
    return Timing(bench.median(products), rank.double().square().sum().item())


def run(bench: Bench, work: str, graph: str) -> Timing:
    try:
        if work == "reduce":
            return reduce(bench, int(graph.partition(":")[2]))
        if work == "pagerank":
            return pagerank(bench, graph)
        if work.startswith("sddmm"):
            return sddmm(bench, graph, split_width(work)[1])
        return operation(bench, work, graph)
    finally:
        torch.cuda.empty_cache()
