import random

import pytest

from charts import theme
from charts.text import length_chart, overlap_map, precision_chart, rouge_chart, spread_chart
from core.text.bleu import BleuSettings, bleu
from core.text.differences import lengths_of
from core.text.overlap import subsequence_overlap, words_of
from core.text.rouge import rouge
from tests.support import close

OUTPUTS = ["the cat sat on a mat", "rain again", ""]
REFERENCES = ["the cat sat on the mat", "rain again", "it looks like snow"]


def test_overlap_map_marks_shared_runs_and_keeps_words_literal():
    output, reference = words_of(["<b> x y z", "x y <b>"], BleuSettings("none"))
    made = overlap_map(output, reference, 2)
    assert (made.data[0].x, made.data[0].y) == ((2, 3), (1, 2))
    assert made.layout.xaxis.ticktext[0] == made.layout.yaxis.ticktext[2] == "&lt;b&gt;"


def test_overlap_map_of_long_documents_is_thinned_and_says_so():
    text = " ".join(random.Random(0).choices("abcdefgh", k=20_000))
    output, reference = words_of([text, text], BleuSettings())
    made = overlap_map(output, reference, 1, subsequence_overlap(output, reference).links)
    assert [len(trace.x) <= 3000 for trace in made.data] == [True, True]
    assert "rarest 3,000 of" in made.data[0].name
    assert "1 in 7" in made.data[1].name


def test_overlap_map_of_empty_texts_is_empty():
    assert not overlap_map(*words_of(["", ""], BleuSettings()), 1).data[0].x


@pytest.mark.parametrize("systems", [1, 5])
def test_bars_and_markers_show_the_results_own_numbers(systems):
    bleus = {f"<i>{k}": bleu(OUTPUTS, REFERENCES) for k in range(systems)}
    result = bleus["<i>0"]
    trace = precision_chart(bleus, list(bleus)).data[0]
    assert trace.name == "&lt;i&gt;0"
    assert list(trace.y) == [*result.precisions, 100 * result.brevity_penalty]
    rouges = dict.fromkeys(bleus, rouge(["a b"], ["a b c d"], types=["rouge1"]))
    assert [trace.y for trace in rouge_chart(rouges, list(rouges)).data] == [(50, 100)] * systems


def test_a_system_drawn_alone_keeps_its_colour():
    made = precision_chart({"c": bleu(OUTPUTS, REFERENCES)}, ["a", "b", "c"])
    assert made.data[0].marker.color == theme.colour(2)


def test_spread_counts_every_item():
    statistics = rouge(OUTPUTS, REFERENCES).statistics()
    assert spread_chart({"a": statistics}, ["a"]).data[0].y.tolist() == [
        1,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        1,
        1,
    ]
    box = spread_chart(dict.fromkeys("abcd", statistics), list("abcd")).data[0]
    assert (box.lowerfence, box.median, box.upperfence) == ((0,), (83.3,), (100,))


def test_lengths_are_shares_of_the_reference():
    trace = length_chart({"a": lengths_of(bleu(OUTPUTS, REFERENCES))}, ["a"]).data[0]
    assert (trace.x, trace.y) == (close([2, 4, 6]), close([100, 0, 100]))
