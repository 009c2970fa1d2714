"""Averages over lines, which other tools report as perplexity. Short lines weigh too much."""

import numpy as np

from ..arrays import Floats
from ..log_likelihood import count_nll, nats_formula, perplexity_formula
from ..metric import Metric
from ..statistics import Statistics
from .result import Perplexity

MEAN_OF_LINES = Metric(
    "mean_line_perplexity",
    "Mean of the lines' perplexities",
    "Each line's own perplexity, averaged. One short, unlikely line can dominate it.",
    higher_is_better=False,
)
GEOMETRIC_MEAN_OF_LINES = Metric(
    "geometric_mean_line_perplexity",
    "Geometric mean of the lines' perplexities",
    "e to the mean of the lines' losses, in which a short line counts as much as a long one.",
    higher_is_better=False,
)


def line_averages(result: Perplexity) -> dict[str, Statistics]:
    """Both averages, by score name."""
    losses = result.statistics("cross_entropy").item_scores
    averages = (
        Statistics(MEAN_OF_LINES, _once_a_line(result.line_perplexities), nats_formula),
        Statistics(GEOMETRIC_MEAN_OF_LINES, _once_a_line(losses), perplexity_formula),
    )
    return {statistics.metric.name: statistics for statistics in averages}


def _once_a_line(values: Floats) -> Floats:
    counts = count_nll(values)
    counts[np.isnan(values)] = 0
    return counts
