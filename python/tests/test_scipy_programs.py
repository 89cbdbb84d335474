"""Programs that were written for SciPy run unchanged, and its solvers take our matrices."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import warpblas as wb
from scipy.sparse import linalg
from warpblas._methods import display

pytestmark = [pytest.mark.usefixtures("engine"), pytest.mark.filterwarnings("ignore:::scipy")]

SIZE = 12
HUGE = 2**32 - 1


def graph():
    """Undirected and weighted, with one lone vertex."""
    random = np.random.default_rng(1)
    weights = np.triu(random.random((SIZE, SIZE)) * (random.random((SIZE, SIZE)) < 0.4), 1)
    weights[:, -1] = 0
    return sp.csr_array(weights + weights.T)


def normalised_laplacian(A):
    degrees = A.sum(axis=1)
    with np.errstate(divide="ignore"):
        scale = 1.0 / np.sqrt(degrees)
    scale[np.isinf(scale)] = 0
    D = sp.diags_array(scale)
    return sp.eye_array(A.shape[0]) - D @ A @ D


def laplacian_by_broadcasting(A):
    degrees = np.asarray(A.sum(axis=0)).ravel()
    scale = np.where(degrees > 0, degrees, 1) ** -0.5
    L = -(scale[:, None] * A * scale)
    L.setdiag(1)
    return L


def normalised_rows(A):
    sums = A.sum(axis=1)
    sums[sums == 0] = 1
    return A / sums[:, np.newaxis]


def scaled_by_row_maxima(A):
    return A.multiply(1 / np.maximum(A.max(axis=1).toarray(), 1e-9).reshape(-1, 1))


def thresholded(A):
    A.data[A.data < 0.5] = 0
    A.eliminate_zeros()
    A.data **= 2
    return A + A.multiply(A > 0.7) * A.nnz


def data_that_is_put_back(A):
    weights = A.data
    A.data = np.ones_like(A.data)
    counts = A.sum(axis=1)
    A.data = weights
    return A @ counts


def power_iteration(A):
    x = np.ones(A.shape[0])
    for _ in range(5):
        x = A @ x
        x /= np.linalg.norm(x)
    return x * (x @ A @ x)


def pagerank(A):
    n = A.shape[0]
    out = A.sum(axis=1)
    dangling = np.where(out == 0)[0]
    out[out != 0] = 1.0 / out[out != 0]
    P = sp.dia_array((out.T, 0), shape=A.shape).tocsr() @ A
    x = np.repeat(1.0 / n, n)
    for _ in range(6):
        last = x
        x = 0.85 * (x @ P + sum(x[dangling]) / n) + 0.15 / n
        if np.absolute(x - last).sum() < 1e-3:
            break
    return x


def core_of_the_hubs(A):
    degrees = (A != 0).sum(axis=0)
    hubs = degrees.argsort(kind="stable")[::-1][:6]
    keep = (degrees >= 3) & ~(degrees > 5)
    return A[hubs][:, keep]


def tf_idf(A):
    counts = A.log1p()
    idf = np.log((1 + A.shape[0]) / (1 + counts.count_nonzero(axis=0))) + 1
    weighted = counts * idf
    norms = np.sqrt(weighted.power(2).sum(axis=1))
    return sp.diags_array(np.divide(1, norms, out=np.zeros(len(norms)), where=norms > 0)) @ weighted


def rows_one_by_one(A):
    total = np.zeros(A.shape[1])
    for row in A[:3]:
        total += row
    return total + sum([A, A.conj().T]).mean(axis=0)


@pytest.mark.parametrize(
    "program",
    [
        normalised_laplacian,
        laplacian_by_broadcasting,
        normalised_rows,
        scaled_by_row_maxima,
        thresholded,
        data_that_is_put_back,
        power_iteration,
        pagerank,
        core_of_the_hubs,
        tf_idf,
        rows_one_by_one,
    ],
)
def test_a_program_runs_unchanged(program):
    expected = program(graph())
    found = program(wb.Matrix(graph()))
    assert isinstance(found, (wb.Matrix, wb.Vector))
    np.testing.assert_allclose(found, expected.toarray() if sp.issparse(expected) else expected)


START = np.linspace(1, 2, SIZE)
SOLVERS = {
    "cg": lambda A: linalg.cg(A, START, rtol=1e-10)[0],
    "gmres": lambda A: linalg.gmres(A, START, rtol=1e-10)[0],
    "lsqr": lambda A: linalg.lsqr(A[:, :5], START, atol=1e-12)[0],
    "eigsh": lambda A: linalg.eigsh(A, k=2, v0=START)[0],
    "eigsh of integers": lambda A: linalg.eigsh((A * 9).astype(int), k=2, v0=START)[0],
    "svds": lambda A: linalg.svds(A[:, :7], k=2, v0=START[:7])[1],
    "lobpcg": lambda A: linalg.lobpcg(linalg.aslinearoperator(A), START[:, None].copy())[0],
    "adjoint": lambda A: linalg.aslinearoperator(A[:3]).H @ np.eye(3),
}


@pytest.mark.parametrize("name", SOLVERS)
def test_a_solver_gives_scipys_answer(name):
    system = sp.csr_array(graph() + 5 * sp.eye_array(SIZE))
    found = SOLVERS[name](wb.Matrix(system))
    np.testing.assert_allclose(found, SOLVERS[name](system), rtol=1e-7, strict=True)


def test_a_solver_takes_our_vectors():
    A = wb.Matrix(graph() + 5 * sp.eye_array(SIZE))
    np.testing.assert_allclose(linalg.cg(A, A @ START, rtol=1e-10)[0], START)


def test_results_stay_on_the_device(card):
    A = wb.apply(graph(), "abs")
    sums = A.sum(axis=1)
    results = [A + A, A - A.T, 2 * A, A / 2, A**2, abs(A), A > 0.5, A == 0, A * sums[:, None]]
    results += [sums + 1, np.sqrt(sums), A.max(axis=0), A.argmax(axis=1), A.mean(axis=0), A.data]
    results += [A[::2], A[sums > 1], A[A > 0.5], A[[0, 1], [2, 3]], A[:, -1], A.diagonal()]
    A[A > 0.5] = A[A > 0.5] * 2
    A[[3, 1]] = A[:2]
    A.setdiag(sums)
    assert {it.device for it in (A, *results)} == {sums.device} != {"cpu"}


def test_nothing_dense_is_made_of_a_vast_matrix():
    A = wb.Matrix.empty((HUGE, HUGE), "float64")
    A[-1, 2] = 5.0
    A[[7, -1], [0, -1]] = [-3.0, np.inf]
    B = abs(2 * A - A.T) * (A > 0) / 2
    assert (B.nnz, B[-1, 2]) == (2, 5)
    assert (A.min(), A.argmin(), A.argmax(), A.trace()) == (-3, 7 * HUGE, HUGE**2 - 1, np.inf)
    assert A[A < 0].toarray().tolist() == [-3] and A[5:, -3:].nnz == 1
    assert A.max(axis=1).nnz == A[-1].count_nonzero() - 1 == 1
    A[-2:] = 0
    assert A.sum() == -3
    assert repr(A).splitlines()[1] == "  [7, 0] -3.0"
    with pytest.raises(MemoryError):
        A == 0  # noqa: B015


def test_what_would_be_a_wrong_answer_is_refused():
    A = wb.Matrix([[1, 2], [3, 4]])
    for error, match, call in [
        (NotImplementedError, "apply", lambda: A + 1),
        (TypeError, "same_kind", lambda: A.__setitem__((0, 0), 2.5)),
        (TypeError, "same_kind", lambda: A.__setitem__(([0], [0]), [2.5])),
        (TypeError, "same_kind", lambda: A.__setitem__(0, [2.5, 1])),
        (TypeError, "same_kind", lambda: A.__itruediv__(2)),
        (TypeError, "ambiguous", lambda: len(A)),
        (TypeError, "exp", lambda: np.exp(A)),
        (TypeError, "unsupported", lambda: A + "2"),
        (TypeError, "unsupported", lambda: A * 1j),
        (TypeError, "NotImplemented", lambda: np.add.at(A.sum(axis=0), [0], 1)),
        (ValueError, "shape", lambda: A.__setitem__(0, [1, 2, 3])),
        (ValueError, "values", lambda: setattr(A, "data", [1])),
        (IndexError, "float64", lambda: A[[0.5]]),
        (IndexError, "float64", lambda: A[1.0]),
        (IndexError, "outside", lambda: A[2**70]),
        (IndexError, "too many", lambda: A[0, 0, 0]),
        (IndexError, "gaps", lambda: A[wb.Vector.from_entries(2, [0], [1])]),
        (AttributeError, "sort", lambda: A.sum(axis=0).sort()),
    ]:
        with pytest.raises(error, match=match):
            call()
    assert A.toarray().tolist() == [[1, 2], [3, 4]]


def test_a_product_keeps_its_gaps_and_a_pickle_its_rules():
    y = wb.Matrix(graph()) @ START
    assert type(y) is wb.Vector and (y.nnz, len(y)) == (SIZE - 1, SIZE)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(y)) + 1, graph() @ START + 1)


def test_the_text_of_an_array_has_its_first_entries():
    assert repr(wb.Vector.from_entries(9, [4], [0.5])).splitlines() == [
        "<Vector 9, 1 entries of float64, on cpu>",
        "  [4] 0.5",
    ]


@pytest.mark.parametrize("shape", [(40, 3), (2, 90)])
def test_the_text_of_a_large_matrix_takes_few_values(shape, monkeypatch):
    monkeypatch.setattr(display, "MOST_DOWNLOADED", 2)
    A = wb.select(np.arange(np.prod(shape)).reshape(shape), "ge", 20)
    expected = [f"  [{it // shape[1]}, {it % shape[1]}] {it}" for it in range(20, 28)]
    assert repr(A).splitlines()[1:] == [*expected, "  ..."]
