import pytest

from core.metric import Metric
from engine.matching import match
from engine.outcome import Convention

SHARE = Metric("f1", "F1", percent=True)
BLEU = Metric("bleu", "BLEU")
PERPLEXITY = Metric("perplexity", "Perplexity", higher_is_better=False)
TRIED = [
    Convention(SHARE, "usual", 0.30221, {}),
    Convention(SHARE, "rare", 0.30249, {}),
    Convention(BLEU, "corpus", 45.678, {}),
    Convention(PERPLEXITY, "mean", 61305.53, {}),
    Convention(PERPLEXITY, "endless", float("inf"), {}),
]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("30.2", ["usual", "rare"]),
        ("30,22 %", ["usual"]),
        ("0.3022", ["usual"]),
        (".457", ["corpus"]),
        ("61,306", ["mean"]),
        ("61 305.5", ["mean"]),
        ("30.20", []),
    ],
)
def test_a_number_matches_to_the_digits_typed_on_either_scale(typed, found):
    assert [convention.description for convention in match(TRIED, typed).conventions] == found


def test_the_answer_never_claims_the_cause():
    assert "not the proven cause" in match(TRIED, "45.68").sentence
    assert "cannot tell them apart" in match(TRIED, "30.2").sentence
    assert "None of the 5" in match(TRIED, "44").sentence
    assert "The nearest is 45.68: corpus" in match(TRIED, "44").sentence
