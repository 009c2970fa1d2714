"""Files dropped on Home: they are taken to their page, and added to those open there."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.findings import InputError
from engine.request import Request
from engine.task import AnyTask
from inputs.source import Source, joined
from tasks.home.routing import placed
from tasks.registry import PAGES, find_task
from widgets.adding import add_files
from widgets.escape import escape_markdown
from widgets.page_question import ask_for_page, requests_for
from widgets.uploads import upload_box
from widgets.work import work_on


def drop_zone() -> None:
    """Home's upload box."""
    label = "**Drop your files here**: outputs, labels, training logs or saved work"
    upload_box(label, "home", lambda files: st.session_state.update(dropped=files))
    files: Sequence[Source] = st.session_state.pop("dropped", ())
    try:
        name = _shown(requests_for(joined((), files))) if files else ""
    except InputError as error:
        st.error(escape_markdown(f"{error} Your open work is as it was."), icon=":material/error:")
        return
    if name := name or _shown(ask_for_page()):
        st.switch_page(PAGES[name].script)


def other_files_links(task: AnyTask) -> None:
    """Where Home took the files that were dropped with this page's."""
    guessed: list[str] = st.session_state.get("guessed", [])
    if task.name not in guessed:
        return
    for page in (PAGES[other] for other in guessed if other != task.name):
        label = f"Your other files are on **{page.title}**"
        st.page_link(page.script, label=label, icon=":material/arrow_forward:")


def other_page_control(task: AnyTask, files: Sequence[Source]) -> None:
    """A way out, if Home guessed wrongly for these files."""
    guessed: list[str] = st.session_state.get("guessed", [])
    if task.name not in guessed or not files:
        return
    others = {page.title: name for name, page in PAGES.items() if name != task.name}
    chosen = st.menu_button("Wrong page? Open these files in", list(others), type="tertiary")
    if chosen is not None:
        target = others[chosen]
        add_files(find_task(target), _beside_open_files(placed(target, files)))
        st.session_state["guessed"] = [target]
        st.switch_page(PAGES[target].script)


def _shown(requests: Sequence[Request]) -> str:
    if not requests:
        return ""
    for request in requests:
        add_files(request.task, _beside_open_files(request))
    st.session_state["guessed"] = [request.task.name for request in requests]
    return requests[0].task.name


def _beside_open_files(request: Request) -> Sequence[Source]:
    """The request's files, in the slots that they take among those that are open on its page."""
    open_files = work_on(request.task).uploaded.sources
    slots = {source.name: source.role for source in open_files}
    new = [source for source in request.sources if source.name not in slots]
    if open_files and new:
        together = placed(request.task.name, [*open_files, *new]).sources
        slots = {source.name: source.role for source in together} | slots
    return [replace(source, role=slots.get(source.name, source.role)) for source in request.sources]
