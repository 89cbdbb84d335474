"""The same operands in each library. Each is made when a job first asks for it, and then kept."""

from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np
import scipy.sparse
import warpblas as wb

from peer.workload import SPARSE_SALT, X_SALT, Y_SALT, Bench, moved_on, values_at

# The values repeat after this many, which spares hashing millions of positions.
PERIOD = 65521


def varied(count: int, salt: int) -> Any:
    return np.resize(values_at(np.arange(PERIOD), salt).astype(np.float32), count)


def csr(offsets: np.ndarray, indices: np.ndarray, salt: int) -> Any:
    arrays = varied(len(indices), salt), indices.astype(np.int32), offsets.astype(np.int32)
    return scipy.sparse.csr_array(arrays, (len(offsets) - 1,) * 2)


class Host:
    """The operands on one graph, in NumPy and SciPy. A sparse vector is masked where it is empty."""

    def __init__(self, bench: Bench, graph: str) -> None:
        self.S = csr(*bench.pattern(graph, "S"), SPARSE_SALT)
        self.n: int = self.S.shape[0]
        self.half = self.n // 2
        self.hub = int(np.diff(self.S.indptr).argmax())
        self.neighbour = int(self.S.indices[self.S.indptr[self.hub]])
        self.x = varied(self.n, X_SALT)
        self.y = varied(self.n, Y_SALT)
        self.shuffled = np.random.default_rng(0).choice(self.n, self.n // 10, replace=False)
        self.tenth = np.sort(self.shuffled)
        self.x_tenth = self.y[self.tenth]
        self.tile = scipy.sparse.csr_array(np.array([[1, 2], [0, 3]], np.float32))

    def _sparse_vector(self, values: np.ndarray, places: np.ndarray) -> Any:
        is_empty = np.ones(self.n, bool)
        is_empty[places] = False
        return np.ma.array(values, mask=is_empty)

    @cached_property
    def u(self) -> Any:
        return self._sparse_vector(self.x, self.tenth)

    @cached_property
    def v(self) -> Any:
        return self._sparse_vector(self.y, np.arange(0, self.n, 7))

    @cached_property
    def x64(self) -> Any:
        return self.x.astype(np.float64)

    @cached_property
    def S64(self) -> Any:
        return scipy.sparse.csr_array(
            (self.S.data.astype(np.float64), self.S.indices, self.S.indptr), self.S.shape
        )

    @cached_property
    def ones(self) -> Any:
        """The pattern of S."""
        return scipy.sparse.csr_array(
            (np.ones_like(self.S.data), self.S.indices, self.S.indptr), self.S.shape
        )

    @cached_property
    def B(self) -> Any:
        """S with each column one further on, so that the two overlap in part."""
        return csr(*moved_on(self.S.indptr, self.S.indices), Y_SALT)

    @cached_property
    def B_tenth(self) -> Any:
        return self.B[self.tenth]

    @cached_property
    def B_half(self) -> Any:
        return self.B[: self.half]

    @cached_property
    def X5(self) -> Any:
        return varied(5 * self.n, X_SALT).reshape(self.n, 5)

    @cached_property
    def X32(self) -> Any:
        return varied(32 * self.n, X_SALT).reshape(self.n, 32)

    @cached_property
    def entries(self) -> tuple[Any, Any, Any]:
        """The rows, columns and values of S, in random order."""
        listed = self.S.tocoo()
        order = np.random.default_rng(0).permutation(listed.nnz)
        rows, columns = (it[order].astype(np.int64) for it in (listed.row, listed.col))
        return rows, columns, listed.data[order]


class Side:
    """One library's form of each attribute of `host`."""

    name: str

    def __init__(self, host: Host, backend: str) -> None:
        self.host = host
        self.on_gpu = backend == "gpu"

    def __getattr__(self, name: str) -> Any:
        given = getattr(self.host, name)
        made = given if isinstance(given, int) else self.converted(given)
        setattr(self, name, made)
        return made

    def converted(self, given: Any) -> Any:
        raise NotImplementedError

    def finish(self, result: Any) -> None:
        """Waits for the result. The wait covers all streams of the card, and so ours too."""
        if self.on_gpu:
            device_wait()()


@cache
def device_wait() -> Callable[[], None]:
    wait: Callable[[], None] = import_module("cupy").cuda.runtime.deviceSynchronize
    return wait


class Ours(Side):
    """Lists of indices stay on the host."""

    name = "warpblas"

    def converted(self, given: Any) -> Any:
        # The values are positive, so this only moves them to where the engine computes.
        return given if given.dtype.kind == "i" else wb.apply(given, "abs")

    @cached_property
    def tensor(self) -> Any:
        """X5 as another library holds it."""
        return Torch(self.host, "gpu").X5 if self.on_gpu else self.host.X5


class Arrays(Side):
    """CuPy on a GPU and SciPy on the CPU, which share an interface. Vectors are dense, with zeros."""

    def __init__(self, host: Host, backend: str) -> None:
        super().__init__(host, backend)
        self.name = "CuPy" if self.on_gpu else "SciPy"
        self.xp: Any = import_module("cupy" if self.on_gpu else "numpy")
        self.sp: Any = import_module("cupyx.scipy.sparse" if self.on_gpu else "scipy.sparse")
        self.csr = self.sp.csr_matrix if self.on_gpu else self.sp.csr_array

    def converted(self, given: Any) -> Any:
        if not scipy.sparse.issparse(given):
            return self.xp.asarray(np.ma.filled(given, 0))
        arrays = tuple(map(self.xp.asarray, (given.data, given.indices, given.indptr)))
        made = self.csr(arrays, shape=given.shape)
        made.has_canonical_format = True
        return made

    def to_host(self, array: Any) -> Any:
        return array.get() if self.on_gpu else array.copy()


class Torch(Side):
    name = "PyTorch"

    def __init__(self, host: Host, backend: str) -> None:
        super().__init__(host, backend)
        self.torch: Any = import_module("torch")

    def converted(self, given: Any) -> Any:
        if not scipy.sparse.issparse(given):
            return self.torch.from_numpy(given).to("cuda" if self.on_gpu else "cpu")
        arrays = map(self.converted, (given.indptr, given.indices, given.data))
        return self.torch.sparse_csr_tensor(*arrays, given.shape, check_invariants=False)


class SuiteSparse(Side):
    name = "SuiteSparse"

    def __init__(self, host: Host, backend: str) -> None:
        super().__init__(host, backend)
        self.gb: Any = import_module("graphblas")

    def converted(self, given: Any) -> Any:
        if scipy.sparse.issparse(given):
            return self.gb.io.from_scipy_sparse(given)
        if given.dtype.kind == "i":
            return given.astype(np.uint64)
        if np.ma.isMaskedArray(given):
            places = np.flatnonzero(~given.mask)
            return self.gb.Vector.from_coo(places, given.compressed(), size=len(given))
        return (self.gb.Vector if given.ndim == 1 else self.gb.Matrix).from_dense(given)

    def finish(self, result: Any) -> None:
        if hasattr(result, "wait"):
            result.wait()


@cache
def probe(columns: int) -> Any:
    return varied(columns, Y_SALT)


def digest(result: Any) -> np.ndarray:
    """Any library's result as a vector on the host. A matrix gives its product with a fixed vector."""
    library = type(result).__module__.partition(".")[0]
    if isinstance(result, tuple):
        return np.concatenate([digest(part) for part in result])
    if isinstance(result, wb.Matrix):
        return wb.mxv(result, probe(result.shape[1]), dtype=np.float32).to_numpy()
    if library == "cupyx":
        cupy = import_module("cupy")
        return digest(result @ cupy.asarray(probe(result.shape[1])))
    if library == "cupy":
        return digest(result.get())
    if library == "torch":
        return digest(wb.Matrix(result) if result.is_sparse_csr else result.cpu().numpy())
    if library == "graphblas" and result.ndim == 2:
        return digest(import_module("graphblas").io.to_scipy_sparse(result))
    if library == "graphblas":
        return digest(result.to_dense(fill_value=0) if result.ndim else result.value)
    if getattr(result, "ndim", 0) == 2:
        return np.asarray(result @ probe(result.shape[1]))
    return np.atleast_1d(np.asarray(result))
