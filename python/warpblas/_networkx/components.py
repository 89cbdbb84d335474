"""NetworkX's functions for components: connected, weak, strong and attracting."""

from collections.abc import Hashable, Iterator

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .graph import Converted

Component = set[Hashable]


def _refuse_null(G: Converted) -> None:
    if not G.nodes:
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")


def connected_components(G: Converted) -> Iterator[Component]:
    yield from G.components


def number_connected_components(G: Converted) -> int:
    return len(G.components)


def is_connected(G: Converted) -> bool:
    _refuse_null(G)
    return len(G.components) == 1


def node_connected_component(G: Converted, n: Hashable) -> Component:
    return G.components.members(G.components.of_node[G.numbers[n]])


weakly_connected_components = connected_components
number_weakly_connected_components = number_connected_components
is_weakly_connected = is_connected


def _arcs_between(G: Converted) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The strong components at the two ends of each arc that leaves one."""
    sources = G.strong_components.of_node[G.sources]
    targets = G.strong_components.of_node[G.targets]
    leaves = sources != targets
    return sources[leaves], targets[leaves]


def _sinks_first(G: Converted) -> Iterator[int]:
    """Each strong component after all that it leads to, as programs expect of NetworkX."""
    count = len(G.strong_components)
    sources, targets = _arcs_between(G)
    by_target = sources[np.argsort(targets, kind="stable")].tolist()
    starts = [0, *np.bincount(targets, minlength=count).cumsum().tolist()]
    ways_out = np.bincount(sources, minlength=count).tolist()
    ready = [part for part, left in enumerate(ways_out) if not left]
    for part in ready:
        yield part
        for source in by_target[starts[part] : starts[part + 1]]:
            ways_out[source] -= 1
            if not ways_out[source]:
                ready.append(source)


def strongly_connected_components(G: Converted) -> Iterator[Component]:
    yield from map(G.strong_components.members, _sinks_first(G))


def kosaraju_strongly_connected_components(
    G: Converted, source: Hashable = None
) -> Iterator[Component]:
    return strongly_connected_components(G)


def number_strongly_connected_components(G: Converted) -> int:
    return len(G.strong_components)


def is_strongly_connected(G: Converted) -> bool:
    _refuse_null(G)
    return len(G.strong_components) == 1


def _attracting(G: Converted) -> list[int]:
    """The strong components that no arc leaves."""
    is_closed = np.ones(len(G.strong_components), np.bool_)
    is_closed[_arcs_between(G)[0]] = False
    return np.flatnonzero(is_closed).tolist()


def attracting_components(G: Converted) -> Iterator[Component]:
    yield from map(G.strong_components.members, _attracting(G))


def number_attracting_components(G: Converted) -> int:
    return len(_attracting(G))


def is_attracting_component(G: Converted) -> bool:
    return len(G.strong_components) == 1
