"""Adding dropped files to the open ones, with a question where a name is taken."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from core.wording import listed, shortened
from engine.task import AnyTask
from inputs.source import Source, joined
from widgets.escape import escape_markdown
from widgets.work import put, work_on


def add_files(task: AnyTask, files: Sequence[Source]) -> None:
    """Add files that have their slots. One for a slot that takes a single file replaces that."""
    if _namesakes(task, files):
        work_on(task).show(work_on(task).uploaded)
        _waiting().append((task, files))
    else:
        _add(task, files, replacing=False)


def ask_about_namesakes() -> None:
    """Draw the question about the first drop that waits for an answer."""
    if _waiting():
        _ask(*_waiting()[0])


@st.dialog("Replace, or keep both?", dismissible=False)
def _ask(task: AnyTask, files: Sequence[Source]) -> None:
    names = [shortened(source.name, 60) for source in _namesakes(task, files)]
    verb = "are" if len(names) > 1 else "is"
    st.markdown(
        escape_markdown(f"{listed(names, most=5)} {verb} open already, with other content.")
    )
    answers: dict[str, Callable[[], None]] = {
        "Replace": partial(_add, task, files, replacing=True),
        "Keep both": partial(_add, task, files, replacing=False),
        "Cancel": lambda: None,
    }
    with st.container(horizontal=True):
        chosen = [answer for label, answer in answers.items() if st.button(label)]
    if chosen:
        del _waiting()[:1]
        chosen[0]()
        st.rerun()


def _namesakes(task: AnyTask, files: Sequence[Source]) -> list[Source]:
    new = {(file.role, file.name): file.checksum for file in files if task.slot(file.role).many}
    open_files = work_on(task).uploaded.sources
    return [s for s in open_files if new.get((s.role, s.name), s.checksum) != s.checksum]


def _add(task: AnyTask, files: Sequence[Source], replacing: bool) -> None:
    request = work_on(task).uploaded
    single = {file.role for file in files if not task.slot(file.role).many}
    kept = [source for source in request.sources if source.role not in single]
    if replacing:
        # A new version takes the old one's place in the order, and none of its repairs.
        new = {(file.role, file.name): file for file in files}
        replaced = _namesakes(task, files)
        kept = [new[s.role, s.name] if s in replaced else s for s in kept]
    put(replace(request, sources=joined(kept, files)))


def _waiting() -> list[tuple[AnyTask, Sequence[Source]]]:
    drops: list[tuple[AnyTask, Sequence[Source]]] = st.session_state.setdefault("namesakes", [])
    return drops
