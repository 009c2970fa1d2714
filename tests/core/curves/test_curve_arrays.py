import numpy as np
import pytest

from core.curves.curve import Curve, band, counted_on, smoothed, split_at_resumes, thinned
from core.curves.seeds import by_seed


def curve(values, steps=None):
    places = range(len(values)) if steps is None else steps
    return Curve(np.array(places, dtype=float), np.array(values, dtype=float))


def smoothed_one_by_one(values, weight):
    average, count = 0.0, 0
    for value in values:
        if np.isfinite(value):
            average, count = weight * average + (1 - weight) * value, count + 1
        yield average / (1 - weight**count) if np.isfinite(value) else value


@pytest.mark.parametrize("weight", [0, 0.3, 0.6, 0.99, 0.999])
def test_smoothing_equals_the_debiased_recurrence(weight):
    values = np.random.default_rng(0).lognormal(size=3000)
    values[[0, 7, 900]] = np.nan, np.inf, np.nan
    wanted = list(smoothed_one_by_one(values, weight))
    np.testing.assert_allclose(smoothed(curve(values), weight).values, wanted, rtol=1e-10)


@pytest.mark.parametrize("log_steps", [False, True])
def test_thinning_a_million_points_keeps_spikes_dips_gaps_and_ends(log_steps):
    values = np.random.default_rng(0).normal(2, 0.01, 1_000_000)
    values[[123_456, 123_457, 700_001, 900_000]] = 9, np.nan, 0.5, 7
    few = thinned(curve(values), 2000, log_steps=log_steps)
    assert len(few) <= 2010
    assert {0, 123_456, 123_457, 700_001, 900_000, 999_999} <= set(few.steps)


def test_a_resume_replaces_what_came_after_its_step():
    standing, abandoned = split_at_resumes(curve([9, 8, 7, 1, 6, 5], [1, 2, 3, 5, 3, 4]))
    assert (standing.steps.tolist(), standing.values.tolist()) == ([1, 2, 3, 4], [9, 8, 6, 5])
    assert abandoned.values.tolist() == [7, 1]


def test_rows_out_of_order_are_sorted_and_none_is_lost():
    standing, abandoned = split_at_resumes(curve([3, 1, 2], [30, 10, 20]))
    assert (standing.values.tolist(), len(abandoned)) == ([1, 2, 3], 0)


def test_counting_on_joins_two_stages():
    assert counted_on(curve([5, 4, 3, 2], [0, 10, 0, 10])).steps.tolist() == [0, 10, 20, 30]


def test_a_band_covers_the_steps_that_all_seeds_reach():
    found = band([curve([1, 1, 1, 1]), curve([3, 5], [0, 2])])
    assert (found.steps.tolist(), found.mean.tolist()) == ([0, 1, 2], [2, 2.5, 3])
    assert found.deviation == pytest.approx(np.array([2, 3, 4]) / 2**0.5)
    assert band([curve([1], [0]), curve([1], [5])]) is None


def test_seeds_are_grouped_by_the_rest_of_their_names():
    groups = by_seed(["a_seed1", "a_seed22", "b-Seed=1", "linseed2", "seed 4"])
    assert list(groups.values()) == ["a", "a", "b", "linseed2", "all seeds"]
