"""Random NetworkX graphs, and a call's outcome on the backend beside that in NetworkX."""

from collections.abc import Iterator

import networkx as nx
import pytest
from hypothesis import strategies as st
from warpblas._networkx import backend
from warpblas._networkx.support import VERSION

HAS_OWN_LEIDEN = VERSION >= (3, 7)
BY_MODULARITY = {"metric": "modularity"} if HAS_OWN_LEIDEN else {}

NODES = [0, "b", (1, 2), 3.5, 4, 5, 6, 7]
nodes = st.sampled_from(NODES)
weights = st.one_of(st.none(), st.integers(0, 5), st.sampled_from([0.5, 2.25]))


@st.composite
def graphs(draw, weights=weights):
    kinds = [nx.Graph, nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
    graph = draw(st.sampled_from(kinds))(name="drawn")
    graph.add_nodes_from(draw(st.lists(nodes)), colour="red")
    for u, v, weight in draw(st.lists(st.tuples(nodes, nodes, weights), max_size=30)):
        graph.add_edge(u, v, **({} if weight is None else {"weight": weight}))
    if draw(st.booleans()):
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph


def function_named(name):
    return getattr(nx, name, None) or getattr(nx.community, name)


def outcome(name, graph, **arguments):
    try:
        found = function_named(name)(graph, **arguments)
        found = list(found) if isinstance(found, Iterator) else found
    except (nx.NetworkXException, ZeroDivisionError, KeyError, ValueError) as error:
        return type(error)
    if isinstance(found, nx.Graph):
        return found.graph, list(found.nodes(data=True)), list(found.edges(data=True))
    return found


def outcomes(name, graph, may_decline, arguments):
    """Ours and NetworkX's, unless we decline."""
    if backend.can_run(name, (graph,), arguments) is not True:
        return None
    theirs = outcome(name, graph, backend="networkx", **arguments)
    try:
        return outcome(name, graph, backend="warpblas", **arguments), theirs
    except NotImplementedError as error:
        assert may_decline and may_decline in str(error.__cause__)
        return None


def compare(name, graph, *, may_decline=None, key=None, **arguments):
    """`key` picks what must agree of a result. Reals need only agree up to rounding."""
    if (both := outcomes(name, graph, may_decline, arguments)) is None:
        return
    ours, theirs = (it if key is None or isinstance(it, type) else key(it) for it in both)
    assert type(ours) is type(theirs) or {type(ours), type(theirs)} == {int, float}, name
    if name in ("jaccard_coefficient", "adamic_adar_index") and isinstance(theirs, list):
        assert [it[:2] for it in ours] == [it[:2] for it in theirs]
        ours, theirs = ([it[2] for it in scores] for scores in (ours, theirs))
    reals = "pagerank", "adamic_adar", "clustering", "centrality", "modularity"
    if any(it in name for it in reals) and not isinstance(theirs, type):
        theirs = pytest.approx(theirs, nan_ok=True)
    assert ours == theirs, name
