#!/usr/bin/env python3
"""Times every public operation beside CuPy and PyTorch, or on the CPU beside SciPy and SuiteSparse.

It needs the wheel and SciPy; on a GPU also CuPy and PyTorch. SuiteSparse runs if python-graphblas
is installed. The exit status is 1 if a call fails or an answer differs.
"""

import argparse
import math
import multiprocessing
import re
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import warpblas as wb

from peer.command import Json, Report, common_parser
from peer.workload import Bench
from sweep_jobs import EVERYDAY, JOBS, Call, Job
from sweep_operands import Arrays, Host, Ours, Side, SuiteSparse, Torch, digest

# A call is repeated for this many seconds; and five times, unless that passes the limit.
ENOUGH_SECONDS = 0.02
LIMIT_SECONDS = 0.25
# Some peers add up millions of float32 values one after another.
TOLERANCE = 5e-3
WARM_UP_GRAPH = "mesh14"


def spelled_for_bench(graph: str) -> str:
    return re.sub(r"\d+$", r":\g<0>", graph)


def generate(bench: Bench, graph: str) -> None:
    source = spelled_for_bench(graph)
    if not bench.file(source, "S", "indices").exists():
        command = [sys.executable, "-m", "warpblas", "bench", f"mxv/{source}", "--runs", "1"]
        command += ["--backend", "cpu", "--save", str(bench.inputs)]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


class Contest:
    """Runs jobs on one graph."""

    def __init__(self, bench: Bench, graph: str, backend: str) -> None:
        self.graph = graph
        self.backend = backend
        self.host = Host(bench, spelled_for_bench(graph))
        self.sides: dict[type[Side], Side] = {}

    def side(self, kind: type[Side]) -> Side:
        if kind not in self.sides:
            self.sides[kind] = kind(self.host, self.backend)
        return self.sides[kind]

    def peers(self, job: Job) -> list[tuple[Side, Call]]:
        peers = [(self.side(Arrays), job.arrays)]
        if self.backend == "gpu" and job.torch:
            peers.append((self.side(Torch), job.torch))
        if self.backend != "gpu" and job.suitesparse and find_spec("graphblas"):
            peers.append((self.side(SuiteSparse), job.suitesparse))
        return peers

    def row(self, job: Job) -> Json:
        name = f"{job.name}/{self.graph}"
        try:
            milliseconds, answer = measured(self.side(Ours), job.ours)
        except Exception as error:  # noqa: BLE001, as the other rows are still worth having
            return {"name": name, "failed": repr(error), "peers": []}
        peers = [compared(side, call, answer) for side, call in self.peers(job)]
        return {"name": name, "milliseconds": milliseconds, "peers": peers}


def run_once(side: Side, call: Call) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call(side)
    side.finish(result)
    return time.perf_counter() - start, result


def measured(side: Side, call: Call) -> tuple[float, np.ndarray]:
    """The median time, and the answer of a first call, which also makes the operands."""
    answer = digest(run_once(side, call)[1])
    times: list[float] = []
    while sum(times) < (LIMIT_SECONDS if len(times) < 5 else ENOUGH_SECONDS):
        times.append(run_once(side, call)[0])
    return 1e3 * statistics.median(times), answer


def compared(side: Side, call: Call, ours: np.ndarray) -> Json:
    try:
        milliseconds, theirs = measured(side, call)
    except Exception as error:  # noqa: BLE001, as above
        return {"peer": side.name, "failed": repr(error)}
    agrees = ours.shape == theirs.shape and np.allclose(ours, theirs, TOLERANCE, atol=0)
    answer = float(theirs.sum(dtype=float))
    return {"peer": side.name, "milliseconds": milliseconds, "answer": answer, "agrees": agrees}


def warm_up(bench: Bench, names: list[str]) -> None:
    """Fills the caches of compiled kernels, ours and CuPy's. The timed run reports any failure."""
    warnings.simplefilter("ignore")
    with wb.Engine("gpu"):
        contest = Contest(bench, WARM_UP_GRAPH, "gpu")
        for job in (job for job in JOBS if job.name in names):
            for kind, call in ((Ours, job.ours), (Arrays, job.arrays)):
                with suppress(Exception):
                    digest(run_once(contest.side(kind), call)[1])


def uses_torch(job: Job) -> bool:
    return job.needs_torch or job.torch is not None


def prepare(bench: Bench, plan: dict[str, list[Job]], options: argparse.Namespace) -> None:
    """Makes the inputs, compiles kernels and imports PyTorch, all at once."""
    jobs = [job for job in JOBS if any(job in listed for listed in plan.values())]
    names = [job.name for job in jobs if not uses_torch(job)]
    on_gpu = options.backend == "gpu"
    workers = min(options.workers, len(names)) if on_gpu else 0
    if workers:
        generate(bench, WARM_UP_GRAPH)
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor() as threads, ProcessPoolExecutor(max(workers, 1), spawn) as processes:
        inputs = [threads.submit(generate, bench, graph) for graph in plan]
        for worker in range(workers):
            processes.submit(warm_up, bench, names[worker::workers])
        if on_gpu and any(map(uses_torch, jobs)):
            import_module("torch")
        for made in inputs:
            made.result()


def planned(options: argparse.Namespace) -> dict[str, list[Job]]:
    """The jobs to run on each graph."""
    patterns = options.names + (EVERYDAY if options.everyday else []) or ["*"]
    plan: dict[str, list[Job]] = {}
    for job in JOBS:
        if job.needs_torch and not find_spec("torch"):
            continue
        for graph in options.on or job.graphs:
            names = job.name, f"{job.name}/{graph}"
            if any(fnmatchcase(name, pattern) for name in names for pattern in patterns):
                plan.setdefault(graph, []).append(job)
    return plan


def graph_name(text: str) -> str:
    if not re.fullmatch(r"[a-z]+\d+", text):
        raise argparse.ArgumentTypeError("write a graph of `bench` with no colon, such as mesh14")
    return text


def main(arguments: list[str] | None = None) -> int:
    parser = common_parser(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="JOB or JOB/GRAPH, with any *")
    parser.add_argument("--everyday", action="store_true", help=f"run {', '.join(EVERYDAY)}")
    parser.add_argument(
        "--on", type=graph_name, action="append", metavar="GRAPH", help="in place of a job's own"
    )
    parser.add_argument(
        "--workers", type=int, default=8, metavar="N", help="processes that compile GPU kernels"
    )
    options = parser.parse_args(arguments)
    plan = planned(options)
    if not plan:
        parser.error(f"no row has such a name; the jobs are {', '.join(it.name for it in JOBS)}")
    warnings.filterwarnings("ignore", "Changing the sparsity structure|Sparse ")
    with tempfile.TemporaryDirectory(prefix="sweep-") as scratch, wb.Engine(options.backend):
        bench = Bench(options.inputs or Path(scratch), once_over=math.inf)
        prepare(bench, plan, options)
        report = Report({"backend": options.backend, "version": wb.__version__}, options.output)
        for graph, jobs in plan.items():
            contest = Contest(bench, graph, options.backend)
            for job in jobs:
                report.add(contest.row(job))
    return report.exit_status()


if __name__ == "__main__":
    sys.exit(main())
