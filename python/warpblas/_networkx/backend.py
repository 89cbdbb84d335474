"""What NetworkX calls: conversion, `can_run`, and each function by its name."""

import inspect
from typing import Any

import numpy as np

from . import FUNCTIONS, measures, walks
from .graph import Converted, current_weights

_BY_NAME = {name: vars(measures).get(name) or vars(walks)[name] for name in FUNCTIONS}
globals().update(_BY_NAME)


def convert_from_nx(G: Any, **wanted: object) -> Converted:
    if hasattr(G, "_graph"):
        # It is a view, and nothing clears a view's cache when the graph under it changes.
        G.__networkx_cache__ = None
    return Converted(G)


def convert_to_nx(obj: Any, *, name: str | None = None) -> Any:
    return obj.original if isinstance(obj, Converted) else obj


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or the reason that the answer might not be NetworkX's."""
    if name not in _BY_NAME:
        return False
    try:
        bound = inspect.signature(_BY_NAME[name]).bind(*args, **kwargs)
    except TypeError as error:
        return str(error)
    bound.apply_defaults()
    given = bound.arguments
    graph = convert_to_nx(bound.arguments["G"])
    if graph.is_multigraph():
        return "multigraphs are not supported"
    if graph.is_directed() and name in ("core_number", "transitivity"):
        return "directed graphs are not supported"
    return _refusal_of_arguments(name, given) or _refusal_of_weights(name, graph, given) or True


def _refusal_of_arguments(name: str, given: dict[str, Any]) -> str | None:
    if name == "shortest_path_length":
        if given["source"] is None or given["target"] is not None:
            return "only a source with no target is supported"
        if given["method"] not in ("dijkstra", "bellman-ford"):
            return "that method is not supported"
    if name == "pagerank":
        if not all(0 <= share < np.inf for share in (given["personalization"] or {}).values()):
            return "the personalization must be finite, and not negative"
        if given["nstart"] is not None or given["dangling"] is not None:
            return "nstart and dangling are not supported"
        if not (0 <= given["alpha"] <= 1 and given["tol"] >= 0):
            return "alpha must be from 0 to 1, and tol must not be negative"
    return None


def _refusal_of_weights(name: str, graph: Any, given: dict[str, Any]) -> str | None:
    key = given.get("weight")
    if key is None:
        return None
    if callable(key):
        return "a function cannot give the weights"
    listed = current_weights(graph, key)
    kinds = set(map(type, listed))
    if not kinds <= {bool, int, float, np.int64, np.float64}:
        return "the weights must be of type int or float"
    are_whole = not kinds.isdisjoint({int, np.int64})
    if not sum(map(abs, listed)) < (2**53 if are_whole else np.inf):
        return "the weights must be finite, and their sums exact in a float"
    may_be_negative = "bellman" in name or given.get("method") == "bellman-ford"
    if min(listed, default=0) < 0 and not may_be_negative:
        return "the weights must not be negative"
    if "clustering" in name and listed and not max(listed):
        return "the weights must not all be zero"
    return None
