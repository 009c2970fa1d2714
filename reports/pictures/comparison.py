"""The leaderboard's pictures."""

from collections.abc import Iterator
from typing import Any

from charts.comparison import gaps, leaderboard
from core.comparison.result import Comparison
from jobs.evaluation import Evaluation
from reports.pictures.picture import Picture


def comparison_pictures(evaluation: Evaluation[Any], comparison: Comparison) -> Iterator[Picture]:
    """The scores with their intervals and, for several systems, the gaps from the baseline."""
    names = evaluation.outcome.names
    bars = "Each bar is where the score would probably lie on other data like this."
    overlap = " Bars can overlap even when one system is clearly better."
    yield Picture(leaderboard(comparison, names), "Scores", bars + overlap * (len(names) > 1))
    if comparison.pairs:
        yield Picture(
            gaps(comparison, evaluation.baseline, names),
            "Gaps from the baseline",
            "These compare the systems item by item, so they are sharper. "
            "A filled dot is a real gap; a hollow one could be luck.",
        )
