"""The chart of the loss curves with its controls, and each run's reading."""

from dataclasses import replace

import streamlit as st

from core.curves.series import Series
from core.curves.story import loss_text, step_text
from engine.evaluation import Evaluation
from tasks.training_curves.pictures import chosen_view, pictures
from tasks.training_curves.task import Curves
from widgets.controls import bound, setting_control
from widgets.escape import escape_markdown
from widgets.pieces import show_chart, show_heading, show_table
from widgets.work import change_settings

_SWITCHES = ("log_loss", "log_steps", "perplexity")
_WEIGHTS = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)


def curves_tab(evaluation: Evaluation[Curves]) -> None:
    """All runs on one chart."""
    for picture in pictures(evaluation):
        show_chart(picture.figure, picture.title, picture.note)
    view = chosen_view(evaluation)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        _smoothing_control(evaluation, view.smoothing)
        for key in ("metric", *_SWITCHES):
            setting_control(evaluation, key)


def reading_tab(evaluation: Evaluation[Curves]) -> None:
    """The figures of each run's curves, under its story. A lone run's story is the verdict."""
    runs = evaluation.detail.runs
    for name, run in runs.items():
        with st.container(gap="xsmall"):
            show_heading(name)
            if len(runs) > 1:
                st.markdown(escape_markdown(run.reading))
            rows = [
                _row(replace(series, curves={side: curve}))
                for series in run.series.values()
                for side, curve in series.curves.items()
                if len(curve.finite)
            ]
            show_table(["Curve", "Points", "First", "Best", f"At {run.unit}", "Last"], rows)


def _row(series: Series) -> list[str]:
    curve = series.curves[series.side]
    first, best, last = map(loss_text, (curve.values[0], series.best_value, curve.values[-1]))
    label = series.label[0].upper() + series.label[1:]
    return [label, f"{len(curve):,}", first, best, step_text(series.best_step), last]


def _smoothing_control(evaluation: Evaluation[Curves], weight: float) -> None:
    task = evaluation.task
    setting = task.settings["smoothing"]
    keep = bound("curves.smoothing", weight, lambda new: change_settings(task, {setting.key: new}))
    st.select_slider(
        setting.label,
        sorted({*_WEIGHTS, weight}),
        format_func="{:g}".format,
        help=setting.help,
        width=260,
        **keep,
    )
