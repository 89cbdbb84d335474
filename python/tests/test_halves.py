"""float16 and bfloat16: stored in 16 bits, summed in float32, and rounded once."""

import pickle

import numpy as np
import pytest
import warpblas as wb

halves = pytest.mark.parametrize("half", ["float16", "bfloat16"])
DIGITS = {"float16": 11, "bfloat16": 8}


def nearest(values, half):
    """For values in the type's normal range."""
    fraction, power = np.frexp(np.asarray(values, np.float64))
    return np.ldexp(np.rint(fraction * 2 ** DIGITS[half]), power - DIGITS[half])


def whole_numbers(*shape):
    """Their sums of products are exact in float32."""
    return np.random.default_rng(sum(shape)).integers(1, 14, shape)


def check(found, expected, half):
    assert found.dtype_name == half
    np.testing.assert_array_equal(found.to_numpy(), nearest(expected, half))


class Foreign:
    """An array that offers nothing but DLPack."""

    def __init__(self, source):
        self.__dlpack__ = source.__dlpack__
        self.__dlpack_device__ = source.__dlpack_device__


def test_numpys_float16_goes_in_and_out(engine):
    values = np.array([[0.1, -0.0, np.inf], [65504, 6e-8, np.nan]], np.float16)
    for given in (values, values.T, values.astype(">f2")):
        matrix = wb.Matrix(given)
        assert (matrix.dtype, matrix.dtype_name) == (np.float16, "float16")
        assert matrix.to_numpy().tobytes() == given.astype(np.float16).tobytes()
    assert wb.Vector(list(values[0])).dtype == np.float16
    assert wb.Matrix(values).get((0, 0)) == float(values[0, 0])
    assert np.from_dlpack(wb.Matrix(values), device="cpu").tobytes() == values.tobytes()


def test_bfloat16_reaches_numpy_as_float32(engine):
    vector = wb.Vector([1 / 3, 1e30], dtype="bfloat16")
    assert vector.dtype == vector.to_numpy().dtype == vector.to_entries()[1].dtype == np.float32
    check(vector, [1 / 3, 1e30], "bfloat16")
    assert "of bfloat16" in repr(vector)


@halves
def test_products_round_once(engine, half):
    a, b = whole_numbers(3, 300), whole_numbers(300, 4)
    A, B = wb.Matrix(a, half), wb.Matrix(b, half)
    x = wb.Vector(b[:, 0], half)
    check(wb.mxm(A, B), a @ b, half)
    check(wb.mxm(A, B, mask=wb.Matrix(np.eye(3, 4), half).V), a @ b * np.eye(3, 4), half)
    check(A @ x, a @ b[:, 0], half)
    check(wb.vxm(x, B), b[:, 0] @ b, half)
    check(wb.mxm(a, b, dtype=half), a @ b, half)
    assert wb.mxm(A, B, dtype="float32").to_numpy().tolist() == (a @ b).tolist()


@halves
def test_a_dot_product_rounds_no_term(engine, half):
    near_one = 1 + 2.0 ** (1 - DIGITS[half])
    x = wb.Vector([near_one, 1], half)
    y = wb.Vector([near_one, 1 - 2 * near_one], half)
    assert x @ y == (near_one - 1) ** 2


@halves
def test_sums_round_once(engine, half):
    ones = wb.Matrix(np.ones((2, 4096)), half)
    assert wb.reduce(ones) == ones.sum() == 8192
    check(wb.reduce(ones, axis=1), [4096, 4096], half)
    check(ones.T.sum(axis=0), [4096, 4096], half)
    assert wb.reduce(wb.Vector(np.ones(4097), half), dtype="float32") == 4097
    repeats = wb.Vector(np.ones(4096), half)
    check(wb.Vector.from_entries(1, np.zeros(4096, int), repeats), [4096], half)


@halves
def test_a_mean_survives_a_sum_that_float16_cannot_hold(engine, half):
    row = wb.Matrix(np.full((1, 70000), 3), half)
    assert row.mean() == 3
    check(row.mean(axis=1), [3], half)


@halves
def test_arithmetic_keeps_the_type(engine, half):
    x = nearest([[0.1, 2.5, 7]], half)
    A = wb.Matrix(x, half)
    check(A + A, x + x, half)
    check(A * 0.3, x * nearest(0.3, half), half)
    check(A.sqrt(), np.sqrt(x), half)
    check(A.sin(), np.sin(x), half)
    check(wb.apply(A, "div", right=3), x / 3, half)
    check(wb.select(A, "gt", 2), x * (x > 2), half)
    check(A.reshape(3, 1), x.T, half)
    assert (A == 0.1).to_numpy().tolist() == [[True, False, False]]
    assert (A.max(), A.argmin()) == (7, 0)
    A.set((0, 1), 1 / 3)
    assert A.get((0, 1)) == nearest(1 / 3, half)


