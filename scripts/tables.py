#!/usr/bin/env python3
"""Times whole calls from Python, from a user's columns to the answer.

It needs the wheel, and `pip install scipy pandas pyarrow`; on a GPU, also PyTorch. Answers are
compared with SciPy's, and the exit status is 1 if one differs. The peer is `pandas.factorize`
alone, which only numbers the ids.
"""

import fnmatch
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
import warpblas as wb
from scipy.sparse import csgraph

from peer.command import Json, Report, common_parser
from peer.workload import DAMPING, RANK_ROUNDS, Bench, wall_time
from sweep import generate, spelled_for_bench

# The type of pandas' column for each way to hold names.
NAME_TYPES = {"arrow": "string[pyarrow]", "objects": object, "categories": "category"}


class Table:
    """A generated graph's edges in random order, and SciPy's answers on them."""

    def __init__(self, bench: Bench, graph: str) -> None:
        self.bench = bench
        generate(bench, graph)
        offsets, columns = (
            it.astype(np.int64) for it in bench.pattern(spelled_for_bench(graph), "S")
        )
        rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        random = np.random.default_rng(1)
        edges = np.stack([rows, columns], axis=1)[
            random.permutation(np.flatnonzero(rows < columns))
        ]
        is_flipped = random.random(len(edges)) < 0.5
        edges[is_flipped] = edges[is_flipped, ::-1]
        is_used = np.bincount(edges.ravel()) > 0
        self.vertices = int(is_used.sum())
        self.ends = np.ascontiguousarray((is_used.cumsum() - 1)[edges].T)

    @cached_property
    def matrix(self) -> Any:
        arcs = scipy.sparse.csr_array(
            (np.ones(self.ends.shape[1], bool), tuple(self.ends)), (self.vertices,) * 2
        )
        return (arcs + arcs.T).astype(np.float32)

    @cached_property
    def ranks(self) -> Any:
        matrix = self.matrix.astype(float)
        shares = DAMPING / matrix.sum(axis=1)
        ranks = np.full(self.vertices, 1 / self.vertices)
        for _ in range(RANK_ROUNDS):
            ranks = matrix @ (ranks * shares) + (1 - DAMPING) / self.vertices
        return ranks

    def hashes(self) -> Any:
        return pd.Series(np.random.default_rng(2).integers(0, 2**62, self.vertices))

    def names(self, kind: str) -> Any:
        return pd.Series([f"user_{it}" for it in range(self.vertices)], dtype=NAME_TYPES[kind])

    def columns(self, ids: Any) -> list[Any]:
        """Takes the id of each vertex."""
        return [ids.take(side).reset_index(drop=True) for side in self.ends]

    def factorize(self, columns: list[Any], distinct: int) -> Json:
        both = pd.concat(columns, ignore_index=True)
        milliseconds, (_, ids) = wall_time(self.bench, lambda: pd.factorize(both))
        peer = {"peer": "pandas.factorize", "milliseconds": milliseconds, "answer": len(ids)}
        return {**peer, "agrees": len(ids) == distinct}

    def timed(self, call: Callable[[], Any], is_right: Callable[[Any], Any]) -> Json:
        # The first call compiles kernels.
        call()
        milliseconds, answer = wall_time(self.bench, call)
        if not is_right(answer):
            return {"failed": "the answer differs from SciPy's", "peers": []}
        return {"milliseconds": milliseconds, "peers": []}

    def ranked(self, columns: Any, order: Any = slice(None)) -> Json:
        """`order` has the vertices by ascending id."""
        return self.timed(
            lambda: wb.Graph.from_edges(*columns).pagerank(rounds=RANK_ROUNDS),
            lambda ranks: np.allclose(ranks, self.ranks[order], atol=0),
        )

    def ranked_under(self, ids: Any) -> Json:
        columns = self.columns(ids)
        row = self.ranked(columns, ids.to_numpy().argsort())
        return {**row, "peers": [self.factorize(columns, self.vertices)]}

    def numbered(self, kind: str) -> Json:
        names = self.names(kind)
        columns = self.columns(names)
        with wb.Engine("cpu"):
            row = self.timed(
                lambda: wb.Graph.from_edges(*columns),
                lambda graph: graph.ids.tolist() == sorted(names),
            )
        return {**row, "peers": [self.factorize(columns, self.vertices)]}

    def from_cuda_ids(self) -> Json:
        import torch

        return self.ranked(torch.from_numpy(self.ends).cuda())

    def from_cuda_csr(self) -> Json:
        import torch

        arrays = self.matrix.indptr, self.matrix.indices, self.matrix.data
        tensor = torch.sparse_csr_tensor(*arrays, self.matrix.shape, device="cuda")
        count, theirs = csgraph.connected_components(self.matrix, directed=False)
        return self.timed(
            lambda: wb.Graph.from_scipy(tensor).components(),
            lambda ours: ours.max() + 1 == count == len(np.unique(ours * count + theirs)),
        )

    def ranked_again(self) -> Json:
        graph = wb.Graph.from_edges(*self.ends)
        return self.timed(
            lambda: graph.pagerank(rounds=RANK_ROUNDS),
            lambda ranks: np.allclose(ranks, self.ranks, atol=0),
        )

    def searched_again(self) -> Json:
        graph = wb.Graph.from_edges(*self.ends)
        source = int(self.ends[0, 0])
        steps = csgraph.dijkstra(self.matrix, indices=source, unweighted=True)
        expected = np.nan_to_num(steps, posinf=-1)
        return self.timed(lambda: graph.bfs(source), partial(np.array_equal, expected))

    def jobs(self, on_gpu: bool) -> Iterator[tuple[str, Callable[[], Json]]]:
        yield "pagerank_from_small_ids", lambda: self.ranked(self.ends)
        yield "pagerank_from_wide_ids", lambda: self.ranked_under(self.hashes())
        yield "pagerank_from_names", lambda: self.ranked_under(self.names("arrow"))
        if on_gpu:
            yield "pagerank_from_cuda_ids", self.from_cuda_ids
            yield "graph_from_cuda_csr", self.from_cuda_csr
        yield "pagerank_prepared", self.ranked_again
        yield "bfs_prepared", self.searched_again
        for kind in NAME_TYPES:
            yield f"from_edges_on_{kind}", partial(self.numbered, kind)


def main() -> int:
    parser = common_parser(__doc__)
    parser.add_argument("jobs", nargs="*", default=["*"], help="names, or patterns of them")
    parser.add_argument("--on", nargs="+", default=["social20"], metavar="GRAPH")
    options = parser.parse_args()
    report = Report({"backend": options.backend}, options.output)
    with tempfile.TemporaryDirectory(prefix="tables-") as scratch, wb.Engine(options.backend):
        bench = Bench(options.inputs or Path(scratch), once_over=1.0)
        for graph in options.on:
            for name, job in Table(bench, graph).jobs(on_gpu=options.backend == "gpu"):
                if any(fnmatch.fnmatch(name, pattern) for pattern in options.jobs):
                    report.add({"name": f"{name}/{graph}", **job()})
    return report.exit_status()


if __name__ == "__main__":
    sys.exit(main())
