"""Compare systems that were scored on the same items."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Literal, TypeAlias

import numpy as np

from ..arrays import Floats
from ..findings import InputError
from ..metric import Metric
from ..statistics import Scored, Statistics, mean_statistics
from ..wording import listed
from .resampling import bootstrap, bootstrap_p, holm, interval, mcnemar, randomisation
from .result import LEVEL, Comparison, Pair, Standing
from .units import Units, group_codes, units_of

Comparable: TypeAlias = Scored | Statistics | Sequence[float] | Floats

_RESAMPLES = 2_000
_LEAST_TRIALS = 10_000
# The smallest p-value is 1 / trials, and Holm multiplies it by the number of pairs.
_TRIALS_A_PAIR = 120
_MOST_UNITS = 5_000
_FEWEST_FOR_AN_INTERVAL = 5
_FEWEST_TO_TRUST = 25


def compare(
    systems: Mapping[str, Comparable],
    metric: str | None = None,
    *,
    documents: Any = None,
    test: Literal["auto", "randomisation", "bootstrap"] = "auto",
    seed: int = 0,
) -> Comparison:
    """Intervals, paired tests and a verdict for systems scored on the same items.

    Args:
        systems: By name, results of one metric function, or plain per-item scores computed
            elsewhere (higher is better).
        metric: Which of the results' scores to compare, such as `rougeL_f1`. By default their
            main one. For plain scores, their name.
        documents: Each item's document. Intervals and tests then move whole documents.
        test: `auto` is paired approximate randomisation or, for accuracy without documents,
            McNemar's exact test. `bootstrap` gives sacreBLEU's paired bootstrap p-value.
        seed: The same input and seed give the same answer.
    """
    if test not in ("auto", "randomisation", "bootstrap"):
        raise InputError(f"There is no test '{test}'. Use auto, randomisation or bootstrap.")
    names = list(systems)
    statistics = _paired(names, [_statistics(name, systems[name], metric) for name in names])
    first = statistics[0]
    if documents is not None and (len(documents) != first.size or first.weights is not None):
        raise InputError(
            f"There are {len(documents):,} document names for {first.size:,} items. "
            "Give one for each item."
        )
    rng = np.random.default_rng(seed)
    units = units_of(statistics, None if documents is None else _codes(documents), _MOST_UNITS, rng)
    exact = test == "auto" and first.right_or_wrong and documents is None
    used = "mcnemar" if exact else "bootstrap" if test == "bootstrap" else "randomisation"
    least = _RESAMPLES if used == "bootstrap" else _LEAST_TRIALS
    trials = max(least, _TRIALS_A_PAIR * math.comb(len(names), 2))
    resamples = trials if used == "bootstrap" else _RESAMPLES
    formulas = [counts.formula for counts in statistics]
    samples = bootstrap(units, formulas, resamples, rng)
    standings = standings_of(names, statistics, samples, units)
    pairs = _pairs(standings, statistics, samples)
    tested = [pair for pair in pairs if all(math.isfinite(standings[i].score) for i in pair)]
    if used == "mcnemar":
        p = np.array([mcnemar(*(statistics[i].item_scores for i in pair)) for pair in tested])
    elif used == "bootstrap":
        p = np.array(
            [bootstrap_p(samples[b] - samples[a], pairs[a, b].difference) for a, b in tested]
        )
    else:
        p = randomisation(units, formulas, tested, trials, rng) if tested else np.empty(0)
    for key, p_value, p_adjusted in zip(tested, p, holm(p), strict=True):
        pairs[key] = _judged(pairs[key], first.metric, float(p_value), float(p_adjusted))
    return Comparison(
        metric=first.metric,
        standings=tuple(sorted(standings, key=lambda s: _place(s.score, first.metric))),
        pairs=tuple(pairs.values()),
        test=used,
        trials=0 if exact else trials,
        resamples=resamples,
        items=first.size,
        documents=None if documents is None else units.size,
        cautions=tuple(dict.fromkeys(_cautions(statistics, standings, units))),
    )


def standings_of(
    names: Sequence[str], statistics: Sequence[Statistics], samples: Floats, units: Units
) -> list[Standing]:
    """Each system's score with the interval of its resampled scores, where it can have one."""
    enough = units.size >= _FEWEST_FOR_AN_INTERVAL
    return [
        Standing(name, score, interval(own) if enough and math.isfinite(score) else None)
        for name, score, own in zip(names, (s.score for s in statistics), samples, strict=True)
    ]


