"""What ROUGE is held against."""

from core.text.rouge import rouge_systems
from engine.evaluation import Evaluation
from engine.yardstick import Yardstick
from tasks.shared.text.detail import Summaries
from tasks.shared.text.yardstick import text_yardstick
from tasks.summaries.lead import LEAD, lead_writer


def yardstick(evaluation: Evaluation[Summaries]) -> Yardstick | None:
    """The other reference, or each article's first three sentences."""
    detail = evaluation.detail
    found = text_yardstick(
        detail,
        lambda texts, references: rouge_systems([texts], references, detail.settings)[0].scores,
        LEAD,
        lead_writer(detail.texts),
    )
    return None if found and found.label in evaluation.outcome.names else found
