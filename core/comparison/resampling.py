"""The paired bootstrap, the paired tests and Holm's correction."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..statistics import Formula
from .units import Units

# Sums taken in another order differ in their last digits, and a tie must still count as a tie.
_TIE = 1e-11


def bootstrap(
    units: Units, formulas: Sequence[Formula], resamples: int, rng: np.random.Generator
) -> Floats:
    """Each system's score on the same resamples, each of full size: systems × resamples."""
    blocks = []
    for draws in units.blocks(resamples):
        sums = units.sums(_resampled(units, draws, rng))
        blocks.append([formula(totals) for formula, totals in zip(formulas, sums, strict=True)])
    return np.concatenate(blocks, axis=1)


def _resampled(units: Units, draws: int, rng: np.random.Generator) -> Floats:
    if units.weights is not None:
        return rng.multinomial(units.size, units.weights / units.size, draws).astype(np.float64)
    picks = rng.integers(units.rows, size=(draws, units.rows))
    picks += np.arange(draws)[:, None] * units.rows
    return np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(np.float64)


def interval(samples: Floats) -> tuple[float, float] | None:
    """The middle 95% of the resampled values."""
    samples = samples[~np.isnan(samples)]
    if not len(samples) or np.isinf(samples).any():
        return None
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def randomisation(
    units: Units,
    formulas: Sequence[Formula],
    pairs: Sequence[tuple[int, int]],
    trials: int,
    rng: np.random.Generator,
) -> Floats:
    """Two-sided p-values: how often swapping outputs at random gives a gap at least as large."""
    totals = [total[0] for total in units.sums(np.ones((1, units.rows)))]
    scores = [float(formula(total)) for formula, total in zip(formulas, totals, strict=True)]
    as_large = np.zeros(len(pairs))
    for draws in units.blocks(trials):
        coins = rng.integers(256, size=(draws, -(-units.rows // 8)), dtype=np.uint8)
        swapped = units.sums(np.unpackbits(coins, axis=1, count=units.rows).astype(np.float64))
        for number, (a, b) in enumerate(pairs):
            moved = swapped[b] - swapped[a]
            with np.errstate(invalid="ignore"):
                gaps = np.abs(formulas[a](totals[a] + moved) - formulas[b](totals[b] - moved))
            gap = abs(scores[a] - scores[b]) - _TIE * max(abs(scores[a]), abs(scores[b]), 1.0)
            as_large[number] += draws - np.count_nonzero(gaps < gap)
    return (as_large + 1) / (trials + 1)


def bootstrap_p(differences: Floats, observed: float) -> float:
    """The paired bootstrap's p-value as sacreBLEU defines it, with ties counted against."""
    gaps = np.abs(differences[np.isfinite(differences)])
    if not len(gaps):
        return 1.0
    return (int(np.count_nonzero(gaps - gaps.mean() >= abs(observed))) + 1) / (len(gaps) + 1)


def mcnemar(first: Floats, second: Floats) -> float:
    """The exact two-sided p-value from the items that only one of two systems got right."""
    from scipy.special import betainc

    fewer, more = sorted((np.count_nonzero(first > second), np.count_nonzero(second > first)))
    return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def holm(p_values: Floats) -> Floats:
    """P-values corrected for testing all of them at once."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)
