"""The boxes and grids for typed input."""

from dataclasses import replace
from functools import partial

import streamlit as st

from engine.task import Slot
from inputs.source import Source
from widgets.controls import bound
from widgets.escape import escape_markdown
from widgets.grid import grid, split_cells
from widgets.page_work import PageWork
from widgets.work import put


def typing_boxes(work: PageWork) -> None:
    """A box for each typed text, the form's note, and buttons to add more boxes."""
    request = work.request
    with st.container(horizontal=True):
        for number, source in enumerate(request.sources):
            _typing_box(work, number, source)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(escape_markdown(work.presets("typed")[request.preset].note))
        for slot in work.task.slots:
            if slot.another and request.of(slot.role):
                st.button(
                    f"Add a {slot.another.lower()}",
                    type="tertiary",
                    icon=":material/add:",
                    size="small",
                    on_click=_add,
                    args=(work, slot),
                )


def _typing_box(work: PageWork, number: int, source: Source) -> None:
    slot, text = work.task.slot(source.role), source.data.decode()
    key = f"{work.task.name}.typed.{work.request.preset}.{number}"
    store = partial(_store, work, number)
    label, tip = escape_markdown(source.name), escape_markdown(slot.help)
    height = min(200, 76 + 22 * text.count("\n"))
    if slot.short:
        st.text_input(label, help=tip, width=170, **bound(key, text, store))
    elif not slot.table:
        with st.container(key=f"text-box-{number}"):
            st.text_area(label, help=tip, height=height, **bound(key, text, store))
    else:
        with st.container(key=f"table-box-{number}", gap=None):
            fits = split_cells(text) is not None
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(label, help=tip, width="content")
                as_text = not fits or st.toggle("As text", key=f"{key}.raw")
            if as_text:
                keep = bound(key, text, store)
                st.text_area(label, height=height, label_visibility="collapsed", **keep)
            else:
                grid(source.name, text, key, store)


def _store(work: PageWork, number: int, text: str) -> None:
    request = work.request
    old = request.sources[number]
    new = replace(old, data=text.encode(errors="replace"))
    if _first_row(new) != _first_row(old):
        # It is another table, which what was said of the old one's columns does not fit.
        kept = {key: value for key, value in old.settings.items() if key != "column"}
        new = replace(new, settings=kept, recorded=None)
    sources = (*request.sources[:number], new, *request.sources[number + 1 :])
    put(replace(request, sources=sources))


def _first_row(source: Source) -> list[str]:
    text = source.data.decode()
    return (split_cells(text) or [text.splitlines()[:1]])[0]


def _add(work: PageWork, slot: Slot) -> None:
    request = work.request
    names = {source.name for source in request.sources}
    numbers = range(len(request.of(slot.role)) + 1, 2 * len(names) + 3)
    name = next(name for n in numbers if (name := f"{slot.another} {n}") not in names)
    put(replace(request, sources=(*request.sources, Source(slot.role, name, b""))))
