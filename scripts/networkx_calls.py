#!/usr/bin/env python3
"""Times NetworkX programs under NETWORKX_BACKEND_PRIORITY=warpblas, beside NetworkX alone.

It needs the wheel, and `pip install scipy networkx`. Each run is a new process with a new graph. The
time is that of its calls, with the conversions, the imports and any start of a GPU that they cause.
NetworkX dispatches more slowly once any backend is installed, so it is timed as if none were
("alone") and with ours unused ("installed"). The exit status is 1 if an answer differs.
"""

import argparse
import gc
import math
import multiprocessing
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import islice
from typing import Any, Literal

import networkx as nx

from peer.command import short

Setting = Literal["alone", "installed", "chosen"]

QUERIES = 200
# Their best time is taken, so it lacks the loading of the backend. `is_connected` shows that.
LOCAL_REPEATS = 3


@dataclass(frozen=True)
class Program:
    """`call` takes the graph and a node, and gives a number to compare."""

    calls: int
    call: Callable[[Any, int], float]
    in_pieces: bool = False


def total(by_node: dict[int, float]) -> float:
    return sum(it * it for it in by_node.values())


def halves(G: Any) -> list[range]:
    return [range(len(G) // 2), range(len(G) // 2, len(G))]


def after_an_edit(G: Any, node: int) -> float:
    G.add_edge(node, 0, weight=1)
    return total(nx.single_source_dijkstra_path_length(G, node))


LOCAL = {
    "triangles of a node": Program(QUERIES, lambda G, v: nx.triangles(G, v)),
    "clustering of a node": Program(QUERIES, lambda G, v: nx.clustering(G, v)),
    "Jaccard of a pair": Program(
        QUERIES, lambda G, v: next(nx.jaccard_coefficient(G, [(v, v // 2)]))[2]
    ),
    "search of two hops": Program(
        QUERIES, lambda G, v: len(nx.single_source_shortest_path_length(G, v, cutoff=2))
    ),
    "Dijkstra with a cutoff": Program(
        QUERIES, lambda G, v: len(nx.single_source_dijkstra_path_length(G, v, cutoff=4))
    ),
    "distance of a pair": Program(QUERIES, lambda G, v: nx.shortest_path_length(G, v, v // 2)),
    "search of a small piece": Program(
        QUERIES, lambda G, v: len(nx.single_source_shortest_path_length(G, v)), in_pieces=True
    ),
    "component of a node": Program(
        QUERIES, lambda G, v: len(nx.node_connected_component(G, v)), in_pieces=True
    ),
}
WHOLE = {
    "pagerank": Program(1, lambda G, v: total(nx.pagerank(G))),
    "triangles": Program(1, lambda G, v: total(nx.triangles(G))),
    "average_clustering": Program(1, lambda G, v: nx.average_clustering(G)),
    "core_number": Program(1, lambda G, v: total(nx.core_number(G))),
    "k_truss": Program(1, lambda G, v: len(nx.k_truss(G, 3))),
    "betweenness of 50 sources": Program(
        1, lambda G, v: total(nx.betweenness_centrality(G, k=50, seed=1))
    ),
    "eigenvector_centrality": Program(1, lambda G, v: total(nx.eigenvector_centrality(G))),
    "katz_centrality": Program(1, lambda G, v: total(nx.katz_centrality(G, alpha=0.01))),
    "hits": Program(1, lambda G, v: total(nx.hits(G)[0])),
    "minimum_spanning_tree": Program(1, lambda G, v: nx.minimum_spanning_tree(G).size("weight")),
    "modularity": Program(1, lambda G, v: nx.community.modularity(G, halves(G))),
    "is_connected": Program(1, lambda G, v: nx.is_connected(G)),
    "first ten of all pairs": Program(
        1, lambda G, v: len(list(islice(nx.jaccard_coefficient(G), 10)))
    ),
    "pagerank of a view": Program(
        1, lambda G, v: total(nx.pagerank(G.subgraph(range(len(G) // 4))))
    ),
    "100 searches": Program(100, lambda G, v: total(nx.shortest_path_length(G, v))),
    "10 Dijkstras": Program(10, lambda G, v: total(nx.single_source_dijkstra_path_length(G, v))),
    "3 Dijkstras, between edits": Program(3, after_an_edit),
}
PROGRAMS = LOCAL | WHOLE


def graph_of(nodes: int, in_pieces: bool) -> Any:
    """Five edges for each node, with a few hubs; or cliques of ten."""
    graph = (
        nx.caveman_graph(nodes // 10, 10) if in_pieces else nx.barabasi_albert_graph(nodes, 5, 1)
    )
    weights = random.Random(1)
    for _, _, attributes in graph.edges(data=True):
        attributes["weight"] = weights.randint(1, 9)
    return graph


def run(name: str, nodes: int, setting: Setting) -> tuple[float, float]:
    """The milliseconds that it took, and its answer. It must be the first in its process."""
    program = PROGRAMS[name]
    graph = graph_of(nodes, program.in_pieces)
    chosen = random.Random(2).choices(range(nodes), k=program.calls)
    if setting == "alone":
        dispatcher = nx.utils.backends._dispatchable
        dispatcher.__call__ = dispatcher._call_if_no_backends_installed
    elif setting == "chosen":
        nx.config.warnings_to_ignore.add("cache")
        nx.config.backend_priority.algos = ["warpblas"]
        nx.config.backend_priority.k_truss = ["warpblas"]
    gc.collect()
    times = []
    for _ in range(LOCAL_REPEATS if name in LOCAL else 1):
        start = time.perf_counter()
        answer = sum(program.call(graph, node) for node in chosen)
        times.append(time.perf_counter() - start)
        graph.__networkx_cache__.clear()
    return 1e3 * min(times), answer


def apart(name: str, nodes: int, setting: Setting) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(run, name, nodes, setting).result()


def compare(name: str, nodes: int) -> bool:
    """Prints a row, and says whether the answers agree."""
    alone, expected = apart(name, nodes, "alone")
    # For a call on the whole graph, the dispatcher's microseconds are nothing.
    installed = short(apart(name, nodes, "installed")[0]) if name in LOCAL else ""
    chosen, answer = apart(name, nodes, "chosen")
    agrees = math.isclose(answer, expected, rel_tol=1e-6)
    cells = [name, str(nodes), short(alone), installed, short(chosen), short(chosen / alone)]
    verdict = "agree" if agrees else f"DIFFER: {answer} for {expected}"
    print(f"| {' | '.join(cells)} | {verdict} |", flush=True)
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="the programs to run")
    parser.add_argument("--nodes", type=int, nargs="+", default=[200, 2000, 20000])
    options = parser.parse_args()
    if "warpblas" not in nx.config.backends or nx.config.backend_priority.algos:
        sys.exit("error: install the wheel, and leave NETWORKX_BACKEND_PRIORITY unset")
    print("| Program | Nodes | Alone, ms | Installed, ms | Chosen, ms | Chosen ÷ alone | Answers |")
    print("|---|--:|--:|--:|--:|--:|---|", flush=True)
    names = [it for it in PROGRAMS if fnmatch(it, options.pattern)]
    agreements = [compare(name, nodes) for name in names for nodes in options.nodes]
    return int(not all(agreements))


if __name__ == "__main__":
    sys.exit(main())
