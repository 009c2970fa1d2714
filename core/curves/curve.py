"""One loss or score over steps, and the ways of preparing it for a chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Ints

# Values are clipped to this before arithmetic, so that a blown-up loss cannot overflow.
LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Curve:
    """Values at steps. Steps are finite; a value may be NaN or infinite."""

    steps: Floats
    values: Floats

    def __len__(self) -> int:
        return len(self.steps)

    def take(self, points: Ints | Bools) -> "Curve":
        """Some of the points."""
        return Curve(self.steps[points], self.values[points])

    @cached_property
    def finite(self) -> "Curve":
        """The points that have a finite loss."""
        return self.take(np.isfinite(self.values))

    @cached_property
    def broken(self) -> "Curve":
        """The points whose loss is NaN or infinite."""
        return self.take(~np.isfinite(self.values))


@dataclass(frozen=True, eq=False)
class Band:
    """The mean of several curves, and their standard deviation round it."""

    steps: Floats
    mean: Floats
    deviation: Floats

    @property
    def edges(self) -> tuple[Curve, Curve]:
        """The curves one deviation below and above the mean."""
        return Curve(self.steps, self.mean - self.deviation), Curve(
            self.steps, self.mean + self.deviation
        )


def split_at_resumes(logged: Curve) -> tuple[Curve, Curve]:
    """The curve that stands, by step, and the points that a resumed run went over again.

    A step that is logged a second time restarts the run from there, so the earlier points at and
    after that step belong to an attempt that was given up.
    """
    steps = logged.steps
    if (np.diff(steps) > 0).all():
        return logged, logged.take(np.arange(0))
    restarts = steps.copy()
    restarts[np.unique(steps, return_index=True)[1]] = np.inf
    next_restart = np.append(np.minimum.accumulate(restarts[::-1])[::-1][1:], np.inf)
    abandoned = steps >= next_restart
    standing = logged.take(~abandoned)
    return standing.take(np.argsort(standing.steps)), logged.take(abandoned)


def counted_on(logged: Curve) -> Curve:
    """The curve with its steps counting on wherever the log's own count starts again."""
    gaps = np.diff(logged.steps)
    usual = np.median(gaps[gaps > 0]) if (gaps > 0).any() else 1.0
    shifts = np.cumsum(np.where(gaps > 0, 0.0, usual - gaps))
    return Curve(logged.steps + np.append(0.0, shifts), logged.values)


def smoothed(curve: Curve, weight: float) -> Curve:
    """TensorBoard's smoothing: an exponential average, divided by 1 − weightⁿ to undo its bias.

    `weight` is from 0 up to but not including 1. NaN and infinity stay, and are not averaged.
    """
    finite = np.isfinite(curve.values)
    average = curve.values[finite] * (1 - weight)
    # Each pass doubles the number of earlier points that every average has taken in.
    reach = 1
    while reach < len(average) and weight**reach > 0:
        average[reach:] += weight**reach * average[:-reach]
        reach *= 2
    biased = min(len(average), reach)
    average[:biased] /= 1 - weight ** np.arange(1, biased + 1)
    values = curve.values.copy()
    values[finite] = average
    return Curve(curve.steps, values)


def thinned(curve: Curve, most: int, *, log_steps: bool = False) -> Curve:
    """About `most` points that draw like the whole: the ends, and each stretch's extremes."""
    size = len(curve)
    if size <= most:
        return curve
    spacing = np.geomspace if log_steps else np.linspace
    edges = np.unique(np.append(spacing(1, size, most // 2).astype(np.int64), [0, size]))
    ranked = np.where(np.isfinite(curve.values), curve.values, np.inf)
    points = [0, size - 1]
    for start, end in pairwise(edges):
        stretch = ranked[start:end]
        points += [start + stretch.argmin(), start + stretch.argmax()]
        if np.isinf(ranked[points[-1]]):
            points.append(start + np.where(np.isinf(stretch), -np.inf, stretch).argmax())
    return curve.take(np.unique(points))


def band(curves: Sequence[Curve]) -> Band | None:
    """The mean and sample deviation over the steps that all of two or more curves reach.

    They are taken at the steps of the densest curve, with the others interpolated.
    """
    sound = [curve.finite for curve in curves if len(curve.finite)]
    if len(sound) < 2:
        return None
    first, last = max(curve.steps[0] for curve in sound), min(curve.steps[-1] for curve in sound)
    steps = max((c.steps[(c.steps >= first) & (c.steps <= last)] for c in sound), key=len)
    if not len(steps):
        return None
    values = np.array([np.interp(steps, curve.steps, curve.values) for curve in sound])
    with np.errstate(over="ignore", invalid="ignore"):
        return Band(steps, values.mean(axis=0), values.std(axis=0, ddof=1))
