"""The tab "Why is my number different?"."""

from typing import Any

import streamlit as st

from engine.evaluation import Evaluation
from engine.matching import adopting, conventions, match
from engine.outcome import Convention
from reports.spread import spread_table
from widgets.controls import pick_system
from widgets.escape import escape_markdown
from widgets.pieces import show_heading, show_table
from widgets.work import apply_fix

_MOST_IN_VIEW = 5


def matching_tab(evaluation: Evaluation[Any]) -> None:
    """Score the data under the usual conventions, and list those that give the typed number."""
    task = evaluation.task
    st.markdown("Tools count in slightly different ways, so one output has many right scores.")
    with st.container(horizontal=True):
        system = pick_system(evaluation)
        typed = st.text_input(
            "The number from a paper or another tool",
            placeholder="with all its digits",
            key=f"{task.name}.number",
            width=300,
            persist_state="session",
        )
    with st.spinner("Scoring under each convention…"):
        tried = conventions(evaluation, system)
    found: tuple[Convention, ...] = ()
    if typed.strip():
        answer = match(tried, typed)
        found = answer.conventions
        alone = f" Only {system} was tried." * (not found and len(evaluation.outcome.systems) > 1)
        st.info(escape_markdown(answer.sentence + alone))
        _offers(evaluation, found[:_MOST_IN_VIEW], 0)
        if rest := found[_MOST_IN_VIEW:]:
            with st.expander(f"{len(rest)} more that give it", type="compact"):
                _offers(evaluation, rest, _MOST_IN_VIEW)
    show_heading("The spread")
    st.html(spread_table(tried, found))
    st.caption(
        "Each dot is one convention: hover over it, or open the list below. Rows share a scale "
        "only if they are percentages." + " A star gives your number." * bool(found)
    )
    with st.expander(f"All {len(tried)} conventions"):
        rows = [(c.description, c.metric.show(c.value)) for c in tried]
        show_table(["Convention, the most usual first", "Score"], rows)


def _offers(evaluation: Evaluation[Any], found: tuple[Convention, ...], first: int) -> None:
    for number, convention in enumerate(found, first):
        with st.container(horizontal=True, vertical_alignment="center"):
            value = escape_markdown(convention.metric.show(convention.value))
            st.markdown(f"**{value}** {escape_markdown(convention.description)}", width="stretch")
            key = f"{evaluation.task.name}.match.{number}"
            st.button("Use this", key, size="small", on_click=_adopt, args=(evaluation, convention))


def _adopt(evaluation: Evaluation[Any], convention: Convention) -> None:
    for fix in adopting(evaluation, convention):
        apply_fix(evaluation.task, fix)
