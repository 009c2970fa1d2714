import numpy as np
import pytest
from scipy.special import expit

from core import threshold_curve
from tasks.classification.threshold_stops import STEPS, threshold_stops

SCORES = {
    "ordinary": np.linspace(0.01, 0.99, 200),
    "a rare class": np.linspace(0.00001, 0.0009, 200),
    "large logits": expit(np.linspace(7, 20, 200)),
    "saturated": np.append(expit(np.linspace(-20, 20, 198)), [0, 1]),
}


@pytest.mark.parametrize("kind", SCORES)
def test_the_stops_tell_the_rows_apart_and_hold_the_current_threshold(kind):
    scores = SCORES[kind]
    current = np.sort(scores)[150]
    curve = threshold_curve(scores >= current, scores)
    stops = threshold_stops(curve, current)
    assert len(stops) == STEPS + 1
    assert (np.diff(stops) >= 0).all()
    assert current in stops
    assert len({curve.at(stop).tp + curve.at(stop).fp for stop in stops}) > len(scores) / 4
