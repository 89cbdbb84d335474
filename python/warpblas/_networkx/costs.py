"""What a call would save, and whether that repays converting its graph and importing NumPy.

Times are nanoseconds of one core. They were measured on paths, grids, and random graphs of mean
degree 0 to 80; a saving is about the least among those. Only their ratios matter.
"""

import sys
from collections.abc import Hashable
from itertools import islice
from typing import Any, NamedTuple

from .cached import cache_of, conversion_of, is_view
from .support import Verdict


class Size(NamedTuple):
    nodes: int
    arcs: int

    @property
    def degree(self) -> float:
        return self.arcs / self.nodes


class Rate(NamedTuple):
    per_node: float
    per_arc: float
    # A wedge is two arcs from one node. There are fewest when all degrees are equal.
    per_wedge: float = 0

    def of(self, size: Size) -> float:
        per_arc = self.per_arc + self.per_wedge * size.degree
        return self.per_node * size.nodes + per_arc * size.arcs


_READING_EDGES = Rate(150, 50)
_READING_WEIGHTS = Rate(50, 150)
_MAKING_A_NETWORK = Rate(30, 60)
# A view may filter each row as it is read.
_VIEW_FACTOR = 8

# NetworkX's dispatch to us, and the calls of NumPy and of the library.
_CALL = 300e3
_IMPORTING_OURS = 30e6
_IMPORTING_NUMPY = 100e6

_FEWEST_NODES = 100
_ROWS_PER_SAMPLE = 8


class Account:
    """The savings that were given up so far, for want of something that has a price."""

    def __init__(self) -> None:
        self.missed = 0.0

    def repays(self, saving: float, price: float) -> bool:
        """Earlier calls count half. So a loop that ends just as we pay takes about half as long
        again, and one that goes on gains."""
        if saving + self.missed / 2 >= price:
            return True
        self.missed += saving
        return False


class History(Account):
    """What we have learnt from the calls on a graph, since it last changed."""

    def __init__(self) -> None:
        super().__init__()
        self.size: Size | None = None
        self.searches = 0
        self.last_wide_search: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """NetworkX pickles its cache with the graph, which must load without us."""
        return type(None), ()


_process = Account()


def history_of(graph: Any) -> History:
    """A new one at each call, if no conversion would be kept either."""
    cache = cache_of(graph)
    if cache is None:
        return History()
    if cache.get("warpblas") is None:
        cache["warpblas"] = History()
    history: History = cache["warpblas"]
    return history


def size_of(graph: Any) -> Size:
    """The arcs are estimated, since a view is slow to count them."""
    history = history_of(graph)
    if history.size is None:
        step = _ROWS_PER_SAMPLE
        rows = islice(graph._adj.values(), step - 1, None, step)
        history.size = Size(len(graph), step * sum(map(len, rows)))
    return history.size


def is_small(graph: Any) -> bool:
    return len(graph) < _FEWEST_NODES


def _price_of_conversion(graph: Any, weight: Hashable) -> float:
    converted = conversion_of(graph)
    rates = [] if converted else [_READING_EDGES]
    if not (converted and converted.has_network(weight)):
        rates += [_MAKING_A_NETWORK] if weight is None else [_MAKING_A_NETWORK, _READING_WEIGHTS]
    size = size_of(graph)
    return sum(rate.of(size) for rate in rates) * (_VIEW_FACTOR if is_view(graph) else 1)


def _price_of_imports() -> float:
    if f"{__package__}.graph" in sys.modules:
        return 0
    return _IMPORTING_OURS + (0 if "numpy" in sys.modules else _IMPORTING_NUMPY)


def repays(graph: Any, saving: float, weight: Hashable = None) -> Verdict:
    """For a call that would save this much on a graph that was converted already."""
    saving -= _CALL
    if saving <= 0:
        return "there is too little work"
    if not history_of(graph).repays(saving, _price_of_conversion(graph, weight)):
        return "the calls so far would not repay converting the graph"
    if not _process.repays(saving, _price_of_imports()):
        return "the calls so far would not repay importing warpblas"
    return True
