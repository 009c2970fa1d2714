"""Pictures of BLEU and ROUGE. Systems come by name, and `order` fixes their colours."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from charts import theme
from core.arrays import ratio
from core.statistics import Statistics
from core.text.alignment import Link
from core.text.bleu import Bleu
from core.text.differences import Lengths
from core.text.overlap import Words, shared_places
from core.text.rouge import Rouge

_MOST_LABELLED_WORDS = 40
_MOST_POINTS = 3000
_MOST_SYSTEMS_AS_BARS = 3
_LENGTH_GROUPS = 8
_SCORE_BINS = np.linspace(0, 100, 11)
_SHARE_AXIS = {"range": [0, 110], "tickvals": [0, 25, 50, 75, 100], "ticksuffix": "%"}
_DIVIDER = {"color": theme.NEUTRAL, "dash": "dot", "width": 1}


def overlap_map(
    output: Words, reference: Words, order: int, links: Sequence[Link] | None = None
) -> go.Figure:
    """Output against reference, with a square on each pair of words in a shared n-gram.

    `links` adds a common subsequence. Long texts are thinned, and the legend then says so.
    """
    shared = shared_places(output, reference, order, _MOST_POINTS // order)
    cells = sorted({(i + k, j + k) for i, j in shared.links for k in range(order)})
    longest = max(len(output.shown), len(reference.shown))
    size = float(np.clip(320 / max(longest, 1), 3, 16))
    rows = len(reference.shown)
    made = theme.figure(
        200 + 20 * max(rows, 4) if rows <= _MOST_LABELLED_WORDS else 520,
        xaxis=_word_axis(output, "Output") | {"range": [0, len(output.shown) + 1]},
        yaxis=_word_axis(reference, "Reference") | {"range": [rows + 1, 0]},
        showlegend=True,
    )
    name = "Same word" if order == 1 else f"In a shared {order}-gram"
    if len(shared.links) < shared.total:
        name += f" (the rarest {len(shared.links):,} of {shared.total:,})"
    square = {"symbol": "square", "size": size, "color": theme.ACCENT}
    made.add_trace(_word_pairs(output, reference, cells, name, square))
    if links:
        step = -(-len(links) // _MOST_POINTS)
        name = "In the common subsequence" + (f" (1 in {step} drawn)" if step > 1 else "")
        ring = {"symbol": "circle-open", "size": 1.5 * size, "color": theme.BAD, "line_width": 1.5}
        made.add_trace(_word_pairs(output, reference, links[::step], name, ring))
    return made


def _word_axis(words: Words, title: str) -> dict[str, Any]:
    """Word k stands at k, counting from 1."""
    if len(words.shown) > _MOST_LABELLED_WORDS:
        return {"title": f"{title}, word number", "tickformat": ",d"}
    places = list(range(1, len(words.shown) + 1))
    labels = theme.labelled_axis(words.shown, 14)
    return labels | {"title": {"text": title, "standoff": 8}, "tickvals": places}


def _word_pairs(
    output: Words, reference: Words, pairs: Sequence[Link], name: str, marker: dict[str, Any]
) -> go.Scatter:
    return go.Scatter(
        x=[i + 1 for i, _ in pairs],
        y=[j + 1 for _, j in pairs],
        text=[
            f"Output word {i + 1:,}: {theme.plain(output.shown[i])}<br>"
            f"Reference word {j + 1:,}: {theme.plain(reference.shown[j])}"
            for i, j in pairs
        ],
        hoverinfo="text",
        mode="markers",
        marker=marker,
        name=name,
    )


def precision_chart(results: Mapping[str, Bleu], order: Sequence[str]) -> go.Figure:
    """What BLEU multiplies together: each order's precision, and the brevity penalty."""
    orders = len(next(iter(results.values())).precisions)
    labels = ["Words", *(f"{n}-grams" for n in range(2, orders + 1)), "Brevity<br>penalty"]
    values, notes = {}, {}
    for name, result in results.items():
        values[name] = [*result.precisions, 100 * result.brevity_penalty]
        notes[name] = [
            f"{matches:,} of {total:,} matched" + (", smoothed" if share and not matches else "")
            for matches, total, share in zip(
                result.matches, result.totals, result.precisions, strict=True
            )
        ]
        notes[name].append(
            f"of the score is kept, for {result.output_length:,} words "
            f"against {result.reference_length:,}"
        )
    made = _shares_chart(labels, values, notes, order, {"title": "Found in the reference"})
    return made.add_vline(orders - 0.5, line=_DIVIDER)


def rouge_chart(results: Mapping[str, Rouge], order: Sequence[str]) -> go.Figure:
    """Each type's two directions: the reference recovered, and the summary found in it."""
    types = next(iter(results.values())).settings.types
    directions = {
        "recall": "of the reference was recovered",
        "precision": "of the summary is in the reference",
    }
    columns = [(kind, measure) for measure in directions for kind in types]
    values = {
        name: [100 * result.scores[f"{kind}_{measure}"] for kind, measure in columns]
        for name, result in results.items()
    }
    notes = {name: [directions[measure] for _, measure in columns] for name in results}
    labels = [kind.removeprefix("rouge") for kind, _ in columns]
    made = _shares_chart(labels, values, notes, order, {"range": [0, 132]}, "Type of ROUGE")
    for centre, heading in (
        (0.25, "<b>Recall</b><br>reference recovered"),
        (0.75, "<b>Precision</b><br>summary found in it"),
    ):
        place = {"x": centre, "xref": "paper", "xanchor": "center", "y": 110, "yanchor": "bottom"}
        made.add_annotation(text=heading, showarrow=False, **place)
    return made.add_vline(len(types) - 0.5, line=_DIVIDER)


