"""The package beside the rest of a process."""

import doctest
import pkgutil
import re
import signal
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import warpblas as wb


def script(tmp_path, text, *arguments):
    (tmp_path / "script.py").write_text(text)
    return [sys.executable, str(tmp_path / "script.py"), *arguments]


def output_of(command):
    return subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True, timeout=120
    ).stdout


def test_importing_starts_no_driver_and_no_threads(tmp_path):
    text = """
import os
threads = lambda: len(os.listdir("/proc/self/task"))
import warpblas as wb
alone = threads()
import numpy
with_numpy = threads()
wb.Matrix, wb.Engine()
print(alone, threads() - with_numpy, "libcuda" in open("/proc/self/maps").read())
"""
    assert output_of(script(tmp_path, text)).split() == ["1", "0", "False"]


def test_a_program_may_end_while_a_daemon_thread_is_in_a_call(tmp_path):
    text = """
import threading, time
import warpblas as wb

matrix = wb.Matrix([[1, 2], [3, 4]])
has_begun = threading.Event()

def work():
    while True:
        matrix @ matrix
        has_begun.set()

class Lingering:
    # Python unwinds a thread that asks for the GIL during its last steps. This leaves time to ask.
    def __del__(self, sleep=time.sleep):
        sleep(0.2)

for _ in range(4):
    threading.Thread(target=work, daemon=True).start()
has_begun.wait()
time.lingering = Lingering()
print("ended")
"""
    assert output_of(script(tmp_path, text)) == "ended\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(tmp_path, method):
    text = """
import multiprocessing, sys
import numpy as np, warpblas as wb

ring = np.arange(1 << 18)
graph = wb.Graph.from_edges(np.r_[ring, ring], np.r_[np.roll(ring, 1), np.roll(ring, 2)])

def work(matrix):
    return graph.triangles(), wb.reduce(matrix @ matrix), wb.apply(matrix, "one")

if __name__ == "__main__":
    try:
        wb.Engine("gpu")
    except wb.DeviceError:
        pass
    matrix = graph.adjacency()
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        early = pool.map(work, [matrix])
    here = work(matrix)
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        print({(*it[:2], it[2].nnz) for it in [here, *early, *pool.map(work, [matrix] * 2)]})
"""
    assert output_of(script(tmp_path, text, method)).strip() == str({(2**18, 2.0**22, 2**20)})


ENDLESS = {
    "a call": """
import threading, warpblas as wb
graph = wb.Graph.from_edges([0, 1], [1, 2])
threading.Timer(0.3, print, ["running"], {"flush": True}).start()
try:
    graph.pagerank(rounds=10**15)
except KeyboardInterrupt:
    print(graph.triangles())
""",
    "the command": """
import sys, threading
from warpblas.__main__ import main
sys.argv[1:] = ["pagerank", "mesh:4", "--rounds", str(10**15)]
threading.Timer(0.3, print, ["running"], {"flush": True}).start()
main()
""",
}


@pytest.mark.parametrize(("what", "ending"), [("a call", ("0\n", 0)), ("the command", ("", -2))])
def test_other_threads_run_and_ctrl_c_stops(tmp_path, what, ending):
    text = (
        "import signal; signal.signal(2, signal.default_int_handler); signal.alarm(60)"
        + ENDLESS[what]
    )
    with subprocess.Popen(script(tmp_path, text), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "running\n"
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ending


@pytest.mark.parametrize("backend", ["cpu", "emulator"])
def test_ctrl_c_stops_a_loop_in_a_forked_child(tmp_path, backend):
    text = """
import os, signal, sys, threading, warpblas as wb
signal.signal(signal.SIGINT, signal.default_int_handler)
graph = wb.Graph.from_edges([0, 1], [1, 2])
with wb.Engine("cpu"):
    graph.pagerank()
if os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
signal.alarm(60)
with wb.Engine(sys.argv[1]):
    graph.pagerank(rounds=1)
    try:
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        graph.pagerank(rounds=10**15)
    except KeyboardInterrupt:
        print(graph.bfs(0).tolist())
"""
    assert output_of(script(tmp_path, text, backend)) == "[0, 1, 2]\n"


def test_a_forked_child_writes_to_what_another_thread_was_writing_to(tmp_path):
    text = """
import os, signal, sys, threading, numpy as np, warpblas as wb
out, is_writing, may_finish = wb.Vector([1, 2]), threading.Event(), threading.Event()

class Slow:
    def __array__(self, dtype=None, copy=None):
        is_writing.set()
        may_finish.wait()
        return np.array([3, 4])

threading.Thread(target=wb.assign, args=[out, Slow()]).start()
is_writing.wait()
if os.fork():
    may_finish.set()
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
signal.alarm(60)
print(wb.assign(out, 9, 0).to_numpy().tolist(), flush=True)
os._exit(0)
"""
    assert output_of(script(tmp_path, text)) == "[9, 2]\n"


def test_threads_share_matrices_and_choose_their_own_engines():
    matrix = wb.Matrix(scipy.sparse.eye_array(50, k=1))
    found = {}

    def work(number):
        with wb.Engine(["cpu", "emulator"][number % 2]):
            results = [matrix @ matrix.T for _ in range(5)]
        found[number] = {(it.device, it.nnz) for it in results}

    threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert found == {it: {(["cpu", "emulator"][it % 2], 49)} for it in range(4)}


def test_the_command_is_installed():
    command = Path(sys.executable).with_name("warpblas")
    assert '"triangles":18' in output_of([command, "triangles", "mesh:4", "--json"])
    assert "file/mesh:4" in output_of([command, "bench", "file/mesh:4", "--runs", "1"])
    assert subprocess.run([command, "--wrong"], capture_output=True, check=False).returncode == 2


MODULES = ["warpblas", *(it.name for it in pkgutil.walk_packages(wb.__path__, "warpblas."))]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings(name):
    module = pytest.importorskip(name) if "torch" in name else import_module(name)
    assert not doctest.testmod(module, extraglobs={"wb": wb, "np": np, "scipy": scipy}).failed


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    pages = ["README.md", "docs/python.md", "docs/training.md"]
    text = "".join((root / page).read_text() for page in pages)
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    (tmp_path / "friends.csv").write_text("source,target\nann,bob\nbob,cy\ncy,ann\ncy,di\n")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples:
        if "torch" in example:
            pytest.importorskip("torch")
        exec(example, names)  # noqa: S102
    assert names["G"].triangles() == 1
