"""Runs the library's algorithms on the engine of the moment."""

from typing import Any

from ._engine import chosen
from ._native import Algorithm, Findings, Network


def measure(network: Network, name: str, **settings: Any) -> Findings:
    return network.measure(chosen(), Algorithm(name, settings))
