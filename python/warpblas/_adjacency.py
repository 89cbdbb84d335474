"""The graph that a square matrix or a data frame stands for."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _ids
from ._arrays import Matrix
from ._native import Network


def network_of(source: Any, directed: bool) -> tuple[Network, NDArray[Any] | None]:
    """The graph, which stays on the GPU if the matrix is there; and its ids, if it has labels."""
    ids = None
    if labels := _labels_of(source):
        ids, numbers = labels
        source = source.iloc[numbers[0].argsort(), numbers[1].argsort()]
    matrix = Matrix(source)
    is_dense = _is_dense(source, matrix)
    return Network.of_matrix(matrix._array, directed=directed, is_dense=is_dense), ids


def _is_dense(source: Any, matrix: Matrix) -> bool:
    if isinstance(source, Matrix):
        return source._is_dense or matrix._array.is_full
    if isinstance(source, np.ma.MaskedArray):
        return not np.ma.is_masked(source)
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(source, torch.Tensor):
        return bool(source.layout == torch.strided)
    return not hasattr(source, "tocoo")


def _labels_of(source: Any) -> _ids.Numbered | None:
    """A data frame's labels as ids, and the number of each row and of each column among them."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(source, pandas.DataFrame):
        return None
    if source.shape[0] != source.shape[1]:
        raise ValueError(f"a graph's matrix must be square, and this is {source.shape}")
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
