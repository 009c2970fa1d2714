"""Pictures of a cross-entropy: the loss curve, loss by class and by position, and calibration."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from charts import theme
from core.probabilities.breakdown import GroupLosses, LossPoints
from core.probabilities.calibration import Calibration
from core.probabilities.forecast import negative_log_likelihood

_CURVE = np.concatenate([np.geomspace(1e-16, 0.01, 60), np.linspace(0.0125, 1, 160)])
MOST_CLASSES = 20


def loss_curve(points: LossPoints, positive: str | None) -> go.Figure:
    """−ln ŷ with the rows on it and, for two classes, −ln(1 − ŷ) as well."""
    finite = points.losses[np.isfinite(points.losses)]
    top = max(5.0, min(finite.max(initial=0), 36) * 1.08)
    subject = "the true class" if positive is None else theme.plain(positive, 20)
    figure = theme.figure(
        380,
        xaxis={"title": f"ŷ, the probability given to {subject}", "range": [-0.02, 1.02]},
        yaxis={"title": "Loss (nats)", "range": [-0.03 * top, top]},
    )
    sides = [(True, "−ln ŷ", _CURVE, theme.BAD)]
    if positive is not None:
        sides = [
            (True, f"y = 1 ({subject}): −ln ŷ", _CURVE, theme.BAD),
            (False, "y = 0: −ln(1 − ŷ)", 1 - _CURVE, theme.NEUTRAL),
        ]
    for index, (side, name, along, colour) in enumerate(sides):
        line = {"color": colour, "dash": theme.dash(index), "width": 1.5}
        figure.add_scatter(
            x=along, y=negative_log_likelihood(_CURVE), name=name, line=line, hoverinfo="skip"
        )
        own = points.is_positive == side
        figure.add_scatter(
            x=points.given[own],
            y=np.minimum(points.losses[own], top * 0.99),
            customdata=[f"{loss:.4f}".replace("inf", "∞") for loss in points.losses[own]],
            mode="markers",
            marker={"color": colour, "symbol": theme.symbol(index), "size": 8, "opacity": 0.6},
            showlegend=False,
            hovertemplate="ŷ = %{x:.4f}<br>loss %{customdata}<extra></extra>",
        )
    return figure


def marked(curve: go.Figure, probability: float) -> go.Figure:
    """The loss curve with a line at one probability."""
    line = {"color": theme.ACCENT, "width": 2}
    at = {"x0": probability, "x1": probability, "y0": 0, "y1": 1, "yref": "paper"}
    return curve.add_shape(type="line", line=line, **at)


def loss_by_class(
    losses: Mapping[str, GroupLosses], classes: Sequence[str], systems: Sequence[str]
) -> go.Figure:
    """Each system's mean loss on each true class, for the classes that cost the first one most."""
    first = next(iter(losses.values()))
    order = np.argsort(-first.means, kind="stable")[:MOST_CLASSES]
    labels = [classes[group] for group in first.groups[order]]
    figure = theme.figure(
        110 + 26 * len(order),
        xaxis={"title": "Mean loss (nats)", "rangemode": "tozero"},
        yaxis={**theme.labelled_axis(labels), "range": [len(order) - 0.5, -0.5]},
    )
    for name, found in losses.items():
        figure.add_scatter(
            x=found.means[order],
            y=np.arange(len(order)),
            customdata=found.sizes[order],
            mode="markers",
            hovertemplate="%{x:.4f} nats over %{customdata:,} rows",
            **_look(name, systems, 11),
        )
    return figure


def loss_by_position(losses: Mapping[str, GroupLosses], systems: Sequence[str]) -> go.Figure:
    """Each system's mean loss at each place in a sequence."""
    longest = max(len(found.groups) for found in losses.values())
    figure = theme.figure(
        xaxis={"title": "Position in the sequence", "dtick": 1 if longest <= 20 else None},
        yaxis={"title": "Mean loss (nats)", "rangemode": "tozero"},
    )
    for name, found in losses.items():
        figure.add_scatter(
            x=found.groups + 1,
            y=found.means,
            customdata=found.sizes,
            mode="lines+markers" if longest <= 100 else "lines",
            hovertemplate="Position %{x}: %{y:.4f} nats over %{customdata:,} sequences",
            **_look(name, systems, 8),
        )
    return figure


def reliability_diagram(
    calibrations: Mapping[str, Calibration], systems: Sequence[str]
) -> go.Figure:
    """How often things came true against how likely they were said to be. Big bins draw big."""
    axis = {"range": [-0.04, 1.04], "tickformat": ".0%"}
    figure = theme.figure(
        380,
        xaxis={"title": "Probability stated", **axis},
        yaxis={"title": "How often it came true", **axis},
    )
    honest = {"color": theme.NEUTRAL, "dash": "dot", "width": 1}
    figure.add_scatter(
        x=[0, 1], y=[0, 1], mode="lines", line=honest, name="Perfect", hoverinfo="skip"
    )
    for name, found in calibrations.items():
        figure.add_scatter(
            x=found.stated,
            y=found.observed,
            customdata=found.sizes,
            mode="lines+markers",
            hovertemplate="Said %{x:.0%}, came true %{y:.0%}, in %{customdata:,} rows",
            **_look(name, systems, 6 + 16 * np.sqrt(found.sizes / found.sizes.sum())),
        )
    return figure


def _look(name: str, systems: Sequence[str], size: object) -> dict[str, object]:
    index = systems.index(name)
    return {
        "name": theme.legend_name(name, systems),
        "showlegend": True,
        "line": {"color": theme.colour(index), "dash": theme.dash(index), "width": 1.5},
        "marker": {"color": theme.colour(index), "symbol": theme.symbol(index), "size": size},
    }
