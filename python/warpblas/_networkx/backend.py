"""What NetworkX calls: conversion, `can_run`, `should_run`, and each function by its name.

NetworkX loads this file at a program's first call of any function. NumPy waits for a call that we run.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from . import FUNCTIONS
from .cached import conversion_of
from .choice import should_run
from .support import can_run

__all__ = ["can_run", "convert_from_nx", "convert_to_nx", "on_start_tests", "should_run"]


@cache
def _functions() -> dict[str, Any]:
    from . import centrality, communities, components, forests, measures, pagerank, paths

    modules = centrality, communities, components, forests, measures, pagerank, paths
    return {name: it for module in modules for name, it in vars(module).items()}


def _deferred(name: str) -> Callable[..., Any]:
    return lambda *args, **kwargs: _functions()[name](*args, **kwargs)


globals().update({name: _deferred(name) for name in FUNCTIONS})


def convert_from_nx(G: Any, **wanted: object) -> Any:
    """NetworkX asks again for each attribute that a call names. One conversion serves them all."""
    from .graph import Converted

    return conversion_of(G) or Converted(G)


def convert_to_nx(obj: Any, *, name: str | None = None) -> Any:
    from .graph import Converted

    return obj.original if isinstance(obj, Converted) else obj


def on_start_tests(items: list[Any]) -> None:
    """NetworkX calls it when its own tests are run on this backend."""
    from . import their_tests

    their_tests.mark(items)
