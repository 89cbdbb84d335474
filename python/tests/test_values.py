"""A value arrives as it was given, or the call is refused."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import warpblas as wb

pytestmark = pytest.mark.usefixtures("engine")

DTYPES = ["bool", "i1", "i8", "u1", "u8", "f4", "f8"]
HUGE = 2**63 + 1


def test_floats_are_not_truncated_into_integer_distances():
    distances = wb.Vector.from_entries(2, [0], [0])
    roads = wb.Matrix.from_entries((2, 2), [0], [1], [1.5])
    with pytest.raises(TypeError, match="float64 values into an output of int64"):
        wb.vxm(distances, roads, "min_plus", out=distances, accum="min")
    assert distances.nnz == 1


@pytest.mark.parametrize("dtype", DTYPES)
def test_one_of_pythons_numbers_meets_an_array_as_in_numpy(dtype):
    values = np.ones(1, dtype)
    for number in (True, 1, 100, 0.1, -0.0, 1e30, np.inf):
        found = wb.apply(values, "times", right=number).to_numpy()
        assert (found.dtype, found.tobytes()) == (
            (values * number).dtype,
            (values * number).tobytes(),
        )


def test_a_cast_into_an_output_follows_numpys_rule():
    for given, wanted in itertools.product(DTYPES, repeat=2):
        out = wb.Vector([0], wanted)
        if np.can_cast(given, wanted, "same_kind"):
            assert wb.assign(out, np.ones(1, given)).to_numpy().tolist() == [1]
        else:
            with pytest.raises(TypeError, match="same_kind"):
                wb.assign(out, np.ones(1, given))


@pytest.mark.parametrize(
    "write",
    [
        lambda out: wb.mxm([[0.5]], [[1]], out=wb.diag(out)),
        lambda out: wb.mxv([[0.5]], [1], out=out),
        lambda out: wb.ewise_add([0.5], [1], out=out),
        lambda out: wb.ewise_mult([0.5], [1], out=out),
        lambda out: wb.apply([2], "sqrt", out=out),
        lambda out: wb.apply([1], "times", right=0.5, out=out),
        lambda out: wb.select([0.5], "gt", 0, out=out),
        lambda out: wb.reduce([[0.5]], axis=0, out=out),
        lambda out: wb.extract([0.5], [0], out=out),
        lambda out: wb.diag([[0.5]], out=out),
        lambda out: wb.assign(out, [0.5]),
        lambda out: wb.assign(out, 0.5),
    ],
)
def test_no_operation_writes_floats_into_integers(write):
    with pytest.raises(TypeError, match="same_kind"):
        write(wb.Vector([7]))


def test_a_result_is_judged_by_its_own_type_and_not_by_its_operands():
    flags = wb.Vector([False])
    assert wb.ewise_mult([0.5], [1.5], "lt", out=flags).to_numpy().tolist() == [True]
    assert wb.vxm([True], [[0.5]], "any_pair", out=flags).to_numpy().tolist() == [True]
    counts = wb.Vector([7])
    assert wb.apply([0.5], "rowindex", out=counts).to_numpy().tolist() == [0]
    assert wb.vxm([0.5], [[0.5]], "min_secondi", out=counts).to_numpy().tolist() == [0]
    assert wb.mxv([[2.5]], [2], dtype=int, out=counts).to_numpy().tolist() == [4]


def test_pythons_integers_are_judged_by_their_values():
    out = wb.Vector([0, 0], "uint8")
    assert wb.assign(out, [1, 255]).to_numpy().tolist() == [1, 255]
    assert wb.assign(out, 3, 0).to_numpy().tolist() == [3, 255]
    for source in ([1, 256], [-1, 0], 256):
        with pytest.raises(ValueError, match="cannot hold"):
            wb.assign(out, source)


@pytest.mark.parametrize(
    "make",
    [
        lambda: wb.Vector([1, HUGE], dtype="uint64"),
        lambda: wb.Vector([1.0, HUGE], dtype="uint64"),
        lambda: wb.Vector([1, HUGE]),
        lambda: wb.Vector([np.int64(1), np.uint64(HUGE)]),
        lambda: wb.extract(wb.Matrix([[1, HUGE]], dtype="uint64"), 0),
        lambda: wb.Vector.from_entries(2, [0, 1], [1, HUGE]),
        lambda: wb.extract(wb.Matrix.from_entries((1, 2), [0, 0], [0, 1], [1, HUGE]), 0),
        lambda: wb.assign(wb.Vector.from_entries(2, [0, 1], HUGE), 1, 0),
        lambda: wb.assign(wb.Vector([1, 0], "uint64"), HUGE, 1),
        lambda: wb.assign(wb.Vector([0, 0], "uint64"), [1, HUGE]),
        lambda: wb.apply(wb.Vector([1, 2**64 - 1], "uint64"), "min", right=HUGE),
    ],
)
def test_integers_past_53_bits_are_exact(make):
    assert make().to_numpy().tolist() == [1, HUGE]


def test_a_fill_and_the_entries_are_both_exact():
    def filled(value, dtype, fill):
        vector = wb.Vector.from_entries(2, [0], np.array([value], dtype))
        return vector.to_numpy(fill).tolist()

    assert filled(1, "uint64", HUGE) == filled(1, "int8", HUGE) == [1, HUGE]
    assert filled(2**53 + 1, "uint64", -1) == [2**53 + 1, -1]
    assert filled(2**53, "int64", np.inf) == [2**53, np.inf]
    for value, dtype, fill in [(HUGE, "uint64", -1), (-1, "int8", HUGE), (2**53 + 1, "i8", np.inf)]:
        with pytest.raises(ValueError, match="no type holds both"):
            filled(value, dtype, fill)


def test_a_bound_outside_the_type_is_compared_exactly():
    greatest = wb.Vector([2**63 - 1])
    for bound in (2**63, 2.0**63):
        assert [wb.select(greatest, it, bound).nnz for it in ("lt", "eq", "ge")] == [1, 0, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda: wb.Vector([-1, HUGE]),
        lambda: wb.Vector([2**64]),
        lambda: wb.Vector([300], dtype="int8"),
        lambda: wb.Vector([-1], dtype="uint64"),
        lambda: wb.Vector([np.nan], dtype="int64"),
        lambda: wb.Vector([1e300], dtype="float32"),
        lambda: wb.apply([1], "plus", right=HUGE),
        lambda: wb.apply([HUGE], "plus", right=-1),
        lambda: wb.ewise_mult([2**63 - 1], [2**63], "eq"),
    ],
)
def test_a_number_that_would_change_is_refused(call):
    with pytest.raises(ValueError, match="hold|NaN"):
        call()


GAPPED = {
    "masked": lambda: np.ma.array([0, 1], mask=[False, True]),
    "a list with masked": lambda: [0, np.ma.masked],
    "pandas": lambda: pd.Series([0, None], dtype="Int64"),
    "a vector": lambda: wb.Vector.from_entries(2, [0], [0]),
    "scipy": lambda: sp.coo_array(np.array([0, 1])),
}


@pytest.mark.parametrize("kind", GAPPED)
def test_missing_indices_and_values_are_refused(kind):
    gapped = GAPPED[kind]()
    for call in [
        lambda: wb.extract([5, 6], gapped),
        lambda: wb.assign(wb.Vector([5, 6]), 1, gapped),
        lambda: wb.Vector.from_entries(2, gapped, [5, 6]),
        lambda: wb.Vector.from_entries(2, [0, 1], gapped),
        lambda: wb.Vector.from_entries(2, [1], gapped),
        lambda: wb.Matrix.from_entries((2, 2), [0, 1], gapped, [5, 6]),
        lambda: wb.Matrix([gapped, gapped]),
    ]:
        with pytest.raises(ValueError, match="masked or missing"):
            call()


def test_a_missing_value_does_not_become_nan():
    column = pd.Series([0.5, None], dtype="Float64")
    for call in [
        lambda: wb.Vector(column),
        lambda: wb.Matrix(column.to_frame()),
        lambda: wb.Vector.from_entries(2, [0], np.ma.masked),
    ]:
        with pytest.raises(ValueError, match="masked or missing"):
            call()
    assert np.isnan(wb.Vector(pd.Series([np.nan])).to_numpy()).all()


@pytest.mark.parametrize(("library", "maker"), [("pyarrow", "table"), ("polars", "DataFrame")])
def test_a_null_does_not_become_nan(library, maker):
    table = getattr(pytest.importorskip(library), maker)({"value": [0.5, None]})
    for call in (lambda: wb.Matrix(table), lambda: wb.Vector(table["value"])):
        with pytest.raises(ValueError, match="masked or missing"):
            call()


def test_what_could_have_gaps_but_has_none_is_taken():
    for whole in (np.ma.array([1, 0]), pd.Series([1, 0], dtype="Int64"), wb.Vector([1, 0])):
        assert wb.extract([5, 6], whole).to_numpy().tolist() == [6, 5]
        assert wb.Vector.from_entries(2, [0, 1], whole).to_numpy().tolist() == [1, 0]


@pytest.mark.parametrize("kind", ["timedelta64[s]", "datetime64[s]"])
def test_times_are_no_numbers(kind):
    times = np.array([1, "NaT"], kind)
    for call in [
        lambda: wb.Vector(times),
        lambda: wb.Vector(list(times), dtype="int64"),
        lambda: wb.Vector.from_entries(2, [0, 1], times),
        lambda: wb.Vector.from_entries(2, [0], times[1]),
        lambda: wb.extract([5, 6], times),
        lambda: wb.assign(wb.Vector([5, 6]), times[1]),
        lambda: wb.Vector([5, 6]).to_numpy(times[1]),
    ]:
        with pytest.raises(TypeError, match=kind.partition("[")[0]):
            call()