def _codes(documents: Any) -> Any:
    try:
        return group_codes(documents)[0]
    except (TypeError, ValueError) as error:
        raise InputError("Document names must be all text or all numbers.") from error


def _statistics(name: str, result: Comparable, metric: str | None) -> Statistics:
    if isinstance(result, Statistics):
        return result
    if hasattr(result, "statistics"):
        return result.statistics(metric)
    try:
        values = np.asarray(result, dtype=np.float64)
    except (TypeError, ValueError):
        values = np.array(np.nan)
    if values.ndim != 1 or not np.isfinite(values).all():
        raise InputError(f"'{name}' must be a metric's result, or one finite number an item.")
    return mean_statistics(Metric(metric or "score", metric or "Score", digits=3), values)


def _paired(names: Sequence[str], statistics: Sequence[Statistics]) -> Sequence[Statistics]:
    """The statistics over the same columns, once it is clear that they can be paired."""
    if not statistics or not statistics[0].size:
        raise InputError("There is nothing to compare. Give at least one system with one item.")
    if len({counts.size for counts in statistics}) > 1:
        sizes = listed(f"{n} has {s.size:,}" for n, s in zip(names, statistics, strict=True))
        raise InputError(f"Systems must be scored on the same items, but {sizes}.")
    if len(statistics) > 1 and any(counts.weights is not None for counts in statistics):
        raise InputError("A confusion matrix has no rows to pair. Compare from the labels.")
    laid_out = _over_all_classes(statistics)
    kinds = {(counts.metric.name, counts.counts.shape[1]) for counts in laid_out}
    kept = np.allclose([s.score for s in laid_out], [s.score for s in statistics], equal_nan=True)
    if len(kinds) > 1 or not kept:
        raise InputError("Systems must be scored with the same metric and the same settings.")
    return laid_out


def _over_all_classes(statistics: Sequence[Statistics]) -> list[Statistics]:
    """Swapping rows between systems needs each column to mean the same class in all of them."""
    classes = tuple(dict.fromkeys(name for own in statistics for name in own.classes))
    laid_out = []
    for own in statistics:
        if own.over and own.classes != classes:
            counts, formula = own.over(classes)
            own = replace(own, counts=counts, formula=formula, classes=classes)
        laid_out.append(own)
    return laid_out


def _pairs(
    standings: Sequence[Standing], statistics: Sequence[Statistics], samples: Floats
) -> dict[tuple[int, int], Pair]:
    return {
        (a, b): Pair(
            baseline=old.name,
            system=new.name,
            difference=new.score - old.score,
            interval=interval(samples[b] - samples[a]) if old.interval and new.interval else None,
            identical=old.score == new.score
            and np.array_equal(statistics[a].item_scores, statistics[b].item_scores, True),
        )
        for (a, old), (b, new) in combinations(enumerate(standings), 2)
    }


def _judged(pair: Pair, metric: Metric, p_value: float, p_adjusted: float) -> Pair:
    ahead = pair.system if (pair.difference > 0) == metric.higher_is_better else pair.baseline
    winner = ahead if p_adjusted < LEVEL and pair.difference else None
    return replace(pair, p_value=p_value, p_adjusted=p_adjusted, winner=winner)


def _place(score: float, metric: Metric) -> float:
    if math.isnan(score):
        return math.inf
    return -score if metric.higher_is_better else score


def _cautions(
    statistics: Sequence[Statistics], standings: Sequence[Standing], units: Units
) -> Iterator[str]:
    spans = [(s.score, *s.interval) for s in standings if s.interval]
    own = next((counts.caution for counts in statistics if counts.caution), None)
    if not spans:
        return
    if units.size < _FEWEST_TO_TRUST:
        yield "With so little data, the true uncertainty is probably wider than the intervals."
    elif own:
        yield own
    elif any(low == high for _, low, high in spans):
        yield "Where every item scores alike the interval has no width. New items may still differ."
    elif any(not low <= score <= high for score, low, high in spans):
        yield "An interval leaves out its own score, so it should not be trusted. Add more items."
