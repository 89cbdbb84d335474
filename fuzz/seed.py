#!/usr/bin/env python3
"""Fills the fuzzers' corpora with the inputs that the tests spell out, and with tables."""

import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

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


def documents() -> Iterator[bytes]:
    key = "<key id='w' for='edge' attr.name='weight'><default>2</default></key>"
    edge = "<edge source='a' target='&#98;' directed='true'><data key='w'>1.5</data></edge>"
    for body in (f"<node id='c'/>{edge}", f"<node id='c'><graph>{edge}</graph></node>"):
        graph = f"<graph edgedefault='undirected'>{body}</graph>"
        yield f"<?xml version='1.0' encoding='latin1'?><graphml>{key}{graph}</graphml>".encode()


def tables() -> Iterator[bytes]:
    table = pa.table({"src": [1, 2, 2], "dst": ["a", "ab", "1"], "weight": [0.5, None, 2]})
    deltas = {"src": "DELTA_BINARY_PACKED", "dst": "DELTA_BYTE_ARRAY"}
    for codec in ("none", "snappy", "gzip", "zstd", "lz4"):
        for version, encodings in (("1.0", None), ("2.0", deltas)):
            file = io.BytesIO()
            pq.write_table(
                table,
                file,
                row_group_size=2,
                compression=codec,
                data_page_version=version,
                use_dictionary=encodings is None,
                column_encoding=encodings,
                store_schema=False,
            )
            yield file.getvalue()


def main() -> None:
    for target, tests in TESTS.items():
        corpus = FUZZ / "corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        seeds = [*documents(), *tables()] if target == "graph" else []
        for test in tests:
            seeds += inputs((FUZZ.parent / "tests" / "io" / f"{test}.rs").read_text())
        for seed in seeds:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
