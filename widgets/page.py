"""The top of every metric page: its inputs, the data check, the verdict and the few numbers."""

import time
from pathlib import Path
from typing import Any

import streamlit as st

from core.findings import InputError
from engine.evaluation import Evaluation
from engine.outcome import Detail
from engine.runner import Runner
from engine.task import Task
from reports import markup
from tasks.registry import PAGES
from widgets.address import read_address, write_address
from widgets.controls import settings_control
from widgets.escape import escape_markdown
from widgets.export import export_control
from widgets.inputs import inputs, origin_control
from widgets.messages import show_error, show_findings
from widgets.readings import show_readings
from widgets.work import PageWork, work_on

_QUIET_SECONDS = 0.5
_KEYBOARD = Path(__file__).with_name("keyboard.js").read_text("utf-8")


def open_page(task: Task[Any, Any, Detail]) -> Evaluation[Detail]:
    """Draw the page down to its scores. Where there is nothing to score, the page ends here."""
    page, work = PAGES[task.name], work_on(task)
    with st.container(gap="xsmall"):
        st.title(f"{page.title} :gray[({page.metrics})]", anchor=False)
        st.markdown(escape_markdown(task.about))
        st.html(f"<script>{_KEYBOARD}</script>", unsafe_allow_javascript=True)
        read_address(task)
    write_address(work.request)
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with bar, st.container(key="origin"):
        origin_control(work)
    with st.container(gap="xsmall"):
        inputs(work)
    with st.container(gap="xsmall"):
        evaluation = _checked(work)
    with bar:
        settings_control(task, evaluation.choices if evaluation else {})
        export_control(task, evaluation)
    if evaluation is None:
        st.stop()
    st.html(markup.verdict(evaluation))
    _scores(evaluation)
    return evaluation


def _checked(work: PageWork) -> Evaluation[Any] | None:
    """Score the request on screen, and say how it was read and what was found."""
    task, request = work.task, work.request
    if not request.sources:
        work.runner = Runner()
        st.caption("Drop your files above. They are read as they are, and go nowhere else.")
        return None
    try:
        with st.container():
            evaluation = _evaluated(work)
    except InputError as error:
        show_readings(task, list(work.runner.trail.readings.values()), opened=True)
        show_error(task, error)
        return None
    if request.origin != "example":
        show_readings(task, evaluation.readings, opened=False)
    show_findings(task, evaluation.outcome.findings)
    return evaluation


def _evaluated(work: PageWork) -> Evaluation[Any]:
    started, bar = time.monotonic(), st.empty()

    def report(stage: str, share: float) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            bar.progress(share, stage)

    with st.spinner("Scoring…"):
        try:
            evaluation = work.runner.run(work.request, report)
        finally:
            bar.empty()
        evaluation.comparison()
    return evaluation


def _scores(evaluation: Evaluation[Any]) -> None:
    systems = evaluation.outcome.systems
    if len(systems) > 1:
        st.html(markup.score_table(evaluation))
        return
    comparison = evaluation.comparison()
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, gap="medium", key="scores"):
            for metric in evaluation.shown:
                if metric.name in systems[0].scores:
                    value = metric.show(systems[0].scores[metric.name])
                    tip = escape_markdown(metric.meaning) or None
                    st.metric(
                        escape_markdown(metric.label),
                        escape_markdown(value),
                        help=tip,
                        width="content",
                    )
        if comparison and (interval := comparison.standings[0].interval):
            low, high = map(comparison.metric.show, interval)
            likely = f"On other data like this, {comparison.metric.word} would probably lie"
            words = [f"{likely} between {low} and {high} (95% interval).", *comparison.cautions]
            st.caption(escape_markdown(" ".join(words)))
