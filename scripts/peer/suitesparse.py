"""The C interface of `suitesparse-graphblas`, as `python-graphblas` cannot load version 10."""

from typing import Any

import numpy as np
from suitesparse_graphblas import ffi, initialize, lib

from .workload import SPARSE_SALT, values_at

NULL = ffi.NULL

initialize(blocking=False, memory_manager="c")


def call(function: str, *arguments: object) -> None:
    if (status := getattr(lib, function)(*arguments)) != lib.GrB_SUCCESS:
        raise RuntimeError(f"{function} gives status {status}")


def handle() -> Any:
    """A place for a matrix, which is freed with it."""
    return ffi.gc(ffi.new("GrB_Matrix*"), lib.GrB_Matrix_free)


def index_array(array: np.ndarray) -> Any:
    return ffi.from_buffer("uint64_t[]", np.ascontiguousarray(array, np.uint64))


def imported(offsets: np.ndarray, indices: np.ndarray, given: np.ndarray | None = None) -> Any:
    """An f32 matrix with the given values, or else those of `bench`."""
    size = len(offsets) - 1
    count = len(indices)
    varied = values_at(np.arange(count, dtype=np.int64), SPARSE_SALT)
    values = (varied if given is None else given).astype(np.float32)
    arrays = index_array(offsets), index_array(indices), ffi.from_buffer("float[]", values)
    a = handle()
    layout = size + 1, count, count, lib.GrB_CSR_FORMAT
    call("GrB_Matrix_import_FP32", a, lib.GrB_FP32, size, size, *arrays, *layout)
    if lib.GxB_IMPLEMENTATION_MAJOR >= 10:
        for part in ("ROWINDEX", "COLINDEX", "OFFSET"):
            call("GrB_Matrix_set_INT32", a[0], 32, getattr(lib, f"GxB_{part}_INTEGER_HINT"))
    call("GrB_Matrix_wait", a[0], lib.GrB_MATERIALIZE)
    return a
