"""Loss curves, with their best checkpoints and their stories marked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from charts import theme
from charts.names import abridged
from core.arrays import Floats
from core.curves.curve import Curve, smoothed, thinned
from core.curves.run import TrainingRun
from core.curves.seeds import Experiment
from core.curves.story import Side

_POINTS_A_CHART = 24_000
_USUAL_SMOOTHING = ((20_000, 0.99), (500, 0.9), (200, 0.6), (0, 0.0))
_SPARSE = 60
_MOST_MARKS = 200
_LARGEST_EXPONENT = 230
_MARKS = {
    "best": ("Best", "star", 15),
    "overfitting": ("Overfitting begins", "triangle-right", 12),
    "plateau": ("Plateau begins", "square", 9),
    "divergence": ("Diverges", "triangle-up", 12),
    "improving": ("Still improving", "triangle-down", 11),
    "spike": ("Spike", "circle-open", 13),
    "broken": ("NaN or infinite", "x", 9),
}


@dataclass(frozen=True)
class View:
    """How curves are drawn. `smoothing` is TensorBoard's weight."""

    smoothing: float
    log_loss: bool = False
    log_steps: bool = False
    perplexity: bool = False

    def heights(self, losses: Floats) -> Floats:
        """Losses as they are drawn. What is not finite leaves a gap."""
        finite = np.where(np.isfinite(losses), losses, np.nan)
        return np.exp(np.minimum(finite, _LARGEST_EXPONENT)) if self.perplexity else finite


def chosen_view(experiments: Sequence[Experiment], settings: Mapping[str, Any]) -> View:
    """The view under a page's settings. Unless smoothing is set, a longer log gets more of it."""
    longest, weight = _longest(experiments), settings["smoothing"]
    if weight is None:
        weight = next(usual for points, usual in _USUAL_SMOOTHING if longest > points)
    return View(weight, settings["log_loss"], settings["log_steps"], settings["perplexity"])


