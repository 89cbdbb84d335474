"""The edges that a square matrix or a data frame stands for."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _ids
from ._arrays import Matrix


def edges_of(source: Any) -> tuple[int, list[NDArray[np.int64]], NDArray[Any]]:
    """The number of vertices, and the ends and the weight of each edge."""
    matrix = Matrix(source)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"a graph's matrix must be square, and this is {matrix.shape}")
    rows, columns, values = matrix.to_entries()
    # A dense array has no other way to leave an edge out than a zero.
    is_edge = values != 0 if _is_dense(source, matrix) else slice(None)
    return matrix.shape[0], [rows[is_edge], columns[is_edge]], values[is_edge]


def _is_dense(source: Any, matrix: Matrix) -> bool:
    if isinstance(source, Matrix):
        return matrix._array.is_full
    if isinstance(source, np.ma.MaskedArray):
        return not np.ma.is_masked(source)
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(source, torch.Tensor):
        return bool(source.layout == torch.strided)
    return not hasattr(source, "tocoo")


def labels_of(source: Any) -> _ids.Numbered | None:
    """A data frame's labels as ids, and the number of each row and of each column among them."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(source, pandas.DataFrame):
        return None
    rows = source.index.tolist()
    columns = source.columns.tolist()
    # A CSV file's header gives text, even where its first column gives numbers.
    by_spelling = {str(label): label for label in rows}
    if by_spelling.keys() == set(map(str, columns)):
        columns = [by_spelling[str(label)] for label in columns]
    elif rows == list(range(len(rows))):
        rows = columns
    elif columns == list(range(len(columns))):
        columns = rows
    if set(rows) != set(columns) or len(set(rows)) != len(rows):
        raise ValueError("the rows and the columns must have the same labels, and each only once")
    return _ids.numbered(rows, columns)
