"""A matrix may have more entries than a vector has places."""

import os
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse as sp
import warpblas as wb
from warpblas import _sources


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_the_limit_on_a_side_is_none_on_the_entries(engine, form, monkeypatch):
    monkeypatch.setattr(_sources, "MOST_ROWS", 4)
    source = sp.csr_array(np.triu(np.arange(1, 17).reshape(4, 4))).asformat(form)
    matrix = pickle.loads(pickle.dumps(wb.Matrix(source)))
    assert matrix.nnz == 10 and (matrix.to_scipy() != source).nnz == 0


@pytest.mark.skipif(
    not os.environ.get("WARPBLAS_TEST_HUGE"), reason="set WARPBLAS_TEST_HUGE, given 80 GB of memory"
)
def test_more_than_2_to_the_32_entries_go_in_and_out():
    rows = 2**16 + 1
    width = 2**16
    values = np.ones(rows * width, np.int8)
    values[-1] = 7
    # SciPy's own class would widen the indices to 64 bits.
    source = SimpleNamespace(
        tocoo=None,
        format="csr",
        shape=(rows, width + 1),
        indptr=np.arange(rows + 1) * width,
        indices=np.tile(np.arange(width, dtype=np.int32), rows),
        data=values,
    )
    with wb.Engine("cpu"):
        matrix = wb.Matrix(source)
        del source, values
        assert (matrix.nnz, matrix[-1, -2], matrix.sum()) == (rows * width, 7, rows * width + 6)
        back = matrix.to_scipy()
    assert (back.nnz, back.indices[-1], back.data[-1]) == (rows * width, width - 1, 7)
