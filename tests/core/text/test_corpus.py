import threading

import numpy as np
import pandas as pd
import pytest

from core.findings import InputError
from core.text.bleu import BleuSettings, bleu, bleu_systems
from core.text.chrf import ChrfSettings, chrf, chrf_systems
from core.text.corpus import Corpus
from core.text.rouge import RougeSettings, rouge, rouge_systems
from tests.core.text.random_text import awkward_corpus

OUTPUTS = ["the cat sat on a mat", "rain again"]
REFERENCES = [["the cat sat on the mat", "a cat on a mat"], ["it looks like rain again", None]]


@pytest.mark.parametrize("metric", [bleu, chrf, rouge])
def test_lists_arrays_columns_and_generators_score_alike(metric):
    wanted = metric(OUTPUTS, REFERENCES).score
    assert metric(np.array(OUTPUTS), np.array(REFERENCES)).score == wanted
    assert metric(pd.Series(OUTPUTS, index=[7, 3]), pd.DataFrame(REFERENCES)).score == wanted
    assert metric(iter(OUTPUTS), pd.Series([REFERENCES[0], REFERENCES[1][0]])).score == wanted


@pytest.mark.parametrize("metric", [bleu, chrf, rouge])
def test_nothing_but_empty_texts_scores_zero(metric):
    assert metric(["", " "], ["", ["", "\n"]]).score == 0


@pytest.mark.parametrize(
    ("outputs", "references", "message"),
    [
        (["a", "b", "c"], [["a", "b", "c"]], "3 outputs but references for 1 segment"),
        ("a cat", "a cat", "must be a list"),
        ([], [], "nothing to score"),
        (["a", None], ["a", "b"], "Output 2 is missing"),
        ([["a", "cat"]], ["a cat"], "Output 1 is of type list"),
        (["a", "b"], ["a", [None]], "Segment 2 has no reference"),
        (["a", "b"], [["a"], []], "Segment 2 has no reference"),
        (["a"], [[["a", "cat"]]], "reference of segment 1 is of type list"),
    ],
)
def test_bad_texts_are_refused_with_their_place(outputs, references, message):
    with pytest.raises(InputError, match=message):
        bleu(outputs, references)


@pytest.mark.parametrize(
    ("metric", "settings", "message"),
    [
        (bleu, {"tokenize": "mecab"}, "Choose 13a, intl, zh, char, none, ja-mecab or ko-mecab"),
        (bleu, {"max_order": 0}, "max_order must be a whole number"),
        (bleu, {"smooth_value": float("nan")}, "smooth_value must be a number"),
        (chrf, {"char_order": 2.5}, "char_order must be a whole number"),
        (rouge, {"types": ["rouge0"]}, "no ROUGE type 'rouge0'"),
        (rouge, {"types": []}, "at least one"),
    ],
)
def test_bad_settings_are_refused(metric, settings, message):
    with pytest.raises(InputError, match=message):
        metric(OUTPUTS, REFERENCES, **settings)


@pytest.mark.parametrize(
    ("score", "settings"),
    [
        (bleu_systems, BleuSettings()),
        (chrf_systems, ChrfSettings(word_order=2)),
        (rouge_systems, RougeSettings(("rougeLsum", "rouge2"), stem=True)),
    ],
)
def test_chunks_and_other_systems_change_no_count(score, settings, monkeypatch):
    outputs, references = awkward_corpus(9, size=60)
    systems = [outputs, [row[-1] for row in references], [""] * 60]
    alone = [score([system], references, settings)[0] for system in systems]
    monkeypatch.setattr("core.text.corpus.CHUNK_CHARACTERS", 400)
    for one, other in zip(alone, score(systems, references, settings), strict=True):
        assert np.array_equal(one.statistics().counts, other.statistics().counts)


def test_progress_rises_to_one_on_the_calling_thread(monkeypatch):
    monkeypatch.setattr("core.text.corpus.CHUNK_CHARACTERS", 1)
    calls = []

    def progress(share):
        calls.append((share, threading.current_thread()))

    bleu_systems([OUTPUTS], REFERENCES, BleuSettings(), progress)
    assert calls == [(0.5, threading.current_thread()), (1.0, threading.current_thread())]


def test_one_segment_with_many_references_does_not_swell_its_chunk(monkeypatch):
    monkeypatch.setattr("core.text.corpus.CHUNK_CHARACTERS", 5000)
    corpus = Corpus.of([["ab"] * 200], [["ab"] * 100] + ["ab"] * 199)
    assert max(corpus.map(lambda chunk: chunk.references.size)) <= 500
