"""Spikes, rises and falls in a loss curve, each measured against the curve's own noise.

A change counts only if it is both beyond the noise and large enough to matter.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats, Ints
from .curve import Curve

FEWEST_POINTS = 5
_BLOCKS = 40
_MEDIANS = 400
_SHORT = 12
_ENOUGH_FOR_NOISE = 20
_LEAST_SPIKE = 0.2
_LEAST_FALL = 0.01
_LARGEST = 1e100


def noise(values: Floats, lag: int = 1) -> float:
    """The standard deviation of the noise, from repeated differences, which a trend barely moves.

    The largest fifth are left out, so that one bend or jump does not pass for noise.
    """
    # A short curve bends much between points, and one more difference takes that out too.
    order = 3 if FEWEST_POINTS <= len(values) < _SHORT else 2
    for _ in range(order):
        values = values[lag:] - values[:-lag]
    kept = np.sort(np.abs(values))[: math.ceil(0.8 * len(values))]
    # The smallest 80% of absolute normal values average 0.559 deviations.
    scale = 0.559 * math.sqrt(math.comb(2 * order, order))
    return float(kept.mean()) / scale if len(kept) else 0.0


def wobbles(values: Floats) -> Floats:
    """How far each move goes against one fall to the bottom and one rise, smallest first."""
    moves = np.diff(values)
    moves[values.argmin() :] *= -1
    return np.sort(moves.clip(min=0))


def spikes(curve: Curve) -> Ints:
    """The peak of each short jump far above its surroundings, as positions in a finite curve."""
    size = len(curve)
    if size < _SHORT:
        return np.arange(0)
    values = np.clip(curve.values, -_LARGEST, _LARGEST)
    # The noise of a positive loss grows with the loss, and is even on a log scale.
    positive = values.min() > 0
    scaled = np.log(values) if positive else values
    usual = _running_median(scaled)
    excess = scaled - usual
    least = math.log1p(_LEAST_SPIKE) if positive else _LEAST_SPIKE * np.abs(usual)
    far = np.flatnonzero(excess > np.maximum(_spike_height(scaled, excess), least))
    far = far[far > 1]
    bursts = np.split(far, np.flatnonzero(np.diff(far) > max(3, size // 200)) + 1)
    return np.array([burst[excess[burst].argmax()] for burst in bursts if len(burst)], dtype=int)


def _running_median(values: Floats) -> Floats:
    """The median of the eighth of the curve round each point, from a sample if it is long."""
    size = len(values)
    reach, stride = max(3, size // 16), size // _MEDIANS + 1
    # Padding with the last point but one lets the last point be a spike.
    padded = np.pad(values, reach, constant_values=(values[0], values[-2]))
    places = np.append(np.arange(0, size - 1, stride), size - 1)
    windows = sliding_window_view(padded, 2 * reach + 1)[:, :: reach // _MEDIANS + 1]
    return np.asarray(np.interp(np.arange(size), places, np.median(windows[places], axis=1)))


def _spike_height(values: Floats, excess: Floats) -> Floats:
    """How far above its surroundings noise alone could put each point."""
    size = len(values)
    parts = np.array_split(values, min(max(size // 25, 1), _BLOCKS))
    local = np.repeat([noise(part) for part in parts], [len(part) for part in parts])
    spread = np.maximum(local, max(noise(values), 1.48 * float(np.median(np.abs(excess)))))
    height: Floats = spread * (math.sqrt(2 * math.log(size)) + 3.5 + 60 / size)
    # Noise strays downwards too, and spikes do not.
    return height.clip(min=math.log10(size) * 1.6 * -float(np.quantile(excess, 0.07)))


@dataclass(frozen=True, eq=False)
class Trend:
    """A finite curve of at least `FEWEST_POINTS`, as the medians of up to 40 stretches.

    Medians of stretches are nearly independent even where neighbouring points are not.
    """

    curve: Curve

    @cached_property
    def _values(self) -> Floats:
        return np.clip(self.curve.values, -_LARGEST, _LARGEST)

    @cached_property
    def _edges(self) -> Ints:
        size = len(self.curve)
        return np.linspace(0, size, min(size, _BLOCKS) + 1).round().astype(int)

    @cached_property
    def levels(self) -> Floats:
        """Each stretch's median loss."""
        return np.array([np.median(part) for part in np.split(self._values, self._edges[1:-1])])

    @cached_property
    def _noise(self) -> float:
        """Taken after the first steep fall, and over longer lags too, since noise can drift."""
        count = len(self.levels)
        settled = self.levels[count // 5 :]
        return max(noise(settled, lag) for lag in range(1, max(count // 10, 1) + 1))

    @property
    def _width(self) -> int:
        return max(1, len(self.levels) // 8)

    @cached_property
    def _averages(self) -> Floats:
        return self._averaged(self._width)

    def _averaged(self, width: int) -> Floats:
        return np.convolve(self.levels, np.full(width, 1 / width), "valid")

    @property
    def lowest(self) -> float:
        """The loss at the bottom of the curve, with its noise averaged out."""
        return float(self._averages.min())

    @property
    def final(self) -> float:
        """The loss at the end, with its noise averaged out."""
        return float(self._averages[-1])

    def rises(self, share: float) -> bool:
        """Whether the loss ends above its bottom by more than noise and by `share` of itself."""
        is_long = len(self.levels) >= _ENOUGH_FOR_NOISE
        return self._seems_to_rise(share) and (is_long or self._outgrows_wobbles)

    def _seems_to_rise(self, share: float) -> bool:
        beyond_noise = (4.2 + 24 / len(self.levels)) * self._noise
        least = max(share * abs(self.lowest), share * 0.2 * (self.levels[0] - self.lowest))
        lasting = any(
            averages[-1] - averages.min() > max(beyond_noise * math.sqrt(2 / width), least)
            for width in (self._width, len(self.levels) // 3)
            for averages in [self._averaged(width)]
        )
        fall, error = self._fall(max(len(self.levels) // 2, 4))
        steady = -fall > max((3.6 + 24 / len(self.levels)) * error, least)
        late = self.levels[-2:].min() - self.lowest > max(1.5 * beyond_noise, least)
        stays_up = self.levels[-2] - self.lowest > least / 2
        return bool(((lasting or steady) and stays_up) or late or self._ends_in_a_leap)

    @property
    def _outgrows_wobbles(self) -> bool:
        """A second measure of the noise, since a few points can look smooth by chance."""
        positive = self.levels.min() > 0
        levels = np.log(self.levels) if positive else self.levels
        # The largest may be a spike, or the way down from one.
        usual = wobbles(levels)[: -1 if len(levels) >= 8 else None][-2:].mean()
        least = 0.8 / len(levels) * (1 if positive else abs(levels.min()))
        rise = levels[-2:] - levels.min()
        return bool(rise.mean() > 4 * usual and rise[-1] > least)

    @property
    def is_unsettled(self) -> bool:
        """Whether the end moves too much to be called level, though it proves no trend."""
        if len(self.levels) < _ENOUGH_FOR_NOISE and self._seems_to_rise(2 * _LEAST_FALL):
            return True
        half, much = len(self.levels) // 2, 0.08 * abs(self.final)
        if len(self.levels) < _SHORT:
            return bool(np.ptp(self.levels[half:]) > much)
        fall, error = self._fall(half)
        return -fall > max(3 * error, much)

    @property
    def _ends_in_a_leap(self) -> bool:
        """The last few points of a long curve can leap without moving their stretch's median."""
        last = self._values[self._edges[-3] :]
        leap = last[-3:].min() - self.levels[-3]
        return bool(len(last) > 3 and leap > max(abs(self.levels[0]), 10 * noise(last)))

    def turning_step(self) -> float:
        """The last step at which the loss was still at its bottom."""
        near = self._averages <= self.lowest + self._noise / math.sqrt(self._width)
        best = int(self._values.argmin())
        last = int(np.flatnonzero(near)[-1])
        if len(self.curve) < _SHORT or self._edges[last] <= best < self._edges[last + self._width]:
            return float(self.curve.steps[best])
        return self._step(last + self._width // 2)

    def takeoff_step(self) -> float:
        """The first step of the climb that the curve ends in."""
        bottom = self._values[self.curve.steps <= self.turning_step()]
        recent = bottom[-max(len(self._values) // 8, FEWEST_POINTS) :]
        calm = np.flatnonzero(self._values <= np.median(recent) + 2 * noise(recent))
        return float(self.curve.steps[min(calm[-1] + 1, len(self._values) - 1)])

    def falls(self) -> bool:
        """Whether the loss is still going down at the end."""
        least = max(_LEAST_FALL * abs(self.final), 0.004 * (self.levels.max() - self.final))
        third, third_error = self._fall(max(len(self.levels) // 3, 3))
        half, half_error = self._fall(max(len(self.levels) * 3 // 5, 4))
        steady = half > 3 * half_error and third > max(half * 0.3, third_error)
        return bool(third > least and (third > 2.75 * third_error or steady))

    def _fall(self, count: int) -> tuple[float, float]:
        """How far a straight line through the last stretches falls, and its standard error."""
        places = np.linspace(-0.5, 0.5, count)
        squares = float(places @ places)
        return -float(places @ self.levels[-count:]) / squares, self._noise / math.sqrt(squares)

    def levelling_step(self) -> float:
        """The first step at which the loss was as low as it stays."""
        margin = max(2 * self._noise / math.sqrt(self._width), _LEAST_FALL * abs(self.final))
        level = max(float(np.median(self._averages[-2 * self._width :])), self.lowest)
        first = int(np.argmax(self._averages <= level + margin))
        fell_at_once = self._values[0] - level > max(4 * noise(self._values), 0.1 * abs(level))
        if first or fell_at_once:
            return self._step(max(first + self._width // 2, 1))
        return float(self.curve.steps[0])

    def _step(self, stretch: int) -> float:
        return float(self.curve.steps[(self._edges[stretch] + self._edges[stretch + 1]) // 2])
