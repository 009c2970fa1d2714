"""The main pictures of Translation and Summaries, for their pages and their reports."""

from collections.abc import Iterator

from charts.picture import Picture
from charts.text import precision_chart, rouge_chart, spread_chart
from engine.evaluation import Evaluation
from tasks.shared.text.detail import AnyTexts, Summaries, Translations


def pictures(evaluation: Evaluation[AnyTexts]) -> Iterator[Picture]:
    """What the score is made of and how the items' scores spread."""
    yield parts_picture(evaluation)
    if len(evaluation.detail.texts) > 1:
        yield spread_picture(evaluation)


def parts_picture(evaluation: Evaluation[AnyTexts]) -> Picture:
    """BLEU's precisions and brevity penalty, or ROUGE's recall and precision."""
    detail, order = evaluation.detail, evaluation.outcome.names
    if isinstance(detail, Translations):
        return Picture(
            precision_chart(detail.results, order),
            "What BLEU is made of",
            "Longer runs match less often, and reward the right word order. The brevity penalty "
            "is the share of the score that is kept: under 100% if the outputs are too short.",
        )
    assert isinstance(detail, Summaries)
    return Picture(
        rouge_chart(detail.results, order),
        "Both directions",
        "Recall is the share of the reference that the summary recovered. Precision is the "
        "share of the summary that is in the reference.",
    )


def spread_picture(evaluation: Evaluation[AnyTexts]) -> Picture:
    """The items' own scores."""
    outcome = evaluation.outcome
    return Picture(
        spread_chart(evaluation.statistics(outcome.metrics[0]), outcome.names),
        "The spread of scores",
        "Each item scored by itself. One number for all of them can hide a wide range.",
    )
