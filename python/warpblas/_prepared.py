"""Edges, with the forms that have been made of them."""

import os
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from numpy.typing import NDArray

from ._engine import DEFAULT, chosen
from ._native import Edges, Engine, Network, Simple

Form = TypeVar("Form")


class Prepared:
    """Keeps the forms for the engine and the process that last asked."""

    def __init__(self, edges: Edges, directed: bool) -> None:
        self.edges = edges
        self.directed = directed
        self._kept: tuple[tuple[Engine, int] | None, dict[str, Any]] = None, {}

    def simple(self) -> Simple:
        return self._form("simple", self.edges.simple)

    def network(self, kind: Literal["ignored", "added", "least"]) -> Network:
        """`kind` says what becomes of the weights of repeated edges."""
        kind = kind if self.edges.is_weighted else "ignored"
        return self._form(kind, lambda engine: self.edges.network(engine, self.directed, kind))

    def _form(self, name: str, make: Callable[[Engine], Form]) -> Form:
        user = (chosen() or DEFAULT, os.getpid())
        (last, forms) = self._kept
        if user != last:
            forms = {}
            self._kept = user, forms
        if name not in forms:
            forms[name] = make(user[0])
        form: Form = forms[name]
        return form

    def __reduce__(self) -> tuple[Any, ...]:
        *ends, weights = self.edges.ends()
        given = weights if self.edges.is_weighted else None
        return _restored, (self.edges.vertices, ends, given, self.directed)


def _restored(
    vertices: int, ends: list[NDArray[Any]], weights: NDArray[Any] | None, directed: bool
) -> Prepared:
    return Prepared(Edges(vertices, ends, weights), directed)
