"""How the scores that are computed on request show one segment."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.text.ter import TER
from engine.evaluation import Evaluation
from tasks.shared.text.detail import TextDetail, Translations
from widgets.text.edits import show_edit_legend, show_edits


@dataclass(frozen=True)
class SegmentView:
    """`draw` takes a system and a segment's position, and `legend` a title."""

    label: str
    scores: tuple[str, ...]
    is_computed: Callable[[TextDetail], bool]
    legend: Callable[[str], None]
    draw: Callable[[Evaluation[Any], str, int], None]


_VIEWS = (
    SegmentView(
        "Edits (TER)",
        (TER.name,),
        lambda detail: isinstance(detail, Translations) and detail.ter is not None,
        show_edit_legend,
        show_edits,
    ),
)


def further_views(evaluation: Evaluation[Any]) -> dict[str, SegmentView]:
    """The views of the scores that were computed, by label, the main score's first."""
    views = [view for view in _VIEWS if view.is_computed(evaluation.detail)]
    views.sort(key=lambda view: evaluation.metric.name not in view.scores)
    return {view.label: view for view in views}


def main_view(evaluation: Evaluation[Any]) -> SegmentView | None:
    """The view of the score that decides the verdict, if it has one."""
    views = further_views(evaluation).values()
    return next((view for view in views if evaluation.metric.name in view.scores), None)
