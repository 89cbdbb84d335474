#!/usr/bin/env python3
"""Times the layers of `warpblas.torch`, forward and backward, beside PyTorch, PyG and cuSPARSE.

With no names it runs the rows of the table of training. "bare" is cuSPARSE's products with a kept
transpose and no autograd. It needs the wheel, and `pip install scipy torch torch_geometric`. The
exit status is 1 if a call fails or an answer differs.
"""

import argparse
import math
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import torch
import warpblas as wb
import warpblas.torch as wt
from torch import Tensor

from peer.command import Json, Report, common_parser
from peer.workload import SPARSE_SALT, Bench, values_at
from sweep import generate, graph_name, spelled_for_bench

# A call is repeated for this many seconds; and five times, unless that passes the limit.
ENOUGH_SECONDS = 0.15
LIMIT_SECONDS = 0.4
# Of the norm. PyG adds up half values in half precision.
TOLERANCES = {torch.float32: 1e-3, torch.float16: 2e-2}
PROFILED_CALLS = 5
NEGATIVE_SLOPE = 0.2

Call = Callable[[], list[Any]]


class Graph:
    """One graph in each form. A form is made when a job first asks for it, and then kept."""

    def __init__(self, bench: Bench, name: str, device: str) -> None:
        pattern = bench.pattern(spelled_for_bench(name), "S")
        offsets, targets = (torch.from_numpy(it.astype(np.int64)).to(device) for it in pattern)
        self.device = device
        self.n = len(offsets) - 1
        # Sorted by source, as PyG's data sets are, so the weights are not in the order of our rows.
        self.edge_index = torch.stack([torch.repeat_interleave(offsets.diff()), targets])
        self.weights = values_at(torch.arange(len(targets), device=device), SPARSE_SALT).float()

    @cached_property
    def adj(self) -> "wt.Adjacency":
        return wt.Adjacency.from_edge_index(self.edge_index, self.n)

    @cached_property
    def matrix(self) -> Tensor:
        """Row i gathers from its columns."""
        sources, targets = self.edge_index
        return self.compressed(targets, sources)

    @cached_property
    def transpose(self) -> Tensor:
        sources, targets = self.edge_index
        return self.compressed(sources, targets)

    @cached_property
    def rows(self) -> Tensor:
        """The row of each entry of `matrix`."""
        return torch.repeat_interleave(self.matrix.crow_indices().diff())

    def compressed(self, rows: Tensor, columns: Tensor) -> Tensor:
        rows, order = rows.sort(stable=True)
        offsets = torch.searchsorted(rows, torch.arange(self.n + 1, device=self.device))
        arrays = offsets.int(), columns[order].int(), self.weights[order]
        return torch.sparse_csr_tensor(*arrays, (self.n, self.n), check_invariants=False)

    def features(self, *shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.randn(self.n, *shape, dtype=dtype, device=self.device)


@dataclass
class Contest:
    """Calls that must give the same answers. `digest` makes dense tensors of what one returns."""

    ours: Call
    peers: dict[str, Call]
    digest: Callable[[list[Any]], list[Tensor]] = list


def with_values(matrix: Tensor, values: Tensor) -> Tensor:
    indices = matrix.crow_indices(), matrix.col_indices()
    return torch.sparse_csr_tensor(*indices, values, matrix.shape, check_invariants=False)


def step(layer: Callable[..., Tensor], inputs: list[Tensor], slope: Tensor) -> Call:
    """A call that gives the result and its gradients."""
    leaves = [it.detach().requires_grad_() for it in inputs]

    def call() -> list[Tensor]:
        result = layer(*leaves)
        return [result.detach(), *torch.autograd.grad(result, leaves, slope)]

    return call


class Pyg:
    """The gathers and scatters that PyG's layers make."""

    def __init__(self, graph: Graph) -> None:
        self.n = graph.n
        self.sources, self.targets = graph.edge_index

    @cached_property
    def utils(self) -> Any:
        return import_module("torch_geometric.utils")

    def spmm(self, x: Tensor, weights: Tensor | None = None, reduce: str = "sum") -> Tensor:
        messages = x.index_select(0, self.sources)
        if weights is not None:
            messages = weights.unsqueeze(-1) * messages
        return self.utils.scatter(messages, self.targets, 0, self.n, reduce)

    def attention(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        dots = (q.index_select(0, self.targets) * k.index_select(0, self.sources)).sum(-1)
        return self.attend(dots / math.sqrt(q.shape[-1]), v)

    def gat(self, source_scores: Tensor, target_scores: Tensor, v: Tensor) -> Tensor:
        of_sources = source_scores.index_select(0, self.sources)
        of_targets = target_scores.index_select(0, self.targets)
        scores = torch.nn.functional.leaky_relu(of_sources + of_targets, NEGATIVE_SLOPE)
        return self.attend(scores, v)

    def attend(self, scores: Tensor, v: Tensor) -> Tensor:
        return self.spmm(v, self.utils.softmax(scores, self.targets, num_nodes=self.n))


class SparseHead:
    """One head on CSR tensors. PyTorch's own backward would be dense, so it is written out."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def sparse(self, values: Tensor) -> Tensor:
        return with_values(self.graph.matrix, values)

    def dots(self, x: Tensor, y: Tensor) -> Tensor:
        return torch.sparse.sampled_addmm(self.graph.matrix, x, y.t(), beta=0.0).values()

    def by_row(self, values: Tensor, how: str) -> Tensor:
        return torch.segment_reduce(values, how, offsets=self.graph.matrix.crow_indices())

    def softmax(self, scores: Tensor) -> Tensor:
        powers = (scores - self.by_row(scores, "max")[self.graph.rows]).exp()
        return powers / self.by_row(powers, "sum")[self.graph.rows]

    def attend(self, scores: Tensor, v: Tensor, slope: Tensor) -> list[Tensor]:
        """The result, and the gradients of the scores and the values."""
        shares = self.softmax(scores)
        to_shares = self.dots(slope, v)
        means = self.by_row(shares * to_shares, "sum")[self.graph.rows]
        weights = self.sparse(shares)
        return [weights @ v, shares * (to_shares - means), weights.t() @ slope]

    def attention(self, q: Tensor, k: Tensor, v: Tensor, slope: Tensor) -> list[Tensor]:
        scale = 1 / math.sqrt(q.shape[-1])
        result, to_scores, to_v = self.attend(scale * self.dots(q, k), v, slope)
        to_dots = self.sparse(scale * to_scores)
        return [result, to_dots @ k, to_dots.t() @ q, to_v]

    def gat(self, of_sources: Tensor, of_targets: Tensor, v: Tensor, slope: Tensor) -> list[Tensor]:
        columns = self.graph.matrix.col_indices()
        sums = of_sources[columns] + of_targets[self.graph.rows]
        factors = torch.where(sums > 0, 1.0, NEGATIVE_SLOPE)
        result, to_scores, to_v = self.attend(factors * sums, v, slope)
        to_sums = factors * to_scores
        to_sources = torch.zeros_like(of_sources).index_add_(0, columns, to_sums)
        return [result, to_sources, self.by_row(to_sums, "sum"), to_v]


def head_by_head(head: Callable[..., list[Tensor]], *tensors: Tensor) -> list[Tensor]:
    by_head = (it.transpose(0, 1).contiguous() for it in tensors)
    results = [head(*inputs) for inputs in zip(*by_head, strict=True)]
    return [torch.stack(parts, dim=1) for parts in zip(*results, strict=True)]


def gcn(graph: Graph, width: int, dtype: torch.dtype = torch.float32) -> Contest:
    x = graph.features(width, dtype=dtype)
    slope = graph.features(width, dtype=dtype)
    weights = graph.weights.to(dtype)
    matrix = with_values(graph.matrix, graph.matrix.values().to(dtype))
    transpose = with_values(graph.transpose, graph.transpose.values().to(dtype))
    peers = {
        "bare": lambda: [matrix @ x, transpose @ slope],
        "PyTorch": step(partial(torch.sparse.mm, matrix), [x], slope),
        "PyG": step(partial(Pyg(graph).spmm, weights=weights), [x], slope),
    }
    return Contest(step(lambda x: wt.spmm(graph.adj, x, weights), [x], slope), peers)


def maximum(graph: Graph, width: int) -> Contest:
    """PyTorch's sparse product has no maximum on a GPU."""
    x = graph.features(width)
    slope = graph.features(width)
    ours = step(partial(wt.spmm, graph.adj, reduce="max"), [x], slope)
    return Contest(ours, {"PyG": step(partial(Pyg(graph).spmm, reduce="max"), [x], slope)})


def attention(graph: Graph, heads: int, width: int) -> Contest:
    *inputs, slope = (graph.features(heads, width) for _ in range(4))
    peers: dict[str, Call] = {
        "PyTorch": partial(head_by_head, SparseHead(graph).attention, *inputs, slope),
        "PyG": step(Pyg(graph).attention, inputs, slope),
    }
    return Contest(step(partial(wt.attention, graph.adj), inputs, slope), peers)


def gat(graph: Graph, heads: int, width: int) -> Contest:
    inputs = [graph.features(heads), graph.features(heads), graph.features(heads, width)]
    slope = graph.features(heads, width)
    peers: dict[str, Call] = {
        "PyTorch": partial(head_by_head, SparseHead(graph).gat, *inputs, slope),
        "PyG": step(Pyg(graph).gat, inputs, slope),
    }
    return Contest(step(partial(wt.gat, graph.adj), inputs, slope), peers)


def forward_spmm(graph: Graph, width: int) -> Contest:
    x = graph.features(width, dtype=torch.float16)
    weights = graph.weights.half()
    matrix = with_values(graph.matrix, graph.matrix.values().half())
    peers: dict[str, Call] = {
        "bare": lambda: [matrix @ x],
        "PyG": lambda: [Pyg(graph).spmm(x, weights)],
    }
    return Contest(lambda: [wt.spmm(graph.adj, x, weights)], peers)


def forward_attention(graph: Graph, width: int) -> Contest:
    """PyTorch's sampled product has no half types."""
    inputs = [graph.features(width, dtype=torch.float16) for _ in range(3)]
    q, k, v = (it.float() for it in inputs)
    head = SparseHead(graph)
    peers: dict[str, Call] = {
        "PyTorch, f32": lambda: [head.sparse(head.softmax(head.dots(q, k) / math.sqrt(width))) @ v],
        "PyG": lambda: [Pyg(graph).attention(*inputs)],
    }
    return Contest(lambda: [wt.attention(graph.adj, *inputs)], peers)


def prepare(graph: Graph) -> Contest:
    """From `edge_index` to both directions. PyTorch's sorts check no index."""
    sources, targets = graph.edge_index
    probe = graph.features(4)

    def ours() -> list[Any]:
        return [wt.Adjacency.from_edge_index(graph.edge_index, graph.n)]

    def theirs() -> list[Any]:
        return [graph.compressed(targets, sources), graph.compressed(sources, targets)]

    def digest(made: list[Any]) -> list[Tensor]:
        if isinstance(made[0], Tensor):
            return [made[0] @ probe]
        return [wt.spmm(made[0], probe, graph.weights)]

    return Contest(ours, {"PyTorch": theirs}, digest)


def csr_gcn(graph: Graph, width: int) -> Contest:
    x = graph.features(width)
    slope = graph.features(width)
    theirs = step(partial(torch.sparse.mm, graph.matrix), [x], slope)
    return Contest(step(partial(wt.spmm, graph.matrix), [x], slope), {"PyTorch": theirs})


def csr_attention(graph: Graph, width: int) -> Contest:
    q, k, v, slope = (graph.features(width) for _ in range(4))

    def ours(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return wt.spmm(wt.softmax(wt.sddmm(graph.matrix, q / math.sqrt(width), k)), v)

    theirs = partial(SparseHead(graph).attention, q, k, v, slope)
    return Contest(step(ours, [q, k, v], slope), {"PyTorch": theirs})


@dataclass(frozen=True)
class Job:
    contest: Callable[[Graph], Contest]
    graphs: tuple[str, ...] = ("social12", "social17", "social20")


JOBS = {
    "gcn64": Job(partial(gcn, width=64)),
    "gcn256": Job(partial(gcn, width=256), ("social17",)),
    "gcn256_f16": Job(partial(gcn, width=256, dtype=torch.float16), ("social20",)),
    "attention8x16": Job(partial(attention, heads=8, width=16)),
    "gat8x16": Job(partial(gat, heads=8, width=16)),
    "max64": Job(partial(maximum, width=64)),
    "prepare": Job(prepare),
    "forward_spmm32_f16": Job(partial(forward_spmm, width=32), ("social20",)),
    "forward_spmm128_f16": Job(partial(forward_spmm, width=128), ("social20",)),
    "forward_attention32_f16": Job(partial(forward_attention, width=32), ("social20",)),
    "forward_attention128_f16": Job(partial(forward_attention, width=128), ("social20",)),
    "csr_gcn64": Job(partial(csr_gcn, width=64)),
    "csr_attention": Job(partial(csr_attention, width=32)),
}
TABLE = ["gcn64", "gcn256", "gcn256_f16", "attention8x16"]


def finish() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()


def seconds_of(call: Call) -> float:
    finish()
    start = time.perf_counter()
    call()
    finish()
    return time.perf_counter() - start


def median_milliseconds(call: Call) -> float:
    times: list[float] = []
    while sum(times) < (LIMIT_SECONDS if len(times) < 5 else ENOUGH_SECONDS):
        times.append(seconds_of(call))
    return 1e3 * statistics.median(times)


def distance(ours: Tensor, theirs: Tensor) -> float:
    """As a share of the peer's norm."""
    return float((ours.float() - theirs.float()).norm() / theirs.float().norm())


def compared(contest: Contest, peer: str, ours: list[Tensor]) -> Json:
    call = contest.peers[peer]
    try:
        pairs = zip(ours, contest.digest(call()), strict=True)
        distances = [distance(*pair) for pair in pairs]
        milliseconds = median_milliseconds(call)
    except torch.OutOfMemoryError:
        return {"peer": peer, "not_run": "out of memory"}
    except (ImportError, NotImplementedError) as error:
        return {"peer": peer, "not_run": str(error).partition("\n")[0]}
    except RuntimeError as error:
        return {"peer": peer, "failed": repr(error)}
    agrees = all(it <= TOLERANCES[ours[0].dtype] for it in distances)
    answer = f"errors of {', '.join(f'{it:.1e}' for it in distances)}"
    return {"peer": peer, "milliseconds": milliseconds, "answer": answer, "agrees": agrees}


def kernels_of(call: Call) -> list[Json]:
    """The launches and the device's time for each kernel, in one call."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(PROFILED_CALLS):
            call()
        finish()
    events = sorted(profile.key_averages(), key=lambda it: -it.self_device_time_total)
    return [
        {
            "kernel": event.key,
            "launches": event.count / PROFILED_CALLS,
            "milliseconds": event.self_device_time_total / PROFILED_CALLS / 1e3,
        }
        for event in events
        if event.self_device_time_total > 0
    ]


def measured(job: Job, graph: Graph, options: argparse.Namespace) -> Json:
    torch.manual_seed(0)
    contest = job.contest(graph)
    # The first call also compiles kernels.
    answer = contest.digest(contest.ours())
    peers = [] if options.no_peers else [compared(contest, it, answer) for it in contest.peers]
    # PyG may have left PyTorch holding the whole card.
    torch.cuda.empty_cache()
    contest.ours()
    row = {"milliseconds": median_milliseconds(contest.ours), "peers": peers}
    if options.kernels:
        row["kernels"] = kernels_of(contest.ours)
    return row


def print_kernels(rows: list[Json]) -> None:
    print("\n| Work | Kernel | Launches | Device, ms |\n|---|---|--:|--:|")
    for row in rows:
        for it in row.get("kernels", []):
            cells = f"`{it['kernel'][:90]}` | {it['launches']:g} | {it['milliseconds']:.4f}"
            print(f"| `{row['name']}` | {cells} |")


def planned(options: argparse.Namespace) -> dict[str, list[str]]:
    """The jobs to run on each graph."""
    plan: dict[str, list[str]] = {}
    for pattern in options.names or TABLE:
        of_jobs, _, of_graphs = pattern.partition("/")
        names = [name for name in JOBS if fnmatchcase(name, of_jobs)]
        if not names:
            raise argparse.ArgumentTypeError(f"{of_jobs} is none of the jobs: {', '.join(JOBS)}")
        for name in names:
            graphs = options.on or JOBS[name].graphs
            if of_graphs.isalnum():
                graphs = [graph_name(of_graphs)]
            for graph in graphs:
                if fnmatchcase(graph, of_graphs or "*") and name not in plan.get(graph, []):
                    plan.setdefault(graph, []).append(name)
    if not plan:
        raise argparse.ArgumentTypeError("no job has such a graph; name it in full, or with --on")
    return plan


def run(plan: dict[str, list[str]], bench: Bench, options: argparse.Namespace) -> Report:
    device = "cuda" if options.backend == "gpu" else "cpu"
    with ThreadPoolExecutor() as threads:
        list(threads.map(partial(generate, bench), plan))
    card = torch.cuda.get_device_name() if device == "cuda" else "cpu"
    about = {"device": card, "version": wb.__version__, "torch": torch.__version__}
    report = Report(about, options.output)
    for source, names in plan.items():
        graph = Graph(bench, source, device)
        for name in names:
            try:
                row = measured(JOBS[name], graph, options)
            except Exception as error:  # noqa: BLE001, as the other rows are still worth having
                row = {"failed": repr(error), "peers": []}
            report.add({"name": f"{name}/{source}", **row})
    return report


def main(arguments: list[str] | None = None) -> int:
    parser = common_parser(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="JOB or JOB/GRAPH, with any *")
    parser.add_argument(
        "--on", type=graph_name, action="append", metavar="GRAPH", help="in place of a job's own"
    )
    parser.add_argument("--no-peers", action="store_true", help="time ours alone, unchecked")
    parser.add_argument("--kernels", action="store_true", help="list our kernels' device times")
    options = parser.parse_args(arguments)
    if options.kernels and options.backend != "gpu":
        parser.error("--kernels needs --backend gpu")
    try:
        plan = planned(options)
    except argparse.ArgumentTypeError as error:
        parser.error(str(error))
    warnings.filterwarnings("ignore", "Sparse |The usage of `scatter")
    with tempfile.TemporaryDirectory(prefix="training-") as scratch:
        report = run(plan, Bench(options.inputs or Path(scratch), once_over=math.inf), options)
    if options.kernels:
        print_kernels(report.rows)
    return report.exit_status()


if __name__ == "__main__":
    sys.exit(main())
