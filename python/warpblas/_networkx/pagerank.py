"""NetworkX's PageRank."""

from collections.abc import Hashable
from typing import Any

import networkx as nx

from .._measuring import measure
from .graph import Converted

Shares = dict[Hashable, float] | None


def pagerank(
    G: Converted,
    alpha: float = 0.85,
    personalization: Shares = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: Shares = None,
    weight: Hashable = "weight",
    dangling: Shares = None,
) -> Any:
    if not G.nodes:
        return {}
    given = personalization or {}
    restart = {G.numbers[it]: share for it, share in given.items() if share and it in G.numbers}
    if personalization is not None and not restart:
        raise ZeroDivisionError
    is_plain = weight is None and not G.is_multigraph()
    findings = measure(
        G.arcs if is_plain else G.weighted(weight).arcs,
        "pagerank",
        damping=alpha,
        tolerance=len(G.nodes) * tol,
        most_rounds=max(max_iter, 0),
        restart=list(restart),
        restart_shares=list(restart.values()),
    )
    if findings.unconverged is not None:
        raise nx.PowerIterationFailedConvergence(max_iter)
    return G.by_node(findings.columns()["pagerank"])
