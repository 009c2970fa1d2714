"""Whether things that a model calls 80% likely happen 80% of the time."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..findings import InputError
from ..log_likelihood import count_nll, nats_formula
from ..metric import Metric
from ..statistics import Statistics
from .forecast import Forecast
from .sequences import SequenceGroups
from .truth import Truth

BRIER = Metric(
    "brier",
    "Brier score",
    "The mean squared gap between the probabilities and what happened. 0 is perfect. Unlike"
    " cross-entropy, one confident mistake cannot ruin it.",
    higher_is_better=False,
    digits=4,
)
CALIBRATION_ERROR = Metric(
    "calibration_error",
    "Calibration error",
    "The mean gap between how sure the model says it is and how often it is right, over ten"
    " bins. 0 is perfect.",
    higher_is_better=False,
    percent=True,
)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Rows in bins of equal width by their stated probability. Empty bins are left out.

    Attributes:
        stated: Each bin's mean probability.
        observed: How often the event happened in each bin.
        sizes: The number of rows in each bin.
        brier: The Brier score of all the rows.
    """

    stated: Floats
    observed: Floats
    sizes: Ints
    brier: float

    @property
    def error(self) -> float:
        """The expected calibration error: the mean gap between stated and observed, by row."""
        return float(np.average(np.abs(self.stated - self.observed), weights=self.sizes))


def reliability(happened: Floats, stated: Floats, bins: int = 10) -> Calibration:
    """The calibration of probabilities for one event. A bin includes its upper edge."""
    if bins < 1:
        raise InputError(f"Calibration needs at least one bin, not {bins}.")
    places = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], stated)
    sizes = np.bincount(places)
    used = sizes > 0
    means = (np.bincount(places, weights=each)[used] / sizes[used] for each in (stated, happened))
    return Calibration(
        next(means), next(means), sizes[used], float(np.mean((stated - happened) ** 2))
    )


def forecast_calibration(truth: Truth, forecast: Forecast, bins: int = 10) -> Calibration:
    """Of the second class's probability for two classes; of the likeliest class's for more."""
    binary = len(forecast.classes) == 2
    happened = np.empty(len(forecast))
    for block in forecast.blocks():
        targets = truth.targets(forecast, block)
        columns = 1 if binary else forecast.favourites[block]
        happened[block] = targets[np.arange(len(targets)), columns]
    stated = forecast.of_class(1) if binary else forecast.confidence
    brier = float(squared_errors(truth, forecast).mean())
    return replace(reliability(happened, stated, bins), brier=brier)


def squared_errors(truth: Truth, forecast: Forecast) -> Floats:
    """Each row's squared gaps, summed over the classes; halved for two, as scikit-learn does."""
    errors = np.empty(len(forecast))
    for block in forecast.blocks():
        gaps = truth.targets(forecast, block) - forecast.probabilities(block)
        errors[block] = np.einsum("ij,ij->i", gaps, gaps)
    return errors / 2 if len(forecast.classes) == 2 else errors


def brier_statistics(
    truth: Truth, forecast: Forecast, sequences: SequenceGroups | None
) -> Statistics:
    """The Brier score pools over rows and sequences just as the loss does."""
    items = None if sequences is None else sequences.codes
    return Statistics(BRIER, count_nll(squared_errors(truth, forecast), items), nats_formula)
