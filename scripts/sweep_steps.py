"""The sweep's calls that take more than one expression."""

import math
from collections.abc import Callable
from copy import copy
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import scipy.io
import warpblas as wb

POWER_ROUNDS = 20


def to_tensor(array: wb.Matrix) -> Any:
    return import_module("torch").from_dlpack(array)


def with_item(array: Any, key: Any, value: Any) -> Any:
    array[key] = value
    return array


def with_masked(array: Any, mask: Any, value: Any) -> Any:
    array(mask).update(value)
    return array


def resized(array: Any, *shape: Any) -> Any:
    array.resize(*shape)
    return array


def sddmm_by_gathers(a: Any) -> Any:
    listed = a.S.tocoo()
    dots = (a.X32[listed.row] * a.X32[listed.col]).sum(axis=1)
    return a.csr((dots, a.S.indices, a.S.indptr), shape=a.S.shape)


def over_one(a: Any) -> Any:
    kept = a.S.copy()
    kept.data = kept.data * (kept.data > 1)
    kept.eliminate_zeros()
    return kept


def diagonal_matrix(a: Any) -> Any:
    steps = a.xp.arange(a.n + 1, dtype=np.int32)
    return a.csr((a.x.copy(), steps[:-1], steps), shape=a.S.shape)


def with_other_rows(a: Any) -> Any:
    order = a.xp.arange(a.n)
    order[a.tenth] = a.xp.arange(a.n, a.n + len(a.tenth))
    return a.sp.vstack([a.S, a.B_tenth], format="csr")[order]


def built(a: Any) -> Any:
    rows, columns, values = map(a.xp.asarray, a.host.entries)
    return abs(a.sp.coo_matrix((values, (rows, columns)), shape=(a.n, a.n)).tocsr())


def built_vector(a: Any) -> Any:
    places, values = map(a.xp.asarray, (a.host.shuffled, a.host.x_tenth))
    return abs(with_item(a.xp.zeros(a.n, np.float32), places, values))


def listed(a: Any) -> tuple[Any, ...]:
    entries = a.S.tocoo(copy=False)
    indices = (it.astype(np.int64) for it in (entries.row, entries.col))
    return tuple(map(a.to_host, (*indices, entries.data)))


def edited(o: Any) -> Any:
    """Adds an entry and removes another. The product needs both writes merged."""
    matrix = copy(o.S)
    matrix.set((o.hub, o.hub), 2.0)
    matrix.remove((o.hub, o.neighbour))
    return matrix @ o.x


def edited_arrays(a: Any) -> Any:
    matrix = a.S.copy()
    matrix[a.hub, a.hub] = 2.0
    matrix[a.hub, a.neighbour] = 0.0
    return matrix @ a.x


def edited_suitesparse(g: Any) -> Any:
    matrix = g.S.dup()
    matrix[g.hub, g.hub] = 2.0
    del matrix[g.hub, g.neighbour]
    return matrix.mxv(g.x).new()


def power(o: Any) -> Any:
    x = o.x64
    for _ in range(POWER_ROUNDS):
        y = wb.mxv(o.S64, x)
        x = wb.apply(y, "div", right=math.sqrt(wb.reduce(wb.ewise_mult(y, y))))
    return x


def power_arrays(a: Any) -> Any:
    x = a.x64
    for _ in range(POWER_ROUNDS):
        y = a.S64 @ x
        x = y / a.xp.sqrt((y * y).sum())
    return x


def power_suitesparse(g: Any) -> Any:
    x = g.x64
    for _ in range(POWER_ROUNDS):
        y = g.S64.mxv(x).new()
        x = y.apply("truediv", right=math.sqrt(y.ewise_mult(y).new().reduce().new().value)).new()
    return x


def search(o: Any) -> Any:
    """The level of each vertex that the hub reaches, counted from 1."""
    levels = wb.Vector.from_entries(o.n, [], np.empty(0, np.int32))
    frontier = wb.Vector.from_entries(o.n, [o.hub], True)
    level = 1
    while frontier.nnz:
        wb.assign(levels, level, mask=frontier.S)
        frontier = wb.vxm(frontier, o.S, "any_pair", dtype=bool, mask=~levels.S)
        level += 1
    return levels


def search_arrays(a: Any) -> Any:
    return _search_by_products(a) if a.on_gpu else _search_by_rows(a)


def _search_by_products(a: Any) -> Any:
    """A whole product for each level, which takes fewer launches than to gather the rows."""
    levels = a.xp.zeros(a.n, np.float32)
    frontier = with_item(levels.copy(), a.hub, 1.0)
    level = 1
    while float(frontier.sum()):
        levels = levels + frontier * float(level)
        frontier = ((a.S @ frontier > 0) * (levels == 0)).astype(np.float32)
        level += 1
    return levels


def _search_by_rows(a: Any) -> Any:
    levels = np.zeros(a.n, np.int32)
    frontier = np.array([a.hub])
    level = 1
    while len(frontier):
        levels[frontier] = level
        reached = a.S[frontier].indices
        frontier = np.unique(reached[levels[reached] == 0])
        level += 1
    return levels


def search_suitesparse(g: Any) -> Any:
    levels = g.gb.Vector(np.int32, g.n)
    frontier = g.gb.Vector.from_coo([g.hub], True, size=g.n)
    any_pair = g.gb.semiring.any_pair[bool]
    level = 1
    while frontier.nvals:
        levels(frontier.S).update(level)
        frontier = frontier.vxm(g.S, any_pair).new(mask=~levels.S)
        level += 1
    return levels


def through_file(write: Callable[[Path], object], read: Callable[[Path], Any]) -> Any:
    with TemporaryDirectory() as folder:
        path = Path(folder, "a.mtx")
        write(path)
        return read(path)


def through_scipys_file(matrix: Any) -> Any:
    return through_file(lambda path: scipy.io.mmwrite(path, matrix), scipy.io.mmread).tocsr()


def thresholded(o: Any) -> Any:
    matrix = o.S.copy()
    matrix.data[matrix.data < 1] = 0
    matrix.eliminate_zeros()
    return matrix


def with_diagonal(o: Any) -> Any:
    matrix = o.S.copy()
    matrix.setdiag(o.x)
    return matrix
