"""Home's question, where dropped files could belong on more than one page."""

from collections.abc import Sequence

import streamlit as st

from core.wording import listed, shortened
from engine.request import Request
from inputs.source import Source
from tasks.home.routing import Destination, placed, route
from tasks.registry import PAGES
from widgets.escape import escape_markdown
from widgets.page_work import visited_pages


def requests_for(files: Sequence[Source]) -> list[Request]:
    """The requests for dropped files. There are none while their page is in doubt."""
    destinations = [_to_open_files(destination) for destination in route(files)]
    if any(len(destination.tasks) > 1 for destination in destinations):
        st.session_state["undecided"] = destinations
        return []
    st.session_state.pop("undecided", None)
    return _requests(destinations, "")


def ask_for_page() -> list[Request]:
    """Draw the question if one is open, and return the requests once it is answered."""
    destinations: Sequence[Destination] = st.session_state.get("undecided", ())
    unsure = next((one for one in destinations if len(one.tasks) > 1), None)
    if unsure is None:
        return []
    names = listed((shortened(file.name) for file in unsure.files), most=3)
    with st.container(border=True, gap="xsmall", key="page-question"):
        st.markdown(
            f"**Which page is this for?** {escape_markdown(names)} could be scored on each."
        )
        with st.container(horizontal=True):
            chosen = [name for name in unsure.tasks if _page_button(name)]
    if not chosen:
        return []
    del st.session_state["undecided"]
    return _requests(destinations, chosen[0])


def _to_open_files(destination: Destination) -> Destination:
    """Files that could belong with those that are open join them, on the latest page first."""
    latest, pages = st.session_state.get("latest_upload"), visited_pages()
    names = [name for name in destination.tasks if name in pages and pages[name].uploaded.sources]
    chosen = latest if latest in names else next(iter(names), None)
    return Destination(destination.files, (chosen,)) if chosen else destination


def _page_button(name: str) -> bool:
    page = PAGES[name]
    label = f"{page.title} ({page.metrics})"
    return st.button(
        label, key=f"open-in-{name}", icon=f":material/{page.icon}:", help=page.invitation
    )


def _requests(destinations: Sequence[Destination], answer: str) -> list[Request]:
    return [
        placed(one.tasks[0] if len(one.tasks) == 1 else answer, one.files) for one in destinations
    ]
