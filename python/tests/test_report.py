"""`Graph.report`, as an HTML parser reads it."""

import subprocess
import sys
from html.parser import HTMLParser

import pytest
import warpblas as wb

SOURCES = [0, 1, 2, 2, 3, 4, 5]
TARGETS = [1, 2, 0, 3, 4, 5, 3]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.texts = []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


def barbell(names="abcdef"):
    return wb.Graph.from_edges([names[it] for it in SOURCES], [names[it] for it in TARGETS])


def test_the_summary_is_that_of_stats_and_communities(engine):
    G = barbell()
    expected = G.stats() | {"communities": 2, "modularity": 5 / 14}
    assert G.report().summary == pytest.approx(expected)


def test_the_file_is_the_page_that_the_command_writes(tmp_path):
    path = tmp_path / "g.csv"
    path.write_text("from,to,weight\na,b,1\nb,c,2\nc,a,1\nc,d,0.5\n")
    report = wb.Graph.read(path).report(tmp_path / "g.html", title="g.csv", resolution=2, seed=7)
    assert (tmp_path / "g.html").read_text("utf-8") == report.html
    flags = ["--resolution", "2", "--seed", "7", "-o", "-"]
    command = [sys.executable, "-m", "warpblas", "report", path, *flags]
    assert subprocess.run(command, capture_output=True, check=True).stdout.decode() == report.html


def test_a_notebook_gets_one_frame_and_none_of_its_styles():
    report = barbell(['"a"', "b's", "</iframe>", "&amp;", "e", "f"]).report()
    shown = Parsed(report._repr_html_())
    [(tag, attributes)] = shown.tags
    assert (tag, shown.texts) == ("iframe", [])
    assert attributes["srcdoc"] == report.html
    assert attributes["sandbox"] is None
    assert len(repr(report)) < 80


def test_names_stay_text():
    names = ["<script>x</script>", "</svg><b>", '" onload="x', "&lt;", "東京", "</title><!--"]
    page = Parsed(barbell(names).report(title=names[5]).html)
    assert set(names) <= set(page.texts)
    plain = Parsed(barbell().report().html)
    assert {(tag, *it) for tag, it in page.tags} == {(tag, *it) for tag, it in plain.tags}


def test_a_long_name_keeps_both_ends_and_a_control_character_shows():
    texts = Parsed(barbell(["a" * 10**6 + "z", "two\nlines", *"cdef"]).report().html).texts
    assert "a" * 32 + "…" + "a" * 30 + "z" in texts
    assert "two\\nlines" in texts


def test_a_wrong_call_writes_nothing(tmp_path):
    with pytest.raises(ValueError, match=r"name a \.html file"):
        barbell().report(tmp_path / "g.pdf")
    with pytest.raises(ValueError, match="resolution"):
        barbell().report(tmp_path / "g.html", resolution=-1)
    with pytest.raises(ValueError, match="negative"):
        wb.Graph.from_edges([0], [1], weights=[-1]).report(tmp_path / "g.html")
    assert not list(tmp_path.iterdir())


def test_a_fault_of_the_declared_weights_names_the_argument(tmp_path):
    path = tmp_path / "g.csv"
    path.write_text("from,to,weight\na,b,1\nb,c,\n")
    with pytest.raises(ValueError, match="weights=False"):
        wb.Graph.read(path).report()
    assert wb.Graph.read(path, weights=False).report().summary["edges"] == 2
