"""A graph's report, as a notebook shows it."""

from dataclasses import dataclass
from html import escape

_FRAME_STYLE = "width: 100%; height: 820px; border: 1px solid #dfe3e9; resize: vertical"


@dataclass(frozen=True, repr=False)
class Report:
    """What `Graph.report` gives. A notebook shows it as a page.

    `html` is the whole document, and `summary` has the keys of `warpblas report --json`.
    """

    html: str
    summary: dict[str, float]

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and the notebook's apart."""
        page = escape(self.html)
        return f'<iframe title="Report" sandbox style="{_FRAME_STYLE}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return f"<Report on {self.summary['vertices']} vertices; a notebook shows it>"
