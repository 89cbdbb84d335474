"""A matrix means what its own library says, and a wrong argument is a plain exception."""

import copy
import gc
import pickle
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import warpblas as wb
from hypothesis import given
from hypothesis import strategies as st
from warpblas import _sources

DTYPES = ["bool", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"]
triplets = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4), st.integers(0, 2)), max_size=70)


def untidy(listed, dtype, index="int32"):
    """CSR arrays with the entries of each row in the order drawn, repeats and zeros too."""
    rows, columns, values = np.array(sorted(listed, key=lambda it: it[0]), int).reshape(-1, 3).T
    return (
        np.searchsorted(rows, range(5)).astype(index),
        columns.astype(index),
        values.astype(dtype),
    )


@given(triplets, st.sampled_from(DTYPES), st.sampled_from([sp.csr_array, sp.csr_matrix]))
def test_every_scipy_format_comes_back_whole(listed, dtype, kind):
    given = kind(untidy(listed, dtype)[::-1], shape=(4, 5))
    before = pickle.dumps([given.indptr, given.indices, given.data])
    tidy = sp.csr_array(given, copy=True)
    tidy.sum_duplicates()
    for source in (given, given.tocoo(), given.tocsc()):
        back = wb.Matrix(source).to_scipy()
        assert back.dtype == dtype and back.has_canonical_format
        for part in ("indptr", "indices", "data"):
            np.testing.assert_array_equal(getattr(back, part), getattr(tidy, part))
    assert pickle.dumps([given.indptr, given.indices, given.data]) == before
    for name in ("bsr", "dia", "dok", "lil"):
        np.testing.assert_array_equal(wb.Matrix(tidy.asformat(name)).to_numpy(), tidy.toarray())


@pytest.mark.usefixtures("engine")
def test_the_padding_of_blocks_and_diagonals_is_no_entry():
    ring = np.roll(np.eye(4), 1, axis=0) + np.roll(np.eye(4), -1, axis=0)
    rings = np.kron(np.eye(2), ring)
    for padded in (sp.bsr_array(rings, blocksize=(4, 4)), sp.dia_array(rings)):
        assert padded.data.size > 16
        assert wb.Matrix(padded).nnz == 16
        np.testing.assert_array_equal(wb.Matrix(padded).to_numpy(), rings)
        assert wb.Graph.from_scipy(padded).stats()["edges"] == 8


def test_the_layout_of_an_array_does_not_matter():
    base = np.arange(24.0).reshape(4, 6)
    unaligned = np.frombuffer(b"." + base.tobytes(), offset=1).reshape(4, 6)
    others = [
        base.astype(">f8"),
        unaligned,
        np.broadcast_to(base[0], (3, 6)),
        base[:0],
        base[:, :0],
    ]
    for array in [base, base.T, base[::-2, 1::2], *others]:
        np.testing.assert_array_equal(wb.Matrix(array).to_numpy(), array)
        np.testing.assert_array_equal(np.from_dlpack(wb.Matrix(array).T), array.T)
    assert wb.Vector(np.array([2, 0], "u1").view(bool)).to_numpy().view("u1").tolist() == [1, 0]
    assert wb.Matrix(np.ma.masked_equal([[1, 0], [0, 2]], 2)).nnz == 3
    assert wb.Vector(sp.coo_array(np.array([0, 0, 3]))).to_entries()[0].tolist() == [2]


def test_no_array_is_shared_with_the_host():
    given = np.ones((2, 2))
    matrix = wb.Matrix(given)
    given[:] = matrix.to_numpy()[:] = matrix.to_scipy().data[0] = 7
    assert wb.reduce(matrix) == 4


@pytest.mark.usefixtures("engine")
def test_pickles_and_copies_keep_the_entries():
    sparse = wb.select([[0, 1], [2, 3]], "lt", 3)
    for array in (sparse, sparse.T, wb.apply([[1.5]], "abs"), wb.extract(sparse, 1)):
        for other in (pickle.loads(pickle.dumps(array)), copy.copy(array), copy.deepcopy(array)):
            assert (type(other), other.dtype) == (type(array), array.dtype)
            np.testing.assert_array_equal(other.to_entries(), array.to_entries())


