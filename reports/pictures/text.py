"""The main pictures of Translation and Summaries, for their pages and their reports."""

from collections.abc import Iterator

from charts.text import precision_chart, rouge_chart, spread_chart
from jobs.evaluation import Evaluation
from jobs.text.detail import AnyTexts, Summaries, Translations
from reports.pictures.picture import Picture


def pictures(evaluation: Evaluation[AnyTexts]) -> Iterator[Picture]:
    """What the score is made of and, for several items, how their scores spread."""
    detail = evaluation.detail
    if isinstance(detail, Translations):
        yield Picture(
            precision_chart(detail.results),
            "What BLEU is made of",
            "Longer runs match less often, and reward the right word order. The brevity penalty "
            "is the share of the score that is kept: under 100% if the outputs are too short.",
        )
    elif isinstance(detail, Summaries):
        yield Picture(
            rouge_chart(detail.results),
            "Both directions",
            "Recall is the share of the reference that the summary recovered. Precision is the "
            "share of the summary that is in the reference.",
        )
    if len(detail.texts) > 1:
        yield Picture(
            spread_chart(evaluation.statistics(evaluation.outcome.metrics[0])),
            "The spread of scores",
            "Each item scored by itself. One number for all of them can hide a wide range.",
        )
