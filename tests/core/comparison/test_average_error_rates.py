"""How often the tests on averages, seeds and large leaderboards are wrong, and how often right.

Items are right or wrong. Each has a difficulty that all systems share, each method has items that
suit it whatever its seed, and each seed has luck of its own on all items.
"""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from core import compare
from core.comparison import plans
from core.comparison.average import compare_means
from core.comparison.power import sensitivity_of
from core.comparison.runs import SetRuns
from core.labels.metrics import ACCURACY
from core.statistics import mean_statistics

pytestmark = pytest.mark.slow

TRIALS = 1_000
SEED_SPREADS = {"not at all": 0.0, "a little": 0.03, "much": 0.15}


@pytest.fixture(autouse=True)
def fewer_draws(monkeypatch):
    monkeypatch.setattr(plans, "_TRIALS", 400)
    monkeypatch.setattr(plans, "RESAMPLES", 200)


def draw_runs(rng, difficulty, accuracy, seeds, spread):
    """Seeds × items of 0 and 1, of a method whose expected accuracy is `accuracy`."""
    suits, luck = rng.normal(0, 0.4, len(difficulty)), rng.normal(0, spread, (seeds, 1))
    chance = rng.normal(0, 0.45, (seeds, len(difficulty)))
    deviation = np.sqrt(0.8**2 + 0.4**2 + 0.45**2 + spread**2)
    return (difficulty + suits + luck + chance < ndtri(accuracy) * deviation).astype(float)


def draw_set(rng, items, gap=0.0, seeds=1, spread=0.0):
    difficulty = rng.normal(0, 0.8, items)
    return {
        name: draw_runs(rng, difficulty, accuracy, seeds, spread)
        for name, accuracy in (("a", 0.7), ("b", 0.7 + gap))
    }


def as_runs(systems, shared=None):
    runs = {
        name: {str(seed): mean_statistics(ACCURACY, own) for seed, own in enumerate(by_seed)}
        for name, by_seed in systems.items()
    }
    return SetRuns(runs, shared=shared)


def share_of_winners(draw, trials=TRIALS):
    rng = np.random.default_rng(0)
    return np.mean([compare_means(draw(rng), seed=n).winner is not None for n in range(trials)])


@pytest.mark.parametrize("varying", SEED_SPREADS)
@pytest.mark.parametrize("seeds", [3, 5])
def test_seeds_name_few_false_winners_and_find_real_ones(seeds, varying):
    def draw(gap):
        return lambda rng: [as_runs(draw_set(rng, 500, gap, seeds, SEED_SPREADS[varying]))]

    false_winners = share_of_winners(draw(0.0))
    small, large = (share_of_winners(draw(gap), 400) for gap in (0.05, 0.15))
    print(f"{seeds} seeds, {varying}: {false_winners:.1%} false, power {small:.0%}, {large:.0%}")
    assert false_winners <= 0.06
    assert large >= 0.6


@pytest.mark.parametrize("design", ["own items", "shared items"])
def test_an_average_names_few_false_winners_and_covers(design):
    rng, false_winners, covered = np.random.default_rng(0), 0, 0
    for trial in range(TRIALS):
        if design == "own items":
            test_sets = [as_runs(draw_set(rng, items)) for items in (50, 100, 400)]
        else:
            alike = draw_set(rng, 200, seeds=3)
            test_sets = [as_runs({n: v[[k]] for n, v in alike.items()}, 0) for k in range(3)]
        found = compare_means(test_sets, seed=trial)
        low, high = next(s.interval for s in found.standings if s.name == "a")
        false_winners += found.winner is not None
        covered += low <= 0.7 <= high
    print(f"{design}: {false_winners / TRIALS:.1%} false winners, {covered / TRIALS:.1%} covered")
    assert false_winners / TRIALS <= 0.07
    assert covered / TRIALS >= 0.92


@pytest.mark.parametrize(("seeds", "spread"), [(1, 0.0), (5, 0.03)])
@pytest.mark.parametrize("smaller", [False, True], ids=["detectable gap", "items needed"])
def test_the_gap_said_to_be_detectable_is_found_four_times_in_five(smaller, seeds, spread):
    rng = np.random.default_rng(1)

    def compared(items, gap):
        systems = draw_set(rng, items, gap, seeds, spread)
        if seeds > 1:
            return compare_means([as_runs(systems)])
        right = {name: mean_statistics(ACCURACY, own[0]) for name, own in systems.items()}
        return compare({name: replace(own, right_or_wrong=True) for name, own in right.items()})

    found = [own for _ in range(60) if (own := sensitivity_of(compared(300, 0)))]
    gap, items = np.median([own.detectable_gap() for own in found]), 300
    if smaller:
        gap *= 0.7
        items = int(np.median([own.items_needed(gap) or np.inf for own in found]))
    power = np.mean([compared(items, gap).winner is not None for _ in range(500)])
    print(f"{seeds} seeds: a gap of {gap:.3f} on {items} items is found {power:.0%} of the time")
    assert 0.74 <= power <= 0.9


@pytest.mark.parametrize("scores", ["normal", "skewed", "right or wrong"])
@pytest.mark.parametrize("items", [20, 200])
def test_fourteen_equal_systems_rarely_have_any_false_winner(items, scores, monkeypatch):
    monkeypatch.setattr(plans, "RESAMPLES", 2)
    rng, wrong = np.random.default_rng(0), 0
    shape = {"normal": lambda z: z, "skewed": np.exp, "right or wrong": lambda z: ndtr(z) < 0.8}
    for trial in range(400):
        values = shape[scores](rng.normal(size=(14, items)))
        found = compare({str(n): own for n, own in enumerate(values)}, seed=trial)
        wrong += any(pair.winner for pair in found.pairs)
    print(f"14 systems, {items} {scores} items: any false winner {wrong / 400:.1%}")
    assert found.tail
    assert wrong / 400 <= 0.06
