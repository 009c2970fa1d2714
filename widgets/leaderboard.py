"""The Leaderboard and Slices tabs."""

from functools import partial
from typing import Any

import streamlit as st

from charts.comparison import slice_chart, wins
from engine.evaluation import Evaluation
from engine.slicing import slice_choices, slices
from engine.task import AnyTask
from reports.pictures import comparison_pictures
from reports.tables import gap_rows
from widgets.controls import bound, box_width, pick, pick_two
from widgets.escape import escape_markdown
from widgets.pieces import show_chart, show_table
from widgets.work import change_settings

_MOST_IN_A_SLICE = 4


def leaderboard_tab(evaluation: Evaluation[Any]) -> None:
    """Scores with intervals, gaps from the baseline, and who beats whom."""
    comparison = evaluation.comparison()
    assert comparison is not None
    baseline = evaluation.baseline
    with st.container(horizontal=True):
        _rank_by(evaluation)
        _choose(evaluation, "baseline", baseline, {name: name for name in evaluation.statistics()})
    with st.container(horizontal=True):
        for number, picture in enumerate(comparison_pictures(evaluation, comparison)):
            with st.container(key=f"half-leaderboard-{number}"):
                show_chart(picture.figure, picture.title, picture.note)
    for caution in comparison.cautions:
        st.caption(f":material/warning: {escape_markdown(caution)}")
    st.caption(escape_markdown(comparison.method))
    label, key = "Who beats whom, with p-values", f"{evaluation.task.name}.wins"
    with st.expander(label, key=key, on_change="rerun") as details:
        if details.open:
            show_table(*gap_rows(comparison, baseline))
            if len(comparison.standings) > 2:
                note = "Read along a row: ▲ it beats the column's system, ▼ it loses, ? undecided."
                show_chart(wins(comparison), "All pairs", note)


def slices_tab(evaluation: Evaluation[Any]) -> None:
    """The deciding score on parts of the data."""
    names = list(evaluation.statistics())
    with st.container(horizontal=True):
        by = pick("Slice by", slice_choices(evaluation), f"{evaluation.task.name}.slice")
        _rank_by(evaluation, "Score")
        shown = names if len(names) <= _MOST_IN_A_SLICE else pick_two(evaluation)
    with st.spinner("Slicing…"):
        parts = slices(evaluation, by)
    show_chart(
        slice_chart(parts, evaluation.metric, shown, evaluation.outcome.names),
        f"{evaluation.metric.label} by {by.lower()}",
        "Sizes are in brackets, and bars are 95% intervals. Slices of under 5 have no bar, and "
        "small ones have bars that are too short. Among many slices, some differ by luck.",
    )


def _rank_by(evaluation: Evaluation[Any], label: str = "") -> None:
    labels = {name: metric.label for name, metric in evaluation.rankable.items()}
    _choose(evaluation, "metric", evaluation.metric.name, labels, label)


def _choose(
    evaluation: Evaluation[Any], key: str, value: str, labels: dict[str, str], label: str = ""
) -> None:
    task = evaluation.task
    keep = bound(f"{task.name}.{key}", value, partial(_store, task, key))
    label = label or task.settings[key].label
    width = box_width(labels.values())
    st.selectbox(label, list(labels), format_func=labels.__getitem__, width=width, **keep)


def _store(task: AnyTask, key: str, value: str) -> None:
    change_settings(task, {key: value})
