"""Each operation against SciPy, or against plain loops where SciPy lacks it."""

import numpy as np
import pytest
import scipy.sparse as sp
import warpblas as wb
from drawn import (
    FUNCTIONS,
    check,
    dtypes,
    entries,
    held_by,
    made,
    masking,
    merged,
    operand,
    sides,
    staged,
    union,
)
from hypothesis import given
from hypothesis import strategies as st

pytestmark = pytest.mark.usefixtures("engine")


def product(a, b, semiring):
    add, multiply = (FUNCTIONS[name] for name in semiring.split("_"))
    sums = {}
    for (*i, k), x in a.items():
        for (inner, *j), y in b.items():
            if k == inner:
                sums = union(sums, {(*i, *j): multiply(x, y)}, add)
    return sums


semirings = st.sampled_from(["plus_times", "min_plus", "plus_pair", "max_first", "plus_second"])


@given(st.data(), sides, sides, sides)
def test_the_usual_operators_agree_with_scipy(data, m, k, n):
    a, b, c = (operand(data, *shape)[1].to_scipy() for shape in [(m, k), (k, n), (m, k)])
    x = np.arange(k, dtype="int8")
    for ours, theirs in [
        (wb.Matrix(a) @ b, a @ b),
        (a @ wb.Matrix(b.toarray()), a @ b),
        (wb.Matrix(a) @ x, a @ x),
        (x @ wb.Matrix(b), x @ b),
        (wb.ewise_add(a, c), a + c),
        (wb.ewise_mult(a, c), a * c),
        (wb.select(a, "lower"), sp.tril(a, -1)),
        (wb.reduce(a, axis=0, dtype=float), a.astype(float).sum(axis=0)),
    ]:
        theirs = theirs.toarray() if sp.issparse(theirs) else theirs
        np.testing.assert_array_equal(ours.to_numpy(), theirs, strict=True)
    assert (wb.reduce(a), wb.Vector(x) @ x) == (a.sum(), x @ x)


@given(st.data(), sides, sides, sides, semirings)
def test_products(data, m, k, n, semiring):
    (a, A) = operand(data, m, k)
    (b, B) = operand(data, k, n)
    (v, V) = operand(data, k)
    check(data, lambda **how: wb.mxm(A, B, semiring, **how), product(a, b, semiring), m, n)
    check(data, lambda **how: wb.mxv(A, V, semiring, **how), product(a, v, semiring), m)
    check(data, lambda **how: wb.vxm(V, B, semiring, **how), product(v, b, semiring), n)


@given(st.data(), st.lists(sides, min_size=1, max_size=2), st.sampled_from(list(FUNCTIONS)))
def test_elementwise_operations(data, shape, op):
    (a, A) = operand(data, *shape)
    (b, B) = operand(data, *shape)
    f = FUNCTIONS[op]
    for call, expected in [
        (lambda **how: wb.ewise_add(A, B, op, **how), union(a, b, f)),
        (
            lambda **how: wb.ewise_mult(A, B, op, **how),
            {at: f(a[at], b[at]) for at in a if at in b},
        ),
        (lambda **how: wb.apply(A, op, left=2.5, **how), {at: f(2.5, x) for at, x in a.items()}),
        (lambda **how: wb.apply(A, op, right=300, **how), {at: f(x, 300) for at, x in a.items()}),
        (lambda **how: wb.apply(A, "lnot", **how), {at: not x for at, x in a.items()}),
        (lambda **how: wb.apply(A, "rowindex", **how), {at: at[0] for at in a}),
        (lambda **how: wb.select(A, "ge", 1.5, **how), {at: x for at, x in a.items() if x > 1}),
        (lambda **how: wb.select(A, "ne", 0, **how), {at: x for at, x in a.items() if x}),
    ]:
        check(data, call, expected, *shape)


@given(st.data(), sides, sides, st.integers(0, 1))
def test_operations_along_an_axis(data, m, n, axis):
    (a, A) = operand(data, m, n)
    (v, V) = operand(data, (n, m)[axis])
    highest = {}
    for at, x in a.items():
        highest = union(highest, {(at[1 - axis],): x}, max)
    check(data, lambda **how: wb.reduce(A, "max", axis=axis, **how), highest, (n, m)[axis])
    scaled = {at: x * v[at[1 - axis],] for at, x in a.items() if (at[1 - axis],) in v}
    check(data, lambda **how: wb.apply(A, "times", right=V, axis=axis, **how), scaled, m, n)


def subscripts(side):
    listed = st.lists(st.integers(0, side - 1), unique=True)
    return st.one_of(st.none(), listed, st.slices(side))


def listed(subscript, side):
    return subscript if isinstance(subscript, list) else range(side)[subscript or slice(None)]


