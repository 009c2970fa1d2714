"""Pictures of a threshold: the rows along their score, and the two curves that it moves along."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from charts import theme
from core.arrays import Floats
from core.probabilities.thresholds import OperatingPoint, ThresholdCurve

_BARS = 50
_MOST_POINTS = 600


def span(curve: ThresholdCurve) -> float:
    """Where the axis and the slider end: 1, or a lower power of ten if no row lies past it."""
    highest = max(float(curve.thresholds.max()), 1e-9)
    return min(1.0, 10.0 ** math.ceil(math.log10(highest)))


def score_spread(curve: ThresholdCurve, threshold: float, positive: str, rest: str) -> go.Figure:
    """The positive rows above the axis and the others below it, with the threshold between."""
    end = span(curve)
    edges = np.arange(_BARS + 1) / _BARS * end
    above, below = curve.histogram(edges)
    tallest = max(above.max(), below.max())
    ticks = [tick for tick in (1, 10, 100, 10**3, 10**4, 10**5, 10**6) if tick <= tallest]
    ticks = ticks[-4:]
    heights = _height(np.array(ticks, float))
    figure = theme.figure(
        300,
        barmode="overlay",
        bargap=0.1,
        xaxis={
            "title": f"Probability given to {theme.plain(positive, 20)}",
            "range": [-0.01 * end, 1.01 * end],
            "exponentformat": "none",
        },
        yaxis={
            "title": "Rows (log scale)",
            "tickvals": [*heights, *-heights],
            "ticktext": [f"{tick:,}" for tick in ticks] * 2,
            "zeroline": True,
            "zerolinecolor": theme.NEUTRAL,
        },
    )
    for name, counts, sign, colour in (
        (f"▲ Truly {theme.plain(positive, 20)}", above, 1, theme.BAD),
        (f"▼ Truly {theme.plain(rest, 24)}", below, -1, theme.NEUTRAL),
    ):
        figure.add_bar(
            x=edges[:-1] + edges[1] / 2,
            y=sign * _height(counts.astype(float)),
            customdata=counts,
            name=name,
            marker_color=colour,
            hovertemplate="%{customdata:,} rows near %{x:.2~g}",
        )
    tall = {"x0": threshold, "y0": 0, "y1": 1, "yref": "paper"}
    shade = theme.translucent(theme.ACCENT, 0.1)
    figure.add_shape(
        type="rect", x1=1.01 * end, fillcolor=shade, line_width=0, layer="below", **tall
    )
    figure.add_shape(type="line", x1=threshold, line={"color": theme.ACCENT, "width": 2}, **tall)
    where = {"x": threshold, "y": 1, "yref": "paper", "xanchor": "left", "yanchor": "top"}
    return figure.add_annotation(text="flagged →", showarrow=False, **where)


def precision_recall(
    curves: Mapping[str, ThresholdCurve], systems: Sequence[str], point: OperatingPoint
) -> go.Figure:
    """Each system's precision against its recall, over what guessing would give."""
    first = next(iter(curves.values()))
    figure = _square("Recall", "Precision", [first.at(-np.inf).precision] * 2)
    for name, curve in curves.items():
        places = curve.outline(_MOST_POINTS)
        along = np.append(curve.recall[places], 0), curve.precision[[*places, places[-1]]]
        _add_curve(figure, name, systems, along, curve.thresholds[places], "hv")
    return _ringed(figure, point.recall, point.precision)


def roc(
    curves: Mapping[str, ThresholdCurve], systems: Sequence[str], point: OperatingPoint
) -> go.Figure:
    """Each system's recall against its false alarms."""
    figure = _square("False alarms among the other rows", "Recall", [0, 1])
    for name, curve in curves.items():
        places = curve.outline(_MOST_POINTS)
        along = np.append(curve.false_positive_rate[places], 0), np.append(curve.recall[places], 0)
        _add_curve(figure, name, systems, along, curve.thresholds[places], "linear")
    return _ringed(figure, point.false_positive_rate, point.recall)


def _height(counts: Floats) -> Floats:
    """A scale on which one row is still seen beside a hundred thousand."""
    return np.log1p(counts)


def _square(across: str, up: str, guessing: Sequence[float]) -> go.Figure:
    axis = {"range": [-0.03, 1.03], "tickformat": ".0%"}
    figure = theme.figure(xaxis={"title": across, **axis}, yaxis={"title": up, **axis})
    line = {"color": theme.NEUTRAL, "dash": "dot", "width": 1}
    return figure.add_scatter(
        x=[0, 1], y=guessing, mode="lines", line=line, name="Guessing", hoverinfo="skip"
    )


def _add_curve(
    figure: go.Figure,
    name: str,
    systems: Sequence[str],
    along: tuple[Floats, Floats],
    thresholds: Floats,
    shape: str,
) -> None:
    index = systems.index(name)
    figure.add_scatter(
        x=along[0],
        y=along[1],
        customdata=np.append(thresholds, 1),
        name=theme.legend_name(name, systems),
        mode="lines",
        line={"color": theme.colour(index), "dash": theme.dash(index), "shape": shape},
        hovertemplate="(%{x:.1%}, %{y:.1%}) at threshold %{customdata:.4f}",
    )


def _ringed(figure: go.Figure, across: float, up: float) -> go.Figure:
    ring = {"symbol": "circle-open", "size": 14, "color": theme.BAD, "line": {"width": 3}}
    return figure.add_scatter(
        x=[across], y=[up], mode="markers", marker=ring, showlegend=False, hoverinfo="skip"
    )
