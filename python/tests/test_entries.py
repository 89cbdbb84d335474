"""Single entries, shapes, and the calls that go by position."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import warpblas as wb
from drawn import check, held_by, masking, operand, sides, staged, union
from hypothesis import given
from hypothesis import strategies as st

pytestmark = pytest.mark.usefixtures("engine")

BY_POSITION = {
    "tril": lambda i, j, k: j - i <= k,
    "triu": lambda i, j, k: j - i >= k,
    "diag": lambda i, j, k: j - i == k,
    "offdiag": lambda i, j, k: j - i != k,
    "rowle": lambda i, j, k: i <= k,
    "rowgt": lambda i, j, k: i > k,
    "colle": lambda i, j, k: j <= k,
    "colgt": lambda i, j, k: j > k,
}


@given(st.data(), st.lists(st.integers(1, 5), min_size=1, max_size=2))
def test_single_writes_are_read_back_and_leave_other_views_alone(data, shape):
    held, array = operand(data, *shape)
    before, other = dict(held), array.T.T if len(shape) == 2 else wb.Vector(array)
    for _ in range(data.draw(st.integers(0, 12))):
        place = data.draw(st.tuples(*(st.integers(0, side - 1) for side in shape)))
        index = place if len(shape) == 2 else place[0]
        action = data.draw(st.sampled_from(["set", "remove", "assign", "accumulate", "use"]))
        if action == "set":
            array.set(index, 3)
            held[place] = 3
        elif action == "remove":
            array.remove(index)
            held.pop(place, None)
        elif action == "use":
            assert wb.reduce(array) == sum(held.values())
        else:
            wb.assign(array, 2, *place, accum="plus" if action == "accumulate" else None)
            held[place] = 2 + held.get(place, 0) * (action == "accumulate")
        assert array.get(index) == held.get(place)
    assert held_by(pickle.loads(pickle.dumps(array))) == held
    assert (held_by(array), array.nnz, held_by(other)) == (held, len(held), before)


@given(st.data(), sides, sides, sides, sides)
def test_resize_keeps_the_entries_within_the_new_shape(data, m, n, height, width):
    held, array = operand(data, m, n)
    array.resize((height, width))
    assert array.shape == (height, width)
    assert held_by(array) == {(i, j): x for (i, j), x in held.items() if i < height and j < width}


@given(st.data(), sides, sides, st.sampled_from(list(BY_POSITION)), st.integers(-8, 8))
def test_select_goes_by_position(data, m, n, test, k):
    held, array = operand(data, m, n)
    expected = {at: x for at, x in held.items() if BY_POSITION[test](*at, k)}
    check(data, lambda **how: wb.select(array, test, k, **how), expected, m, n)


@given(st.data(), st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_kronecker_has_a_block_for_each_entry(data, lengths):
    m, n, p, q = lengths
    in_a, a = operand(data, m, n)
    in_b, b = operand(data, p, q)
    pairs = ((i, j, x, k, l, y) for (i, j), x in in_a.items() for (k, l), y in in_b.items())
    expected = {(i * p + k, j * q + l): x * y for i, j, x, k, l, y in pairs}
    check(data, lambda **how: wb.kronecker(a, b, **how), expected, m * p, n * q)


def test_kronecker_agrees_with_scipy():
    a, b = (sp.random_array((30, 20), density=0.2, rng=seed) for seed in (1, 2))
    assert (wb.kronecker(a, b).to_scipy() != sp.kron(a, b, "csr")).nnz == 0


@given(st.data(), st.integers(1, 5), st.integers(1, 5), st.booleans(), st.booleans())
def test_a_vector_masks_one_row_or_column(data, m, n, is_row, replace):
    held, array = operand(data, m, n)
    line = data.draw(st.integers(0, (m if is_row else n) - 1))
    length = n if is_row else m
    mask, allows = masking(data, (length,))
    if mask is None:
        return
    places = {(at,): (line, at) if is_row else (at, line) for at in range(length)}
    old = {at: held.pop(place) for at, place in places.items() if place in held}
    new = staged(old, union(old, dict.fromkeys(places, 2), max), allows, replace)
    where = (line, None) if is_row else (None, line)
    wb.assign(array, 2, *where, mask=mask, accum="max", replace=replace)
    assert held_by(array) == held | {places[at]: x for at, x in new.items()}


def test_comparisons_unite_and_accumulate():
    a = wb.Vector.from_entries(4, [0, 1, 2], [0.0, 0.5, 1.0])
    b = wb.Vector.from_entries(4, [2, 3], [2.0, -1.0])
    less = wb.ewise_add(a, b, "lt")
    assert less.dtype == bool and less.to_entries()[1].tolist() == [False, True, True, True]
    assert wb.assign(a, b, accum="ge").to_entries()[1].tolist() == [0.0, 0.5, 0.0, -1.0]


def test_comparisons_as_multiplies_count_exactly():
    row = np.ones((1, 300), bool)
    assert wb.mxm(row, row.T, "plus_eq").get((0, 0)) == 300
    with pytest.raises(ValueError, match="float64 would round"):
        wb.mxm(np.array([[2**53 + 1]]), np.array([[2**53]], "uint64"), "lor_eq")


def test_a_matrix_of_one_column_fills_a_column_under_a_vectors_mask():
    A = wb.assign(wb.Matrix([[1, 2], [3, 4]]), [[7], [8]], None, 0, mask=wb.Vector([0, 1]).V)
    assert A.to_numpy().tolist() == [[1, 2], [8, 4]]


def test_a_vector_has_an_index_for_its_row_and_column():
    v = wb.Vector([5, 6, 7])
    assert wb.select(v, "rowgt", 1).to_entries()[0].tolist() == [2]
    assert wb.apply(v, "rowindex").to_numpy().tolist() == [0, 1, 2]
    v.resize(5)
    assert wb.apply(v, "rowindex").to_numpy(fill=-1).tolist() == [0, 1, 2, -1, -1]


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, r"\(2, 0\) is outside", lambda A: A.set((2, 0), 1)),
        (ValueError, r"\(0, 2\) is outside", lambda A: A.get((0, 2))),
        (ValueError, "an index must be from 0", lambda A: A.remove((-1, 0))),
        (TypeError, "a pair of integers", lambda A: A.get(1)),
        (TypeError, "same_kind", lambda A: A.set((0, 0), 0.5)),
        (TypeError, "an entry is a number", lambda A: A.set((0, 0), "1")),
        (ValueError, "a side must be", lambda A: A.resize((2**32, 1))),
        (TypeError, "integer", lambda A: wb.select(A, "tril", 0.5)),
        (ValueError, "one row or one column", lambda A: wb.assign(A, 1, mask=wb.Vector([1, 1]).S)),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(error, words, call):
    A = wb.Matrix([[1, 2], [3, 4]])
    with pytest.raises(error, match=words):
        call(A)
    np.testing.assert_array_equal(A.to_numpy(), [[1, 2], [3, 4]])
