"""The Overlap tab, and the item that the Items tab opens."""

from collections.abc import Callable, Sequence

import streamlit as st

from charts.picture import Picture
from charts.text import overlap_map
from engine.evaluation import Evaluation
from engine.working import Step
from tasks.shared.text.detail import AnyTexts
from tasks.shared.text.pictures import pictures
from tasks.shared.text.segment import Kind, Segment, kinds, segment
from widgets.controls import pick, pick_system
from widgets.escape import escape_markdown
from widgets.pieces import show_chart, show_steps
from widgets.text.highlights import show_legend, show_segment, show_source


def overlap_tab(evaluation: Evaluation[AnyTexts]) -> None:
    """One output with its matches marked and mapped, then its system's pictures."""
    task = evaluation.task
    with st.container(horizontal=True, vertical_alignment="bottom"):
        system = pick_system(evaluation)
        position = _pick_position(evaluation)
        kind = _pick_kind(evaluation)
    show_legend()
    marked = _segment(evaluation, system, position, kind)
    show_segment(marked, system, f"{task.name}.overlap")
    _show(evaluation.remember(("map", system, position, kind), lambda: _map(marked, kind)))
    whole_set = evaluation.remember(
        ("pictures", system), lambda: list(pictures(evaluation, system))
    )
    with st.container(horizontal=True):
        for number, picture in enumerate(whole_set):
            with st.container(key=f"half-overlap-{number}"):
                _show(picture)


def open_segment(
    working: Callable[[AnyTexts, str, int], Sequence[Step]],
    evaluation: Evaluation[AnyTexts],
    position: int,
    systems: Sequence[str],
) -> None:
    """One item: its source, and each system's output with its matches and its arithmetic."""
    task, detail, items = evaluation.task, evaluation.detail, evaluation.outcome.items
    assert items is not None
    for source in detail.texts.of("source")[:1]:
        show_source(next(iter(items.columns)), source.cells[position])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = _pick_kind(evaluation)
        show_legend()
    for number, system in enumerate(systems):
        with st.container(border=True, gap="xsmall"):
            key = f"{task.name}.item.{number}"
            show_segment(_segment(evaluation, system, position, kind), system, key)
            label = escape_markdown(f"The arithmetic for {system}")
            with st.expander(label, key=f"{key}.working", on_change="rerun") as arithmetic:
                if arithmetic.open:
                    show_steps(working(detail, system, position))


def _show(picture: Picture) -> None:
    show_chart(picture.figure, picture.title, picture.note)


def _segment(evaluation: Evaluation[AnyTexts], system: str, position: int, kind: Kind) -> Segment:
    return evaluation.remember(
        ("segment", system, position, kind),
        lambda: segment(evaluation.detail, system, position, kind),
    )


def _pick_position(evaluation: Evaluation[AnyTexts]) -> int:
    items = evaluation.outcome.items
    if items is None or items.count == 1:
        return 0
    label = f"{items.noun.capitalize()} (of {items.count:,})"
    key = f"{evaluation.task.name}.position.{items.count}"
    return st.number_input(label, 1, items.count, key=key, width=160, persist_state="session") - 1


def _pick_kind(evaluation: Evaluation[AnyTexts]) -> Kind:
    by_name = {name.capitalize(): kind for kind, name in kinds(evaluation.detail).items()}
    return by_name[pick("Highlight", list(by_name), f"{evaluation.task.name}.kind")]


def _map(marked: Segment, kind: Kind) -> Picture:
    output, reference = marked.output.words, marked.references[0].words
    figure = overlap_map(
        output, reference, kind if isinstance(kind, int) else 1, marked.overlap.links
    )
    title = "Word by word" + (", against reference 1" if len(marked.references) > 1 else "")
    note = "A square joins two equal words. A diagonal is a phrase in the same order in both."
    return Picture(figure, title, note)
