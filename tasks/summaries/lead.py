"""The baseline that a summariser should beat: each article's first three sentences."""

from dataclasses import replace

from core.text.rouge import Rouge, rouge_systems
from inputs.text_checks.sentences import lead
from inputs.texts.texts import Column, Texts
from tasks.shared.text.detail import Summaries

LEAD = "First three sentences"


def lead_column(texts: Texts) -> Column | None:
    """The baseline as a system, its sentences marked only if the others' are. Needs articles."""
    marked = any("\n" in text for column in texts.scored for text in column.cells)
    for articles in texts.of("source"):
        cells = [lead(text) if marked else lead(text).replace("\n", " ") for text in articles.cells]
        return replace(articles, role="output", name=LEAD, cells=cells)
    return None


def lead_result(detail: Summaries) -> Rouge | None:
    """The baseline's scores under the same settings as the systems'."""
    column = lead_column(detail.texts)
    return rouge_systems([column.cells], detail.references, detail.settings)[0] if column else None
