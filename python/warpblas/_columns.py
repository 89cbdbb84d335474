"""Readies a user's columns for the library, which numbers the ids in them."""

import sys
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _dlpack, _ids
from ._arrays import Vector
from ._engine import CPU
from ._native import Array, ArrowColumn, Strings
from ._values import check_complete

IdColumn: TypeAlias = ArrowColumn | Strings | Array | NDArray[Any]


def id_columns(source: Any, target: Any) -> list[IdColumn] | None:
    """Both in forms that the library reads, unless the ids are of a rare kind."""
    columns = [_id_column("source", source), _id_column("target", target)]
    if not all(isinstance(column, Array) for column in columns):
        columns = [
            _integers(Vector._of(it).to_numpy()) if isinstance(it, Array) else it for it in columns
        ]
    found = [column for column in columns if column is not None]
    return found if len(found) == 2 else None


def on_host(given: Any) -> NDArray[Any]:
    if _is_beyond_numpy(given):
        return Vector(given).to_numpy()
    # From a list, NumPy would make text of numbers beside names, and round large integers.
    return np.asarray(given, None if hasattr(given, "__array__") else object)


def weights(given: Any) -> NDArray[np.float64] | None:
    if given is None:
        return None
    check_complete(given)
    own = on_host(given) if _is_beyond_numpy(given) else np.asarray(given)
    if np.iscomplexobj(own):
        raise TypeError("weights cannot be complex")
    if _has_missing_time(own):
        raise ValueError("a weight is missing: it is NaT")
    reals = np.require(own, np.float64, ["C", "A"])
    if reals.ndim != 1:
        raise ValueError(f"the weights must be a column, and have {reals.ndim} dimensions")
    is_finite = np.isfinite(reals)
    if not is_finite.all():
        raise ValueError(f"the weight in row {is_finite.argmin()} is missing or not finite")
    return reals


def _has_missing_time(values: NDArray[Any]) -> bool:
    """Cast to a float, that would be a finite number."""
    if values.dtype.kind in "mM":
        return bool(np.isnat(values).any())
    return values.dtype == object and any(str(it) == "NaT" for it in values.flat)


def _is_beyond_numpy(given: Any) -> bool:
    return _is_on_device(given) or str(getattr(given, "dtype", None)) == "torch.bfloat16"


def _is_on_device(given: Any) -> bool:
    if isinstance(given, Vector):
        return given.device != "cpu"
    # PyArrow's arrays have the method, and it raises for text.
    if not hasattr(given, "__dlpack_device__") or hasattr(given, "__arrow_c_array__"):
        return False
    return given.__dlpack_device__()[0] not in (CPU, _dlpack.PINNED)


def _refuse_gaps(name: str, given: Any) -> None:
    """Refuses the kinds of missing id for which a conversion would put some number."""
    if isinstance(given, np.ma.MaskedArray):
        _refuse_any(name, np.ma.getmaskarray(given))
    elif isinstance(given, Vector) and given.nnz < given.shape[0]:
        present = given.to_entries()[0]
        raise _ids.missing(name, int((present == np.arange(len(present))).sum()))


def _refuse_any(name: str, is_missing: NDArray[np.bool_]) -> None:
    if is_missing.any():
        raise _ids.missing(name, int(is_missing.argmax()))


def _id_column(name: str, given: Any) -> IdColumn | None:
    _refuse_gaps(name, given)
    if _is_on_device(given):
        vector = Vector(given)
        if vector.dtype.kind != "f":
            return vector._array
    elif (column := _arrow(given)) is not None:
        row = column.first_missing()
        if row is not None:
            raise _ids.missing(name, row)
        return column
    array = on_host(given)
    if array.ndim != 1:
        raise ValueError("source and target must be columns of one length")
    if array.dtype.kind in "biu":
        return _integers(array)
    if array.dtype.kind == "f":
        _refuse_any(name, np.isnan(array))
        return _whole_floats(array)
    if array.dtype.kind in "mM":
        _refuse_any(name, np.isnat(array))
    # The library cannot step through a field of packed records.
    return _objects(name, np.require(array, object, ["A"]))


def _arrow(given: Any) -> ArrowColumn | None:
    """The column through Arrow's C interface, if it has one and holds integers or text."""
    dtype = getattr(given, "dtype", None)
    if isinstance(dtype, np.dtype):
        return None
    if pandas := sys.modules.get("pandas"):
        # Arrow would give the number of each period.
        if isinstance(dtype, pandas.PeriodDtype):
            return None
        if isinstance(given, (pandas.Index, pandas.api.extensions.ExtensionArray)):
            given = pandas.Series(given, copy=False)
    # pandas exports by way of PyArrow, which may be absent, and refuses a mixture of types.
    with suppress(ImportError, TypeError, ValueError, OverflowError):
        if hasattr(given, "__arrow_c_array__"):
            return ArrowColumn.of_array(*given.__arrow_c_array__())
        if hasattr(given, "__arrow_c_stream__"):
            return ArrowColumn.of_stream(given.__arrow_c_stream__())
    return None


def _integers(array: NDArray[Any]) -> NDArray[Any]:
    wide = np.promote_types(array.dtype, np.int32) if array.itemsize < 4 else array.dtype
    return np.require(array, wide.newbyteorder("="), ["A"])


def _whole_floats(array: NDArray[Any]) -> NDArray[np.int64] | None:
    """pandas makes floats of integers that once had a gap among them."""
    if np.abs(array).max(initial=0) >= np.float64(2**63):
        return None
    integers = array.astype(np.int64)
    return integers if np.array_equal(integers, array) else None


def _objects(name: str, array: NDArray[Any]) -> IdColumn | None:
    strings = Strings(array)
    if len(strings) == len(array):
        return strings
    _ids.check_present(name, len(strings), array[len(strings)])
    if set(map(type, array)) <= {int, np.int64, np.int32}:
        with suppress(OverflowError):
            return array.astype(np.int64)
    return None
