"""Reads a graph's file, and puts the reader's messages in Python's terms."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from ._native import GraphFile
from ._types import truth

_ARGUMENTS = {
    "--header": "header=True",
    "--no-header": "header=False",
    "--bipartite": "bipartite=True",
    "--directed": "directed=True",
    "--undirected": "directed=False",
    "--unweighted": "weights=False",
}

# Quoted text is the user's own, so it is matched only to be left alone.
_FLAG = re.compile(
    r'"(?:\\.|[^"\\])*"'
    r"|(?<![\w/.-])(?P<flag>--[a-z]+(?:-header)?)\b"
    r"(?: (?P<value>\d+,\d+|A,B|(?:value|text|numbers|utf-16le|windows-1252)\b))?"
)


class Choices(NamedTuple):
    """What the caller has settled about a file."""

    header: bool | None
    columns: tuple[str, ...] | None
    bipartite: bool
    directed: bool | None
    weights: str | None
    unweighted: bool
    ids: str | None
    encoding: str | None


def column_pair(columns: tuple[str | int, str | int] | None) -> tuple[str, ...] | None:
    if columns is None:
        return None
    if isinstance(columns, (str, set, frozenset, Mapping)) or len(columns) != 2:
        raise ValueError("columns must be a pair, such as ('from', 'to')")
    return tuple(map(str, columns))


def weights_column(weights: str | int | None) -> str | None:
    if weights is True:
        raise TypeError("weights must name a column; None takes those that the file declares")
    return None if weights is None or weights is False else str(weights)


def optional_truth(name: str, value: bool | None) -> bool | None:
    return None if value is None else truth(name, value)


def read(path: str | os.PathLike[str], choices: Choices) -> GraphFile:
    try:
        return GraphFile(path, choices)
    except ValueError as error:
        raise ValueError(in_python_terms(str(error))) from None


def in_python_terms(message: str) -> str:
    """The message with `Graph.read`'s arguments in place of the command's flags."""
    return _FLAG.sub(_argument, message)


def _argument(found: re.Match[str]) -> str:
    flag = found["flag"]
    value = found["value"]
    if flag not in ("--columns", "--weights", "--ids", "--encoding"):
        return _ARGUMENTS.get(found[0], found[0])
    if value is None:
        return f"{flag[2:]}="
    if flag == "--columns":
        return f"columns=({value.replace(',', ', ')})"
    return f'{flag[2:]}="{value}"'
