#!/usr/bin/env python3
"""Draws our times beside the peers', from the JSON of peers.py, whole_job.py or `bench --json`.

Needs `pip install matplotlib`.
"""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, NullLocator

from peer.command import Json, short

OURS = "warpblas"
# Mid tones on no background, which show on light and dark pages.
INK = "#7a828c"
COLOURS = ["#e8710a", "#4285d6", "#2e9e6b", "#a068d0", "#b39a2a", "#d15b82", "#2aa3b3"]
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": OURS,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "sans-serif"],
    "font.size": 9,
    "savefig.transparent": True,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
}


class Bar(NamedTuple):
    who: str
    milliseconds: float
    label: str


def bars_of(row: Json) -> list[Bar]:
    """Ours, and then the peers that ran and were not found to differ, fastest first."""
    ours = row["milliseconds"]
    bars = []
    for peer in row["peers"]:
        time = peer.get("milliseconds") or peer.get("more_than_milliseconds")
        if time and peer.get("agrees") is not False:
            over = "" if "milliseconds" in peer else "> "
            label = f"{over}{short(time)}  ({over}{short(time / ours)}×)"
            bars.append(Bar(peer["peer"], time, label))
    return [Bar(OURS, ours, short(ours)), *sorted(bars, key=lambda bar: bar.milliseconds)]


def merged(reports: list[Json]) -> dict[str, list[Bar]]:
    """Rows of one name pool their peers, and keep the first of our times."""
    rows: dict[str, Json] = {}
    for row in (row for report in reports for row in report["rows"]):
        earlier = rows.get(row["name"], {})
        peers = earlier.get("peers", []) + row.get("peers", [])
        rows[row["name"]] = {**row, **earlier, "peers": peers}
    return {name: bars_of(row) for name, row in rows.items() if "milliseconds" in row}


def draw(groups: dict[str, list[Bar]], device: str | None) -> Figure:
    bars = [bar for group in groups.values() for bar in group]
    names = dict.fromkeys(bar.who for bar in bars)
    colours = {who: COLOURS[index % len(COLOURS)] for index, who in enumerate(names)}
    gap = 0.8
    figure = Figure((8.5, 1.1 + 0.165 * (len(bars) + gap * len(groups))), layout="constrained")
    axes = figure.subplots()
    times = [bar.milliseconds for bar in bars]
    axes.set(xscale="log", xlim=(min(times) / 3, max(times) * 12))

    top = 0.0
    middles = []
    for group in groups.values():
        for at, bar in enumerate(group):
            axes.barh(top + at, bar.milliseconds, 0.86, color=colours[bar.who])
            weight = "bold" if bar.who == OURS else "normal"
            axes.text(bar.milliseconds * 1.08, top + at, bar.label, va="center", weight=weight)
        middles.append(top + (len(group) - 1) / 2)
        top += len(group) + gap

    axes.set_ylim(top - gap, -1)
    axes.set_yticks(middles, list(groups))
    where = f" on {device}" if device else ""
    axes.set_xlabel(f"Milliseconds{where}, log scale; shorter is faster")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.tick_params(length=0)
    axes.grid(axis="x", color=INK, alpha=0.25)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
    keys = [Patch(color=colour, label=who) for who, colour in colours.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, metavar="JSON")
    default = Path(__file__).parents[1] / "docs/performance.svg"
    parser.add_argument("-o", "--output", type=Path, default=default, help="an .svg or .png file")
    options = parser.parse_args()
    try:
        reports = [json.loads(path.read_text()) for path in options.results]
        groups = merged(reports)
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the results: {error}")
    if not groups:
        parser.error("the results hold no time of ours")
    with matplotlib.rc_context(STYLE):
        draw(groups, reports[0].get("device")).savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
