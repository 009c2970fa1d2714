"""A chart with its title and a note on how to read it."""

from dataclasses import dataclass

import plotly.graph_objects as go


@dataclass(frozen=True)
class Picture:
    """A chart as it is shown, on a page or in a report."""

    figure: go.Figure
    title: str
    note: str


@dataclass(frozen=True)
class Drawing:
    """A picture that is already SVG, with users' text escaped."""

    svg: str
    title: str
    note: str
