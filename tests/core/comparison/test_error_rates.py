"""1,000 pairs of equally good systems a case, with fewer draws a pair than a real comparison."""

import pytest

from core.comparison import plans
from tests.core.comparison.simulation import DESIGNS, FAMILIES, simulate


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("family", FAMILIES)
def test_false_winners_are_rare_and_intervals_cover(family, design, monkeypatch):
    monkeypatch.setattr(plans, "_TRIALS", 400)
    monkeypatch.setattr(plans, "RESAMPLES", 200 if design == "500 items" else 2)
    rates = simulate(family, design)
    print(f"{family}, {design}: {rates.false_winners:.1%} false winners")
    assert rates.false_winners <= 0.07
    if design == "500 items":
        print(f"{rates.covered:.1%} covered, {rates.covered_or_warned:.1%} covered or warned")
        assert (rates.covered_or_warned if "skewed" in family else rates.covered) >= 0.9
