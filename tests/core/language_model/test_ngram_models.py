"""Trained models against NLTK, against their formulas, and against what must always hold."""

import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from nltk.lm import MLE, Lidstone, Vocabulary
from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline
from nltk.util import ngrams

from core.findings import InputError
from core.language_model import sentences
from core.language_model.ngram import ngram_model
from core.language_model.scoring import perplexity
from tests.support import close, expected, shared_lines

FARM = ["the hen lays eggs", "the duck swims", "a duck lays eggs"]
WORDS = ["the", "a", "hen", "Hen", "3.5", "é", "e\u0301", "鸡", "🐓", ",", "$5", "x_y", "nan"]
WORDS += [f"w{n}" for n in range(40)]
ORDERS = range(1, 6)
SMOOTHINGS = [
    {"smoothing": "none"},
    {"smoothing": "add-k", "k": 0.3},
    {"smoothing": "interpolation"},
    {"smoothing": "kneser-ney"},
    {"smoothing": "kneser-ney", "discount": 0.75},
]


def random_text(seed, lines, shortest=1):
    rng = random.Random(seed)
    weights = [1 / rank**1.5 for rank in range(1, len(WORDS) + 1)]
    return [
        rng.choice([" ", "\t", "\u00a0", " \u2028"]).join(
            rng.choices(WORDS, weights, k=rng.randint(shortest, 9))
        )
        for _ in range(lines)
    ]


def probabilities(model, lines):
    return np.exp(-perplexity(model, lines).nats).tolist()


def events(lines, order, start=True, end=True):
    """Each predicted word with as much of its context as the order and the line allow."""
    for line in lines:
        words = ["<s>"] * start + line.split() + ["</s>"] * end
        for i in range(start, len(words)):
            yield tuple(words[max(0, i - order + 1) : i + 1])


def plain_counts(lines, order, start=True):
    return Counter(e[i:] for e in events(lines, order, start) for i in range(len(e)))


