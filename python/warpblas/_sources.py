"""Reads other libraries' arrays. It imports none of them: whoever has an array has done that."""

import os
import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _dlpack
from ._engine import CPU, CUDA, DEFAULT, chosen
from ._native import Array
from ._types import DTYPES, MOST_ROWS, bytes_of, name_of, whole
from ._values import MISSING, SEQUENCES, check_complete, host_array, index_array


def read(source: Any) -> tuple[Array, int]:
    """The array, with a vector as one row; and its dimensions."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(source, torch.Tensor):
        return _tensor(source, torch)
    if hasattr(source, "tocoo"):
        return _sparse(source), len(source.shape)
    if isinstance(source, np.ma.MaskedArray):
        is_there = ~np.ma.getmaskarray(source).reshape(_shape(source.shape))
        rows, columns = np.nonzero(is_there)
        return coordinates(source.shape, rows, columns, source.compressed()), source.ndim
    if isinstance(source, (str, bytes, os.PathLike)):
        raise TypeError(
            f"{source!r} is text, and an array is needed; Matrix.read reads a file as a matrix, "
            "and Graph.read as a graph"
        )
    if not isinstance(source, np.ndarray) and hasattr(source, "__dlpack_device__"):
        check_complete(source)
        kind, index = map(int, source.__dlpack_device__())
        if kind not in (CPU, _dlpack.PINNED):
            device = kind, index
            return _dlpack.exchanged(source, device) or _dlpack.borrowed(source, device)
        try:
            source = np.from_dlpack(source)
        except (BufferError, RuntimeError):
            # That is how NumPy refuses bfloat16.
            return _dlpack.copied(source)
    array = host_array(source)
    if array.dtype == object and array.ndim == 0:
        raise TypeError(f"an array is needed, not a {type(source).__name__} object")
    return on_host(array)


def _shape(given: tuple[int, ...]) -> tuple[int, int]:
    if len(given) not in (1, 2):
        raise ValueError(f"an array needs 1 or 2 dimensions, not {len(given)}")
    *_, rows, columns = (whole("a side", side, most=MOST_ROWS) for side in (1, *given))
    return rows, columns


def on_host(array: np.ndarray, of: str | None = None) -> tuple[Array, int]:
    """As `read`. The values are those of the type `of`, if that is given."""
    name = of or name_of(array.dtype)
    shape = _shape(array.shape)
    is_flipped = array.flags.f_contiguous and not array.flags.c_contiguous
    packed = np.ascontiguousarray(array.T if is_flipped else array, DTYPES[name])
    made = Array.dense(
        name, (shape[1], shape[0]) if is_flipped else shape, bytes_of(packed.ravel(), name)
    )
    return made.transposed() if is_flipped else made, array.ndim


def _tensor(tensor: Any, torch: Any) -> tuple[Array, int]:
    if not (tensor.is_cuda or tensor.is_cpu) or tensor.is_nested:
        raise TypeError("a tensor must be an ordinary one, on the CPU or on a CUDA device")
    tensor = tensor.detach()
    layout = tensor.layout
    if layout == torch.strided and tensor.is_cpu:
        if tensor.dtype == torch.bfloat16:
            return _dlpack.copied(tensor.resolve_neg())
        return on_host(_host_tensor(tensor))
    if layout == torch.strided:
        return _cuda_tensor(tensor, torch)
    shape = _shape(tensor.shape)
    if layout == torch.sparse_csr:
        return compressed(shape, tensor.crow_indices(), tensor.col_indices(), tensor.values())[0], 2
    if layout == torch.sparse_csc:
        arrays = tensor.ccol_indices(), tensor.row_indices(), tensor.values()
        return compressed((shape[1], shape[0]), *arrays)[0].transposed(), 2
    if layout != torch.sparse_coo or tensor.dense_dim():
        raise TypeError("a sparse tensor must be CSR, CSC or COO, with a number in each entry")
    places = tensor._indices().cpu().numpy()
    rows = places[0] if tensor.ndim == 2 else np.zeros_like(places[0])
    return coordinates(shape, rows, places[-1], tensor._values().cpu()), tensor.ndim


def _host_tensor(tensor: Any) -> Any:
    return tensor.detach().resolve_conj().resolve_neg().numpy()


def _cuda_tensor(tensor: Any, torch: Any) -> tuple[Array, int]:
    if tensor.is_neg() or tensor.is_conj():
        tensor = tensor.resolve_conj().resolve_neg()
    device = CUDA, tensor.get_device()
    if found := _dlpack.exchanged(tensor, device):
        return found
    with torch.cuda.device(tensor.device):
        return _dlpack.borrowed(tensor, device)


def _sparse(matrix: Any) -> Array:
    shape = _shape(matrix.shape)
    if matrix.format not in ("csr", "csc"):
        listed = matrix if matrix.format == "coo" else matrix.tocoo()
        # These two formats pad their blocks and their diagonals with zeros, which nobody put there.
        kept = listed.data != 0 if matrix.format in ("bsr", "dia") else slice(None)
        return coordinates(shape, listed.row[kept], listed.col[kept], listed.data[kept])
    # SciPy allows spare room after the last entry.
    used = slice(int(matrix.indptr[-1]) if len(matrix.indptr) else 0)
    arrays = matrix.indptr, matrix.indices[used], matrix.data[used]
    if matrix.format == "csr":
        return compressed(shape, *arrays)[0]
    return compressed((shape[1], shape[0]), *arrays)[0].transposed()


def row(source: Any) -> Array:
    array, dimensions = read(source)
    if dimensions != 1:
        raise ValueError("indices and values need one dimension")
    if array.entries() < array.shape[1]:
        raise ValueError(MISSING)
    return array


def _list(source: Any) -> tuple[str, NDArray[Any]]:
    """As `row`, on the host, with its type. It may be longer than a vector."""
    torch = sys.modules.get("torch")
    if torch and isinstance(source, torch.Tensor) and source.is_cpu and not source.is_sparse:
        source = source if source.dtype == torch.bfloat16 else _host_tensor(source)
    if not isinstance(source, (np.ndarray, *SEQUENCES)):
        vector = row(source)
        return vector.type, vector.value_list()
    array = host_array(source)
    if array.ndim != 1:
        raise ValueError("indices and values need one dimension")
    name = name_of(array.dtype)
    return name, np.require(array, DTYPES[name], ["C", "A"])


def _values(source: Any, of: str | None = None) -> tuple[str, NDArray[np.uint8]]:
    own, array = _list(source)
    return of or own, bytes_of(array, of or own)


def _signed(source: Any) -> NDArray[Any]:
    _, array = _list(source)
    if array.dtype not in (np.int32, np.int64):
        raise ValueError("offsets and indices must be signed integers of 32 or 64 bits")
    return array


def compressed(
    shape: tuple[int, ...], offsets: Any, indices: Any, values: Any
) -> tuple[Array, bool]:
    """The matrix, and whether its entries kept their positions."""
    sides = _shape(shape)
    if any(map(_dlpack.is_on_a_device, (offsets, indices, values))):
        return Array.compressed(sides, [row(offsets), row(indices), row(values)])
    return Array.compressed_lists(sides, _signed(offsets), _signed(indices), _values(values))


def coordinates(
    shape: tuple[int, ...], rows: ArrayLike, columns: ArrayLike, values: Any, of: str | None = None
) -> Array:
    """The values are those of the type `of`, if that is given."""
    sides = _shape(shape)
    places = index_array(rows), index_array(columns)
    return Array.coordinates(sides, *places, _values(values, of), chosen() or DEFAULT)


def empty(shape: tuple[int, ...], of: str) -> Array:
    return coordinates(shape, [], [], np.empty(0, DTYPES[of]), of)
