"""Draws operands, masks and outputs, and judges a call by plain dictionaries."""

import operator

import numpy as np
import warpblas as wb
from hypothesis import strategies as st

sides = st.integers(0, 7)
dtypes = st.sampled_from(["int8", "int32", "int64", "uint16", "float32", "float64"])
FUNCTIONS = {"plus": operator.add, "times": operator.mul, "min": min, "max": max}
FUNCTIONS |= {"first": lambda a, b: a, "second": lambda a, b: b, "pair": lambda a, b: 1}


@st.composite
def entries(draw, *shape):
    """A dict from place to value. The values are small, so that every type computes exactly."""
    places = st.tuples(*(st.integers(0, side - 1) for side in shape)) if all(shape) else None
    if places is None:
        return {}
    if draw(st.integers(0, 4)) == 0:
        return {place: draw(st.integers(0, 3)) for place in np.ndindex(shape)}
    return draw(st.dictionaries(places, st.integers(0, 3)))


def made(held, shape, dtype):
    places = np.array(list(held), int).reshape(-1, len(shape)).T
    values = np.array(list(held.values()), dtype)
    if len(held) == np.prod(shape):
        dense = np.zeros(shape, dtype)
        dense[tuple(places)] = values
        return (wb.Matrix if len(shape) == 2 else wb.Vector)(dense)
    if len(shape) == 2:
        return wb.Matrix.from_entries(shape, *places, values)
    return wb.Vector.from_entries(*shape, *places, values)


def held_by(array):
    *places, values = (part.tolist() for part in array.to_entries())
    return dict(zip(zip(*places), values))


def operand(data, *shape):
    held = data.draw(entries(*shape))
    dtype = data.draw(dtypes)
    if len(shape) == 2 and data.draw(st.booleans()):
        return held, made({(j, i): it for (i, j), it in held.items()}, shape[::-1], dtype).T
    return held, made(held, shape, dtype)


def masking(data, shape):
    """A mask, and whether it allows a place."""
    if data.draw(st.booleans()):
        return None, lambda place: True
    held, array = operand(data, *shape)
    structural = data.draw(st.booleans())
    inverted = data.draw(st.booleans())
    mask = array.S if structural else array.V
    return (
        ~mask if inverted else mask,
        lambda at: inverted != bool(at in held and (structural or held[at])),
    )


def merged(old, new, accum):
    return new if accum is None else union(old, new, FUNCTIONS[accum])


def union(a, b, function):
    return {**a, **b, **{at: function(a[at], b[at]) for at in a.keys() & b.keys()}}


def staged(old, new, allows, replace):
    kept = {} if replace else {at: it for at, it in old.items() if not allows(at)}
    return kept | {at: it for at, it in new.items() if allows(at)}


def check(data, call, expected, *shape):
    """Makes the call under a drawn mask, output, accumulator and `replace`."""
    mask, allows = masking(data, shape)
    old = {}
    out = None
    accum = None
    if data.draw(st.booleans()):
        old = data.draw(entries(*shape))
        accum = data.draw(st.sampled_from([None, "plus", "min"]))
        out = made(old, shape, "float64")
    replace = data.draw(st.booleans())
    result = call(mask=mask, out=out, accum=accum, replace=replace)
    assert result.shape == shape and (out is None or result is out)
    expected = staged(old, merged(old, expected, accum), allows, replace)
    assert (held_by(result), result.nnz) == (expected, len(expected))
