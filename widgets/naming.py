"""The user's own words: a title, a note, and the systems' names and order."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from core.wording import quoted
from engine.evaluation import Evaluation
from engine.naming import new_name, place_in
from engine.task import AnyTask
from widgets.controls import bound
from widgets.escape import escape_markdown
from widgets.undo import show_news, tell
from widgets.work import change_settings, work_on


def naming_control(evaluation: Evaluation[Any]) -> None:
    """The button that opens the dialog."""
    tip = "Give this a title and a note, and rename or reorder what is scored."
    if st.button("Names", icon=":material/edit_note:", help=tip):
        rename = evaluation.settings.rename_system
        given = {new_name(old, rename): old for old in rename}
        _edit(
            evaluation.task, [given.get(system.name, system.name) for system in evaluation.listed]
        )


def show_title(task: AnyTask) -> None:
    """The title and the note, if there are any."""
    settings = work_on(task).request.values
    title = settings.title and f"**{escape_markdown(settings.title.strip())}**"
    if words := " · ".join(filter(None, [title, escape_markdown(settings.note or "")])):
        st.container().markdown(words)


@st.dialog("Title, note and names", on_dismiss="rerun")
def _edit(task: AnyTask, given: list[str]) -> None:
    def kept_in(key: str) -> dict[str, Any]:
        def store(text: str) -> None:
            change_settings(task, {key: text.strip() or None})

        return bound(f"{task.name}.{key}", getattr(settings, key) or "", store)

    show_news()
    settings = work_on(task).request.values
    st.text_input("Title", **kept_in("title"))
    st.text_area("Note", height=70, **kept_in("note"))
    shown = {name: new_name(name, settings.rename_system) for name in given}
    names = dict(sorted(shown.items(), key=lambda pair: place_in(settings.system_order, pair[1])))
    for place, (name, new) in enumerate(names.items()):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            keep = bound(f"{task.name}.name.{name}", new, partial(_rename, task, names, name))
            st.text_input(escape_markdown(f"Name for {name}"), **keep)
            if len(names) > 1:
                up = partial(_move_up, task, list(names.values()), place)
                key = f"{task.name}.up.{name}"
                st.button(
                    "Up", icon=":material/arrow_upward:", key=key, on_click=up, disabled=not place
                )
    st.caption("These go into every export. Tables list the best first unless you move one.")
    if st.button("Done", type="primary"):
        st.rerun()


def _rename(task: AnyTask, names: Mapping[str, str], given: str, text: str) -> None:
    old, new = names[given], " ".join(text.split()) or given
    if new != old and new in names.values():
        tell(f"{quoted(new)} is another's name already.")
        return
    request = work_on(task).request
    rename = {name: own for name, own in {**names, given: new}.items() if own != name}
    order = [new if name == old else name for name in request.values.system_order]
    changes = {"rename_system": rename, "system_order": order}
    changes |= task.follow_rename(request.values, old, new)
    if request.comparing.baseline == old:
        changes["baseline"] = new
    change_settings(task, {"rename_system": {}})  # A mapping would otherwise be added to.
    change_settings(task, changes)


def _move_up(task: AnyTask, order: list[str], place: int) -> None:
    order.insert(place - 1, order.pop(place))
    change_settings(task, {"system_order": order})
