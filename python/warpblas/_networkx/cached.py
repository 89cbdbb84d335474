"""NetworkX's cache on a graph, which its methods clear when they change the graph."""

from typing import TYPE_CHECKING, Any

import networkx as nx

if TYPE_CHECKING:
    from .graph import Converted


def is_view(graph: Any) -> bool:
    """Nothing clears a view's cache when the graph under it changes, so we keep nothing there."""
    return hasattr(graph, "_graph")


def cache_of(graph: Any) -> dict[str, Any] | None:
    if is_view(graph) or not nx.config.cache_converted_graphs:
        return None
    return getattr(graph, "__networkx_cache__", None)


def conversion_of(graph: Any) -> "Converted | None":
    kept = (cache_of(graph) or {}).get("backends", {}).get("warpblas", {})
    # It also has None after a pickle, and a string after a failure.
    return next((it for it in list(kept.values()) if hasattr(it, "__networkx_backend__")), None)
