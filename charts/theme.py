"""The one look of every chart, and the one way that users' text enters a chart."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from charts.names import abridged_apart
from core.wording import shortened

# Mid tones after Okabe and Ito and Paul Tol: apart for colour-blind readers, on white and black.
_COLOURS = (
    "#2f86d0", "#e08a00", "#00a17a", "#cc6699", "#8672d8",
    "#d5531f", "#3fb0c9", "#99993a", "#a8704f", "#7f8b99",
)  # fmt: skip
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "triangle-down", "star")
_DASHES = ("solid", "dash", "dot", "dashdot")
_TITLE_ROOM, _LEGEND_ROOM, _TOOLBAR_ROOM, _LINE_ROOM = 36, 42, 28, 16

GOOD = "#00a17a"
BAD = "#d5531f"
ACCENT = "#2f86d0"
NEUTRAL = "#8a919c"
FAINT = "rgba(138, 145, 156, 0.25)"
SHADES = [[0.0, "rgba(47, 134, 208, 0.04)"], [1.0, "rgba(47, 134, 208, 0.5)"]]
"""A heatmap's scale. It is translucent, so the page's own text colour reads on every cell."""

CONFIG: dict[str, Any] = {
    "displaylogo": False,
    "responsive": True,
    "toImageButtonOptions": {"format": "svg", "filename": "scoreglass"},
    "modeBarButtons": [["toImage", "resetViews"]],
}
"""The toolbar: download as SVG, and undo a zoom."""


def colour(index: int) -> str:
    """The colour of the system (or class) at this place in the order given."""
    return _COLOURS[index % len(_COLOURS)]


def symbol(index: int) -> str:
    """Its marker, so that colour is never the only signal."""
    return _SYMBOLS[index % len(_SYMBOLS)]


def dash(index: int) -> str:
    """Its line style."""
    return _DASHES[index % len(_DASHES)]


def translucent(solid: str, opacity: float) -> str:
    """A '#rrggbb' colour, seen through."""
    red, green, blue = bytes.fromhex(solid[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def plain(text: str, most: int = 40) -> str:
    """A user's text, shortened, with nothing left that Plotly would read as markup."""
    escaped = html.escape(shortened(text, most), quote=False)
    return escaped.replace("%", "&#37;").replace("$", "&#36;")


def legend_name(name: str, order: Sequence[str]) -> str:
    """A system's name for a legend, told apart from the others in `order`."""
    return plain(abridged_apart(order, 40)[order.index(name)], 50)


def labelled_axis(labels: Sequence[str], most: int = 22) -> dict[str, Any]:
    """An axis with users' labels at 0, 1, 2 and so on.

    Plot by position: labels such as `1` and `01`, or two that shorten alike, then stay apart.
    """
    ticks = [plain(label, len(label)) for label in abridged_apart(labels, most)]
    return {"tickmode": "array", "tickvals": list(range(len(ticks))), "ticktext": ticks}


def figure(height: int = 340, **layout: Any) -> go.Figure:
    """An empty figure. Its title belongs to the page, where it can wrap."""
    axis = {"automargin": True, "gridcolor": FAINT, "linecolor": FAINT, "zeroline": False}
    look = {
        "template": {"layout": {"xaxis": axis, "yaxis": axis}},
        "height": height,
        "colorway": _COLOURS,
        "margin": _margins(layout),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": {"text": ""}},
        "hoverlabel": {"namelength": -1},
    }
    made = go.Figure(layout=look)
    return made.update_layout(**layout) if layout else made


def _margins(layout: Mapping[str, Any]) -> dict[str, int]:
    """The room that the axes will likely need. Where it falls short, Plotly draws all anew."""
    across, up = layout.get("xaxis", {}), layout.get("yaxis", {})
    above = _LEGEND_ROOM if layout.get("showlegend", True) else _TOOLBAR_ROOM
    slanted = round(0.7 * _tick_width(across)) if across.get("tickangle") else 0
    left = 26 + _tick_width(up) + _TITLE_ROOM * bool(up.get("title"))
    ticks = 37 + slanted + _TITLE_ROOM * bool(across.get("title"))
    texts = (*across.get("ticktext", ()), str(across.get("title")))
    ticks += _LINE_ROOM * max(text.count("<br>") for text in texts)
    top, bottom = (ticks + 2, 8) if across.get("side") == "top" else (above, ticks)
    return {"l": left, "r": max(18, slanted), "t": top, "b": bottom}


def _tick_width(axis: Mapping[str, Any]) -> int:
    letters = max((len(html.unescape(tick)) for tick in axis.get("ticktext", ())), default=4)
    return round(6.5 * letters)
