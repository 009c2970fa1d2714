"""The main pictures of Translation and Summaries, for their pages and their reports."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from charts.picture import Picture
from charts.text import precision_chart, rouge_chart, spread_chart
from engine.evaluation import Evaluation
from tasks.shared.text.detail import AnyTexts, Summaries, Translations

_Result = TypeVar("_Result")


def pictures(evaluation: Evaluation[AnyTexts], system: str | None = None) -> Iterator[Picture]:
    """What the score is made of and how the items' scores spread, for one system or for all."""

    def shown(results: Mapping[str, _Result]) -> Mapping[str, _Result]:
        return results if system is None else {system: results[system]}

    detail, order = evaluation.detail, evaluation.outcome.names
    whose = f" ({system})" if system and len(order) > 1 else ""
    if isinstance(detail, Translations):
        yield Picture(
            precision_chart(shown(detail.results), order),
            f"What BLEU is made of{whose}",
            "Longer runs match less often, and reward the right word order. The brevity penalty "
            "is the share of the score that is kept: under 100% if the outputs are too short.",
        )
    elif isinstance(detail, Summaries):
        yield Picture(
            rouge_chart(shown(detail.results), order),
            f"Both directions{whose}",
            "Recall is the share of the reference that the summary recovered. Precision is the "
            "share of the summary that is in the reference.",
        )
    if len(detail.texts) > 1:
        yield Picture(
            spread_chart(shown(evaluation.statistics(evaluation.outcome.metrics[0])), order),
            f"The spread of scores{whose}",
            "Each item scored by itself. One number for all of them can hide a wide range.",
        )
