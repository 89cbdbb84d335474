"""Draws the same operand for SciPy and for us, and compares what the two make of it."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
import warpblas as wb
from hypothesis import strategies as st

DTYPES = ["bool", "int8", "uint8", "int64", "float32", "float64", "float64"]
# Every sum and product of a few of these is exact, so no order of operations changes a result.
FLOATS = [0.0, 0.0, 1.0, -1.0, 0.5, 2.0, -2.0, 4.0]
SPECIAL = [np.inf, -np.inf, np.nan]
NUMBERS = [0, 1, 2, 3, -1, 300, True, 0.0, 0.5, -2.0, *SPECIAL]
NUMBERS += [np.float32(2), np.int8(-1), np.uint8(2), np.float64(0.5), np.array(2)]

sides = st.sampled_from([0, 1, 1, 2, 2, 3, 3, 4, 4])
shapes = st.one_of(st.tuples(sides, sides), st.tuples(sides, sides), st.tuples(sides))


class Twins(NamedTuple):
    theirs: Any
    ours: Any


@st.composite
def arrays(draw, shape, dtype=None):
    dtype = np.dtype(dtype or draw(st.sampled_from(DTYPES)))
    if dtype.kind == "f":
        values = FLOATS + SPECIAL * draw(st.booleans())
    else:
        values = {"b": [0, 1], "u": [0, 1, 2, 200], "i": [0, 1, 2, -1, -3, 100]}[dtype.kind]
    size = int(np.prod(shape))
    listed = draw(st.lists(st.sampled_from(values), min_size=size, max_size=size))
    return np.array(listed, dtype).reshape(shape)


def ours_of(theirs):
    return (wb.Matrix if theirs.ndim == 2 else wb.Vector)(theirs)


@st.composite
def sparse(draw, shape, dtype=None):
    """With stored zeros, and in any of our formats."""
    values = draw(arrays(shape, dtype))
    form = draw(st.sampled_from(["sparse", "sparse", "transposed", "bitmap", "full"]))
    is_there = np.ones(shape, bool) if form == "full" else draw(arrays(shape, bool))
    theirs = sp.csr_array(sp.coo_array((values[is_there], np.nonzero(is_there)), shape))
    if form == "full":
        return Twins(theirs, ours_of(values))
    if form == "bitmap":
        ours = ours_of(values)
        for place in np.argwhere(~is_there):
            ours.remove(tuple(place))
        return Twins(theirs, ours)
    return Twins(theirs, ours_of(theirs.T).T if form == "transposed" else ours_of(theirs))


@st.composite
def dense_results(draw, shape, dtype=None):
    """A NumPy array, and our result that stands for one."""
    values = draw(arrays(shape, dtype))
    return Twins(values, ours_of(sp.csr_array(shape, dtype=values.dtype)) + values)


def shared(strategy):
    return strategy.map(lambda it: Twins(it, it))


def outcome(call):
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            return call()
        except (TypeError, ValueError, IndexError, NotImplementedError, ArithmeticError) as error:
            return error


def check_same(theirs, ours, *, counts_entries=True):
    if isinstance(theirs, Exception):
        family = next(it for it in type(theirs).__mro__ if it.__module__ == "builtins")
        assert isinstance(ours, family), f"SciPy raises {theirs!r}"
        return
    if isinstance(ours, Exception):
        raise ours
    if sp.issparse(theirs):
        assert isinstance(ours, (wb.Matrix, wb.Vector)) and not ours._is_dense
        assert not counts_entries or ours.nnz == theirs.nnz
        theirs = theirs.toarray()
    elif isinstance(ours, (wb.Matrix, wb.Vector)):
        assert ours._is_dense
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if theirs.dtype.kind == "f":
        # SciPy's mean divides before it adds, so it may miss an exact zero.
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-12, strict=True)
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


def both(function, *operands, **how):
    """Checks a function, and gives its results; or None if it raises."""
    results = Twins(*(outcome(lambda: function(*side)) for side in zip(*operands)))  # noqa: B023
    check_same(*results, **how)
    return None if isinstance(results.theirs, Exception) else results
