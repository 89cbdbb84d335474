"""Shows the first entries, and downloads little more than those."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from .._engine import CPU
from .._native import Array, Call, Engine
from .operand import Operand

SHOWN = 8
MOST_DOWNLOADED = 1024


@cache
def _cpu() -> Engine:
    return Engine("cpu", [], None)


def _doubling(indices: range) -> Iterator[range]:
    """Cuts it into pieces of 1, 2, 4 and so on."""
    size = 1
    while indices:
        yield indices[:size]
        indices = indices[size:]
        size *= 2


def _entries(call: Call, part: Array, top: int, left: int) -> Iterator[tuple[int, int, Any]]:
    """In order, of a part that starts at this row and column."""
    if part.entries() <= MOST_DOWNLOADED:
        places = (call.apply(part, op, part.type).value_list() for op in ("rowindex", "colindex"))
        for row, column, value in zip(*places, part.value_list()):
            yield top + int(row), left + int(column), value
        return
    rows, columns = part.shape
    if rows > 1:
        for piece in _doubling(range(rows)):
            block = call.extract(part, (piece.start, piece.stop), (0, columns))
            yield from _entries(call, block, top + piece.start, left)
    else:
        for piece in _doubling(range(columns)):
            block = call.extract(part, (0, 1), (piece.start, piece.stop))
            yield from _entries(call, block, top, left + piece.start)


def first_entries(a: Operand) -> list[str]:
    """A line for each. An array on the host is not uploaded for this."""
    call = Call(_cpu() if a.array.device()[0] == CPU else None)
    first = islice(_entries(call, a.with_ndim(2).array, 0, 0), SHOWN)
    lines = [
        f"  [{column}] {value!s}" if a.ndim == 1 else f"  [{row}, {column}] {value!s}"
        for row, column, value in first
    ]
    return [*lines, "  ..."] if a.array.entries() > SHOWN else lines
