#!/usr/bin/env python3
"""Compares `warpblas mxm` and `warpblas reduce` with SuiteSparse:GraphBLAS on seeded cases.

Every semiring runs once, and every monoid on each of its types. Needs `pip install python-graphblas`.
"""

import argparse
import itertools
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import graphblas as gb
import numpy as np
from graphblas.core import ffi, lib
from graphblas.core.operator import TypedOpBase
from graphblas.core.operator.semiring import TypedBuiltinSemiring

Number = int | float
Entries = dict[tuple[int, int], Number]

UNSIGNED = {f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)}
SIGNED = {f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)}
DTYPES = {"bool": "bool", **SIGNED, **UNSIGNED, "f32": "float32", "f64": "float64"}
LOGICAL = ["lor", "land", "lxor", "lxnor"]
BITWISE = ["bor", "band", "bxor"]
POSITIONAL = ["firsti", "firstj", "secondi", "secondj"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
MONOIDS = ["plus", "times", "min", "max", "any", *LOGICAL, *BITWISE]
MULTIPLIES = ["times", "plus", "minus", "div", "min", "max", "first", "second", "pair"]
MULTIPLIES += ["pow", *LOGICAL, *BITWISE, *POSITIONAL, *COMPARISONS]
FORMATS = ["hypersparse", "sparse", "bitmap", "full"]
# SuiteSparse has these monoids on bool under their logical names only.
BOOL_MONOIDS = {"plus": "lor", "max": "lor", "times": "land", "min": "land"}


@dataclass
class Case:
    """A command, its input files, and for each entry of its result the values that are right."""

    arguments: list[str]
    files: dict[str, str]
    allowed: dict[tuple[int, int], list[Number]]
    # How far a float sum may be from the allowed one: relative, and absolute.
    tolerance: tuple[float, float]


def result_type(monoid: str, multiply: str, of: str) -> str:
    if multiply in COMPARISONS and monoid in ["any", *LOGICAL]:
        return "bool"
    return "i64" if multiply in POSITIONAL else of


def types_of(monoid: str, multiply: str = "first") -> list[str]:
    """The operand types for which a pairing is defined."""

    def accepts(of: str) -> bool:
        term = result_type(monoid, multiply, of)
        return (
            (monoid not in LOGICAL or term == "bool")
            and (monoid not in BITWISE or term in UNSIGNED)
            and (multiply not in BITWISE or of in UNSIGNED)
            and (multiply != "lxnor" or of == "bool")
        )

    return [of for of in DTYPES if accepts(of)]


def monoid_of(name: str, of: str) -> TypedOpBase:
    name = BOOL_MONOIDS.get(name, name) if of == "bool" else name
    return getattr(gb.monoid, name)[DTYPES[of]]


def semiring_of(monoid: str, multiply: str, of: str) -> TypedOpBase:
    """Pairs SuiteSparse's own operators, as it has no name for some pairings."""
    gives = result_type(monoid, multiply, of)
    takes = gb.dtypes.lookup_dtype(DTYPES["i64" if multiply in POSITIONAL else of])
    # Its comparisons that give the operands' type are ISEQ, ISLT and so on.
    prefix = "IS" if multiply in COMPARISONS and gives != "bool" else ""
    symbol = "LXNOR" if multiply == "lxnor" else f"{prefix}{multiply.upper()}_{takes.name}"
    operator = getattr(lib, f"GrB_{symbol}", None) or getattr(lib, f"GxB_{symbol}")
    handle = ffi.new("GrB_Semiring*")
    if lib.GrB_Semiring_new(handle, monoid_of(monoid, gives).gb_obj, operator) != 0:
        sys.exit(f"error: SuiteSparse refuses {monoid}_{multiply} on {of}")
    name = f"{monoid}_{multiply}"
    dtype = gb.dtypes.lookup_dtype(DTYPES[gives])
    return TypedBuiltinSemiring(gb.semiring.plus_times, name, takes, dtype, handle[0], symbol)


def random_matrix(
    rng: np.random.Generator, shape: tuple[int, int], of: str, form: str
) -> gb.Matrix:
    density = 1.0 if form == "full" else rng.choice([0.2, 0.5, 0.9])
    rows, columns = np.nonzero(rng.random(shape) < density)
    dtype = np.dtype(DTYPES[of])
    if dtype.kind == "f":
        values = rng.choice([-1.0, 1.0], len(rows)) * rng.uniform(0.5, 2.0, len(rows))
    elif dtype.kind == "b":
        values = rng.random(len(rows)) < rng.choice([0.1, 0.5, 0.9])
    else:
        # SuiteSparse's signed arithmetic is C's, so only the unsigned types have extremes.
        values = rng.integers(-9, 10, len(rows))
    return gb.Matrix.from_coo(rows, columns, values.astype(dtype), nrows=shape[0], ncols=shape[1])


def entries_of(matrix: gb.Matrix) -> Entries:
    rows, columns, values = (array.tolist() for array in matrix.to_coo())
    return dict(zip(zip(rows, columns), values))


def market(matrix: gb.Matrix) -> str:
    is_real = matrix.dtype.np_type.kind == "f"
    lines = [f"%%MatrixMarket matrix coordinate {'real' if is_real else 'integer'} general"]
    if matrix.dtype == gb.dtypes.UINT64:
        lines.append("%%GraphBLAS type uint64_t")
    lines.append(f"{matrix.nrows} {matrix.ncols} {matrix.nvals}")
    lines += [f"{i + 1} {j + 1} {value + 0!r}" for (i, j), value in entries_of(matrix).items()]
    return "\n".join(lines) + "\n"


def tolerance(monoid: str, of: str, terms: int) -> tuple[float, float]:
    """Twice the documented bound, as both sides round. No term's magnitude is over 4."""
    if not of.startswith("f") or monoid not in ("plus", "times"):
        return 0.0, 0.0
    bound = 2 * (terms + 1) * float(np.finfo(DTYPES[of]).eps)
    return (bound, 0.0) if monoid == "times" else (0.0, bound * 4 * terms)


def with_exact_powers(matrix: gb.Matrix) -> gb.Matrix:
    """Float exponents of 0 and 1, as two libraries may round other powers differently."""
    is_float = matrix.dtype.np_type.kind == "f"
    return matrix.apply("abs").apply("floor").new() if is_float else matrix


def product_case(rng: np.random.Generator, monoid: str, multiply: str) -> Case:
    of = str(rng.choice(types_of(monoid, multiply)))
    rows, columns, inner = (int(rng.integers(2, most)) for most in (12, 12, 48))
    forms = [str(form) for form in rng.choice(FORMATS, 3)]
    structural, flip_a, flip_b = rng.random(3) < 0.5
    mask = random_matrix(rng, (rows, columns), "bool", forms[0])
    a = random_matrix(rng, (rows, inner), of, forms[1])
    b = random_matrix(rng, (inner, columns), of, forms[2])
    if multiply == "pow":
        b = with_exact_powers(b)
    if multiply == "pow" and of == "u64":
        # SuiteSparse rounds a base above 2⁵³, and we do not.
        a = a.apply(gb.binary.band[gb.dtypes.UINT64], right=7).new()

    # SuiteSparse gets nothing transposed: 9.4.5 has a wrong firsti for some hypersparse A·Bᵀ.
    semiring = semiring_of(monoid, multiply, of)
    # For `any`, the product with each single column of A gives the terms to choose from.
    parts = (
        [a.select("col<=", k).select("col>", k - 1) for k in range(inner)]
        if monoid == "any"
        else [a]
    )
    allowed: dict[tuple[int, int], list[Number]] = {}
    for part in parts:
        c = gb.Matrix(semiring.return_type, rows, columns)
        c(mask.S if structural else mask.V) << part.mxm(b, semiring)
        for at, value in entries_of(c).items():
            allowed.setdefault(at, []).append(value)

    arguments = ["mxm", "--mask", "m.mtx", "a.mtx", "b.mtx", "-o", "c.mtx"]
    arguments += ["--semiring", f"{monoid}_{multiply}", "--type", of]
    arguments += [f"--format-{name}={form}" for name, form in zip(["mask", "a", "b"], forms)]
    flags = {"--structural": structural, "--transpose-a": flip_a, "--transpose-b": flip_b}
    arguments += [flag for flag, wanted in flags.items() if wanted]
    stored = {
        "m.mtx": mask,
        "a.mtx": a.T.new() if flip_a else a,
        "b.mtx": b.T.new() if flip_b else b,
    }
    files = {name: market(matrix) for name, matrix in stored.items()}
    return Case(
        arguments, files, allowed, tolerance(monoid, result_type(monoid, multiply, of), inner)
    )


def reduction_case(rng: np.random.Generator, monoid: str, of: str) -> Case:
    a = random_matrix(rng, (6, 11), of, "sparse")
    total = a.reduce_scalar(monoid_of(monoid, of), allow_empty=False).new().value
    allowed = list(entries_of(a).values()) if monoid == "any" and a.nvals else [total]
    arguments = ["reduce", "a.mtx", "--monoid", monoid, "--type", of, "--json"]
    return Case(arguments, {"a.mtx": market(a)}, {(0, 0): allowed}, tolerance(monoid, of, a.nvals))


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for monoid, multiply in itertools.product(MONOIDS, MULTIPLIES):
        if types_of(monoid, multiply):
            yield product_case(rng, monoid, multiply)
    for monoid in MONOIDS:
        yield from (reduction_case(rng, monoid, of) for of in types_of(monoid))


def result_of(case: Case, folder: Path, output: str) -> Entries:
    of = case.arguments[case.arguments.index("--type") + 1]
    parse: Callable[[str], Number] = int
    if case.arguments[0] == "reduce":
        value = json.loads(output)["value"]
        return {(0, 0): np.dtype(DTYPES[of]).type(value).item()}
    banner, *lines = (folder / "c.mtx").read_text().splitlines()
    if "real" in banner:
        parse = lambda text: np.dtype(DTYPES[of]).type(text).item()
    rows = [line.split() for line in lines if not line.startswith("%")][1:]
    return {(int(i) - 1, int(j) - 1): parse(value) for i, j, value in rows}


def difference(case: Case, found: Entries) -> str | None:
    if found.keys() != case.allowed.keys():
        return f"only one result has entries at {sorted(found.keys() ^ case.allowed.keys())[:5]}"
    relative, absolute = case.tolerance
    for at, value in found.items():
        allowed = case.allowed[at]
        if value in allowed:
            continue
        if not any(case.tolerance) or not math.isclose(
            value, allowed[0], rel_tol=relative, abs_tol=absolute
        ):
            return f"at {at} warpblas gives {value}, and SuiteSparse {allowed}"
    return None


def run(command: list[str], case: Case) -> str | None:
    """What is wrong, if anything. The files of a case that fails are kept."""
    with tempfile.TemporaryDirectory(prefix="crosscheck-") as name:
        folder = Path(name)
        for file, text in case.files.items():
            (folder / file).write_text(text)
        done = subprocess.run(
            [*command, *case.arguments], cwd=folder, capture_output=True, text=True, check=False
        )
        wrong: str | None
        if done.returncode != 0:
            wrong = f"exit status {done.returncode}: {done.stderr.strip()}"
        elif not (wrong := difference(case, result_of(case, folder, done.stdout))):
            return None
        kept = folder.rename(f"{name}-failed")
    return f"in {kept}: {' '.join([*command, *case.arguments])}\n    {wrong}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "gpu", "cpu", "emulator"])
    parser.add_argument(
        "--warpblas", type=Path, default=Path(__file__).parents[1] / "target/release/warpblas"
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not options.warpblas.is_file():
        parser.error(
            f"there is no {options.warpblas}; run `cargo build --release`, or pass --warpblas"
        )

    # Its generic kernels need no C compiler.
    gb.ss.config["jit_c_control"] = "off"
    command = [str(options.warpblas.resolve()), "--backend", options.backend]
    sample = list(cases(np.random.default_rng(options.seed)))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        failures = [wrong for wrong in pool.map(lambda case: run(command, case), sample) if wrong]
    for failure in failures:
        print(failure, file=sys.stderr)
    version = ".".join(map(str, gb.ss.about["library_version"]))
    print(
        f"{options.backend}: {len(sample) - len(failures)} of {len(sample)} cases agree with SuiteSparse {version}"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