def loss_curves(experiments: Sequence[Experiment], names: Sequence[str], view: View) -> go.Figure:
    """Every experiment's curves: validation solid, training dashed, seeds as a mean in a band.

    `names` lists the runs in the order that gives each its colour.
    """
    runs = [run for one in experiments for run in one.runs.values()]
    figure = theme.figure(
        440 + 12 * min(len(experiments), 12),
        xaxis={
            "title": " or ".join(sorted({run.unit for run in runs}, reverse=True)).capitalize(),
            **_scale(view.log_steps),
        },
        yaxis={
            "title": "Perplexity" if view.perplexity else "Loss",
            **_scale(view.log_loss),
            "range": _loss_range(runs, view),
            "exponentformat": "power",
        },
    )
    most = int(np.clip(_POINTS_A_CHART // (4 * len(runs)), 300, 2000))
    pen = _Pen(view, most, _longest(experiments), alone=len(experiments) == 1)
    for one in experiments:
        figure.add_traces(list(pen.lines(one, names.index(next(iter(one.runs))))))
    figure.add_traces([*pen.abandoned(runs), *_marks(experiments, names, view)])
    if len(runs) == 1:
        _shade_trouble(figure, runs[0], view)
    return figure


def curves_note(experiments: Sequence[Experiment], view: View) -> str:
    """How to read the chart, as far as it applies to these runs."""
    runs = [run for one in experiments for run in one.runs.values()]
    curves = [curve for run in runs for curve in run.curves.values()]
    at_zero = (view.log_steps and any(curve.steps[0] <= 0 for curve in curves)) or (
        view.log_loss and not view.perplexity and any((c.finite.values <= 0).any() for c in curves)
    )
    sentences = {
        "Lower is better.": True,
        "Solid lines are validation and dashed lines training.": len(curves) > len(runs) > 1,
        "A band is one standard deviation round the seeds' mean.": len(runs) > len(experiments),
        "Faint lines are the losses as logged.": view.smoothing or len(runs) > len(experiments),
        "Points at 0 or below cannot be drawn on a log axis.": at_zero,
        "The highest losses are off the top; a log loss axis shows them.": _loss_range(runs, view),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


@dataclass(frozen=True)
class _Pen:
    """Draws lines of at most `most` points. `longest` is the chart's longest curve's length."""

    view: View
    most: int
    longest: int
    alone: bool

    def lines(self, one: Experiment, place: int) -> Iterator[go.Scatter]:
        sides = sorted({side for run in one.runs.values() for side in run.curves})
        for side in sides:
            behind = side != sides[-1]
            colour = theme.NEUTRAL if self.alone and behind else theme.colour(place)
            seeds = f" (mean of {len(one.runs)})" if len(one.runs) > 1 else ""
            name = (
                side.capitalize() if self.alone else theme.plain(abridged(one.name, 60), 60)
            ) + seeds
            look = {
                "name": name,
                "legendgroup": f"{place} {side if self.alone else ''}",
                "showlegend": self.alone or not behind,
                "line": {"color": colour, "width": 1.8 if behind else 2.5},
                "line_dash": "5px,3px" if behind else "solid",
                "marker": {"symbol": theme.symbol(place), "size": 6},
                "hovertemplate": f"%{{x:,}}: %{{y:.4~f}} ({side})",
            }
            yield from self._side(one, side, colour, look)

    def abandoned(self, runs: Sequence[TrainingRun]) -> Iterator[go.Scatter]:
        """The points that a resume went over again."""
        colour = theme.colour(1) if len(runs) == 1 else theme.NEUTRAL
        curves = (curve for run in runs for curve in run.abandoned.values())
        for number, curve in enumerate(curves):
            yield self._trace(
                curve,
                name="Before a resume",
                legendgroup="abandoned",
                showlegend=not number,
                mode="markers",
                marker={
                    "color": colour,
                    "size": 4 if len(curve) > _SPARSE else 7,
                    "symbol": "cross",
                },
            )

    def _side(
        self, one: Experiment, side: Side, colour: str, look: dict[str, Any]
    ) -> Iterator[go.Scatter]:
        group = look["legendgroup"]
        quiet = {"legendgroup": group, "showlegend": False, "hoverinfo": "skip", "mode": "lines"}
        logged = [run.curves[side] for run in one.runs.values() if side in run.curves]
        band = one.band(side)
        main = [Curve(band.steps, band.mean)] if band else logged
        # A few evaluations beside a dense training curve would only be dragged late by smoothing.
        sparse = len(main[0]) <= _SPARSE and len(main[0]) * 4 <= self.longest
        weight = 0.0 if sparse else self.view.smoothing
        if weight or band:
            faint = {"color": theme.translucent(colour, 0.3), "width": 1}
            yield from (self._trace(curve, line=faint, **quiet) for curve in logged)
        if band:
            low, high = (smoothed(edge, weight) for edge in band.edges)
            shade = theme.translucent(colour, 0.2)
            yield self._trace(low, line_width=0, **quiet)
            yield self._trace(high, line_width=0, fill="tonexty", fillcolor=shade, **quiet)
        for curve in main:
            mode = "lines+markers" if len(curve) <= 30 else "lines"
            yield self._trace(smoothed(curve, weight), mode=mode, **look)

    def _trace(self, curve: Curve, **look: Any) -> go.Scatter:
        if self.view.log_steps:
            curve = curve.take(curve.steps > 0)
        few = thinned(curve, self.most, log_steps=self.view.log_steps)
        return go.Scatter(x=few.steps, y=self.view.heights(few.values), **look)


def _longest(experiments: Sequence[Experiment]) -> int:
    runs = (run for one in experiments for run in one.runs.values())
    return max(len(curve) for run in runs for curve in run.curves.values())


def _marks(
    experiments: Sequence[Experiment], order: Sequence[str], view: View
) -> Iterator[go.Scatter]:
    """One trace a kind of mark. With many runs, only what needs attention is marked."""
    many = sum(len(one.runs) for one in experiments) > 1
    points: dict[str, list[tuple[float, float, str, str]]] = {kind: [] for kind in _MARKS}
    for one in experiments:
        for name, run in one.runs.items():
            for kind, step, loss in _places(run):
                if kind in points and not (many and kind in ("plateau", "improving")):
                    points[kind].append(
                        (step, loss, theme.colour(order.index(name)), theme.plain(name))
                    )
    for kind, (label, symbol, size) in reversed(_MARKS.items()):
        if points[kind]:
            steps, losses, colours, names = zip(*points[kind], strict=True)
            own = theme.GOOD if kind in ("best", "improving", "plateau") else theme.BAD
            yield go.Scatter(
                x=steps,
                y=view.heights(np.array(losses)),
                text=names,
                name=label,
                mode="markers",
                marker={"symbol": symbol, "size": size, "color": colours if many else own},
                hovertemplate=f"{label} at %{{x:,}}<extra>%{{text}}</extra>",
                legendrank=2000 + list(_MARKS).index(kind),
                cliponaxis=False,
            )


def _places(run: TrainingRun) -> Iterator[tuple[str, float, float]]:
    """Each mark's kind, step and loss. A NaN is marked at its neighbours' height."""

    def height(side: Side, step: float) -> float:
        curve = run.curves[side].finite
        return float(np.interp(step, curve.steps, curve.values)) if len(curve) else run.best_loss

    yield "best", run.best_step, run.best_loss
    for event in (run.story.ending, *run.story.spikes[:_MOST_MARKS]):
        yield event.kind, event.step, height(event.side, event.step)
    for side, curve in run.curves.items():
        broken = curve.broken.steps
        for step in broken[:: len(broken) // 40 + 1]:
            yield "broken", step, height(side, step)


def _shade_trouble(figure: go.Figure, run: TrainingRun, view: View) -> None:
    event = run.story.ending
    if event.kind not in ("overfitting", "divergence") or (view.log_steps and event.step <= 0):
        return
    figure.add_vrect(
        event.step,
        max(curve.steps[-1] for curve in run.curves.values()),
        fillcolor=theme.translucent(theme.BAD, 0.07),
        line_width=0,
        layer="below",
        label={"text": event.kind.capitalize(), "textposition": "top center", "padding": 6},
    )


def _scale(log: bool) -> dict[str, object]:
    """Left to itself, a log axis labels 20, 200 and 2,000 all as '2'."""
    return {"type": "log", "nticks": 4, "tickformat": ",.7~g"} if log else {"type": "linear"}


def _loss_range(runs: Sequence[TrainingRun], view: View) -> tuple[float, float] | None:
    """Where a blow-up would flatten everything else, a range that leaves it off the top."""
    curves = [curve.finite for run in runs for curve in run.curves.values() if len(curve.finite)]
    low, start, high = view.heights(
        np.array(
            [
                min(curve.values.min() for curve in curves),
                max(curve.values[0] for curve in curves),
                max(curve.values.max() for curve in curves),
            ]
        )
    ).tolist()
    span = max(start - low, abs(start))
    if view.log_loss or not span or high - low < 20 * span:
        return None
    return low - 0.1 * span, low + 3 * span
