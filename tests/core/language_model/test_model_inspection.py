"""Tables, the chain of factors, next words, samples and sweeps."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from core.findings import InputError
from core.language_model.chain import chain
from core.language_model.generation import next_words, samples
from core.language_model.grid import grid
from core.language_model.ngram import ngram_model
from core.language_model.scoring import perplexity
from core.language_model.sentences import Tokenisation
from core.language_model.smoothing import Smoothing
from core.language_model.sweeps import k_sweep, order_sweep
from core.language_model.tables import count_table_model, probability_table_model
from tests.support import close

FARM = ["the hen lays eggs", "the duck swims", "a duck lays eggs"]
EXCERPT = {("we", "like"): 90, ("like", "tea"): 30, ("like", "we"): 2}
UNIGRAMS = {"we": 300, "like": 150, "tea": 50}


def test_the_chain_is_exact_and_agrees_with_the_score():
    model = ngram_model(FARM, smoothing="add-k", k=0.1)
    found = chain(model, "the goose")
    assert [factor.ngram for factor in found.factors] == ["<s> the", "the goose", "goose </s>"]
    assert [factor.unknown for factor in found.factors] == [False, True, False]
    assert found.exact == Fraction(21, 40) * Fraction(1, 30) * Fraction(1, 10)
    assert found.perplexity == close(perplexity(model, ["the goose"]).score)


def test_without_a_start_marker_the_chain_begins_with_a_unigram():
    model = ngram_model(FARM, order=3, start_marker=False, end_marker=False)
    found = chain(model, "the duck swims")
    assert [f.context for f in found.factors] == [(), ("the",), ("the", "duck")]
    assert found.exact == Fraction(1, 11)


def test_a_long_or_mixed_chain_has_no_fraction():
    assert chain(ngram_model(FARM, smoothing="add-k"), "hen " * 400).exact is None
    assert chain(ngram_model(FARM, smoothing="kneser-ney"), "the hen").exact is None


def test_the_grid_holds_the_path_and_its_neighbours():
    found = grid(ngram_model(FARM), "the duck lays eggs")
    assert found.contexts == ("<s>", "the", "duck", "lays", "eggs")
    assert [found.counts[cell] for cell in found.path] == [2, 1, 1, 2, 2]
    assert [found.probabilities[cell] for cell in found.path] == close([2 / 3, 0.5, 0.5, 1, 1])
    assert found.counts.sum() == 8


def test_a_whole_table_of_counts_gives_the_trained_model():
    padded = [["<s>", *line.split(), "</s>"] for line in FARM]
    cells = Counter(pair for words in padded for pair in pairwise(words))
    for start in (True, False):
        table = count_table_model(cells, None, Tokenisation(start), Smoothing("add-k"))
        trained = ngram_model(FARM, smoothing="add-k", start_marker=start)
        lines = ["the hen swims", "a goose"]
        assert perplexity(table, lines).nats.tolist() == perplexity(trained, lines).nats.tolist()


@pytest.mark.parametrize(("size", "first"), [(None, 300 / 500), (10_000, 0.03)])
def test_a_table_without_markers_is_scored_without_them(size, first):
    model = count_table_model(EXCERPT, UNIGRAMS, Tokenisation(), Smoothing(), size)
    assert np.exp(-perplexity(model, ["we like tea"]).nats).tolist() == close([first, 0.3, 0.2])


def test_a_table_of_probabilities_is_taken_as_it_stands():
    cells = {("<s>", "we"): 0.25, ("we", "like"): 0.5}
    with_start = probability_table_model(cells, None, Tokenisation())
    assert perplexity(with_start, ["we like"]).score == close(8**0.5)
    without = probability_table_model(cells, {"we": 0.02}, Tokenisation(start_marker=False))
    assert perplexity(without, ["we like"]).score == close(10)
    with pytest.raises(InputError, match="first word"):
        probability_table_model(cells, None, Tokenisation(start_marker=False))
    with pytest.raises(InputError, match=r"after 'we' add up to 1\.4"):
        probability_table_model(cells | {("we", "we"): 0.9}, None, Tokenisation())


@pytest.mark.parametrize(
    ("cells", "unigrams", "method", "message"),
    [
        ({("a", "b"): -1}, None, "none", "'a b' the value -1"),
        ({("a", "b"): 0}, None, "none", "Every cell"),
        (EXCERPT, {"we": 80, "like": 150}, "none", "'we' adds up to 90"),
        (EXCERPT, {"we": 300}, "none", "'like' has a row"),
        (EXCERPT, None, "kneser-ney", "add-k"),
    ],
)
def test_bad_tables_are_explained(cells, unigrams, method, message):
    with pytest.raises(InputError, match=message):
        count_table_model(cells, unigrams, Tokenisation(), Smoothing(method))


def test_next_words():
    model = ngram_model(FARM)
    assert next_words(model, "") == close({"the": 2 / 3, "a": 1 / 3})
    assert next_words(model, "a goose and a duck") == close({"lays": 0.5, "swims": 0.5})
    assert next_words(model, "goose") == {}


def test_samples_are_seeded_and_follow_the_model():
    model = ngram_model(FARM)
    drawn = samples(model, 300, seed=1)
    assert drawn[:20] == samples(model, 20, seed=1) != samples(model, 20, seed=2)
    assert math.isfinite(perplexity(model, drawn).score)
    assert 170 < sum(line.startswith("the") for line in drawn) < 230


def test_sweeps_equal_models_trained_one_by_one():
    held_out = ["the hen swims", "a duck swims"]
    by_order = order_sweep(ngram_model(FARM, order=5, smoothing="kneser-ney"), FARM, held_out)
    singly = [ngram_model(FARM, order=order, smoothing="kneser-ney") for order in range(1, 6)]
    assert by_order.training == tuple(perplexity(model, FARM).score for model in singly)
    by_k = k_sweep(ngram_model(FARM), FARM, held_out)
    best = ngram_model(FARM, smoothing="add-k", k=by_k.best)
    assert min(by_k.held_out) == perplexity(best, held_out).score
    assert list(by_k.training) == sorted(by_k.training)
