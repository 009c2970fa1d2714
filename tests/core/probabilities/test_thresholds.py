import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from core.findings import InputError
from core.probabilities.thresholds import threshold_curve
from tests.support import close

SCORES = st.one_of(st.sampled_from([0, 0.25, 0.5, 1]), st.floats(0, 1))
ROWS = st.tuples(SCORES, SCORES, st.lists(st.tuples(st.booleans(), SCORES), max_size=25)).map(
    lambda drawn: list(
        map(np.array, zip((True, drawn[0]), (False, drawn[1]), *drawn[2], strict=True))
    )
)


@given(ROWS)
def test_curves_and_areas_equal_scikit_learns(rows):
    curve = threshold_curve(*rows)
    precision, recall, thresholds = metrics.precision_recall_curve(*rows)
    assert list(curve.thresholds) == list(thresholds)
    assert list(curve.precision) == close(list(precision[:-1]))
    assert list(curve.recall) == close(list(recall[:-1]))
    rates = metrics.roc_curve(*rows, drop_intermediate=False)[0]
    assert list(curve.false_positive_rate) == close(list(rates[:0:-1]))
    assert curve.roc_auc == close(metrics.roc_auc_score(*rows))
    assert curve.average_precision == close(metrics.average_precision_score(*rows))


@given(ROWS, SCORES)
def test_counts_at_any_threshold(rows, threshold):
    true, scores = rows
    point = threshold_curve(true, scores).at(threshold)
    matrix = metrics.confusion_matrix(true, scores >= threshold)
    assert [point.tn, point.fp, point.fn, point.tp] == list(matrix.ravel())
    assert point.f1 == close(metrics.f1_score(true, scores >= threshold))


@given(ROWS, SCORES)
def test_finders_equal_a_search_of_every_threshold(rows, wanted):
    curve = threshold_curve(*rows)
    points = [curve.at(score) for score in rows[1]]
    assert curve.best_f1().f1 == max(point.f1 for point in points)
    found = curve.for_recall(wanted)
    assert (found.precision, found.recall) == max(
        (p.precision, p.recall) for p in points if p.recall >= wanted
    )
    found = curve.for_precision(wanted)
    assert (found and (found.recall, found.precision)) == max(
        ((p.recall, p.precision) for p in points if p.precision >= wanted), default=None
    )


@given(ROWS)
def test_histogram_equals_numpys(rows):
    true, scores = rows
    edges = np.linspace(0, 1, 9)
    positive, negative = threshold_curve(true, scores).histogram(edges)
    assert list(positive) == list(np.histogram(scores[true], edges)[0])
    assert list(negative) == list(np.histogram(scores[~true], edges)[0])


def test_outline_keeps_the_ends_of_a_long_curve():
    rng = np.random.default_rng(0)
    places = threshold_curve(rng.integers(2, size=9000), rng.random(9000)).outline(100)
    assert (places[0], places[-1], len(places)) == (0, 8999, 100)


def test_one_class_against_the_rest():
    assert threshold_curve(["a", "b", "c"], [0.1, 0.9, 0.3], positive="c").roc_auc == 0.5
    assert math.isnan(threshold_curve([0, 0], [0.1, 0.9]).roc_auc)


@pytest.mark.parametrize(
    ("true", "scores", "positive", "message"),
    [
        ([0, 1], [0.1, None], None, "Row 2 has no score"),
        (["a", "b"], [0.1, 0.2], "c", "No row has the positive class"),
        (["a", "b", "c"], [0.1, 0.2, 0.3], None, "`positive`"),
        ([], [], None, "one score a row"),
    ],
)
def test_bad_input_is_named(true, scores, positive, message):
    with pytest.raises(InputError, match=message):
        threshold_curve(true, scores, positive=positive)
