from collections import Counter

import pytest

from core.text.bleu import BleuSettings, bleu
from core.text.differences import NgramLead, lengths_of, ngram_differences, word_errors
from core.text.overlap import ngram_overlap, words_of
from core.text.rouge import RougeSettings, rouge
from tests.core.text.random_text import awkward_corpus


def plain_matches(outputs, references, settings, order):
    matches = Counter()
    for text, row in zip(outputs, references, strict=True):
        output, *others = words_of([text, *row], settings)
        matches.update({n.text: n.credited for n in ngram_overlap(output, others, order).ngrams})
    return matches


@pytest.mark.parametrize(("settings", "order"), [(BleuSettings(), 1), (RougeSettings(), 3)])
def test_leads_equal_plain_counts(settings, order, monkeypatch):
    monkeypatch.setattr("core.text.corpus.CHUNK_CHARACTERS", 2000)
    first, references = awkward_corpus(3, size=80)
    second = [row[0] if number % 2 else "" for number, row in enumerate(references)]
    found = ngram_differences(first, second, references, settings, order, most=10_000)
    one, two = (plain_matches(system, references, settings, order) for system in (first, second))
    for leads, own, other in [(found.first, one, two), (found.second, two, one)]:
        assert leads
        assert set(leads) == {NgramLead(text, own[text], other[text]) for text in own - other}
        sizes = [lead.right - lead.other_right for lead in leads]
        assert sizes == sorted(sizes, reverse=True)


def test_a_word_is_missing_only_if_every_reference_has_it():
    outputs = ["a dog um um", "the cat"]
    references = [["the dog ran", "the hound"], "the the cat sat"]
    errors = word_errors(outputs, references, BleuSettings())
    assert errors.missing == (("the", 2), ("sat", 1))
    assert errors.added == (("um", 2), ("a", 1))


def test_empty_texts_have_no_differences():
    assert ngram_differences([""], [""], [""], BleuSettings(), 2).first == ()
    assert word_errors(["a"], ["a"], BleuSettings()).added == ()


def test_lengths_come_from_either_metric():
    outputs, references = ["a b c", ""], ["a b", "c d e f"]
    for result in (
        bleu(outputs, references),
        rouge(outputs, references, types=["rouge2", "rougeL"]),
    ):
        lengths = lengths_of(result)
        assert (lengths.output.tolist(), lengths.reference.tolist()) == ([3, 0], [2, 4])
        assert lengths.ratio == 0.5
    assert lengths_of(rouge(outputs, references, types=["rouge2"])) is None
