"""A plain rise in a few evaluations, where the curve's bend would pass for its noise."""

import numpy as np

from .curve import Curve
from .shape import wobbles

_FEWEST, _MOST = 3, 30
_ENOUGH_ALONE = 10
_LEAST_RISE = 0.2
_LEAST_FALL = 0.25


def climbs_plainly(validation: Curve, training: Curve | None) -> bool:
    """Whether a short finite curve ends far above its bottom, and far beyond its own wobble.

    A few points can line up by chance, so the fewer they are the larger the rise must be, and
    the very shortest logs also need a training loss that goes the other way.
    """
    size = len(validation)
    if not _FEWEST <= size <= _MOST or validation.values.min() <= 0:
        return False
    logs = np.log(validation.values)
    best = int(logs.argmin())
    after = logs[best + 1 :] - logs[best]
    if len(after) < 2:
        return False
    end = after[-max(len(after) // 2, 2) :]
    wobble = wobbles(logs)[-1]
    least = max(_LEAST_RISE + 0.6 / size, 3.5 * wobble)
    if np.median(end) < least or end[-1] < least or end.min() < least / 2:
        return False
    if size >= _ENOUGH_ALONE and wobble < _LEAST_RISE:
        return True
    return falls_steadily(training)


def falls_steadily(curve: Curve | None) -> bool:
    """Lower in each stretch than in the one before, but for a wobble that is small beside that."""
    if curve is None or len(curve) < _FEWEST:
        return False
    parts = np.array_split(curve.values.clip(-1e100, 1e100), min(len(curve), 8))
    levels = np.array([np.median(part) for part in parts])
    least = max(_LEAST_FALL * abs(levels[0]), 10 * np.diff(levels).max())
    return bool(levels[0] - levels[-1] > least)
