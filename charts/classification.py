"""Bars by class."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from charts import theme
from core.labels.result import Classification

MOST_BARS = 30


def class_bars(
    results: Mapping[str, Classification], measure: str, order: Sequence[str]
) -> go.Figure:
    """One measure by class, for the first system's weakest classes if there are many.

    `order` is all systems' names, which fixes their colours.
    """
    first = next(iter(results.values())).per_class
    weakest = set(sorted(first, key=lambda name: getattr(first[name], measure))[:MOST_BARS])
    classes = [name for name in first if name in weakest]
    made = theme.figure(
        90 + len(classes) * (10 + 18 * len(results)),
        xaxis={"range": [0, 1.14], "tickformat": ".0%", "dtick": 0.25, "fixedrange": True},
        yaxis={**theme.labelled_axis(classes), "autorange": "reversed", "showgrid": False},
        showlegend=len(results) > 1,
        bargap=0.25,
        dragmode=False,
    )
    for place, (name, result) in enumerate(results.items()):
        tables = result.per_class
        made.add_bar(
            x=[getattr(tables[label], measure) if label in tables else None for label in classes],
            y=list(range(len(classes))),
            orientation="h",
            name=theme.legend_name(name, order),
            marker={
                "color": theme.colour(order.index(name)),
                "pattern": {"shape": "/" * (place % 2), "solidity": 0.15, "fillmode": "overlay"},
            },
            texttemplate="%{x:.1%}",
            textposition="outside",
            cliponaxis=False,
            customdata=[theme.plain(label, 80) for label in classes],
            hovertemplate="%{customdata}: %{x:.2%}",
        )
    return made
