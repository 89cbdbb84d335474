#!/usr/bin/env python3
"""Compares each of the library's operations with SuiteSparse:GraphBLAS on seeded cases.

Each result goes through the output stage, with a random mask, accumulator and `replace`. The calls are
made by `crosscheck_calls.rs`. Needs `pip install python-graphblas`.
"""

import argparse
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import graphblas as gb
import numpy as np

from crosscheck import FORMATS, Entries, entries_of

UNARY = ["ainv", "abs", "minv", "lnot", "one", "sqrt", "exp", "log"]
SELECTIONS = [
    "tril",
    "triu",
    "on_diagonal",
    "offdiag",
    "rowle",
    "rowgt",
    "colle",
    "colgt",
    "valuegt",
]
CALLS = ["mxm", "mxv", "vxm", "ewise_add", "ewise_mult", "less", *UNARY, "rowindex", "colindex"]
CALLS += ["bind_first", "bind_second", "per_row", "per_column", "reduce_rows", "reduce_columns"]
CALLS += ["extract", "diag", "diagonal", "transpose", "assign", "assign_scalar", "assign_row"]
CALLS += ["assign_column", "less_union", "in_integers", "kronecker", "resize", "edit", "pow"]
CALLS += SELECTIONS
FLAGS = ["masked", "structural", "complement", "replace"]
ACCUMULATORS = [None, "minus", "lt"]
CASES_PER_CALL = 24
MINUS = gb.binary.minus


