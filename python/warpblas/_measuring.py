"""Runs the library's algorithms on the engine of the moment."""

from typing import Any

from ._engine import DEFAULT, chosen
from ._native import Algorithm, Engine, Findings, Network


def engine() -> Engine:
    return chosen() or DEFAULT


def measure(network: Network, name: str, **settings: Any) -> Findings:
    return network.measure(engine(), Algorithm(name, settings))
