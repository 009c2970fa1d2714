"""What one model fixed and broke against another, and the commonest confusions."""

from collections.abc import Sequence

import streamlit as st

from charts.matrix import matrix_difference
from charts.picture import Drawing
from core.labels.confusion import confusion, fixed_and_broken
from core.wording import counted
from engine.evaluation import Evaluation
from tasks.classification.detail import Classified
from widgets.classification.matrix import pick_classes
from widgets.classification.row import open_row
from widgets.controls import pick
from widgets.escape import escape_markdown
from widgets.items import item_table
from widgets.pieces import show_drawing, show_heading, show_table

_MOST_CONFUSIONS = 10


def differences_tab(evaluation: Evaluation[Classified]) -> None:
    """From the baseline to another model. A lone model has only its confusions."""
    names = evaluation.outcome.names
    if len(names) > 1:
        names = _old_and_new(evaluation)
        _changed_rows(evaluation, *names)
    if evaluation.detail.multi_label:
        _label_mistakes(evaluation, names)
        return
    if len(names) > 1:
        _difference(evaluation, *names)
    _confusions(evaluation, names)


def _old_and_new(evaluation: Evaluation[Classified]) -> list[str]:
    old = evaluation.baseline
    others = [system.name for system in evaluation.ranked if system.name != old]
    return [old, pick(f"System to set against {escape_markdown(old)}", others, "classify.new")]


def _changed_rows(evaluation: Evaluation[Classified], old: str, new: str) -> None:
    results = evaluation.detail.results
    fixed, broken = evaluation.remember(
        ("changed", old, new), lambda: fixed_and_broken(results[old], results[new])
    )
    show_heading(f"From {old} to {new}: {counted(len(fixed), 'row')} fixed, {len(broken):,} broken")
    kind = pick("List the rows", ["Fixed", "Broken"], "classify.changed")
    rows = fixed if kind == "Fixed" else broken
    item_table(evaluation, rows, [old, new], f"{kind}.{old}.{new}", open_row)


def _difference(evaluation: Evaluation[Classified], old: str, new: str) -> None:
    before, after = (confusion(evaluation.detail.results[name]) for name in (old, new))
    classes = pick_classes(max(before, after, key=lambda matrix: len(matrix.classes)))
    drawing = Drawing(
        matrix_difference(before, after, classes),
        "How the confusion matrix changed",
        f"The counts of {new} less those of {old}. Green is better: more rows on the diagonal, or "
        "fewer off it. Orange is worse.",
    )
    show_drawing(drawing, "classify.difference")


def _confusions(evaluation: Evaluation[Classified], names: Sequence[str]) -> None:
    matrices = [confusion(evaluation.detail.results[name]) for name in names]
    cells = [cell for matrix in matrices for cell in matrix.mistakes(_MOST_CONFUSIONS)]
    cells.sort(key=lambda cell: -cell.count)
    pairs = list(dict.fromkeys((cell.true, cell.predicted) for cell in cells))[:_MOST_CONFUSIONS]
    show_heading("The commonest confusions")
    if not pairs:
        st.caption("There are none: every row is right.")
        return
    rows = [[*pair, *(f"{matrix.count(*pair):,}" for matrix in matrices)] for pair in pairs]
    show_table(["True class", "Taken for", *(names if len(names) > 1 else ["Rows"])], rows)


def _label_mistakes(evaluation: Evaluation[Classified], names: Sequence[str]) -> None:
    tables = [evaluation.detail.results[name].per_class for name in names]
    worst = sorted(tables[-1], key=lambda label: -tables[-1][label].fp - tables[-1][label].fn)
    whose = [f"{name}: " if len(names) > 1 else "" for name in names]
    show_heading("The labels with the most mistakes")
    show_table(
        ["Label", *(f"{name}{kind}" for name in whose for kind in ("missed", "wrongly given"))],
        [
            [label, *(f"{n:,}" for t in tables for n in (t[label].fn, t[label].fp))]
            for label in worst[:_MOST_CONFUSIONS]
        ],
    )
