"""How each table was read: the guess in one line, over a preview in which it can be changed."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.wording import listed, quoted, shortened
from jobs.job import Job
from jobs.outcome import Reading
from widgets.controls import bound
from widgets.escape import literal
from widgets.pieces import show_table
from widgets.work import change_settings, work_on

_MOST_COLUMNS = 60
_HEADERS = {None: "Guess", "yes": "Column names", "no": "Data"}


def show_readings(job: Job[Any], readings: Sequence[Reading], opened: bool) -> None:
    """One folded line a table. Tables that were read alike share a line."""
    alike: dict[tuple[tuple[str, str], ...], list[Reading]] = {}
    for reading in readings:
        alike.setdefault(tuple(reading.roles.items()), []).append(reading)
    for number, group in enumerate(alike.values()):
        line = f"{listed((shortened(r.file) for r in group), most=2)}: {_guess(job, group[0])}"
        with st.expander(
            literal(line),
            opened,
            icon=":material/table_chart:",
            key=f"{job.name}.read.{number}.{opened}",
        ):
            _roles(job, group, number)


def _guess(job: Job[Any], reading: Reading) -> str:
    columns: dict[str, list[str]] = {}
    for column, role in reading.roles.items():
        if role != "ignore":
            columns.setdefault(job.column_roles[role], []).append(quoted(column))
    parts = [f"{role.lower()} {listed(names, most=2)}" for role, names in columns.items()]
    return " · ".join(parts) or "no column was recognised"


def _roles(job: Job[Any], group: Sequence[Reading], number: int) -> None:
    def store(column: str, role: str) -> None:
        change_settings(job.name, {"column": {f"{r.file}:{column}": role for r in group}})

    reading = group[0]
    columns = list(reading.roles)[:_MOST_COLUMNS]
    rows = [[shortened(cell, 30) for cell in row[:_MOST_COLUMNS]] for row in reading.preview[:3]]
    show_table([shortened(column, 30) for column in columns], rows)
    with st.container(horizontal=True):
        for column in columns:
            key = f"{job.name}.role.{number}.{column}"
            st.selectbox(
                literal(shortened(column, 24)) or "(no name)",
                list(job.column_roles),
                format_func=job.column_roles.__getitem__,
                width=210,
                **bound(key, reading.roles[column], partial(store, column)),
            )
    header = work_on(job.name).request.settings.get("header")
    st.segmented_control(
        "The first row is",
        list(_HEADERS.values()),
        required=True,
        **bound(f"{job.name}.header.{number}", _HEADERS[header], partial(_set_header, job)),
    )


def _set_header(job: Job[Any], label: str) -> None:
    value = next(value for value, own in _HEADERS.items() if own == label)
    change_settings(job.name, {"header": value})
