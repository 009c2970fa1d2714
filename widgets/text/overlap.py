"""The Breakdown tab's charts, and the item that the Examples tab opens."""

from collections.abc import Callable, Sequence

import streamlit as st

from charts.picture import Picture
from charts.text import overlap_map
from engine.evaluation import Evaluation
from engine.working import Step
from tasks.shared.text.detail import AnyTexts
from tasks.shared.text.pictures import parts_picture, spread_picture
from tasks.shared.text.segment import Kind, Segment, kinds, segment
from widgets.controls import pick
from widgets.escape import escape_markdown
from widgets.pieces import show_picture, show_steps
from widgets.tabs import Sections
from widgets.text.differences import has_lengths, length_tab
from widgets.text.highlights import MATCH_LEGEND, show_legend, show_segment, show_source
from widgets.text.views import SegmentView, further_views


def score_sections(evaluation: Evaluation[AnyTexts]) -> Sections[AnyTexts]:
    """The outputs' length, what the score is made of, and how the items' own scores spread."""
    several = len(evaluation.detail.texts) > 1
    return {
        "Length": length_tab if has_lengths(evaluation) else None,
        "Parts": lambda shown: show_picture(parts_picture(shown)),
        "Spread": (lambda shown: show_picture(spread_picture(shown))) if several else None,
    }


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
        show_legend(kind.legend if isinstance(kind, SegmentView) else MATCH_LEGEND)
    for number, system in enumerate(systems):
        with st.container(border=True, gap="xsmall"):
            if isinstance(kind, SegmentView):
                kind.draw(evaluation, system, position)
                continue
            key = f"{task.name}.item.{number}"
            marked = marked_segment(evaluation, system, position, kind)
            show_segment(marked, system, key)
            label = escape_markdown(f"The word-by-word map for {system}")
            with st.expander(label, key=f"{key}.map", on_change="rerun") as word_map:
                if word_map.open:
                    show_picture(_map(marked, kind), key=f"{key}.chart")
            label = escape_markdown(f"The arithmetic for {system}")
            with st.expander(label, key=f"{key}.working", on_change="rerun") as arithmetic:
                if arithmetic.open:
                    show_steps(working(detail, system, position))


def marked_segment(
    evaluation: Evaluation[AnyTexts], system: str, position: int, kind: Kind
) -> Segment:
    """One system's output for one item, with one kind of match marked."""
    return evaluation.remember(
        ("segment", system, position, kind),
        lambda: segment(evaluation.detail, system, position, kind),
    )


def _pick_kind(evaluation: Evaluation[AnyTexts]) -> Kind | SegmentView:
    matches = {name.capitalize(): kind for kind, name in kinds(evaluation.detail).items()}
    by_name: dict[str, Kind | SegmentView] = {**further_views(evaluation), **matches}
    return by_name[pick("Highlight", list(by_name), f"{evaluation.task.name}.kind")]


def _map(marked: Segment, kind: Kind) -> Picture:
    output, reference = marked.output.words, marked.references[0].words
    figure = overlap_map(
        output, reference, kind if isinstance(kind, int) else 1, marked.overlap.links
    )
    title = "Word by word" + (", against reference 1" if len(marked.references) > 1 else "")
    note = "A square joins two equal words. A diagonal is a phrase in the same order in both."
    return Picture(figure, title, note)