def plain_kneser_ney(lines, order, start, discount):
    """Chen and Goodman's interpolated Kneser-Ney, one n-gram at a time."""
    raw = plain_counts(lines, order, start)
    openings = {e for e in events(lines, 99, start) if not start}
    count = {
        gram: times
        if len(gram) == order or gram[0] == "<s>"
        else sum(longer[1:] == gram for longer in raw) + (gram in openings)
        for gram, times in raw.items()
    }

    def discounts(length):
        n = Counter(times for gram, times in count.items() if len(gram) == length)
        if discount:
            return [0, discount, discount, discount]
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def probability(gram):
        if not gram:
            return 1 / (sum(len(known) == 1 for known in raw) + 1)
        siblings = [times for other, times in count.items() if other[:-1] == gram[:-1]]
        if not siblings:
            return probability(gram[1:])
        taken, own = discounts(len(gram)), count.get(gram, 0)
        freed = sum(taken[min(times, 3)] for times in siblings)
        return (own - taken[min(own, 3)] + freed * probability(gram[1:])) / sum(siblings)

    return probability


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("settings", SMOOTHINGS, ids=str)
def test_every_context_has_probabilities_that_sum_to_one(order, settings):
    for seed in range(8):
        markers = {"start_marker": seed & 1, "end_marker": seed & 2, "min_count": 1 + seed // 4}
        training = random_text(seed, 3 + 6 * seed)
        model = ngram_model(training, order=order, **settings, **markers)
        unsmoothed = settings["smoothing"] == "none"
        for line in training[:3] + ([] if unsmoothed else random_text(seed + 99, 3)):
            history = model.numbers(line.split()).tolist()
            for length in range(len(history) + (not unsmoothed)):
                assert model.distribution(history[:length]).sum() == close(1)


@pytest.mark.parametrize("settings", SMOOTHINGS, ids=str)
def test_the_distribution_of_next_words_is_what_scoring_uses(settings):
    model = ngram_model(random_text(0, 60), order=4, **settings)
    for line in random_text(1, 10):
        words = model.numbers([*line.split(), "</s>"]).tolist()
        one_by_one = [model.distribution(words[:i])[word] for i, word in enumerate(words)]
        assert probabilities(model, [line]) == close(one_by_one)


@pytest.mark.parametrize("order", range(2, 6))
@pytest.mark.parametrize("seed", range(4))
def test_add_k_equals_nltk(order, seed):
    training, held_out, k = random_text(seed, 30, 0), random_text(seed + 50, 8, 0), 10.0**-seed
    cutoff = 1 + seed % 2
    grams, words = padded_everygram_pipeline(order, [line.split() for line in training])
    oracle = Lidstone(k, order, vocabulary=Vocabulary(words, unk_cutoff=cutoff))
    oracle.fit(grams)
    padded = [g for line in held_out for g in ngrams(pad_both_ends(line.split(), order), order)]
    settings = {"order": order, "smoothing": "add-k", "k": k, "min_count": cutoff}
    settings["score_empty_lines"] = True
    as_nltk = ngram_model(training, repeat_end_marker=True, **settings)
    assert perplexity(as_nltk, held_out).score == close(oracle.perplexity(padded))
    once = [oracle.score(gram[-1], gram[:-1]) for gram in padded if gram[-2] != "</s>"]
    assert probabilities(ngram_model(training, **settings), held_out) == close(once)


def test_unigrams_equal_nltk_which_gives_them_no_markers():
    training, held_out = random_text(1, 30), random_text(2, 8)
    for oracle, smoothing in ((Lidstone(1, 1), "add-k"), (MLE(1), "none")):
        oracle.fit(*padded_everygram_pipeline(1, [line.split() for line in training]))
        model = ngram_model(
            training, order=1, smoothing=smoothing, start_marker=False, end_marker=False
        )
        wanted = [oracle.score(word) for line in held_out for word in line.split()]
        assert probabilities(model, held_out) == close(wanted)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("start", [True, False])
@pytest.mark.parametrize("discount", [None, 0.75])
def test_kneser_ney_equals_its_formula(order, start, discount):
    training, held_out = random_text(order, 50), random_text(order + 10, 6)
    formula = plain_kneser_ney(training, order, start, discount)
    model = ngram_model(
        training, order=order, smoothing="kneser-ney", discount=discount, start_marker=start
    )
    assert any(model.discounts) or order == 1
    wanted = [formula(gram) for gram in events(held_out, order, start)]
    assert probabilities(model, held_out) == close(wanted)


def test_interpolation_is_the_weighted_mean_of_the_orders_that_saw_their_context():
    training, held_out, weights = random_text(3, 40), random_text(4, 10), {3: 0.5, 2: 0.3, 1: 0.15}
    counts = plain_counts(training, 3)

    def formula(gram):
        parts = [(0.05, 1 / (sum(len(known) == 1 for known in counts) + 1))]
        for part in (gram[i:] for i in range(len(gram))):
            if total := sum(n for other, n in counts.items() if other[:-1] == part[:-1]):
                parts.append((weights[len(part)], counts[part] / total))
        return sum(w * p for w, p in parts) / sum(w for w, _ in parts)

    model = ngram_model(training, order=3, smoothing="interpolation", weights=weights.values())
    assert probabilities(model, held_out) == close([formula(g) for g in events(held_out, 3)])


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("settings", SMOOTHINGS, ids=str)
def test_three_sentences_are_enough_for_every_method(order, settings):
    model = ngram_model(FARM, order=order, **settings)
    assert 1 < perplexity(model, FARM).score < 12
    unseen = perplexity(model, ["the goose swims"]).score
    assert math.isinf(unseen) == (settings["smoothing"] == "none")


def test_assumed_discounts_are_announced():
    (finding,) = ngram_model(FARM, smoothing="kneser-ney").findings
    assert "2-grams" in finding.message and "0.5" in finding.message
    assert not ngram_model(FARM, smoothing="kneser-ney", discount=0.75).findings


@pytest.mark.parametrize("settings", SMOOTHINGS, ids=str)
def test_neither_blocks_nor_spare_orders_change_a_score(settings, monkeypatch):
    training, held_out = random_text(5, 80, 0), random_text(6, 30, 0)
    whole = probabilities(ngram_model(training, order=3, **settings), held_out)
    monkeypatch.setattr(sentences, "BLOCK_TOKENS", 7)
    lowered = replace(ngram_model(training, order=5, **settings), order=3)
    assert probabilities(lowered, held_out) == whole


def test_wikitext():
    lines = shared_lines("wikitext/text.txt")
    wanted = expected("wikitext")["nltk_laplace_bigram_first_800_lines_on_the_rest"]
    model = ngram_model(lines[:800], smoothing="add-k")
    add_one = perplexity(model, lines[800:])
    assert add_one.score == close(wanted["perplexity"])
    assert add_one.scored_tokens == wanted["scored_bigrams"]
    assert model.vocabulary_size == wanted["vocabulary_with_both_markers_and_unk"]
    kneser_ney = ngram_model(lines[:800], smoothing="kneser-ney")
    assert perplexity(kneser_ney, lines[800:]).score < add_one.score
    assert not kneser_ney.findings


def test_typed_markers_are_not_counted_twice():
    typed = [f"<s> {line} </s>" for line in FARM]
    result, plain = perplexity(ngram_model(typed), typed), perplexity(ngram_model(FARM), FARM)
    assert result.scores == plain.scores
    with pytest.raises(InputError, match="Line 2 of the training text"):
        ngram_model(["a", "<s> a </s> <s> b </s>"])


def test_an_empty_line_keeps_its_place():
    result = perplexity(ngram_model(FARM), ["", FARM[0], " ", FARM[1], ""])
    assert np.isnan(result.line_perplexities).tolist() == [True, False, True, False, True]
    assert result.scores == perplexity(ngram_model(FARM), FARM[:2]).scores


def test_the_cut_off_teaches_the_model_how_likely_an_unknown_word_is():
    result = perplexity(ngram_model(FARM, order=1, min_count=2), ["the goose"])
    assert np.exp(-result.nats).tolist() == close([2 / 14, 3 / 14, 3 / 14])
    assert result.scores["unknown_rate"] == 0.5
    assert result.scores["perplexity_without_unknown"] == close((14 / 2 * 14 / 3) ** 0.5)
    assert result.scores["word_perplexity"] == close((14**3 / 18) ** 0.5)
    assert result.scores["bits_per_byte"] == close(math.log2(14**3 / 18) / 9)


@pytest.mark.parametrize(
    ("settings", "tokens"),
    [
        ({"tokenize": "punctuation"}, ["It's", "3.5", ",", "<unk>", "!", "</s>"]),
        ({"lowercase": True, "end_marker": False}, ["it's", "3.5,", "<unk>!"]),
        ({"tokenize": "char"}, [*"It's␣3.5,␣<unk>!", "</s>"]),
    ],
)
def test_tokenisers(settings, tokens):
    assert perplexity(ngram_model(FARM, **settings), ["It's 3.5, <unk>!"]).tokens.line(0) == tokens


def test_arrays_and_columns_are_lines_too():
    wanted = perplexity(ngram_model(FARM), FARM).score
    assert perplexity(ngram_model(pd.Series(FARM)), np.array(FARM)).score == wanted


@pytest.mark.parametrize(
    ("lines", "settings", "message"),
    [
        ("one string", {}, "list of strings"),
        ([["a", "b"]], {}, "Line 1"),
        (["", " "], {}, "no words"),
        (FARM, {"order": 6}, "from 1 to 5"),
        (FARM, {"order": 1.5}, "whole number"),
        (FARM, {"smoothing": "laplace"}, "add-k"),
        (FARM, {"k": 0}, "above 0"),
        (FARM, {"k": math.nan}, "above 0"),
        (FARM, {"discount": 1.2}, "at most 1"),
        (FARM, {"vocabulary_size": 0}, "1 or more"),
        (FARM, {"weights": [0.8, 0.8]}, "add up"),
        (FARM, {"smoothing": "interpolation", "weights": [0.8]}, "takes 2"),
        (FARM, {"tokenize": "13a"}, "whitespace"),
    ],
)
def test_bad_input_is_explained(lines, settings, message):
    with pytest.raises(InputError, match=message):
        ngram_model(lines, **settings)


@pytest.mark.parametrize(
    ("order", "with_unknown", "without"),
    [(2, 201.441708, 122.361775), (3, 191.797113, 116.217726), (5, 188.126402, 113.946461)],
)
def test_kneser_ney_equals_kenlm_on_wikitext(order, with_unknown, without):
    """The figures are what KenLM 0.3.0's `lmplz` and `query` print, in single precision."""
    lines = shared_lines("wikitext/text.txt")
    model = ngram_model(lines[:800], order=order, smoothing="kneser-ney")
    scores = perplexity(model, lines[800:]).scores
    assert scores["perplexity"] == pytest.approx(with_unknown, rel=1e-6)
    assert scores["perplexity_without_unknown"] == pytest.approx(without, rel=1e-6)


@pytest.mark.parametrize(("order", "wanted"), [(2, 6.166154), (3, 7.215057)])
def test_assumed_discounts_equal_kenlms_fallback(order, wanted):
    model = ngram_model(FARM, order=order, smoothing="kneser-ney")
    assert perplexity(model, ["the hen swims", "a goose"]).score == pytest.approx(wanted, rel=1e-6)


def test_a_vocabulary_too_large_for_small_integers():
    lines = [f"a w{number} b" for number in range(70_000)]
    assert probabilities(ngram_model(lines, order=3), lines[-1:]) == close([1, 1 / 70_000, 1, 1])