def _shares_chart(
    labels: list[str],
    values: Mapping[str, list[float]],
    notes: Mapping[str, list[str]],
    order: Sequence[str],
    up: Mapping[str, Any],
    title: str | None = None,
) -> go.Figure:
    """Percentages by label: bars for a few systems, and markers for more."""
    axis = {"tickvals": list(range(len(labels))), "ticktext": labels, "showgrid": False}
    made = _systems_figure(
        len(values),
        xaxis=axis | {"range": [-0.5, len(labels) - 0.5], "title": title},
        yaxis={**_SHARE_AXIS, **up},
        scattermode="group",
        scattergap=0.3,
    )
    for index, (name, shares) in enumerate(values.items()):
        trace = {
            "x": axis["tickvals"],
            "y": shares,
            "name": theme.legend_name(name, order),
            "customdata": notes[name],
            "hovertemplate": "%{y:.1f}%: %{customdata}",
        }
        if len(values) <= _MOST_SYSTEMS_AS_BARS:
            made.add_bar(
                marker=_bar(order.index(name), index),
                texttemplate="%{y:.0f}",
                textposition="outside",
                **trace,
            )
        else:
            made.add_scatter(
                mode="markers", marker=_marker(order.index(name)), cliponaxis=False, **trace
            )
    return made


def spread_chart(statistics: Mapping[str, Statistics], order: Sequence[str]) -> go.Figure:
    """How the items' own scores spread from 0 to 100: a histogram, or boxes for many systems."""
    metric = next(iter(statistics.values())).metric
    scores = {name: (s.item_scores * metric.scale).clip(0, 100) for name, s in statistics.items()}
    axis = {"title": f"{metric.label} of one item", "range": [-1, 101], "dtick": 10}
    if len(scores) > _MOST_SYSTEMS_AS_BARS:
        rows = theme.labelled_axis(list(scores)) | {"autorange": "reversed", "showgrid": False}
        axis["title"] = f"{axis['title']}<br>(box: the middle half; line: all)"
        made = theme.figure(110 + 28 * len(scores), xaxis=axis, yaxis=rows, showlegend=False)
        for index, (name, values) in enumerate(scores.items()):
            parts = ("lowerfence", "q1", "median", "q3", "upperfence")
            quartiles = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).round(1)[:, None]
            box = dict(zip(parts, quartiles.tolist(), strict=True))
            colour = theme.colour(order.index(name))
            made.add_box(
                y=[index],
                orientation="h",
                name=theme.legend_name(name, order),
                marker_color=colour,
                **box,
            )
        return made
    few = next(iter(statistics.values())).size <= 10
    across, up = axis | {"showgrid": False}, {"title": "Items", "dtick": 1 if few else None}
    made = _systems_figure(len(scores), xaxis=across, yaxis=up, bargap=0.1)
    for index, (name, values) in enumerate(scores.items()):
        made.add_bar(
            x=_SCORE_BINS[:-1] + 5,
            y=np.histogram(values.round(9), _SCORE_BINS)[0],
            customdata=[f"{low:g} to {low + 10:g}" for low in _SCORE_BINS[:-1]],
            hovertemplate="%{y:,} scored from %{customdata}",
            name=theme.legend_name(name, order),
            marker=_bar(order.index(name), index),
        )
    return made


def length_chart(lengths: Mapping[str, Lengths], order: Sequence[str]) -> go.Figure:
    """Output length as a share of the reference's, from short references to long ones."""
    made = _systems_figure(
        len(lengths),
        xaxis={"title": "Words in the reference"},
        yaxis={"title": "Output length against it", "ticksuffix": "%"},
    )
    for name, sizes in lengths.items():
        index = order.index(name)
        edges = np.quantile(sizes.reference, np.linspace(0, 1, _LENGTH_GROUPS + 1)[1:-1])
        groups = np.searchsorted(edges, sizes.reference)
        items, reference, output = (
            np.bincount(groups, weights) for weights in (None, sizes.reference, sizes.output)
        )
        filled = reference > 0
        made.add_scatter(
            x=ratio(reference, items)[filled],
            y=100 * ratio(output, reference)[filled],
            customdata=items[filled],
            hovertemplate="%{y:.0f}% as long, on %{customdata:,} of about %{x:.0f} words",
            name=theme.legend_name(name, order),
            mode="lines+markers",
            marker=_marker(index),
            line={"dash": theme.dash(index), "width": 1.5},
        )
    return made.add_hline(100, line={"color": theme.NEUTRAL, "width": 1})


def _systems_figure(systems: int, **layout: Any) -> go.Figure:
    """Tall enough for its legend to wrap on a narrow screen."""
    return theme.figure(320 + 8 * systems, showlegend=systems > 1, **layout)


def _marker(index: int) -> dict[str, Any]:
    return {"color": theme.colour(index), "symbol": theme.symbol(index), "size": 9}


def _bar(index: int, place: int) -> dict[str, Any]:
    pattern = {"shape": ("", "/", ".")[place], "fillmode": "overlay", "fgopacity": 0.35}
    return {"color": theme.colour(index), "pattern": pattern}
