"""Operators, indices and reductions give SciPy's values, shapes, types, entries and exceptions."""

import operator

import numpy as np
import pytest
import scipy.sparse as sp
import warpblas as wb
from hypothesis import assume, given
from hypothesis import strategies as st
from twins import (
    NUMBERS,
    Twins,
    arrays,
    both,
    dense_results,
    ours_of,
    outcome,
    shapes,
    shared,
    sparse,
)

pytestmark = pytest.mark.usefixtures("engine")

ARITHMETIC = ["add", "sub", "mul", "truediv", "pow"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
numbers = shared(st.sampled_from(NUMBERS))


def near(shape):
    """Mostly the same shape, and else one that may be broadcast."""
    return st.sampled_from([shape] * 6 + [shape[-1:], (1, shape[-1]), (shape[0], 1), (1, 1), (2,)])


def partners(shape):
    def of_shape(it):
        scipys = shared(sparse(it).map(lambda twins: twins.theirs))
        return st.one_of(sparse(it), scipys, shared(arrays(it)), dense_results(it))

    return st.one_of(numbers, near(shape).flatmap(of_shape), near(shape).flatmap(of_shape))


def is_scipys_slip(a, b):
    """When it broadcasts a product, SciPy takes a single position for a number, though a gap or a
    dense result may follow; and it fails on a side of 0."""
    shapes = [np.shape(it.theirs) for it in (a, b)]
    is_broadcast = shapes[0] != shapes[1] and () not in shapes
    has_one = any(sp.issparse(it.theirs) and np.prod(it.theirs.shape) == 1 for it in (a, b))
    return is_broadcast and (has_one or 0 in shapes[0] + shapes[1])


def is_negative_integer(exponent):
    values = exponent.theirs.data if sp.issparse(exponent.theirs) else np.asarray(exponent.theirs)
    return values.dtype.kind == "i" and bool((values < 0).any())


def binary(data, name, a):
    b = data.draw(partners(a.theirs.shape))
    # NumPy takes a sparse array for one object, unless SciPy has the operator.
    assume(name in ARITHMETIC + COMPARISONS or not sp.issparse(b.theirs))
    assume(name not in ("mul", "truediv") or not is_scipys_slip(a, b))
    # NumPy refuses such a power of integers only once it meets a value, and we do at once.
    assume(name != "pow" or a.theirs.size > 0 or not is_negative_integer(b))
    return both(getattr(operator, name), *((a, b) if data.draw(st.booleans()) else (b, a)))


@pytest.mark.parametrize("name", ARITHMETIC + COMPARISONS)
@given(st.data())
def test_an_operator_on_a_sparse_array(name, data):
    binary(data, name, data.draw(shapes.flatmap(sparse)))


@given(st.data())
def test_a_dense_result_goes_on_as_in_numpy(data):
    name = data.draw(st.sampled_from([*ARITHMETIC, *COMPARISONS, "floordiv", "mod", "and_", "or_"]))
    binary(data, name, data.draw(shapes.flatmap(dense_results)))


@given(st.data())
def test_in_place_operators_change_what_scipy_changes(data):
    a = data.draw(shapes.flatmap(lambda it: st.one_of(sparse(it), dense_results(it))))
    b = data.draw(st.one_of(numbers, sparse(a.theirs.shape), shared(arrays(a.theirs.shape))))
    assume(sp.issparse(a.theirs) or not sp.issparse(b.theirs))
    name = data.draw(st.sampled_from(ARITHMETIC))
    # Such a call may be wrong in two ways, and either error will do.
    assume(name != "pow" or not is_negative_integer(b))
    results = both(getattr(operator, "i" + name), a, b)
    if results:
        assert (results.ours is a.ours) == (results.theirs is a.theirs)
        both(lambda it: it, a)


@pytest.mark.parametrize("scale", [operator.imul, operator.itruediv])
def test_an_array_of_no_dimensions_scales_in_place(scale):
    a = Twins(sp.csr_array([[4.0, 0]]), ours_of(sp.csr_array([[4.0, 0]])))
    results = both(lambda it: scale(it, np.array(2)), a)
    assert results.theirs is a.theirs and results.ours is a.ours


def test_one_to_any_power_is_one():
    theirs = sp.csr_array([[1.0, 0, -1, 2]])
    results = both(lambda it: it**np.nan, Twins(theirs, ours_of(theirs)))
    np.testing.assert_array_equal(results.ours.toarray(), [[1, 0, np.nan, np.nan]])


def test_the_square_of_booleans_has_numpys_type():
    flags = np.array([[True, False]])
    stored = Twins(sp.csr_array(flags), ours_of(sp.csr_array(flags)))
    dense = Twins(flags, ours_of(sp.csr_array((1, 2), dtype=bool)) + flags)
    assert both(lambda it: it.power(2), stored).ours.dtype == np.int8
    assert both(lambda it: it**2, stored).ours.dtype == np.int8
    assert both(lambda it: it**2, dense).ours.dtype == np.int8
    assert both(lambda it: np.power(it, 2), dense).ours.dtype == np.int64


@pytest.mark.parametrize("name", ["maximum", "minimum"])
@given(st.data())
def test_the_greater_and_the_lesser(name, data):
    a = data.draw(shapes.flatmap(sparse))
    both(lambda x, y: getattr(x, name)(y), a, data.draw(partners(a.theirs.shape)))
    shape = a.theirs.shape
    b = data.draw(st.one_of(numbers, near(shape).flatmap(dense_results)))
    both(getattr(np, name), data.draw(dense_results(shape)), b)


UNARY = {
    "negated": operator.neg,
    "absolute": abs,
    "transposed": lambda it: it.T,
    "copied": lambda it: it.copy(),
    "as floats": lambda it: it.astype("float32"),
    "as booleans": lambda it: it.astype(bool),
    "cast safely": lambda it: it.astype("int64", casting="safe"),
    "roots": lambda it: np.sqrt(it.astype(float)),
    "tangents": lambda it: np.tanh(it.astype(float)),
    "as a column": lambda it: it.reshape(-1, 1),
    "in two rows": lambda it: it.reshape((2, -1)),
    "by columns": lambda it: it.reshape(-1, order="F"),
}


def unary(data, a):
    return both(UNARY[data.draw(st.sampled_from(sorted(UNARY)))], a)


@given(st.data())
def test_functions_of_one_array(data):
    unary(data, data.draw(shapes.flatmap(lambda it: st.one_of(sparse(it), dense_results(it)))))


axes = st.sampled_from([None, 0, 0, 1, 1, -1, -2, 2, (0,), (0, 1)])


@pytest.mark.parametrize("name", ["sum", "mean", "max", "min"])
@given(shapes.flatmap(sparse), axes)
def test_a_reduction_counts_gaps_as_zeros(name, a, axis):
    both(lambda it: getattr(it, name)(axis=axis), a)
    both(lambda it: getattr(np, name)(it, axis=axis), a)
    if name in ("max", "min"):
        both(lambda it: getattr(it, name)(axis=axis, explicit=True), a)


@pytest.mark.parametrize("name", ["argmax", "argmin", "any", "all", "sum", "max"])
@given(shapes.flatmap(sparse), st.sampled_from([None, 0, -1]), st.booleans())
def test_numpy_reduces_the_dense_values(name, a, axis, keepdims):
    values = densely(a)
    both(lambda it: np.asarray(getattr(np, name)(it, axis=axis, keepdims=keepdims)), values)


@given(shapes.flatmap(sparse), st.sampled_from([None, 0, -1]), st.integers(-5, 5))
def test_counts_and_diagonals(a, axis, k):
    both(lambda it: np.asarray(it.count_nonzero(axis), np.int64), a)
    both(lambda it: np.array(it.nonzero(), np.int64), a)
    both(lambda it: (it.ndim, it.size, *it.shape), a)
    both(lambda it: it.data, a)
    if a.theirs.ndim == 2:
        both(lambda it: it.diagonal(k), a)
        both(lambda it: it.trace(k), a)


def indices(side):
    inside = st.integers(-side, side - 1) if side else st.nothing()
    ends = st.none() | st.integers(-5, 5)
    lists = st.lists(inside, min_size=2, max_size=2) | st.lists(inside, min_size=1, max_size=5)
    return st.one_of(
        shared(inside | st.integers(-5, 5)),
        shared(st.builds(slice, ends, ends, st.sampled_from([None, None, 2, -1, -2]))),
        shared(st.just(slice(None))),
        shared(lists),
        shared(lists.map(np.array)),
        shared(arrays((side,), bool) | arrays((2,), bool)),
        dense_results((side,), bool),
        lists.map(lambda it: Twins(np.array(it), ours_of(np.array(it)))),
    )


@st.composite
def keys(draw, shape):
    kind = draw(st.sampled_from(["each"] * 5 + ["first", "ellipsis", "new axis", "outer", "mask"]))
    if kind == "mask":
        return draw(sparse(shape, bool) | shared(arrays(shape, bool)))
    if kind == "outer" and all(shape):
        lists = (st.lists(st.integers(-it, it - 1), min_size=1, max_size=3) for it in shape)
        return draw(shared(st.builds(np.ix_, *lists)))
    items = [draw(indices(side)) for side in shape]
    if kind == "first":
        return items[0]
    if kind == "ellipsis":
        items = [Twins(..., ...), items[-1]]
    if kind == "new axis":
        items.insert(draw(st.sampled_from([0, len(items)])), Twins(None, None))
    return Twins(*zip(*items))


def dense(array):
    return array.toarray() if hasattr(array, "toarray") else array


def indexed(a, key):
    """SciPy's result for a few keys is of an odd kind, or not even NumPy's. NumPy judges those."""
    items = key.theirs if isinstance(key.theirs, tuple) else (key.theirs,)
    is_stepped = isinstance(items[-1], slice) and items[-1].step and np.ndim(items[0]) > 0
    expected = outcome(lambda: a.theirs[key.theirs])
    has_new_axis = any(it is None for it in items)
    is_odd = not isinstance(expected, Exception) and (0 in expected.shape or has_new_axis)
    if is_odd or is_stepped:
        both(lambda it, at: dense(it[at]), densely(a), densely(key))
        return None
    key = key if sp.issparse(a.theirs) else densely(key)
    return both(operator.getitem, a, key, counts_entries=a.theirs.ndim == 2)


def densely(twins):
    return Twins(dense(twins.theirs), twins.ours)


@pytest.mark.parametrize("shape", [(4, 3), (2, 2), (1, 3), (0, 2), (4,)], ids=str)
@given(st.data())
def test_indexing(shape, data):
    a = data.draw(sparse(shape))
    indexed(a, data.draw(keys(shape)))


def assigned(array, key, value):
    array = array.copy()
    array[key] = value
    return array


@pytest.mark.parametrize("kind", ["number", "array", "sparse", "line"])
@given(st.data())
def test_assignment(kind, data):
    """NumPy judges, since SciPy fails on some of these keys or takes a column for a square."""
    a = data.draw(shapes.flatmap(sparse))
    key = densely(data.draw(keys(a.theirs.shape)))
    values = densely(a)
    try:
        shape = values.theirs[key.theirs].shape
    except IndexError:
        shape = ()
    assume(len(shape) <= 2)
    dtype = a.theirs.dtype
    if kind == "number" or not shape:
        value = data.draw(shared(arrays((), dtype).map(np.ndarray.item)))
    elif kind == "sparse":
        value = data.draw(sparse(shape, dtype).map(densely))
    else:
        value = data.draw(shared(arrays(shape[-1:] if kind == "line" else shape, dtype)))
    both(lambda *given: dense(assigned(*given)), values, key, value)
    both(dense, values)


@given(st.data())
def test_setting_a_diagonal(data):
    a = data.draw(shapes.filter(lambda it: len(it) == 2 and all(it)).flatmap(sparse))
    shape = data.draw(st.sampled_from([(), (1,), (2,), (6,)]))
    values = data.draw(shared(arrays(shape, a.theirs.dtype)))
    k = data.draw(st.integers(-4, 4))
    both(lambda it, new: it.setdiag(new, k) or it, a, values, counts_entries=False)


def step(data, a):
    kind = data.draw(st.sampled_from(["binary", "binary", "unary", "index", "reduce"]))
    if kind == "binary":
        return binary(data, data.draw(st.sampled_from(["add", "sub", "mul", "gt", "ne"])), a)
    if kind == "index":
        return indexed(a, data.draw(keys(a.theirs.shape)))
    if kind == "reduce":
        name = data.draw(st.sampled_from(["sum", "max", "min"]))
        return both(lambda it: getattr(it, name)(axis=0), a)
    return unary(data, a)


@pytest.mark.parametrize("dtype", ["int64", "float64"])
@given(st.data())
def test_a_whole_expression(dtype, data):
    a = data.draw(sparse((3, 4), dtype))
    for _ in range(5):
        result = step(data, a)
        is_ours = result and isinstance(result.ours, (wb.Matrix, wb.Vector))
        # One stored zero more or less would turn a later product with an infinity.
        if is_ours and result.ours.size == result.theirs.size:
            theirs = sp.csr_array(result.theirs) if sp.issparse(result.theirs) else result.theirs
            a = Twins(theirs, result.ours)
