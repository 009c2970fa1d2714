"""Files dropped on Home: saved work is restored, and anything else is taken to its page."""

from collections.abc import Sequence

import streamlit as st

from core.findings import InputError
from engine import saved
from engine.request import Request
from engine.task import AnyTask
from inputs.source import Source
from tasks.home.routing import placed
from tasks.registry import PAGES, find_task
from widgets.escape import escape_markdown
from widgets.page_question import ask_for_page, requests_for
from widgets.uploads import joined, upload_box
from widgets.work import put, restore, work_on


def drop_zone() -> None:
    """Home's upload box."""
    label = "**Drop your files here**: outputs, labels, training logs or saved work"
    upload_box(label, "home", lambda files: st.session_state.update(dropped=files))
    files: Sequence[Source] = st.session_state.pop("dropped", ())
    try:
        name = _opened(joined((), files)) if files else ""
    except InputError as error:
        st.error(escape_markdown(f"{error} Your open work is as it was."), icon=":material/error:")
        return
    if name := name or _shown(ask_for_page()):
        st.switch_page(PAGES[name].script)


def other_page_control(task: AnyTask, files: Sequence[Source]) -> None:
    """Where Home took the other files, and a way out if it guessed wrongly for these."""
    guessed: list[str] = st.session_state.get("guessed", [])
    if task.name not in guessed or not files:
        return
    for page in (PAGES[other] for other in guessed if other != task.name):
        label = f"Your other files are on **{page.title}**"
        st.page_link(page.script, label=label, icon=":material/arrow_forward:")
    others = {page.title: name for name, page in PAGES.items() if name != task.name}
    chosen = st.menu_button("Wrong page? Open these files in", list(others), type="tertiary")
    if chosen is not None:
        target = others[chosen]
        there = work_on(find_task(target)).uploaded.sources if target in guessed else ()
        put(placed(target, joined(there, files)))
        st.session_state["guessed"] = [target]
        st.switch_page(PAGES[target].script)


def _opened(files: Sequence[Source]) -> str:
    """Put the files on their page, and return its task's name unless that is yet to be asked."""
    works = [file for file in files if saved.is_saved_work(file.name, file.data)]
    if works and len(files) > 1:
        raise InputError(f"{works[0].name} is saved work. Drop it on its own.")
    if works:
        work = saved.load(works[0].name, works[0].data, find_task)
        restore(work)
        return work.open[0].task.name
    return _shown(requests_for(files))


def _shown(requests: Sequence[Request]) -> str:
    if not requests:
        return ""
    for request in requests:
        put(request)
    st.session_state["guessed"] = [request.task.name for request in requests]
    return requests[0].task.name
