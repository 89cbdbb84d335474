"""Communities, betweenness, and from an edge list triangles and clustering, by NetworKit."""

from pathlib import Path
from typing import Any

import networkit as nk
import numpy as np

from .algorithms import rows_of
from .command import Json
from .workload import Bench, Timing, split_width, wall_time

VERSION = nk.__version__


def graph_of(bench: Bench, name: str) -> Any:
    offsets, indices = bench.pattern(name, "S")
    rows = rows_of(offsets)
    ends = tuple(end[rows < indices].astype(np.int64) for end in (rows, indices))
    return nk.GraphFromCoo(ends, n=len(offsets) - 1)


def communities(bench: Bench, name: str, method: Any) -> Timing:
    graph = graph_of(bench, name)
    milliseconds, found = wall_time(bench, lambda: method(graph).run().getPartition())
    return Timing(milliseconds, nk.community.Modularity().getQuality(found, graph))


def louvain(bench: Bench, _work: str, name: str) -> Timing:
    return communities(bench, name, nk.community.PLM)


def run(bench: Bench, work: str, name: str) -> Timing:
    kind, width = split_width(work)
    if kind != "betweenness":
        method = nk.community.ParallelLeiden if kind == "communities" else nk.community.PLP
        return communities(bench, name, method)
    # It draws its own sources, and a search from an isolated vertex would cost it nothing.
    graph = nk.components.ConnectedComponents.extractLargestConnectedComponent(
        graph_of(bench, name), compactGraph=True
    )
    estimate = nk.centrality.EstimateBetweenness
    milliseconds, found = wall_time(bench, lambda: estimate(graph, width, False, True).run())
    return Timing(milliseconds, float(np.sum(found.scores())))


def answers(path: Path) -> Json:
    """Both measures come from one run, as NetworKit's fastest count is by way of its clustering.

    On a Kronecker graph this reader beat EdgeListReader, and the turbo coefficients beat
    TriangleEdgeScore.
    """
    graph = nk.graphio.SNAPGraphReader(False, False).read(str(path))
    local = np.array(nk.centrality.LocalClusteringCoefficient(graph, True).run().scores())
    degrees = np.array(nk.centrality.DegreeCentrality(graph).run().scores())
    wedges = degrees * (degrees - 1) / 2
    closed = int(np.rint(local * wedges).sum())
    # An id that the file never uses is no vertex.
    average = float(local[degrees > 0].mean())
    transitivity = closed / float(wedges.sum()) if closed else 0.0
    return {
        "triangles": {"triangles": closed // 3},
        "clustering": {"average_clustering": average, "transitivity": transitivity},
    }
