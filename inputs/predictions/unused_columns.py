"""Columns that were not scored, but that could have been a model's answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from core.findings import Finding
from core.wording import listed, quoted
from inputs.binding import MOST_READINGS
from inputs.predictions.answer_rules import unnamed_labels
from inputs.predictions.content import agrees, could_be_labels, groups_alike, is_share, says
from inputs.predictions.headers import (
    ID,
    LABEL,
    MODELS,
    NO_MODEL,
    PREDICTED,
    SCORE,
    TEXT,
    TRUE,
    model_key,
)
from inputs.predictions.roles import ANSWER_ROLES, BoundTable, known_classes
from inputs.predictions.spelling import mentioned_class
from inputs.profile import Profile
from inputs.schema import IGNORE, Evidence

_CELLS_READ = 50
_MOSTLY = 0.8
_MOST_CLASSES_SOUGHT = 200


def check_unused_columns(bound: BoundTable) -> Iterator[Finding]:
    """Name them, with a button each: a warning if name or cells point to a model."""
    unused = [
        n for n in bound.having(IGNORE, "slice", "text") if bound.evidence[n] < Evidence.FORMAT
    ]
    if not unused:
        return
    rest = replace(bound, roles={n: role for n, role in bound.roles.items() if n not in unused})
    used = [bound.columns[name] for name in bound.having("true", "predicted")]
    classes = known_classes(bound).classes
    fresh = [
        c for c in rest.free if c.filled and not any(groups_alike(c, u) for u in used if u.repeats)
    ]
    scored = {model_key(name) for name in bound.having(*ANSWER_ROLES)}

    if bound.context.truth_only:
        labels = [c for c in unnamed_labels(rest) if c in fresh and any(agrees(c, u) for u in used)]
        yield from _named(bound, labels, "predicted", "notice", "only true labels were sought here")
        return
    worded = [c for c in fresh if _answers_in_other_words(c, classes)]
    apart = [c for c in worded if model_key(c.name) not in scored]
    yield from _named(bound, apart, "predicted", "warning", "its cells are not the true classes")
    why = "it seems to be another form of a model's answers"
    yield from _named(bound, [c for c in worded if c not in apart], "predicted", "notice", why)
    labels = [c for c in unnamed_labels(rest) if c in fresh and c not in worded]
    plain = any((not c.is_numeric and len(c.distinct) > 2) or c.words & MODELS for c in labels)
    why = "neither its name nor its agreement with the true labels marks it as a model's"
    yield from _named(bound, labels, "predicted", "warning" if plain else "notice", why)
    shares = [c for c in fresh if c.is_fractional and is_share(c) and not c.words & NO_MODEL]
    if len(classes) <= 2:
        yield from _named(
            bound, shares, "probability", "notice", "its name does not say what it is"
        )


def _answers_in_other_words(column: Profile, classes: Sequence[str]) -> bool:
    """Whether it is named as a model's, or mostly mentions one class, as an LLM's reply does."""
    if column.is_fractional or column.words & (SCORE | TRUE | NO_MODEL):
        return False
    if column.is_numeric:
        named = says(column, PREDICTED) and not column.words & ID
        return named and could_be_labels(column) and len(column.distinct) <= len(classes) + 1
    if says(column, PREDICTED):
        return True
    if (column.words & (TEXT | LABEL) and not column.words & MODELS) or not column.named:
        return False
    cells = column.filled[:_CELLS_READ] if len(classes) <= _MOST_CLASSES_SOUGHT else []
    mentions = [name for cell in cells if (name := mentioned_class(cell, classes))]
    return len(set(mentions)) > 1 and len(mentions) > _MOSTLY * len(cells)


def _named(
    bound: BoundTable,
    columns: Sequence[Profile],
    role: str,
    severity: Literal["warning", "notice"],
    why: str,
) -> Iterator[Finding]:
    if not columns:
        return
    file, first = bound.table.name, columns[0]
    names = listed(quoted(column.name) for column in columns)
    which = "It" if len(columns) == 1 else "The first"
    message = (
        f"Not scored, in {file}: {names}. {which} holds cells such as {quoted(first.filled[0])}, "
        f"and {why}."
    )
    fixes = [bound.fix({c.name: role}, f"Score {quoted(c.name)} as a model") for c in columns]
    yield Finding("unused_columns", severity, message, file, None, tuple(fixes[:MOST_READINGS]))
