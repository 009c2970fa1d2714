"""The confusion matrix, and the rows behind any of its cells."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from charts.matrix import READABLE_CLASSES
from core.labels.confusion import Confusion, Shares, against_the_rest, confusion
from core.wording import counted, quoted
from engine.evaluation import Evaluation
from tasks.classification.detail import Classified
from tasks.classification.pictures import matrix_picture
from widgets.classification.row import open_row
from widgets.controls import bound, pick, pick_system
from widgets.items import item_table
from widgets.pieces import show_drawing, show_heading

_SHARES: dict[str, Shares] = {
    "Counts": "counts",
    "Share of true class": "row",
    "Share of predicted class": "column",
}
_MOST_DRAWN = 150
_CELL = "classify.cell"


def matrix_tab(evaluation: Evaluation[Classified]) -> None:
    """The matrix of one model. With several labels a row, that of one label."""
    with st.container(horizontal=True):
        name = pick_system(evaluation)
        result = evaluation.detail.results[name]
        if evaluation.detail.multi_label:
            matrix = against_the_rest(result, pick("Label", result.classes, "classify.label"))
        else:
            matrix = confusion(result)
        shares = _SHARES[pick("Show", list(_SHARES), "classify.shares")]
        classes = pick_classes(matrix)
    listed = evaluation.outcome.items is not None
    cell = selected_cell(matrix) if listed else None
    drawing = matrix_picture(name, matrix, classes, shares, cell)
    note = drawing.note + " Click a cell to list its rows, or choose it below." * listed
    select = partial(select_place, classes) if listed else None
    show_drawing(replace(drawing, note=note), "classify.matrix", select)
    if cell:
        _cell_rows(evaluation, name, matrix, cell)


def pick_classes(matrix: Confusion) -> Sequence[str]:
    """All classes while their cells can be read, and otherwise a choice."""
    size = len(matrix.classes)
    if size <= READABLE_CLASSES:
        return matrix.classes
    options = {
        f"All {size}" if most == size else f"The {most} most confused": most
        for most in (READABLE_CLASSES, min(size, _MOST_DRAWN))
    }
    return matrix.most_confused(options[pick("Classes", list(options), "classify.classes")])


def selected_cell(matrix: Confusion) -> tuple[str, str]:
    """The cell last chosen or, at first, the commonest mistake."""
    chosen: tuple[str, str] | None = st.session_state.get(_CELL)
    if chosen and set(chosen) <= set(matrix.classes):
        return chosen
    first = next(iter(matrix.mistakes(1)), None)
    return (first.true, first.predicted) if first else (matrix.classes[0],) * 2


def select_cell(true: str, predicted: str) -> None:
    """Select a cell, on the first screen and in the tab alike."""
    st.session_state[_CELL] = true, predicted


def select_place(classes: Sequence[str], value: str) -> None:
    """Select the cell that was clicked, given as its row and its column among `classes`."""
    select_cell(*(classes[int(place)] for place in value.split()))


def _cell_rows(
    evaluation: Evaluation[Classified], name: str, matrix: Confusion, cell: tuple[str, str]
) -> None:
    true, predicted = cell
    with st.container(horizontal=True):
        keep = bound(f"{_CELL}.true", true, lambda new: select_cell(new, predicted))
        st.selectbox("True class", matrix.classes, width=240, **keep)
        keep = bound(f"{_CELL}.predicted", predicted, lambda new: select_cell(true, new))
        st.selectbox("Predicted class", matrix.classes, width=240, **keep)
    rows = matrix.rows(true, predicted)
    show_heading(
        f"{counted(len(rows), 'row')}: truly {quoted(true)}, predicted {quoted(predicted)}"
    )
    item_table(evaluation, rows, [name], f"cell.{name}.{cell}", open_row)
