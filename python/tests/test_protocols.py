"""Python, NumPy, SciPy and pandas take a matrix or a vector for what it is, or raise."""

import operator

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import warpblas as wb

pytestmark = pytest.mark.usefixtures("engine")


def test_numpy_sees_the_dense_values():
    vector = wb.apply([1.0, -5.0, 2.0], "abs")
    assert (np.argmax(vector), np.argmin(vector), np.median(vector)) == (1, 0, 2)
    matrix = wb.select([[0, 1], [2, 3]], "lt", 3)
    np.testing.assert_array_equal(np.asarray(matrix.T), np.array([[0, 2], [1, 0]]), strict=True)
    assert np.asarray(matrix, np.float32).dtype == np.float32
    assert (np.count_nonzero(matrix), np.shape(matrix)) == (2, (2, 2))
    assert np.array_equal(matrix, matrix.T.T) and not np.array_equal(matrix, matrix.T)
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray(matrix, copy=False)


@pytest.mark.parametrize("kind", [sp.csr_array, sp.csc_matrix, sp.coo_array, sp.dia_array])
def test_scipy_leaves_a_product_to_us_and_makes_nothing_dense(kind):
    wide = wb.Matrix.from_entries((2, 2**31), [1], [7], [3.0])
    product = kind(np.array([[0.0, 2.0]])) @ wide
    assert [part.tolist() for part in product.to_entries()] == [[0], [7], [6]]


def test_truth_is_refused():
    for array in (wb.Vector.from_entries(3, [], []), wb.Vector([1]), wb.Matrix([[1]])):
        for asked in (array, array.S):
            with pytest.raises(ValueError, match="nnz"):
                bool(asked)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "ne", "lt", "gt"])
def test_scipy_leaves_an_operator_to_us_and_makes_nothing_dense(name):
    theirs = sp.coo_array(([2.0, -1.0], ([0, 1], [7, 9])), (2, 2**31))
    other = sp.coo_array(([3.0, -4.0], ([0, 1], [7, 9])), theirs.shape)
    result = getattr(operator, name)(theirs, wb.Matrix(other))
    expected = getattr(operator, name)(theirs, other).tocoo()
    np.testing.assert_array_equal(result.to_entries(), (*expected.coords, expected.data))


@pytest.mark.parametrize(
    "call",
    [
        sp.csr_array,
        sp.coo_array,
        sp.triu,
        sp.csgraph.connected_components,
        sp.eye_array(2).multiply,
        lambda it: sp.kron(it, it),
    ],
)
def test_scipys_sparse_functions_make_no_sparse_matrix_dense(call):
    with pytest.raises((TypeError, ValueError)) as raised:
        call(wb.Matrix.from_entries((2, 2), [0], [1], [3.0]))
    assert "to_scipy" in str(raised.value.__cause__ or raised.value)
    call(wb.Matrix(np.eye(2)))


def test_the_star_of_scipys_older_classes_stays_a_product_of_matrices():
    values = np.array([[1, 2], [3, 4]])
    older = sp.csr_matrix(values)
    assert (older * wb.Matrix(values)).toarray().tolist() == (values @ values).tolist()
    assert (wb.Matrix(values) * older).toarray().tolist() == (values * values).tolist()
    assert older.multiply(wb.Matrix(values)).toarray().tolist() == (values * values).tolist()


def test_a_matrix_is_still_a_key_and_still_not_none():
    first = wb.Matrix([[1]])
    second = wb.Matrix([[1]])
    assert {first: 1, second: 2}[second] == 2
    assert first not in (None, "auto")


def test_pandas_does_not_put_a_whole_vector_in_each_cell():
    vector = wb.Vector([1, 5, 2])
    for column in [
        lambda: pd.Series(vector),
        lambda: pd.DataFrame({"id": range(3), "value": vector})["value"],
        lambda: pd.DataFrame({"id": range(3)}).assign(value=vector)["value"],
    ]:
        assert column().tolist() == [1, 5, 2]


def test_a_mask_is_no_array():
    with pytest.raises(TypeError, match="mask="):
        np.where(wb.Vector([0, 1]).V)
