"""The two curves that a threshold moves along."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from charts import theme
from core.arrays import Floats
from core.probabilities.thresholds import OperatingPoint, ThresholdCurve

_MOST_POINTS = 600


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
