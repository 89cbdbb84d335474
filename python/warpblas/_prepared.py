"""Pickles of version 0.1 name this module, and the function in it."""

from typing import Any


def _restored(*listing: Any) -> tuple[Any, ...]:
    """The vertices, ends, weights and direction, as `Graph.__setstate__` takes them."""
    return listing
