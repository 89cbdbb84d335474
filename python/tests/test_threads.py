"""Threads that write to what another is using."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np
import pytest
import warpblas as wb

pytestmark = pytest.mark.usefixtures("engine")

THREADS = 4
TURNS = 12


def on_threads(work):
    """Calls `work` with each number of a thread and of a turn, in the test's engine."""
    start = threading.Barrier(THREADS)

    def take_turns(thread):
        start.wait()
        for turn in range(TURNS):
            work(thread, turn)

    with ThreadPoolExecutor(THREADS) as pool:
        running = [pool.submit(copy_context().run, take_turns, it) for it in range(THREADS)]
    for thread in running:
        thread.result()


def test_threads_that_assign_other_rows_lose_none():
    rows = THREADS * TURNS
    matrix = wb.Matrix.from_entries((rows, 3), [], [], [])
    on_threads(lambda thread, turn: wb.assign(matrix, [1.0, 2.0, 3.0], turn * THREADS + thread))
    assert matrix.to_numpy().tolist() == [[1, 2, 3]] * rows


ADDING_ONE = {
    "mxm": (2, lambda **how: wb.mxm([[1]], [[1]], **how)),
    "mxv": (1, lambda **how: wb.mxv([[1]], [1], **how)),
    "vxm": (1, lambda **how: wb.vxm([1], [[1]], **how)),
    "ewise_add": (1, lambda **how: wb.ewise_add([1], [0], **how)),
    "ewise_mult": (1, lambda **how: wb.ewise_mult([1], [1], **how)),
    "apply": (1, lambda **how: wb.apply([-1], "abs", **how)),
    "select": (1, lambda **how: wb.select([1], "gt", 0.5, **how)),
    "reduce": (1, lambda **how: wb.reduce([[1]], axis=1, **how)),
    "extract": (1, lambda **how: wb.extract([0, 1], [1], **how)),
    "diag": (2, lambda **how: wb.diag([1], **how)),
    "assign": (1, lambda **how: wb.assign(source=1, **how)),
}


@pytest.mark.parametrize("name", ADDING_ONE)
def test_threads_that_accumulate_into_one_output_lose_nothing(name):
    dimensions, add_one = ADDING_ONE[name]
    out = wb.Vector([0]) if dimensions == 1 else wb.Matrix([[0]])
    on_threads(lambda *_: add_one(out=out, accum="plus"))
    assert wb.reduce(out) == THREADS * TURNS


def test_an_operand_that_is_the_output_is_read_in_the_same_turn():
    counter = wb.Vector([0])
    on_threads(lambda *_: wb.apply(counter, "plus", right=1, out=counter))
    assert wb.reduce(counter) == THREADS * TURNS


@pytest.mark.parametrize(
    "key", [lambda at: at, lambda at: (at, 1), lambda at: ([at], [1])], ids=["row", "one", "point"]
)
def test_threads_that_write_through_brackets_lose_nothing(key):
    matrix = wb.Matrix.empty((THREADS * TURNS, 2))
    on_threads(lambda thread, turn: matrix.__setitem__(key(turn * THREADS + thread), 1.0))
    assert matrix[:, 1].sum() == THREADS * TURNS


def test_threads_that_work_in_place_lose_nothing():
    matrix = wb.Matrix(np.ones((1, THREADS * TURNS)))
    total = matrix.sum(axis=1)

    def work(thread, turn):
        total.__iadd__(1)
        matrix.__imul__(2)

    on_threads(work)
    assert (total[0], matrix[0, 0]) == (2 * THREADS * TURNS, 2.0 ** (THREADS * TURNS))
    on_threads(lambda thread, turn: matrix.data.__setitem__(turn * THREADS + thread, 3))
    assert matrix.max() == 3


def test_an_index_that_changes_during_a_call_is_valid_or_refused():
    size = 20_000
    indices = np.arange(size)
    source = wb.Vector(np.ones(size, np.int8))
    is_done = threading.Event()

    def flicker():
        # NumPy releases the GIL for this, so the index changes while the call runs.
        flickering = np.lib.stride_tricks.as_strided(indices, (1 << 16,), (0,))
        values = np.resize([2**31, 0], len(flickering))
        while not is_done.is_set():
            np.positive(values, out=flickering)

    writer = threading.Thread(target=flicker)
    writer.start()
    try:
        for _ in range(10):
            for call in (
                lambda: wb.extract(source, indices),
                lambda: wb.assign(wb.Vector(np.zeros(size, np.int8)), source, indices),
            ):
                try:
                    assert call().to_numpy().all()
                except ValueError as error:
                    assert "is outside" in str(error)
    finally:
        is_done.set()
        writer.join()


def test_entries_are_those_of_one_moment_while_another_thread_writes():
    states = [wb.Matrix.from_entries((3, 3), [it], [it], [it]) for it in range(3)]
    shared = states[0].copy()

    def write():
        for state in states * 300:
            shared[:] = state

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(copy_context().run, write)
        seen = {tuple(np.concatenate(shared.to_entries())) for _ in range(1000)}
        writing.result()
    assert seen <= {(it, it, it) for it in range(3)}
