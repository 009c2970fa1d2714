import numpy as np
import pytest

from core import compare
from core.comparison.slices import score_slices
from core.metric import Metric
from core.statistics import mean_statistics

RATING = Metric("rating", "Rating")
_rng = np.random.default_rng(0)
VALUES = {"a": _rng.normal(80, 10, 200), "b": _rng.normal(83, 10, 200)}
MISSING = (np.arange(200) < 50) | (_rng.random(200) < 0.3)
PARTLY = {name: mean_statistics(RATING, own, MISSING) for name, own in VALUES.items()}


@pytest.mark.parametrize("documents", [None, np.arange(200) // 5])
def test_items_without_a_score_take_no_part(documents):
    rated = {name: mean_statistics(RATING, own[~MISSING]) for name, own in VALUES.items()}
    wanted = compare(rated, documents=None if documents is None else documents[~MISSING])
    found = compare(PARTLY, documents=documents)
    assert (found.items, found.documents) == (wanted.items, wanted.documents)
    assert found.pair("a", "b").p_value == wanted.pair("a", "b").p_value
    assert [s.interval for s in found.standings] == [s.interval for s in wanted.standings]
    assert np.isnan(PARTLY["a"].item_scores).tolist() == MISSING.tolist()


def test_a_slice_counts_its_scored_items_and_needs_one():
    (late,) = score_slices(PARTLY, {"early": np.arange(50), "late": np.arange(50, 200)})
    assert (late.name, late.size) == ("late", (~MISSING).sum())
