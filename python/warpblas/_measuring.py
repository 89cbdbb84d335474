"""Runs the library's algorithms on the engine of the moment."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import chosen
from ._native import Algorithm, Findings, Network


def measure(network: Network, name: str, **settings: Any) -> Findings:
    return network.measure(chosen(), Algorithm(name, settings))


def path_between(
    network: Network, source: int, target: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]] | None:
    """The vertices on a shortest path, and their distances."""
    return network.path(chosen(), source, target)
