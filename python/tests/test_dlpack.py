"""DLPack's flags, and its kinds of memory."""

import ctypes
import gc

import numpy as np
import pytest
import warpblas as wb

READ_ONLY = 1
IS_COPIED = 2


class Versioned(ctypes.Structure):
    """The start of a `DLManagedTensorVersioned`."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("data", ctypes.c_void_p),
    )


pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def tensor_in(capsule):
    """It is valid while the capsule lives."""
    return Versioned.from_address(pointer_in(capsule, b"dltensor_versioned"))


def lent(stored, copy=None, is_versioned=True):
    """What `__dlpack__` gives on a GPU. This works on the emulator too."""
    if stored.device == "emulator":
        return stored._array.lend(is_versioned, copy)
    return stored.__dlpack__(max_version=(1, 0) if is_versioned else None, copy=copy)


def flags_and_address(capsule):
    tensor = tensor_in(capsule)
    return tensor.flags, tensor.data


class Lender:
    """Another library's array on the engine's device, with these flags."""

    def __init__(self, stored, flags):
        self.stored = stored
        self.flags = flags

    def __dlpack_device__(self):
        return self.stored._array.device()

    def __dlpack__(self, **_):
        capsule = lent(self.stored)
        tensor_in(capsule).flags = self.flags
        return capsule


def test_indices_are_read_on_the_device(card):
    def on_card(values):
        return Lender(wb.apply(values, "abs"), READ_ONLY)

    dense = np.arange(1, 10).reshape(3, 3)
    A = wb.Matrix(dense)
    rows = np.array([2, 0], "int32")
    flags = np.array([True, False, True])
    part = wb.extract(A, on_card(rows), on_card(flags))
    assert part.to_numpy().tolist() == dense[rows][:, flags].tolist()
    assert wb.assign(A, 0, on_card(rows), 1).to_numpy()[:, 1].tolist() == [0, 5, 0]
    with pytest.raises(ValueError, match="index 3 is outside"):
        wb.extract(A, on_card([0, 3]))


def test_indices_that_cannot_be_borrowed_are_read_by_numpy():
    class OnAnotherKind:
        def __dlpack_device__(self):
            return 10, 0

        def __array__(self, dtype=None, copy=None):
            return np.array([1, 0])

    class Refusing(OnAnotherKind):
        def __dlpack_device__(self):
            raise TypeError("DLPack cannot describe it")

    for indices in (OnAnotherKind(), Refusing()):
        assert wb.extract([5, 6], indices).to_numpy().tolist() == [6, 5]


EXPORT = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(ctypes.c_void_p))
STREAM = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_int, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p)
)
TAKEN = b"used_dltensor_versioned"
FUNCTIONS = b"dlpack_exchange_api"
rename = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_SetName", ctypes.pythonapi)
)
capsule_of = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class Functions(ctypes.Structure):
    """A `DLPackExchangeAPI`."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("earlier", ctypes.c_void_p),
        ("allocate", ctypes.c_void_p),
        ("export", EXPORT),
        ("adopt", ctypes.c_void_p),
        ("view", ctypes.c_void_p),
        ("stream", STREAM),
    )


def export(lender, out):
    capsule = lent(lender.stored)
    out[0] = pointer_in(capsule, b"dltensor_versioned")
    return rename(capsule, TAKEN)


def default_stream(_kind, _index, out):
    out[0] = None
    return 0


class Exchanger(Lender):
    """A lender that has only the C functions."""

    # The standard requires these two, which a borrower never calls.
    unused = ctypes.cast(ctypes.pythonapi.Py_IsInitialized, ctypes.c_void_p)
    functions = Functions(
        (1, 3), None, unused, EXPORT(export), unused, None, STREAM(default_stream)
    )
    __dlpack_c_exchange_api__ = capsule_of(ctypes.addressof(functions), FUNCTIONS, None)
    __dlpack__ = None


def on_card():
    return wb.apply(np.arange(12.0).reshape(3, 4), "abs")


@pytest.mark.usefixtures("engine")
def test_an_array_on_the_host_is_a_copy_and_says_so():
    matrix = on_card()
    for copy in (None, True):
        capsule = matrix.__dlpack__(max_version=(1, 0), dl_device=(1, 0), copy=copy)
        assert tensor_in(capsule).flags == IS_COPIED
    with pytest.raises(BufferError):
        matrix.__dlpack__(max_version=(1, 0), dl_device=(1, 0), copy=False)


