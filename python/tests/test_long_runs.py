"""A very long centrality is announced, and can be stopped."""

import subprocess
import sys

import numpy as np
import pytest
import warpblas as wb

LEAVES = 500_000


@pytest.mark.filterwarnings("error")
def test_a_very_long_run_warns_before_it_starts():
    leaves = np.arange(1, LEAVES)
    with wb.Engine("cpu"):
        star = wb.Graph.from_edges(0 * leaves, leaves, np.full(len(leaves), 2.0))
        with pytest.raises(RuntimeWarning, match=r"very long run, perhaps \d.*samples=.*vertices="):
            star.centrality("betweenness")
        with pytest.raises(RuntimeWarning, match=r"perhaps [^;]*; vertices= limits"):
            star.centrality("harmonic", weighted=True)
        assert star.centrality("betweenness", samples=2).argmax() == 0


def test_ctrl_c_stops_each_kind_of_search():
    program = f"""
import os, signal, threading, warnings, numpy as np, warpblas as wb
signal.signal(signal.SIGINT, signal.default_int_handler)
warnings.simplefilter("ignore")
steps = np.arange({LEAVES})
with wb.Engine("cpu"):
    path = wb.Graph.from_edges(steps, steps + 1, np.full(len(steps), 2.0))
    for measure, weighted in [("betweenness", False), ("closeness", False), ("betweenness", True)]:
        path.centrality(measure, vertices=[0], weighted=weighted)
        try:
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            path.centrality(measure, weighted=weighted)
        except KeyboardInterrupt:
            print("stopped")
"""
    call = [sys.executable, "-c", program]
    ended = subprocess.run(call, capture_output=True, text=True, timeout=120, check=True)
    assert ended.stdout == 3 * "stopped\n"
