"""Runs the `warpblas` command, and prints and saves what a comparison finds."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# A row is flagged if we take this many times as long as a peer.
TOO_SLOW = 1.5


def common_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser with the flags that all comparisons take."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--backend", default="gpu", choices=["gpu", "cpu"], help="ours")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="keep the inputs in this folder")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write JSON here")
    return parser


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """The same, for a comparison that times the command."""
    parser = common_parser(description)
    built = Path(__file__).parents[2] / "target/release/warpblas"
    parser.add_argument("--warpblas", type=Path, default=built, help="the command to time")
    return parser


def warpblas(options: argparse.Namespace, *arguments: str) -> Json:
    """What the command prints with --json. If it fails, so does the script."""
    if not options.warpblas.is_file():
        sys.exit(f"error: there is no {options.warpblas}; build it, or pass --warpblas")
    command = [str(options.warpblas.resolve()), *arguments, "--json", "--backend", options.backend]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"error: `{' '.join(command)}` ended with status {done.returncode}")
    summary: Json = json.loads(done.stdout)
    return summary


def short(number: float) -> str:
    """Three figures or more, with no exponent."""
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}"


class Report:
    """A Markdown table and a JSON file, both complete after each row in case the run is cut short.

    A row has `name`, `milliseconds` and `peers`. A peer has `peer`, and either `milliseconds` and
    `agrees`, or `more_than_milliseconds`, or the reason that it was `not_run`. `agrees` is None if
    the answers are free to differ, and a `remark` may say more of them. In place of its time, a row
    or a peer may have the error with which it `failed`.
    """

    def __init__(self, about: Json, output: Path | None) -> None:
        self.about = about
        self.output = output
        self.rows: list[Json] = []
        print("| Work | warpblas, ms | Peer | Peer, ms | Peer ÷ warpblas | Answers |")
        print("|---|--:|---|--:|--:|---|", flush=True)

    def add(self, row: Json) -> None:
        self.rows.append(row)
        for cells in lines_of(row):
            print(f"| `{row['name']}` | {' | '.join(cells)} |", flush=True)
        if self.output:
            self.output.write_text(json.dumps({**self.about, "rows": self.rows}, indent=1) + "\n")

    def exit_status(self) -> int:
        runs = (run for row in self.rows for run in (row, *row["peers"]))
        return int(any("failed" in run or run.get("agrees") is False for run in runs))


def lines_of(row: Json) -> list[list[str]]:
    if "failed" in row:
        return [["", "", "", "", f"FAILED: {row['failed']}"]]
    ours = row["milliseconds"]
    peers = [cells_of(peer, ours) for peer in row["peers"]] or [[""] * 4]
    return [[short(ours), *cells] for cells in peers]


def cells_of(peer: Json, ours: float) -> list[str]:
    if "failed" in peer:
        return [peer["peer"], "", "", f"FAILED: {peer['failed']}"]
    if "not_run" in peer:
        return [peer["peer"], "", "", f"not run: {peer['not_run']}"]
    if limit := peer.get("more_than_milliseconds"):
        ratio = short(limit / ours)
        return [peer["peer"], f"more than {short(limit)}", f"more than {ratio}", "not compared"]
    if peer["agrees"] is None:
        verdict = "not compared"
    else:
        verdict = "agree" if peer["agrees"] else f"DIFFER: the peer has {peer['answer']}"
    if "remark" in peer:
        verdict += f"; {peer['remark']}"
    if ours > TOO_SLOW * peer["milliseconds"]:
        verdict += "; SLOWER"
    return [peer["peer"], short(peer["milliseconds"]), short(peer["milliseconds"] / ours), verdict]
