"""The simulation of `benchmarks.verdicts`, on all 1,000 pairs but with fewer draws for each."""

import pytest

from benchmarks.verdicts import DESIGNS, FAMILIES, simulate
from core.comparison import compare


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("family", FAMILIES)
def test_false_winners_are_rare_and_intervals_cover(family, design, monkeypatch):
    monkeypatch.setattr(compare, "_LEAST_TRIALS", 200)
    monkeypatch.setattr(compare, "_RESAMPLES", 150 if design == "500 items" else 2)
    rates = simulate(family, design)
    assert rates.false_winners <= 0.07
    if design == "500 items":
        assert (rates.covered_or_warned if "skewed" in family else rates.covered) >= 0.9
