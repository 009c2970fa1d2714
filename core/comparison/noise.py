"""How much a score or a gap varies by chance: over the items, and between a system's seeds."""

import math
from dataclasses import dataclass
from statistics import NormalDist

# Past this, Student's t is within about 0.2% of the normal, and SciPy need not be imported.
_FREEDOM_OF_A_NORMAL = 900


@dataclass(frozen=True)
class Variance:
    """An estimated variance, and the degrees of freedom that it rests on.

    `by_item` is the part of a variance between seeds that comes from their differing at random
    on single items. More items average it out.
    """

    size: float
    freedom: float
    by_item: float = 0.0


@dataclass(frozen=True)
class Noise:
    """The variance over items, and that of each system's mean over its seeds (s² / n)."""

    items: Variance
    seeds: tuple[Variance, ...] = ()

    @property
    def standard_error(self) -> float:
        """The square root of all the variances together."""
        return math.sqrt(self.items.size + sum(part.size for part in self.seeds))

    @property
    def freedom(self) -> float:
        """Satterthwaite's degrees of freedom for the sum of the variances."""
        parts, total = (self.items, *self.seeds), self.standard_error**2
        if not total:
            return self.items.freedom
        return 1 / sum((part.size / total) ** 2 / part.freedom for part in parts)

    def quantile(self, share: float) -> float:
        """The value that chance alone stays under, that share of the time."""
        if self.freedom > _FREEDOM_OF_A_NORMAL:
            return NormalDist().inv_cdf(share) * self.standard_error
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, share)) * self.standard_error

    def interval(self, value: float) -> tuple[float, float]:
        """The 95% interval around a score or a gap."""
        margin = self.quantile(0.975)
        return value - margin, value + margin

    def p_value(self, gap: float) -> float:
        """The two-sided p-value of a gap."""
        from scipy.special import stdtr

        if not self.standard_error:
            return 0.0 if gap else 1.0
        return float(2 * stdtr(self.freedom, -abs(gap) / self.standard_error))

    def with_items(self, times: float) -> "Noise":
        """The noise on so many times the items. The luck of a seed on all items stays."""
        units = (self.items.freedom + 1) * times
        seeds = (Variance(s.size - s.by_item * (1 - 1 / times), s.freedom) for s in self.seeds)
        return Noise(Variance(self.items.size / times, max(units - 1, 1)), tuple(seeds))