def test_the_rows_may_far_outnumber_the_entries():
    side = 2**32 - 1
    corner = wb.Matrix.from_entries((side, side), [side - 1], [side - 1], [3])
    assert [part.tolist() for part in (corner @ corner).to_entries()] == [
        [side - 1],
        [side - 1],
        [9],
    ]
    with pytest.raises(MemoryError):
        corner.to_numpy()


A = np.ones((2, 3))
v = np.ones(3)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "complex", lambda: wb.Matrix(A * 1j)),
        (TypeError, "complex64", lambda: wb.Matrix(A, dtype="complex64")),
        (TypeError, "object", lambda: wb.Matrix(None)),
        (TypeError, "'a.mtx' is text.*Matrix.read", lambda: wb.Matrix("a.mtx")),
        (TypeError, "is text.*Matrix.read", lambda: wb.mxv(Path("a.mtx"), v)),
        (TypeError, "not a dict", lambda: wb.Vector({0: 1.5})),
        (ValueError, r"shape.*empty\(\(3, 4\)\)", lambda: wb.Matrix((3, 4))),
        (ValueError, r"shape.*empty\(5\)", lambda: wb.Vector(5)),
        (
            ValueError,
            "not defined on float32, only on int8",
            lambda: wb.ewise_mult(A, A, "bor", dtype="float32"),
        ),
        (ValueError, "on float64, only on bool$", lambda: wb.mxv(A, v, "lor_land")),
        (ValueError, "only on int8, int16, ", lambda: wb.reduce(A, "bor")),
        (ValueError, f"index {2**32} is outside", lambda: wb.extract(A, [2**32])),
        (ValueError, f"index {2**63} is outside", lambda: wb.extract(A, [0, 2**63])),
        (TypeError, "mask must", lambda: wb.mxv(A, v, mask=v)),
        (TypeError, "warpblas.Vector", lambda: wb.mxv(A, v, out=v)),
        (TypeError, "written to", lambda: wb.assign(A, 1)),
        (TypeError, "integers", lambda: wb.extract(A, [0.5])),
        (TypeError, "str", lambda: wb.mxm(A, A.T, semiring=None)),
        (ValueError, "dimensions", lambda: wb.Matrix(np.ones((1, 1, 1)))),
        (ValueError, "matrix is needed", lambda: wb.Matrix(v)),
        (ValueError, "inner dimensions", lambda: wb.mxm(A, A)),
        (ValueError, "choose one of", lambda: wb.mxv(A, v, "plus_power")),
        (ValueError, "two values", lambda: wb.ewise_add(A, A, "abs")),
        (ValueError, "one value", lambda: wb.apply(A, "plus")),
        (ValueError, "only on int8", lambda: wb.ewise_mult(A, A, "bor")),
        (ValueError, "mask is", lambda: wb.mxv(A, v, mask=wb.Vector(v).S)),
        (ValueError, "needs an `out`", lambda: wb.mxv(A, v, accum="plus")),
        (ValueError, "3 values to 1 × 2", lambda: wb.assign(wb.Vector([1.0, 2.0]), v)),
        (ValueError, "cannot hold 300", lambda: wb.assign(wb.Vector(v, "i1"), 300)),
        (ValueError, "64 bits", lambda: wb.apply(A, "plus", right=2**70)),
        (ValueError, "outside", lambda: wb.extract(A, [2])),
        (ValueError, "negative", lambda: wb.extract(A, [-1])),
        (ValueError, "negative", lambda: wb.Vector.from_entries(2, [-1], [1])),
        (ValueError, "differ in number", lambda: wb.Vector.from_entries(2, [0], [1, 2])),
        (ValueError, "a side", lambda: wb.Vector.from_entries(2**32, [], [])),
        (ValueError, "axis", lambda: wb.reduce(A, axis=2)),
        (ValueError, "select takes", lambda: wb.select(A, "gt")),
        (ValueError, "choose one of", lambda: wb.Engine("tpu")),
        (ValueError, "memory_limit", lambda: wb.Engine(memory_limit="lots")),
        (wb.DeviceError, "GPU|driver", lambda: wb.Engine("gpu", device=99)),
    ],
)
def test_wrong_arguments(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_a_memory_limit_is_kept_or_named():
    dense = np.arange(3600.0).reshape(60, 60)
    with wb.Engine("emulator", memory_limit="16K"):
        np.testing.assert_array_equal(wb.ewise_add(dense, dense).to_numpy(), 2 * dense)
    with wb.Engine("emulator", memory_limit=16), pytest.raises(MemoryError, match="least"):
        wb.mxm(dense, dense, mask=wb.select(dense, "lower").S)


class Lender:
    """Another library's array on the engine's device. It has ours for memory, so it needs no GPU."""

    def __init__(self, values, is_old=False):
        self.stored = wb.apply(values, "plus", right=values.dtype.type(0))
        self.is_old = is_old

    def __dlpack_device__(self):
        return self.stored._array.device()

    def __dlpack__(self, stream, **newer):
        if self.is_old and newer:
            raise TypeError("an unexpected keyword")
        return self.stored._array.lend(bool(newer))


@pytest.mark.parametrize("is_old", [False, True])
def test_a_dense_array_is_borrowed_for_as_long_as_it_is_needed(card, is_old):
    gc.collect()
    values = np.arange(600.0).reshape(20, 30)
    empty = card.device_bytes
    lender = Lender(values, is_old)
    lender.stored = lender.stored.T
    lender.__dlpack__(None)
    matrix = wb.Matrix(lender)
    del lender
    assert card.device_bytes == empty + values.nbytes
    np.testing.assert_array_equal(matrix.to_numpy(), values.T)
    same = wb.extract(matrix.T)
    card.release_memory()
    assert card.device_bytes == empty + 2 * values.nbytes
    del matrix, same
    assert card.device_bytes == empty


@given(triplets, st.sampled_from(DTYPES), st.sampled_from(["int32", "int64"]), st.booleans())
def test_rows_on_a_device_are_put_in_order_there(card, listed, dtype, index, is_tidy):
    listed = sorted({it[:2]: it for it in listed}.values()) if is_tidy else listed
    arrays = untidy(listed or [(0, 0, 1)], dtype, index)
    (ours, is_in_order), (theirs, was) = (
        _sources.compressed((4, 5), *it) for it in (map(Lender, arrays), arrays)
    )
    assert is_in_order == was >= is_tidy and ours.device() != theirs.device()
    np.testing.assert_array_equal(*(wb.Matrix._of(it).to_entries() for it in (ours, theirs)))


@pytest.mark.parametrize(
    ("offsets", "indices"),
    [
        ([0, 1, 2], [0, 3]),
        ([0, 1, 2], [0, -1]),
        ([0, 1, 2], [0, 2**32]),
        ([0, 3, 2], [0, 1]),
        ([0, -1, 2], [0, 1]),
        ([1, 1, 2], [0, 1]),
        ([0, 1, 1], [0, 1]),
        ([0, 2, 1], [0, 1]),
        ([0, 1, 2**40], [0, 1]),
        ([0, 2], [0, 1]),
        ([0, 1, 3], [0, 1, 2]),
    ],
)
def test_foreign_indices_are_checked(engine, offsets, indices):
    place = np.array if wb.apply([1], "abs").device == "cpu" else lambda it: Lender(np.array(it))
    with pytest.raises(ValueError, match="offsets|indices"):
        _sources.compressed((2, 3), place(offsets), place(indices), place([1.0, 2.0]))
    assert wb.reduce([1, 2]) == 3


@pytest.mark.parametrize("place", [0, 200_000, -1])
def test_every_part_of_a_large_matrix_is_checked(place):
    size = 100_000
    offsets = 3 * np.arange(size + 1)
    indices = np.tile([0, 2, 4], size)
    values = np.arange(3.0 * size)
    assert _sources.compressed((size, 5), offsets, indices, values)[1]
    indices[place] = 2
    array, is_in_order = _sources.compressed((size, 5), offsets, indices, values)
    expected = sp.csr_array((values, indices, offsets), (size, 5)).toarray()
    assert not is_in_order
    np.testing.assert_array_equal(wb.Matrix._of(array).to_numpy(), expected)
    indices[place] = 5
    with pytest.raises(ValueError, match="below 5"):
        _sources.compressed((size, 5), offsets, indices, values)