class Case:
    """What the driver is sent, and what SuiteSparse makes of it."""

    def __init__(self, rng: np.random.Generator, call: str) -> None:
        self.rng = rng
        self.call = call
        self.sent: dict[str, Any] = {flag: bool(rng.random() < 0.6) for flag in FLAGS}
        self.sent.update(call=call, rows=None, columns=None)
        self.sent["accumulator"] = ACCUMULATORS[rng.integers(len(ACCUMULATORS))]
        self.sent["replace"] &= self.sent["masked"]

    def matrix(self, name: str, rows: int, columns: int) -> gb.Matrix:
        """Of small halves, so that sums are exact in any order, and a cast to integers shows."""
        form = str(self.rng.choice(FORMATS))
        density = 1.0 if form == "full" else self.rng.choice([0.1, 0.5, 0.9])
        i, j = np.nonzero(self.rng.random((rows, columns)) < density)
        values = self.rng.integers(-4, 12, len(i)) / 2
        self.sent[name] = [rows, columns, form, list(zip(i.tolist(), j.tolist(), values.tolist()))]
        return gb.Matrix.from_coo(i, j, values, float, nrows=rows, ncols=columns)

    def vector(self, name: str, size: int) -> gb.Vector:
        return self.matrix(name, 1, size)[0, :].new()

    def indices(self, name: str, side: int) -> list[int]:
        """All of a side, or some in any order. Only `extract` may repeat one."""
        if self.rng.random() < 0.3:
            return list(range(side))
        count = self.rng.integers(1, side + 1)
        self.sent[name] = self.rng.choice(side, count, replace=self.call == "extract").tolist()
        return list(self.sent[name])

    def resized(self, a: gb.Matrix) -> gb.Matrix:
        self.sent["shape"] = self.rng.integers(1, 40, 2).tolist()
        a.resize(*self.sent["shape"])
        return a

    def edited(self, a: gb.Matrix) -> gb.Matrix:
        self.sent["edits"] = []
        for i, j in self.rng.integers(a.shape, size=(60, 2)).tolist():
            value = None if self.rng.random() < 0.4 else float(self.rng.integers(9))
            self.sent["edits"].append((i, j, value))
            if value is None:
                del a[i, j]
            else:
                a[i, j] = value
        return a

    def update(self, out: gb.Matrix, given: gb.Matrix | gb.Vector) -> Any:
        """`out`, under the case's mask, accumulator and `replace`."""
        # SuiteSparse 9.4.5 can crash when it accumulates under a full mask.
        given.ss.config["sparsity_control"] = "sparse"
        mask = given.S if self.sent["structural"] else given.V
        mask = ~mask if self.sent["complement"] else mask
        name = self.sent["accumulator"]
        domain = "INT32" if self.call == "in_integers" else "FP64"
        return out(
            mask=mask if self.sent["masked"] else None,
            accum=name and getattr(gb.binary, name)[domain],
            replace=self.sent["replace"],
        )

    def line_assigned(self, rows: int, columns: int) -> gb.Matrix:
        out = self.matrix("out", rows, columns)
        is_row = self.call == "assign_row"
        lines, length = (rows, columns) if is_row else (columns, rows)
        line = self.sent["line"] = int(self.rng.integers(lines))
        indices = self.indices("columns" if is_row else "rows", length)
        update = self.update(out, self.vector("mask", length))
        update[(line, indices) if is_row else (indices, line)] << self.vector("a", len(indices))
        return out

    def compute(self, rows: int, columns: int) -> Any:
        """The operation's result, before the output stage."""
        offset = self.sent["offset"] = int(self.rng.integers(1 - rows, columns))
        if self.call == "diag":
            return self.vector("a", columns).diag(offset)
        a = self.matrix("a", rows, columns)
        if self.call in UNARY:
            return a.apply(getattr(gb.unary, self.call)).new()
        if self.call in SELECTIONS:
            return a.select("diag" if self.call == "on_diagonal" else self.call, offset).new()
        pairing = gb.semiring.min_minus
        scaling = gb.semiring.any_minus
        calls = {
            "mxm": lambda: a.mxm(self.matrix("b", columns, rows + 1)),
            "mxv": lambda: a.mxv(self.vector("b", columns), pairing),
            "vxm": lambda: self.vector("b", rows).vxm(a, pairing),
            "ewise_add": lambda: a.ewise_add(self.matrix("b", rows, columns), MINUS),
            "ewise_mult": lambda: a.ewise_mult(self.matrix("b", rows, columns), MINUS),
            "pow": lambda: a.ewise_mult(self.matrix("b", rows, columns), gb.binary.pow),
            "less": lambda: a.ewise_mult(self.matrix("b", rows, columns), gb.binary.lt),
            "less_union": lambda: a.ewise_add(self.matrix("b", rows, columns), gb.binary.lt),
            "in_integers": lambda: a.ewise_add(self.matrix("b", rows, columns), MINUS["INT32"]),
            "kronecker": lambda: a.kronecker(self.matrix("b", 3, 2), MINUS),
            "resize": lambda: self.resized(a),
            "edit": lambda: self.edited(a),
            "rowindex": lambda: a.apply(gb.indexunary.rowindex, 0),
            "colindex": lambda: a.apply(gb.indexunary.colindex, 0),
            "bind_first": lambda: a.apply(MINUS, left=3.0),
            "bind_second": lambda: a.apply(MINUS, right=3.0),
            "per_row": lambda: self.vector("b", rows).diag().mxm(a, scaling),
            "per_column": lambda: a.mxm(self.vector("b", columns).diag(), scaling),
            "reduce_rows": a.reduce_rowwise,
            "reduce_columns": a.reduce_columnwise,
            "extract": lambda: a[self.indices("rows", rows), self.indices("columns", columns)],
            "diagonal": lambda: a.diag(offset),
            "transpose": lambda: a.T,
        }
        result = calls[self.call]()
        return result if isinstance(result, (gb.Vector, gb.Matrix)) else result.new()

    def expected(self) -> Entries:
        rows, columns = (int(side) for side in self.rng.integers(2, 40, 2))
        if self.call in ("assign_row", "assign_column"):
            return entries_of(self.line_assigned(rows, columns))
        if self.call.startswith("assign"):
            region = self.indices("rows", rows), self.indices("columns", columns)
            new = self.matrix("a", *map(len, region))
            new = new if self.call == "assign" else 3.0
        else:
            new = self.compute(rows, columns)
            if isinstance(new, gb.Vector):
                at, values = new.to_coo()
                new = gb.Matrix.from_coo(0 * at, at, values, float, nrows=1, ncols=new.size)
            rows, columns = new.shape
            region = (list(range(new.nrows)), list(range(new.ncols)))
        out = self.matrix("out", rows, columns)
        self.update(out, self.matrix("mask", rows, columns))[region] << new
        return entries_of(out)


def is_close(ours: float, theirs: float) -> bool:
    return math.isclose(ours, theirs, abs_tol=1e-12) or (math.isnan(ours) and math.isnan(theirs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path, help="the built example crosscheck_calls")
    parser.add_argument("--backend", default="auto", choices=["auto", "gpu", "cpu", "emulator"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    gb.ss.config["jit_c_control"] = "off"
    rng = np.random.default_rng(options.seed)
    cases = [Case(rng, call) for call in CALLS for _ in range(CASES_PER_CALL)]
    expected = [case.expected() for case in cases]
    sent = "".join(json.dumps(case.sent) + "\n" for case in cases)
    lines = subprocess.check_output([options.driver, options.backend], input=sent, text=True)
    agreeing = 0
    for case, theirs, line in zip(cases, expected, lines.splitlines(), strict=True):
        ours = {(i, j): float(value) for i, j, value in json.loads(line)}
        if ours.keys() == theirs.keys() and all(is_close(ours[at], theirs[at]) for at in ours):
            agreeing += 1
        else:
            print(f"this case differs: {json.dumps(case.sent)}", file=sys.stderr)
    print(f"{options.backend}: {agreeing} of {len(cases)} calls agree with SuiteSparse")
    return int(agreeing < len(cases))


if __name__ == "__main__":
    sys.exit(main())
