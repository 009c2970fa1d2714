from charts.comparison import Tried, spread
from charts.theme import labelled_axis
from core.metric import Metric


def test_only_percentages_share_an_axis_in_the_spread():
    f1, recall = Metric("f1", "F1", percent=True), Metric("recall", "Recall", percent=True)
    scores = [(f1, 0.5), (Metric("mcc", "MCC"), 0.25), (recall, 0.75)]
    made = spread([Tried(metric, "", value, False) for metric, value in scores])
    assert {dots.xaxis: dots.x for dots in made.data if dots.x} == {"x": (50, 75), "x2": (0.25,)}
    assert made.layout.xaxis2.ticktext == ("0.25",)


def test_long_names_that_differ_at_the_end_stay_apart():
    ticks = labelled_axis([f"transformer-big_ft_seed{n}" for n in (1, 2)], 16)["ticktext"]
    assert ticks == ["transfor…t_seed1", "transfor…t_seed2"]
