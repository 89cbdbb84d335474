"""Runs the Python examples of the release in a folder on the installed package."""

import ast
import doctest
import io
import os
import re
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import scipy
import warpblas as wb

FRIENDS = "source,target\nann,bob\nbob,cy\ncy,ann\ncy,di\n"


def run_manual(release: Path) -> None:
    """Runs the examples in order, since each may use the names of those before it."""
    names: dict[str, Any] = {}
    count = 0
    for page in [release / "README.md", *sorted(release.glob("docs/*.md"))]:
        for example in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
            with redirect_stdout(io.StringIO()):
                exec(compile(example, f"an example in {page.name}", "exec"), names)  # noqa: S102
            count += 1
    assert names["G"].triangles() == 1
    print(f"{count} examples of the release's manual ran")


def run_docstrings(release: Path) -> None:
    """Reads the docstrings from the source, so that none of the release's own code runs."""
    runner = doctest.DocTestRunner()
    for path in sorted(release.glob("python/warpblas/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                text = ast.get_docstring(node) or ""
                name = getattr(node, "name", path.stem)
                names = {"wb": wb, "np": np, "scipy": scipy}
                runner.run(doctest.DocTestParser().get_doctest(text, names, name, str(path), None))
    failed, tried = runner.summarize()
    if failed or not tried:
        sys.exit(f"{failed} of the {tried} examples in the release's docstrings failed")
    print(f"{tried} examples in the release's docstrings passed")


def main() -> None:
    release = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("friends.csv").write_text(FRIENDS)
        run_manual(release)
        run_docstrings(release)


if __name__ == "__main__":
    main()
