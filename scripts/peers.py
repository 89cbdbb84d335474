#!/usr/bin/env python3
"""Runs `warpblas bench`, then times its peers on the same inputs.

They come from `pip install torch cupy suitesparse-graphblas scipy igraph networkit`. The exit status
is 1 if a checksum differs, or if Leiden's modularity falls short of a peer's.
"""

import argparse
import importlib
import json
import math
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from peer.command import Json, Report, parser_for, warpblas
from peer.workload import Bench, split_width


class Peer(NamedTuple):
    name: str
    package: str
    function: str = "run"
    # False if it is free to give another answer.
    is_comparable: bool = True


SUITESPARSE = Peer("SuiteSparse", package="suitesparse")
SCIPY = Peer("SciPy", package="scipy")
CUSPARSE = Peer("cuSPARSE", package="torch")
PYTORCH = Peer("PyTorch", package="torch")
IGRAPH = Peer("igraph", package="igraph")
NETWORKIT = Peer("NetworKit", package="networkit")
LOUVAIN = Peer("NetworKit's Louvain", package="networkit", function="louvain")

# The checksum of these is a modularity. Ours may be higher than a peer's, or lower by the error.
SEARCHES = ("communities", "label_propagation")

# For each kind of work: the relative error that rounding allows in the checksum, and the peers.
PEERS = {
    "count": (0.0, [SUITESPARSE]),
    "plus_pair": (0.0, [SUITESPARSE]),
    "plus_times": (1e-4, [SUITESPARSE]),
    "general": (0.0, [SUITESPARSE]),
    "support": (0.0, [SUITESPARSE]),
    "sddmm": (1e-4, [CUSPARSE]),
    "reduce": (1e-4, [Peer("PyTorch sum", package="torch")]),
    "mxv": (1e-4, [CUSPARSE, SUITESPARSE, SCIPY]),
    "spmm": (1e-4, [CUSPARSE, SUITESPARSE, SCIPY]),
    "spgemm": (1e-4, [CUSPARSE, SUITESPARSE, SCIPY]),
    "add": (1e-4, [CUSPARSE]),
    "transpose": (1e-4, [Peer("cuSPARSE", package="cupy")]),
    "attention": (1e-4, [PYTORCH]),
    "bfs": (0.0, [SUITESPARSE, SCIPY]),
    "bfs_by_calls": (0.0, [SUITESPARSE]),
    "shortest_paths": (0.0, [SUITESPARSE, SCIPY]),
    "pagerank": (1e-3, [CUSPARSE, SUITESPARSE, SCIPY]),
    "components": (0.0, [SCIPY]),
    "cores": (0.0, [SUITESPARSE]),
    "communities": (0.005, [IGRAPH, NETWORKIT, LOUVAIN]),
    "label_propagation": (0.0, [it._replace(is_comparable=False) for it in (IGRAPH, NETWORKIT)]),
    "betweenness": (1e-6, [IGRAPH, NETWORKIT._replace(is_comparable=False)]),
    "strong": (0.0, [IGRAPH]),
    "forest": (0.0, [IGRAPH]),
}


def peers_of(row: Json, bench: Bench, packages: list[str]) -> list[Json]:
    work, _, _ = row["name"].partition("/")
    kind, _ = split_width(work)
    tolerance, peers = PEERS.get(kind, (0.0, []))
    return [timed(row, bench, peer, tolerance) for peer in peers if peer.package in packages]


def timed(row: Json, bench: Bench, peer: Peer, tolerance: float) -> Json:
    work, _, graph = row["name"].partition("/")
    try:
        module = importlib.import_module(f"peer.{peer.package}_runs")
        milliseconds, checksum = getattr(module, peer.function)(bench, work, graph)
    except (ImportError, OSError, RuntimeError) as error:
        return {"peer": peer.name, "not_run": str(error).partition("\n")[0]}
    ours = row["checksum"]
    timing = {"milliseconds": milliseconds, "answer": checksum}
    if work in SEARCHES:
        timing["remark"] = f"modularity {ours:.4f} beside the peer's {checksum:.4f}"
        agrees = ours >= checksum - tolerance
    else:
        agrees = math.isclose(checksum, ours, rel_tol=tolerance)
    timing["agrees"] = agrees if peer.is_comparable else None
    return {"peer": peer.name, "version": module.VERSION, **timing}


def parse_options() -> argparse.Namespace:
    parser = parser_for(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: those of `bench`")
    packages = ["torch", "cupy", "suitesparse", "scipy", "igraph", "networkit"]
    parser.add_argument(
        "--only", choices=packages, action="append", help="run only these packages' peers"
    )
    parser.add_argument(
        "--once-over",
        type=float,
        default=2.0,
        metavar="SECONDS",
        help="run a peer only once if it takes longer than this (default: 2)",
    )
    parser.add_argument(
        "--ours",
        type=Path,
        metavar="FILE",
        help="the output of `bench --json --save DIR`, in place of running it; needs --inputs DIR",
    )
    options = parser.parse_args()
    if options.ours and not (options.ours.is_file() and options.inputs):
        parser.error("--ours needs a file that exists, and --inputs")
    options.packages = options.only or packages
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="peers-") as scratch:
        bench = Bench(options.inputs or Path(scratch), options.once_over)
        bench.inputs.mkdir(parents=True, exist_ok=True)
        if options.ours:
            ours = json.loads(options.ours.read_text())
            if options.names:
                ours["rows"] = [row for row in ours["rows"] if row["name"] in options.names]
        else:
            ours = warpblas(options, "bench", *options.names, "--save", str(bench.inputs))
        report = Report(ours, options.output)
        for row in ours["rows"]:
            report.add({**row, "peers": peers_of(row, bench, options.packages)})
    return report.exit_status()


if __name__ == "__main__":
    sys.exit(main())
