"""Where a cross-entropy comes from: by class, by position and by row, and what guessing costs."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .forecast import Forecast, surprise
from .loss import CrossEntropy
from .truth import TrueClasses, Truth

CONFIDENT = 0.9


@dataclass(frozen=True, eq=False)
class GroupLosses:
    """The groups that have rows, how many rows each has and their mean loss in nats."""

    groups: Ints
    sizes: Ints
    means: Floats


def loss_by(losses: Floats, groups: Ints) -> GroupLosses:
    """The mean loss of the rows of each class, or at each position."""
    sizes = np.bincount(groups)
    used = np.flatnonzero(sizes)
    return GroupLosses(used, sizes[used], np.bincount(groups, weights=losses)[used] / sizes[used])


def class_share_loss(truth: Truth, forecast: Forecast) -> float:
    """The loss of ignoring the input and always predicting how common each class is."""
    if isinstance(truth, TrueClasses):
        totals = np.bincount(truth.codes).astype(np.float64)
    else:
        totals = np.sum([truth.targets(forecast, b).sum(axis=0) for b in forecast.blocks()], axis=0)
    shares = totals[totals > 0] / totals.sum()
    return float(shares @ surprise(shares))


def costliest(losses: Floats, most: int) -> Ints:
    """The rows with the highest loss, highest first, and the earlier first on a tie."""
    floor = np.partition(losses, -most)[-most] if len(losses) > most else 0.0
    rows = np.flatnonzero(losses >= floor)
    return rows[np.argsort(-losses[rows], kind="stable")[:most]]


def loss_share(losses: Floats, rows: Ints) -> float:
    """The part of the whole loss that some rows bear. NaN where the whole is 0 or infinite."""
    whole = float(losses.sum())
    return float(losses[rows].sum()) / whole if 0 < whole < np.inf else np.nan


def confidently_wrong(result: CrossEntropy) -> Ints:
    """The rows where a class other than the true one got at least `CONFIDENT`."""
    if result.truth is None:
        return np.empty(0, np.intp)
    wrong = result.forecast.favourites != result.truth.codes
    return np.flatnonzero(wrong & (result.forecast.confidence >= CONFIDENT))