@given(st.data(), st.integers(1, 6), st.integers(1, 6))
def test_subscripts(data, m, n):
    (a, A) = operand(data, m, n)
    rows = data.draw(subscripts(m))
    columns = data.draw(subscripts(n))
    down = listed(rows, m)
    across = listed(columns, n)
    places = {(p, q): (i, j) for p, i in enumerate(down) for q, j in enumerate(across)}
    part = {to: a[at] for to, at in places.items() if at in a}
    shape = (len(down), len(across))
    check(data, lambda **how: wb.extract(A, rows, columns, **how), part, *shape)
    column = {(p,): a[i, 0] for p, i in enumerate(down) if (i, 0) in a}
    check(data, lambda **how: wb.extract(A, rows, 0, **how), column, len(down))
    diagonal = {(i,): x for (i, j), x in a.items() if j == i + 1}
    check(data, lambda **how: wb.diag(A, 1, **how), diagonal, min(m, n - 1))

    b = data.draw(entries(*shape))
    B = made(b, shape, data.draw(dtypes.filter(lambda it: np.can_cast(it, A.dtype, "same_kind"))))
    B = made({(j, i): it for (i, j), it in b.items()}, shape[::-1], B.dtype).T if m % 2 else B
    mask, allows = masking(data, (m, n))
    accum = data.draw(st.sampled_from([None, "plus"]))
    replace = data.draw(st.booleans())
    if data.draw(st.booleans()):
        b = dict.fromkeys(places, 2)
        B = 2
    outside = {at: x for at, x in a.items() if at not in places.values()}
    new = outside | merged(a, {places[at]: x for at, x in b.items()}, accum)
    assert wb.assign(A, B, rows, columns, mask=mask, accum=accum, replace=replace) is A
    assert held_by(A) == staged(a, new, allows, replace)


def test_indices_may_be_vectors_or_booleans():
    dense = np.arange(1, 13).reshape(3, 4)
    A = wb.Matrix(dense)
    flags = np.array([True, False, True])
    marked = wb.Vector.from_entries(3, [0, 2], [0, 7])
    for rows, meant in [
        (wb.Vector([2, 2, 0]), [2, 2, 0]),
        (flags, [0, 2]),
        (flags.tolist(), [0, 2]),
        (wb.Vector(flags), [0, 2]),
        (marked.S, [0, 2]),
        (marked.V, [2]),
        (~marked.S, [1]),
        (np.zeros(3, bool), []),
    ]:
        assert wb.extract(A, rows).to_numpy().tolist() == dense[meant].tolist()
        assert wb.extract(A.T, 1, rows).to_numpy().tolist() == dense[meant, 1].tolist()
        expected = dense.copy()
        expected[meant] = 0
        assert wb.assign(wb.Matrix(dense), 0, rows).to_numpy().tolist() == expected.tolist()
    for wrong, words in [([True], "size 3"), (marked, "no gaps"), (A, "a vector is needed")]:
        with pytest.raises(ValueError, match=words):
            wb.extract(A, wrong)
    for wrong in (True, wb.Vector([1.0])):
        with pytest.raises(TypeError, match="integers"):
            wb.extract(A, wrong)


def test_an_empty_list_of_indices_may_have_any_type():
    for empty in (wb.Vector([]), np.zeros(0, bool), np.zeros(0)):
        assert wb.extract([5, 6], empty).shape == (0,)


def test_an_input_may_be_the_output():
    roads = wb.Matrix.from_entries((4, 4), [1, 2, 2], [0, 1, 0], [1.0, 1.0, 5.0])
    v = wb.Vector.from_entries(4, [0], [0.0])
    for _ in range(3):
        wb.mxv(roads, v, semiring="min_plus", out=v, accum="min")
    assert v.to_numpy(fill=np.inf).tolist() == [0, 1, 2, np.inf]


def test_types_widen_where_a_value_would_be_lost():
    links = wb.Matrix(np.ones((300, 300), bool))
    assert wb.reduce(links) == 90000 and wb.reduce(links, "lor") is True
    assert wb.mxv(links, np.ones(300, bool), "plus_pair").to_numpy()[0] == 300
    assert wb.apply([4], "sqrt").dtype == np.float64
    assert wb.ewise_mult([1, 2], [1.5, 1.5], "lt").to_numpy().tolist() == [True, False]
    assert wb.select(np.array([2**63 + 1], "uint64"), "gt", -1).to_entries()[1] == 2**63 + 1
    assert wb.Vector.from_entries(2, [0], [True]).to_numpy().dtype == bool


def test_a_result_reaches_another_engine():
    square = wb.mxm([[1, 2], [3, 4]], [[1, 2], [3, 4]])
    for backend in ("cpu", "emulator"):
        with wb.Engine(backend):
            total = wb.ewise_add(square, square.T)
        assert (total.device, total.to_numpy().tolist()) == (backend, [[14, 25], [25, 44]])