@pytest.mark.parametrize(
    ("first", "second", "result"),
    [
        ("bfloat16", "int8", "bfloat16"),
        ("bfloat16", "float16", "float32"),
        ("bfloat16", "int16", "float32"),
        ("bfloat16", "int64", "float64"),
        ("float16", "bool", "float16"),
        ("float16", "float32", "float32"),
    ],
)
def test_types_meet_as_in_numpy(first, second, result):
    a, b = wb.Vector([1], first), wb.Vector([1], second)
    assert wb.ewise_add(a, b).dtype_name == (b * a).dtype_name == result


def test_small_integers_do_not_become_halves():
    assert wb.Vector([2], "int8").sqrt().dtype == np.float32


@halves
def test_a_number_rounds_once(engine, half):
    step = 2.0 ** (1 - DIGITS[half])
    over_a_tie = 1 + step / 2 + 2.0**-40
    zero = wb.Vector([0], half)
    listed = wb.Vector([over_a_tie], half)
    cast = wb.Vector([over_a_tie]).astype(half)
    for made in (listed, cast, wb.apply(zero, "plus", right=over_a_tie)):
        check(made, [1 + step], half)


@pytest.mark.parametrize(("half", "too_large"), [("float16", 70000), ("bfloat16", 3.4e38)])
def test_what_a_half_cannot_hold_is_refused(half, too_large):
    vector = wb.Vector([1], half)
    with pytest.raises(ValueError, match=f"^{half} cannot hold"):
        wb.Vector([too_large], half)
    with pytest.raises(ValueError, match=f"^{half} cannot hold"):
        vector.set(0, too_large)
    with pytest.raises(TypeError, match=f"from float32 to {half}"):
        vector.astype("float32").astype(half, casting="safe")
    assert wb.apply(vector, "times", right=too_large).get(0) == too_large


@halves
def test_copies_keep_the_type(engine, half, tmp_path):
    values = [[0.1, 0, 3], [0, -700, 0]]
    full = wb.Matrix(values, half)
    for matrix in (full, wb.select(full, "ne", 0)):
        check(pickle.loads(pickle.dumps(matrix)), values, half)
        check(pickle.loads(pickle.dumps(matrix[0])), values[0], half)
        check(matrix.reshape(3, 2), np.reshape(values, (3, 2)), half)
        check(wb.Matrix(Foreign(matrix)), values, half)
        matrix.write(tmp_path / "a.mtx")
        check(wb.Matrix.read(tmp_path / "a.mtx"), values, half)
    check(wb.Matrix.empty((1, 1), half), [[0]], half)
    check(wb.Vector.empty(1, half), [0], half)


@halves
def test_scipy_gets_float32(half):
    pytest.importorskip("scipy")
    theirs = wb.Matrix([[0.1, 2]], half).to_scipy()
    assert theirs.dtype == np.float32
    assert theirs.toarray().tolist() == nearest([[0.1, 2]], half).tolist()


@halves
def test_weights_may_be_halves(engine, half):
    weights = wb.Vector([0.5, 2.25], half)
    matrix = wb.Matrix.from_entries((3, 3), [0, 1], [1, 2], weights)
    graphs = wb.Graph.from_scipy(matrix), wb.Graph.from_edges([0, 1], [1, 2], weights=weights)
    for graph in graphs:
        assert graph.shortest_paths(0).tolist() == [0, 0.5, 2.75]


@halves
def test_a_device_lends_and_borrows_them(card, half):
    values = [[0.1, 2, 3], [4, 5, 6]]
    on_device = wb.apply(wb.Matrix(values, half), "abs")
    lender = Foreign(on_device)
    lender.__dlpack_device__ = on_device._array.device
    lender.__dlpack__ = lambda **_: on_device._array.lend(True, None)
    borrowed = wb.Matrix(lender)
    assert borrowed.device == on_device.device
    check(borrowed, values, half)


@halves
def test_tensors_go_in_and_out(device, half):
    import torch

    dense = torch.tensor([[0.1, 0, 3], [0, -700, 0]], dtype=getattr(torch, half), device=device)
    views = dense, dense.t(), dense[:, ::2], dense[:1].expand(2, 3), dense[:, :0]
    for tensor in (*views, dense.to_sparse_csr(), dense.to_sparse_csc(), dense.to_sparse()):
        matrix = wb.Matrix(tensor)
        check(matrix, tensor.to_dense().double().cpu(), half)
        for back in (torch.from_dlpack(matrix), matrix.to_torch().to_dense()):
            assert back.dtype == dense.dtype
            assert torch.equal(back.cpu(), tensor.to_dense().cpu())
    check(wb.Vector(Foreign(dense[0])), [0.1, 0, 3], half)
    graph = wb.Graph.from_edges([0], [1], weights=dense[0, 2:])
    assert graph.shortest_paths(0).tolist() == [0, 3]
