"""The top of every metric page: its inputs, the data check, the verdict and the few numbers."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from core.findings import InputError
from jobs.catalogue import PAGES
from jobs.evaluation import Evaluation, evaluate, fingerprint
from jobs.job import Job
from jobs.outcome import Detail, Reading
from reports import markup
from widgets.address import read_address, write_address
from widgets.controls import settings_control
from widgets.escape import literal
from widgets.export import export_control
from widgets.inputs import inputs, origin_control
from widgets.messages import show_error, show_findings
from widgets.readings import show_readings
from widgets.work import PageWork, work_on

_QUIET_SECONDS = 0.5
_KEYBOARD = Path(__file__).with_name("keyboard.js").read_text("utf-8")


def open_page(job: Job[Detail]) -> Evaluation[Detail]:
    """Draw the page down to its scores. Where there is nothing to score, the page ends here."""
    page, work = PAGES[job.name], work_on(job.name)
    with st.container(gap="xsmall"):
        st.title(f"{page.title} :gray[({page.metrics})]", anchor=False)
        st.markdown(literal(job.about))
        st.html(f"<script>{_KEYBOARD}</script>", unsafe_allow_javascript=True)
        read_address(job.name)
    write_address(work.request)
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with bar, st.container(key="origin"):
        origin_control(work)
    with st.container(gap="xsmall"):
        inputs(work)
    with st.container(gap="xsmall"):
        evaluation = _checked(work)
    with bar:
        settings_control(job, evaluation.choices if evaluation else {})
        export_control(job.name, evaluation)
    if evaluation is None:
        st.stop()
    st.html(markup.verdict(evaluation))
    _scores(evaluation)
    return evaluation


def _checked(work: PageWork) -> Evaluation[Any] | None:
    """Score the request on screen, and say how it was read and what was found."""
    job, request = work.job, work.request
    if not request.sources:
        work.latest = None
        st.caption("Drop your files above. They are read as they are, and go nowhere else.")
        return None
    readings: list[Reading] = []
    try:
        with st.container():
            evaluation = _evaluated(work, readings)
    except InputError as error:
        show_readings(job, readings, opened=True)
        show_error(job.name, error)
        return None
    if request.origin != "example":
        show_readings(job, evaluation.readings, opened=False)
    show_findings(job.name, evaluation.outcome.findings)
    return evaluation


def _evaluated(work: PageWork, readings: list[Reading]) -> Evaluation[Any]:
    """The latest outcome if the content is the same. Only one is kept, so memory stays level."""
    request, started, bar = work.request, time.monotonic(), st.empty()

    def progress(share: float) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            bar.progress(min(max(share, 0.0), 1.0))

    key = fingerprint(request)
    with st.spinner("Scoring…"):
        try:
            if work.latest is None or work.latest[0] != key:
                work.latest = None
                work.latest = key, evaluate(request, progress, readings)
        finally:
            bar.empty()
        evaluation = replace(work.latest[1], request=request)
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
                    tip = literal(metric.meaning) or None
                    st.metric(literal(metric.label), literal(value), help=tip, width="content")
        if comparison and (interval := comparison.standings[0].interval):
            low, high = map(comparison.metric.show, interval)
            likely = f"On other data like this, {comparison.metric.word} would probably lie"
            words = [f"{likely} between {low} and {high} (95% interval).", *comparison.cautions]
            st.caption(literal(" ".join(words)))
