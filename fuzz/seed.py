#!/usr/bin/env python3
"""Fills the fuzzers' corpora with the inputs that the readers' tests spell out."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
STRING = re.compile(r'r#"(.*?)"#|"((?:[^"\\\n]|\\.)*)"')
TESTS = {"graph": ["dimacs", "edge_list", "id_columns"], "matrix": ["limits", "market"]}


def inputs(source: str) -> Iterator[bytes]:
    for raw, escaped in STRING.findall(source):
        if raw:
            yield raw.encode()
        elif "\\n" in escaped:
            escaped = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), escaped)
            yield escaped.encode().decode("unicode_escape").encode("latin-1")


def main() -> None:
    for target, tests in TESTS.items():
        corpus = FUZZ / "corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        for test in tests:
            for seed in inputs((FUZZ.parent / "tests" / "io" / f"{test}.rs").read_text()):
                (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
