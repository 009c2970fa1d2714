"""Systems' shares of right answers, by each way of finding the answer in a reply."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from charts import theme


def way_bars(
    ways: Sequence[str], shares: Mapping[str, Sequence[float | None]], order: Sequence[str]
) -> go.Figure:
    """A group of bars for each way. `order` is all systems' names, which fixes their colours."""
    made = theme.figure(
        90 + len(ways) * (10 + 18 * len(shares)),
        xaxis={"range": [0, 1.14], "tickformat": ".0%", "dtick": 0.25},
        yaxis={**theme.labelled_axis(ways, 30), "autorange": "reversed", "showgrid": False},
        showlegend=len(shares) > 1,
    )
    for name, own in shares.items():
        made.add_bar(
            x=list(own),
            y=list(range(len(ways))),
            orientation="h",
            name=theme.legend_name(name, order),
            marker_color=theme.colour(order.index(name)),
            texttemplate="%{x:.1%}",
            textposition="outside",
            hoverinfo="skip",
        )
    return made
