"""Makes NumPy arrays of what a caller gives, where NumPy alone would lose a gap or a digit."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._types import DTYPES, EXACT_IN_FLOAT64, rounded

SEQUENCES = (list, tuple, range)
MISSING = "some indices or values are masked or missing; fill or drop those first"


def check_complete(given: object) -> None:
    """Refuses missing values, for which NumPy would put some number."""
    if _has_missing(given):
        raise ValueError(MISSING)


def _has_missing(given: Any) -> bool:
    if isinstance(given, np.ndarray):
        return bool(np.ma.is_masked(given))
    if isinstance(given, SEQUENCES):
        is_plain = set(map(type, given)) <= {bool, int, float, str}
        return not is_plain and any(map(_has_missing, given))
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(given, pandas.DataFrame):
        return any(_has_missing(column) for _, column in given.items())
    if hasattr(given, "itercolumns"):
        return any(map(_has_missing, given.itercolumns()))
    if hasattr(given, "isna"):
        # In a column of NumPy's own floats, NaN is a value.
        return not isinstance(given.dtype, np.dtype) and bool(given.isna().any())
    if hasattr(given, "null_count"):
        # It is a number in PyArrow, and a method in Polars.
        nulls = given.null_count() if callable(given.null_count) else given.null_count
        return bool(np.asarray(nulls).any())
    # In a result that stands for a NumPy array, a gap is a zero.
    if getattr(given, "_is_dense", False):
        return False
    return bool(hasattr(given, "nnz") and given.nnz < math.prod(given.shape))


def host_array(given: Any, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """As `np.asarray`. Python's own numbers go straight to `dtype`, which must have room for them."""
    check_complete(given)
    array = np.asarray(given)
    if not isinstance(given, SEQUENCES):
        return array
    if dtype is not None and array.dtype.kind in "biuf":
        return _converted(given, dtype)
    if _may_hide_integers(array):
        items = np.asarray(given, object)
        if all(isinstance(it, (int, np.integer)) for it in items.flat):
            integers = np.frompyfunc(int, 1, 1)(items)
            widest = np.int64 if integers.max() < 2**63 else np.uint64
            return _converted(integers, widest if dtype is None else dtype)
    return array


def listed_as(given: Any, name: str) -> NDArray[Any]:
    """As `host_array`, for one of the library's types."""
    if name != "bf16":
        return host_array(given, DTYPES[name])
    wide = host_array(given, np.float64)
    if wide.dtype != np.float64:
        return wide
    narrow = rounded(wide, name)
    if (np.isinf(narrow) != np.isinf(wide)).any():
        raise ValueError("bfloat16 cannot hold all of these numbers")
    return narrow


def _may_hide_integers(array: NDArray[Any]) -> bool:
    """NumPy makes floats or objects of integers that have no one integer type."""
    if array.dtype.kind == "f":
        return float(np.abs(array).max(initial=0)) >= EXACT_IN_FLOAT64
    return array.dtype.kind == "O"


def _converted(numbers: Any, dtype: DTypeLike) -> NDArray[Any]:
    try:
        with np.errstate(over="raise"):
            return np.asarray(numbers, dtype)
    except (OverflowError, FloatingPointError):
        raise ValueError(f"{np.dtype(dtype)} cannot hold all of these numbers") from None


def index_array(given: object) -> NDArray[np.int64]:
    array = host_array(given)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"indices must be integers, not {array.dtype}")
    if array.ndim != 1:
        raise ValueError(f"indices need one dimension, not {array.ndim}")
    if array.dtype == np.uint64 and array.max(initial=0) >= 2**63:
        raise ValueError(f"index {array.max()} is outside any matrix")
    return np.require(array, np.int64, ["C", "A"])
