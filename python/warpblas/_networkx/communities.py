"""NetworkX's functions for communities. Leiden stands in for Louvain, which it refines."""

from collections.abc import Collection, Hashable, Iterable, Iterator, ValuesView
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from .._arrays import Matrix
from .._elementwise import reduce, select
from .._measuring import measure
from .._native import Network
from .graph import Converted
from .support import VERSION

Community = set[Hashable]


def _communities(G: Converted, network: Network, seed: Any, **settings: Any) -> list[Community]:
    """`seed` is a generator, if the caller can give one."""
    if seed is not None:
        settings["seed"] = seed.randint(0, 2**31 - 2)
    findings = measure(network, "communities", **settings)
    if findings.unconverged is not None:
        raise NotImplementedError("the labels did not settle")
    return list(G.parts(findings.columns()["community"]))


def leiden_communities(
    G: Converted,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: Any = None,
    metric: str = "modularity",
    theta: float | None = None,
) -> list[Community]:
    """Our refinement always takes the best part, so `theta` does nothing."""
    if max_level is not None:
        raise ValueError("max_level argument must be a positive integer or None")
    return _communities(G, G.edges(weight), seed, resolution=resolution)


def louvain_communities(
    G: Converted,
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: Any = None,
) -> list[Community]:
    return leiden_communities(G, weight, resolution, max_level, seed)


def fast_label_propagation_communities(
    G: Converted, *, weight: Hashable = None, seed: Any = None
) -> Iterator[Community]:
    return iter(_communities(G, G.edges(weight), seed, method="label-propagation"))


def asyn_lpa_communities(
    G: Converted, weight: Hashable = None, seed: Any = None
) -> Iterator[Community]:
    # Without weights, this one takes parallel edges as one.
    network = G.links if weight is None else G.edges(weight)
    return iter(_communities(G, network, seed, method="label-propagation"))


def label_propagation_communities(G: Converted) -> ValuesView[Community]:
    return dict(enumerate(asyn_lpa_communities(G))).values()


def modularity(
    G: Converted,
    communities: Iterable[Collection[Hashable]],
    weight: Hashable = "weight",
    resolution: float = 1,
) -> float:
    """The library's adds up opposite arcs, where NetworkX's sets out-degrees against in-degrees."""
    weighted = G.weighted(weight, may_be_negative=True)
    listed = list(communities)
    sizes = [len(it) for it in listed]
    members = G.numbered(filter(G.original.__contains__, chain.from_iterable(listed)))
    if not len(G.nodes) == sum(sizes) == len(np.unique(members)):
        raise nx.community.quality.NotAPartition(G.original, listed)
    labels = np.empty(len(G.nodes), np.int64)
    labels[members] = np.repeat(np.arange(len(listed)), sizes)

    sources, targets = weighted.ends
    values = weighted.values
    if not G.is_directed():
        # Each other edge is two arcs already.
        values = np.where(sources == targets, 2 * values, values)
    if not values.sum():
        if VERSION >= (3, 7):
            return 0
        raise ZeroDivisionError("division by zero")
    shape = len(listed), len(listed)
    shares = Matrix.from_entries(shape, labels[sources], labels[targets], values / values.sum())
    by_chance = reduce(shares, axis=1).to_numpy() @ reduce(shares, axis=0).to_numpy()
    return float(reduce(select(shares, "diag")) - resolution * by_chance)
