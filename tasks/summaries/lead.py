"""The baseline that a summariser should beat: each article's first three sentences."""

from collections.abc import Callable
from dataclasses import replace

from core.findings import Fix, InputError
from inputs.text_checks.sentences import lead
from inputs.texts.texts import TextColumn, Texts

LEAD = "First three sentences"


def lead_writer(texts: Texts) -> Callable[[str], str]:
    """Makes an article's baseline, with its sentences marked only if the other texts' are."""
    marked = any("\n" in text for column in texts.scored for text in column.cells)
    return lead if marked else lambda article: lead(article).replace("\n", " ")


def lead_column(texts: Texts) -> TextColumn | None:
    """The baseline as a system, if there are articles."""
    for articles in texts.of("source"):
        cells = list(map(lead_writer(texts), articles.cells))
        return replace(articles, role="output", name=LEAD, cells=cells)
    return None


def with_lead(texts: Texts) -> Texts:
    """The texts with the baseline as one more system."""
    column = lead_column(texts)
    if column is None:
        raise InputError(
            "The first-three-sentences baseline needs the articles. Add them.",
            [Fix("Do without the baseline", {"lead": False})],
        )
    taken = any(output.name == LEAD for output in texts.outputs)
    return texts if taken else Texts((*texts.columns, column))
