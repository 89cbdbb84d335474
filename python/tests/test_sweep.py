"""`scripts/sweep.py` has a row for every public operation, and the peers agree with each."""

import inspect
import json
import sys
from importlib.util import find_spec

import pytest
import warpblas as wb

pytest.importorskip("scipy")

import sweep
from peer.workload import Bench
from sweep_jobs import EVERYDAY, JOBS, Job
from sweep_operands import Ours

GRAPH = "mesh6"
# These compute nothing.
UNTIMED = {"release_memory", "shape", "dtype", "dtype_name", "device"}


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    made = Bench(tmp_path_factory.mktemp("inputs"), once_over=0)
    sweep.generate(made, GRAPH)
    return made


@pytest.fixture
def run(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(sweep, "ENOUGH_SECONDS", 0)
    output = tmp_path / "rows.json"

    def status_and_rows():
        places = ["--inputs", str(bench.inputs), "-o", str(output)]
        status = sweep.main(["--backend", "cpu", "--on", GRAPH, *places])
        return status, json.loads(output.read_text())["rows"]

    return status_and_rows


def public_operations():
    found = {name: getattr(wb, name) for name in wb.__all__}
    for kind in (wb.Matrix, wb.Vector):
        members = {name: it for name, it in inspect.getmembers(kind) if name[0] != "_"}
        found |= {f"{kind.__name__}.{name}": it for name, it in members.items()}
    functions = {name: getattr(it, "fget", it) for name, it in found.items()}
    untimed = UNTIMED if find_spec("torch") else {*UNTIMED, "to_torch"}
    return {
        name: inspect.unwrap(it).__code__
        for name, it in functions.items()
        if inspect.isfunction(it) and it.__name__ not in untimed
    }


def test_every_public_operation_has_a_row(bench):
    side = sweep.Contest(bench, GRAPH, "cpu").side(Ours)
    reached = set()
    for job in (job for job in JOBS if find_spec("torch") or not job.needs_torch):
        # The first call makes the operands, which is not timed.
        job.ours(side)
        sys.setprofile(lambda frame, *_: reached.add(frame.f_code))
        try:
            job.ours(side)
        finally:
            sys.setprofile(None)
    operations = public_operations()
    assert {"mxm", "Matrix.T", "Vector.from_entries"} <= set(operations)
    assert [name for name, code in operations.items() if code not in reached] == []


def test_the_everyday_rows_exist():
    assert set(EVERYDAY) <= {f"{job.name}/{graph}" for job in JOBS for graph in job.graphs}


def test_every_answer_agrees(run):
    status, rows = run()
    assert [row for row in rows if not row["peers"]] == []
    assert [row for row in rows if not all(it.get("agrees") for it in row["peers"])] == []
    assert status == 0


@pytest.mark.parametrize(
    "bad",
    [
        Job("fails", lambda o: wb.mxv(o.S, o.x_tenth), lambda a: a.x),
        Job("peer_fails", lambda o: o.x, lambda a: a.S @ a.x_tenth),
        Job("differs", lambda o: o.S, lambda a: a.S.T),
    ],
    ids=lambda job: job.name,
)
def test_a_bad_row_fails_the_run_but_not_the_next_row(run, monkeypatch, bad):
    monkeypatch.setattr(sweep, "JOBS", [bad, JOBS[0]])
    status, (_, following) = run()
    assert status == 1
    assert all(it["agrees"] for it in following["peers"])
