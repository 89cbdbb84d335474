#!/usr/bin/env python3
"""Fills the fuzzers' corpora with the inputs that the tests spell out, and with tables."""

import hashlib
import io
import re
import struct
from collections.abc import Iterable, Iterator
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


def serialized() -> Iterator[bytes]:
    """Matrices of three entries in two rows. The target adds the checksum."""
    for name, size in ((b"bool", 1), (b"i16", 2), (b"f64", 8), (b"", 3)):
        for values in (1, 3):
            header = struct.pack("<8s2I8s2I3Q", b"warpblas", 1, size, name, 5, 7, 2, 3, values)
            yield header + struct.pack("<7I", 1, 4, 2, 1, 0, 6, 2) + bytes(range(size * values))


def store(target: str, seeds: Iterable[bytes]) -> None:
    corpus = FUZZ / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def main() -> None:
    store("serialized", serialized())
    for target, tests in TESTS.items():
        seeds = [*documents(), *tables()] if target == "graph" else []
        for test in tests:
            seeds += inputs((FUZZ.parent / "tests" / "io" / f"{test}.rs").read_text())
        store(target, seeds)


if __name__ == "__main__":
    main()
