"""The baseline that a summariser should beat: each article's first three sentences."""

from dataclasses import replace

from core.findings import Fix, InputError
from core.text.rouge import Rouge, rouge_systems
from inputs.text_checks.sentences import lead
from inputs.texts.texts import TextColumn, Texts
from tasks.shared.text.detail import Summaries

LEAD = "First three sentences"


def lead_column(texts: Texts) -> TextColumn | None:
    """The baseline as a system, its sentences marked only if the others' are. Needs articles."""
    marked = any("\n" in text for column in texts.scored for text in column.cells)
    for articles in texts.of("source"):
        cells = [lead(text) if marked else lead(text).replace("\n", " ") for text in articles.cells]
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


def lead_result(detail: Summaries) -> Rouge | None:
    """The baseline's scores under the same settings as the systems'."""
    column = lead_column(detail.texts)
    return rouge_systems([column.cells], detail.references, detail.settings)[0] if column else None
