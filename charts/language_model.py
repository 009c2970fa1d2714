"""Charts of a language model: its table, its surprise, its guesses and its overfitting."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from charts import theme
from core.arrays import Floats
from core.language_model.grid import BigramGrid
from core.language_model.sweeps import Sweep
from core.metric import written

MOST_BARS = 60
_MOST_WRITTEN_COLUMNS = 12
"""Beyond this, the cells are too narrow for their numbers, which show on hovering."""


def heatmap(grid: BigramGrid, values: Floats, quantity: str) -> go.Figure:
    """Counts or probabilities by context and next word, with the sentence's cells framed."""
    where = [
        [f"{theme.plain(context)} → {theme.plain(word)}" for word in grid.words]
        for context in grid.contexts
    ]
    height, width = values.shape
    figure = theme.figure(
        110 + 32 * height,
        xaxis=theme.labelled_axis(grid.words, 12)
        | {"side": "top", "title": "Next word", "showgrid": False, "range": [-0.5, width - 0.5]},
        yaxis=theme.labelled_axis(grid.contexts)
        | {"title": "After", "showgrid": False, "range": [height - 0.5, -0.5]},
    )
    figure.add_heatmap(
        z=values,
        zmin=0,
        zmax=max(float(values.max()), 1e-300),
        customdata=where,
        hovertemplate=f"%{{customdata}}<br>{quantity}: %{{z:,.4~g}}<extra></extra>",
        colorscale=theme.SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    if width <= _MOST_WRITTEN_COLUMNS:
        # A heatmap's own labels ignore the theme's text colour, and vanish on a dark page.
        rows, columns = np.indices(values.shape).reshape(2, -1)
        labels = [_cell(value) for value in values.ravel()]
        figure.add_scatter(x=columns, y=rows, text=labels, mode="text", hoverinfo="skip")
    frame = {"type": "rect", "line": {"color": theme.colour(1), "width": 3}}
    shapes = [
        frame | {"x0": column - 0.47, "x1": column + 0.47, "y0": row - 0.45, "y1": row + 0.45}
        for row, column in dict.fromkeys(grid.path)
    ]
    return figure.update_layout(shapes=shapes)


def _cell(value: float) -> str:
    if value >= 1 or not value:
        return f"{value:,.6g}"
    return f"{value:.2g}" if value >= 0.001 else f"{value:.0e}".replace("e-0", "e-")


def surprisal_bars(tokens: Sequence[str], nats: Floats, colour: str) -> go.Figure:
    """Each token's surprise in bits. An impossible token's bar is hatched and marked ∞."""
    tokens, bits = tokens[:MOST_BARS], nats[:MOST_BARS] / math.log(2)
    infinite = np.isinf(bits)
    top = 1.25 * max(float(bits[~infinite].max(initial=0)), 1)
    figure = theme.figure(
        260, xaxis=theme.labelled_axis(tokens, 14), yaxis={"title": "Surprise (bits)"}
    )
    return figure.add_bar(
        y=np.where(infinite, top, bits),
        text=["∞" if endless else "" for endless in infinite],
        textposition="outside",
        cliponaxis=False,
        marker={
            "color": [theme.BAD if endless else colour for endless in infinite],
            "pattern": {"shape": ["/" if endless else "" for endless in infinite]},
        },
        hovertext=[
            f"{theme.plain(token)}<br>{written(value)} bits, probability {2**-value:.3g}"
            for token, value in zip(tokens, bits.tolist(), strict=True)
        ],
        hoverinfo="text",
    )


def next_word_bars(words: Mapping[str, float], colour: str) -> go.Figure:
    """The likeliest next words, likeliest on top."""
    figure = theme.figure(
        70 + 26 * len(words),
        xaxis={"tickformat": ".3~%", "range": [0, 1.2 * max(words.values())]},
        yaxis=theme.labelled_axis(list(words)) | {"autorange": "reversed", "showgrid": False},
    )
    return figure.add_bar(
        x=list(words.values()),
        orientation="h",
        marker_color=colour,
        texttemplate="%{x:.3~p}",
        textposition="outside",
        hoverinfo="skip",
    )


def sweep_lines(sweep: Sweep) -> go.Figure:
    """Perplexity on both texts against one setting, with the best held-out value ringed."""
    ticks = {"tickvals": sweep.values, "ticktext": [f"{value:g}" for value in sweep.values]}
    scale = "log" if sweep.setting == "k" else "linear"
    figure = theme.figure(
        320,
        xaxis={"title": sweep.setting, "type": scale, **ticks},
        yaxis={"title": "Perplexity", "type": "log", "minorloglabels": "complete", "dtick": "D2"},
    )
    curves = {"Text to score": sweep.held_out, "Training text": sweep.training}
    for number, (name, values) in enumerate(curves.items()):
        figure.add_scatter(
            x=sweep.values,
            y=[value if math.isfinite(value) else None for value in values],
            name=name,
            mode="lines+markers",
            line={"color": (theme.ACCENT, theme.NEUTRAL)[number], "dash": theme.dash(number)},
            marker={"symbol": theme.symbol(number), "size": 8},
            hovertemplate="%{y:,.2f}",
        )
    if sweep.best is not None:
        figure.add_scatter(
            x=[sweep.best],
            y=[min(sweep.held_out)],
            name="Best",
            mode="markers",
            marker={"symbol": "circle-open", "size": 18, "color": theme.GOOD, "line_width": 2},
            hoverinfo="skip",
        )
    return figure
