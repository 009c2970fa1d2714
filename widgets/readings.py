"""How each table was read: the guess in one line, over a preview in which it can be changed."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.findings import Fix
from core.wording import listed, quoted, shortened
from engine.task import AnyTask
from inputs.files import Reading
from widgets.controls import bound
from widgets.escape import escape_markdown
from widgets.pieces import show_table
from widgets.work import apply_fix, change_settings, work_on

_MOST_COLUMNS = 60
_HEADERS = {None: "Guess", "yes": "Column names", "no": "Data"}


def show_readings(task: AnyTask, readings: Sequence[Reading], opened: bool) -> None:
    """One folded line a table. Tables that were read alike share a line."""
    alike: dict[tuple[tuple[str, str], ...], list[Reading]] = {}
    for reading in readings:
        alike.setdefault(tuple(reading.roles.items()), []).append(reading)
    for number, group in enumerate(alike.values()):
        line = f"{listed((shortened(r.file) for r in group), most=2)}: {_guess(task, group[0])}"
        with st.expander(
            escape_markdown(line),
            opened,
            icon=":material/table_chart:",
            key=f"{task.name}.read.{number}.{opened}",
        ):
            _roles(task, group, number)


def _guess(task: AnyTask, reading: Reading) -> str:
    columns: dict[str, list[str]] = {}
    for column, role in reading.roles.items():
        if role != "ignore":
            columns.setdefault(task.column_roles[role], []).append(quoted(column))
    parts = [f"{role.lower()} {listed(names, most=2)}" for role, names in columns.items()]
    return " · ".join(parts) or "no column was recognised"


def _roles(task: AnyTask, group: Sequence[Reading], number: int) -> None:
    def store(column: str, role: str) -> None:
        apply_fix(task, Fix("", {"column": {column: role}}, tuple(r.file for r in group)))

    reading = group[0]
    columns = list(reading.roles)[:_MOST_COLUMNS]
    rows = [[shortened(cell, 30) for cell in row[:_MOST_COLUMNS]] for row in reading.preview[:3]]
    show_table([shortened(column, 30) for column in columns], rows)
    with st.container(horizontal=True):
        for column in columns:
            key = f"{task.name}.role.{number}.{column}"
            st.selectbox(
                escape_markdown(shortened(column, 24)) or "(no name)",
                list(task.column_roles),
                format_func=task.column_roles.__getitem__,
                width=210,
                **bound(key, reading.roles[column], partial(store, column)),
            )
    header = work_on(task).request.settings.get("header")
    st.segmented_control(
        "The first row is",
        list(_HEADERS.values()),
        required=True,
        **bound(f"{task.name}.header.{number}", _HEADERS[header], partial(_set_header, task)),
    )


def _set_header(task: AnyTask, label: str) -> None:
    value = next(value for value, own in _HEADERS.items() if own == label)
    change_settings(task, {"header": value})
