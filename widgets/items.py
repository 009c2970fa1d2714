"""The Items tab: search, order, page through, and open one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import pandas as pd
import streamlit as st

from charts.names import abridged_apart
from core.arrays import Ints
from core.wording import counted, distinct_names
from engine import item_list
from engine.evaluation import Evaluation
from engine.outcome import Detail
from inputs.test_set import Items
from widgets.controls import pick, pick_two
from widgets.escape import escape_markdown
from widgets.pieces import show_heading

OpenItem: TypeAlias = Callable[[Evaluation[Detail], int, Sequence[str]], None]
"""Draws one item, given by its position, for one or two systems."""

_PAGE = 50


def items_tab(evaluation: Evaluation[Detail], open_item: OpenItem[Detail] | None) -> None:
    """Every item, ordered by who won it and by how much."""
    task, items = evaluation.task, evaluation.outcome.items
    assert items is not None
    with st.container(horizontal=True):
        names = pick_two(evaluation)
        orders = _orders(names)
        direction = orders[pick("Order", list(orders), f"{task.name}.order")]
        text = st.text_input(
            "Search", key=f"{task.name}.search", width=180, persist_state="session"
        )
    key = (evaluation.metric.name, *names, direction)
    order = evaluation.remember(
        ("order", key), lambda: item_list.ordered(evaluation, names, direction)
    )
    if text:
        found = evaluation.remember(
            ("search", text, *names), lambda: item_list.matching(items, names, text)
        )
        order = order[found[order]]
    item_table(evaluation, order, names, f"{key}{text}", open_item)


def item_table(
    evaluation: Evaluation[Detail],
    order: Ints,
    names: Sequence[str],
    key: str,
    open_item: OpenItem[Detail] | None,
) -> None:
    """Some items, a page at a time, with the selected one opened below: at first, the top row.

    `key` must change when `order` does.
    """
    items = evaluation.outcome.items
    assert items is not None
    if not len(order):
        st.caption(f"There are no such {items.nouns}.")
        return
    key, table = f"{evaluation.task.name}.items.{key}.{len(order)}", st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        pages = -(-len(order) // _PAGE)
        page = st.pagination(pages, max_visible_pages=5, key=f"{key}.page") if pages > 1 else 1
        if len(order) > 1:
            st.caption(
                escape_markdown(
                    f"{counted(len(order), items.noun, items.nouns)}. Select one to open it."
                )
            )
    shown = order[(page - 1) * _PAGE : page * _PAGE]
    key = f"{key}.{page}"
    frame, widths = _frame(evaluation, items, shown, names)
    # The selected cell is where the arrow keys start from.
    place, column = st.session_state.get(f"{key}.cell", (0, "Line"))
    st.session_state[key] = {"selection": {"rows": [place], "cells": [(place, column)]}}
    table.dataframe(
        frame,
        height=min(len(shown), 7) * 35 + 38,
        hide_index=True,
        column_config=widths,
        key=key,
        on_select=partial(_follow, key, place),
        selection_mode=["single-row-required", "single-cell"],
        alt=f"The {items.nouns} with their scores",
    )
    if open_item is not None:
        show_heading(f"Line {item_list.line_numbers(items, shown)[place]:,}")
        open_item(evaluation, int(shown[place]), names)


def _follow(key: str, before: int) -> None:
    """Whichever of the tick and the selected cell has moved, the other follows."""
    now = st.session_state[key]["selection"]
    row, column = next(iter(now["cells"]), (before, "Line"))
    if row == before:
        row = next(iter(now["rows"]), before)
    st.session_state[f"{key}.cell"] = row, column


def _orders(names: Sequence[str]) -> dict[str, int]:
    if len(names) == 1:
        return {"Worst first": -1, "Best first": 1, "As in the file": 0}
    first, second = distinct_names(abridged_apart(names, 20))
    return {f"{first} wins most": 1, f"{second} wins most": -1, "As in the file": 0}


def _frame(
    evaluation: Evaluation[Any], items: Items, shown: Ints, names: Sequence[str]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    columns: list[tuple[str, Any]] = [("Line", item_list.line_numbers(items, shown))]
    for name in names:
        heading = f"{name}: score" if len(names) > 1 else "Score"
        columns.append((heading, [item_list.item_score(evaluation, name, i) for i in shown]))
    for heading, column in item_list.texts(items, names).items():
        columns.append((heading, item_list.cells(column, shown)))
    cells = dict(zip(distinct_names(h for h, _ in columns), (c for _, c in columns), strict=True))
    wide = [h for h, texts in cells.items() if max(len(str(text)) for text in texts) > 40]
    return pd.DataFrame(cells), {heading: st.column_config.Column(width=260) for heading in wide}
