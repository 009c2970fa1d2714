"""Other ways in which tools turn the rows' losses into one number."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..log_likelihood import count_nll, nats_formula
from ..metric import Metric
from ..statistics import Statistics
from .loss import CrossEntropy

TOTAL_LOSS = Metric(
    "total_loss",
    "Total loss",
    "The rows' losses added up and not averaged, in nats. It grows with the number of rows.",
    higher_is_better=False,
    digits=4,
    unit="nats",
)
SEQUENCE_MEAN = Metric(
    "sequence_mean_loss",
    "Mean of the sequences' losses",
    "Each sequence's own mean loss, averaged. A token weighs more in a short sequence.",
    higher_is_better=False,
    digits=4,
    unit="nats",
)


def other_reductions(result: CrossEntropy) -> dict[str, Statistics]:
    """The sum of the losses and, for sequences, the mean of their means, by score name."""
    pooled = result.statistics()
    reductions = [replace(pooled, metric=TOTAL_LOSS, formula=_total)]
    if result.sequences is not None:
        counts = count_nll(pooled.item_scores)
        reductions.append(Statistics(SEQUENCE_MEAN, counts, nats_formula))
    return {counts.metric.name: counts for counts in reductions}


def _total(totals: Floats) -> Floats:
    return np.where(totals[..., 2] > 0, np.inf, totals[..., 0])
