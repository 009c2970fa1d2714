"""Keeping a page's address and its request in step."""

import streamlit as st

from core.findings import InputError
from engine import links
from engine.request import Request
from engine.task import AnyTask
from tasks.registry import find_task, page_of
from widgets.escape import escape_markdown
from widgets.work import put


def read_address(task: AnyTask) -> None:
    """Open the link that the visitor came by. Later addresses are ours, and may lag behind."""
    text = st.query_params.get(links.PARAMETER)
    if st.session_state.get("just_restored") and "link_problem" in st.session_state:
        _show_problem()  # Restoring draws the page again, unasked.
    if text is None or "address_written" in st.session_state:
        return
    try:
        if len(text) > links.MOST_CHARACTERS:
            raise InputError("This link is too long to open. Ask for the saved work instead.")
        request = links.unpack(text, find_task)
        if request.task != task:
            raise InputError(f"This link belongs to the {page_of(request.task).title} page.")
    except InputError as error:
        st.session_state["link_problem"] = f"{error} What is shown below is not from the link."
        _show_problem()
    else:
        put(request)


def _show_problem() -> None:
    st.error(escape_markdown(st.session_state["link_problem"]), icon=":material/link_off:")


def write_address(request: Request) -> None:
    """Put typed text and settings into the address. The opening example needs none."""
    task = request.task
    opening = request == Request.from_preset(task, task.examples[0], "example")
    text = None if opening else link_text(request)
    st.session_state["address_written"] = True
    query = f"?{links.PARAMETER}={text}" if text else ""
    # Setting `st.query_params` would add an entry to the history, which Back could not undo.
    script = f'history.replaceState(history.state, "", location.pathname + "{query}")'
    st.html(f"<script>/* {task.name} */ {script}</script>", unsafe_allow_javascript=True)


def link_text(request: Request) -> str | None:
    """The request as it stands in an address, if it may and can."""
    if request.origin == "files":
        return None
    text = links.pack(request)
    return text if len(text) <= links.MOST_CHARACTERS else None
