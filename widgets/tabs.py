"""A page's tabs, with the same names and order everywhere. Only the open one computes."""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import Any, TypeAlias

import streamlit as st

from core.findings import InputError
from engine.evaluation import Evaluation
from engine.outcome import Detail
from engine.slicing import slice_choices
from reports.scoreboard import signature_lines
from widgets.controls import pick_system
from widgets.escape import escape_markdown
from widgets.items import OpenItem, items_tab
from widgets.leaderboard import leaderboard_tab, slices_tab
from widgets.matching import matching_tab
from widgets.messages import fix_buttons
from widgets.pieces import show_heading, show_steps
from widgets.work import work_on

Tab: TypeAlias = Callable[[Evaluation[Detail]], None]


def show_tabs(
    evaluation: Evaluation[Detail],
    pictures: Mapping[str, Tab[Detail] | None],
    *,
    open_item: OpenItem[Detail] | None = None,
    differences: Tab[Detail] | None = None,
    more: Mapping[str, Tab[Detail] | None] | None = None,
) -> None:
    """The shared tabs around the page's own. A tab that is `None` is left out.

    Args:
        pictures: The page's main picture, and perhaps a second.
        open_item: Draws one item for the chosen systems.
        differences: Where systems differ from each other or from the truth.
        more: Further depth.
    """
    task, counted = evaluation.task, evaluation.statistics()
    tabs: dict[str, Tab[Detail] | None] = {
        "Leaderboard": leaderboard_tab if len(counted) > 1 else None,
        **pictures,
        "Arithmetic": _arithmetic_tab if evaluation.outcome.working else None,
        "Items": partial(items_tab, open_item=open_item)
        if counted and evaluation.outcome.items
        else None,
        "Slices": slices_tab if slice_choices(evaluation) else None,
        "Differences": differences,
        **(more or {}),
        "Why is my number different?": matching_tab if task.conventions else None,
    }
    _open_tab(evaluation, {label: draw for label, draw in tabs.items() if draw})


@st.fragment
def _open_tab(evaluation: Evaluation[Detail], tabs: Mapping[str, Tab[Detail]]) -> None:
    """A click in here redraws the tabs alone, unless it changes a setting."""
    task = evaluation.task
    if work_on(task).request != evaluation.request:
        st.rerun()
    containers = st.tabs(list(tabs), key=f"{task.name}.tabs", on_change="rerun")
    for container, draw in zip(containers, tabs.values(), strict=True):
        if container.open:
            with container:
                _drawn(evaluation, draw)


def _drawn(evaluation: Evaluation[Detail], draw: Tab[Detail]) -> None:
    try:
        draw(evaluation)
    except InputError as error:
        st.info(escape_markdown(str(error)), icon=":material/info:")
        fix_buttons(evaluation.task, error.fixes, "tab")


def _arithmetic_tab(evaluation: Evaluation[Any]) -> None:
    assert evaluation.outcome.working
    show_steps(evaluation.outcome.working(pick_system(evaluation)))
    show_heading("Signatures")
    st.caption("Quote these beside your scores. They name every setting behind the digits.")
    # `st.code` would first load a syntax highlighter, which takes longer than the whole tab.
    lines = (f"<code>{escape(line)}</code>" for line in signature_lines(evaluation))
    st.html(f'<div class="sg-signatures">{"".join(lines)}</div>')