@pytest.mark.usefixtures("card")
def test_an_array_on_a_device_says_whether_it_is_a_copy():
    full = on_card()
    flags, address = flags_and_address(lent(full))
    assert flags == 0 and flags_and_address(lent(full.T, copy=False)) == (0, address)
    for stored in (full, full.T):
        flags, other = flags_and_address(lent(stored, copy=True))
        assert flags == IS_COPIED and other != address
    gapped = wb.select(full, "gt", 4)
    assert flags_and_address(lent(gapped))[0] == IS_COPIED
    with pytest.raises(BufferError, match="takes a copy"):
        lent(gapped, copy=False)


@pytest.mark.usefixtures("card")
def test_a_read_only_array_is_lent_on_as_read_only_or_as_a_copy():
    source = on_card()
    _, address = flags_and_address(lent(source))
    borrowed = wb.Matrix(Lender(source, READ_ONLY))
    for stored in (borrowed, borrowed.T, wb.Matrix(borrowed)):
        assert flags_and_address(lent(stored)) == (READ_ONLY, address)
    assert flags_and_address(lent(borrowed, copy=True))[0] == IS_COPIED
    assert flags_and_address(lent(wb.apply(borrowed, "identity")))[0] == 0
    assert flags_and_address(lent(wb.Matrix(Lender(source, 0)))) == (0, address)

    # The older form has no flags, and starts with the address.
    capsule = lent(borrowed, is_versioned=False)
    assert ctypes.c_void_p.from_address(pointer_in(capsule, b"dltensor")).value != address
    with pytest.raises(BufferError, match="read-only"):
        lent(borrowed, copy=False, is_versioned=False)


@pytest.mark.usefixtures("card")
def test_a_copy_of_a_transpose_has_its_values():
    source = on_card()

    class Copier(Lender):
        def __dlpack__(self, **_):
            return lent(self.stored, copy=True)

    for stored in (source.T, wb.select(source, "gt", 4).T):
        np.testing.assert_array_equal(wb.Matrix(Copier(stored, 0)).to_numpy(), stored.to_numpy())


def test_an_array_is_borrowed_through_the_c_functions(card):
    gc.collect()
    empty = card.device_bytes
    source = on_card()
    _, address = flags_and_address(lent(source))
    borrowed = wb.Matrix(Exchanger(source.T, 0))
    del source
    assert flags_and_address(lent(borrowed))[1] == address
    np.testing.assert_array_equal(borrowed.to_numpy(), np.arange(12.0).reshape(3, 4).T)
    del borrowed
    assert card.device_bytes == empty


@pytest.mark.usefixtures("card")
def test_c_functions_in_an_unknown_form_are_passed_over():
    class Earlier(Lender):
        __dlpack_c_exchange_api__ = 1234

    assert wb.reduce(Earlier(on_card(), 0)) == 66


@pytest.mark.parametrize("engine", ["gpu"], indirect=True)
@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_pytorch_cannot_write_to_a_read_only_array(engine, device):
    source = on_card()
    wb.Matrix(Lender(source, READ_ONLY)).to_torch().values().zero_()
    assert wb.reduce(source) == 66


def test_managed_memory_is_read_in_place():
    cupy = pytest.importorskip("cupy")
    try:
        wb.Engine("gpu")
    except wb.DeviceError as error:
        pytest.skip(str(error))
    values = np.arange(12.0).reshape(3, 4)
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        managed = cupy.asarray(values)
    matrix = wb.Matrix(managed)
    np.testing.assert_array_equal((matrix @ matrix.T).to_numpy(), values @ values.T)
    assert flags_and_address(lent(matrix))[1] == managed.data.ptr


def add_one_at(vector, index):
    wb.assign(vector, wb.Vector.from_entries(64, [index], 1.0), accum="plus")


@pytest.mark.usefixtures("card")
def test_a_few_writes_are_made_in_place():
    v = wb.apply(np.zeros(64), "abs")
    _, address = flags_and_address(lent(v))
    add_one_at(v, 3)
    wb.ewise_add(v, wb.Vector.from_entries(64, [3], 2.0), out=v)
    wb.assign(v, 9.0, mask=wb.Vector.from_entries(64, [5], True).V)
    assert flags_and_address(lent(v))[1] == address
    assert v.to_numpy()[:6].tolist() == [0, 0, 0, 3, 0, 9]


@pytest.mark.usefixtures("card")
def test_writes_leave_shared_memory_alone():
    owner = wb.apply(np.zeros(64), "abs")
    borrowers = [wb.Vector(Lender(owner, 0)) for _ in range(2)]
    add_one_at(owner, 1)
    add_one_at(borrowers[0], 2)
    assert [np.flatnonzero(it).tolist() for it in (owner, *borrowers)] == [[1], [2], []]
