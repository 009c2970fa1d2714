import math
import re

from core.metric import Metric
from engine.outcome import Convention
from reports.spread import spread_table

F1, RECALL = Metric("f1", "F1", percent=True), Metric("recall", "Recall", percent=True)
MCC, PERPLEXITY = Metric("mcc", "MCC"), Metric("perplexity", "Perplexity")


def tried(*scores):
    return [Convention(metric, "<b>", value, {}) for metric, value in scores]


def marks(html):
    return [
        (kind, float(at)) for kind, at in re.findall(r'sg-(dot|star)" style="left:(.*?)%', html)
    ]


def test_only_percentages_share_an_axis_and_a_match_is_a_star():
    conventions = tried((F1, 0.5), (MCC, 0.25), (RECALL, 0.75), (F1, 0.625), (MCC, 0.25 + 1e-12))
    html = spread_table(conventions, conventions[2:3])
    assert marks(html) == [("dot", 3.7), ("dot", 50), ("star", 96.3), ("dot", 50), ("dot", 50)]
    assert re.findall(r'sg-ends">(.*?)<', html) == ["50.00% to 62.50%", "75.00%", "0.25"]
    assert "<b>" not in html


def test_a_wide_spread_has_a_log_scale():
    html = spread_table(tried(*((PERPLEXITY, value) for value in (10, 100, 1000, math.inf))), ())
    assert marks(html) == [("dot", 3.7), ("dot", 50), ("dot", 96.3)]
    assert "log scale" in html
