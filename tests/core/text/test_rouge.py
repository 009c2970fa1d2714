import inspect
import random
import re
import string

import pytest
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from core.text.rouge import USUAL_TYPES, RougeSettings, rouge, rouge_systems
from core.text.stemming import stemmer
from tests.core.text.random_text import awkward_corpus, repetitive_text
from tests.support import case_variants, close, expected, shared_lines


def assert_scores(result, wanted):
    for name, measures in wanted.items():
        for measure, value in measures.items():
            if measure == "segment_f1":
                assert result.statistics(f"{name}_f1").item_scores == close(value)
            else:
                assert result.scores[f"{name}_{measure}"] == close(value), (name, measure)


def assert_equals_rouge_score(outputs, references, types, stem=False):
    result = rouge(outputs, references, types=types, stem=stem, tokenize="ascii")
    peer = RougeScorer(types, use_stemmer=stem)
    wanted = [peer.score_multi(row, text) for text, row in zip(outputs, references, strict=True)]
    for name in types:
        for place, measure in enumerate(["precision", "recall", "f1"]):
            found = result.statistics(f"{name}_{measure}").item_scores
            assert found.tolist() == [scores[name][place] for scores in wanted], (name, measure)


@pytest.mark.parametrize(("given", "settings", "wanted"), list(case_variants("rouge")))
def test_cases(given, settings, wanted):
    result = rouge(
        given["hypotheses"],
        given["references_per_segment"],
        types=settings["types"],
        stem=settings["stemmer"],
        tokenize=settings["tokenizer"],
    )
    assert_scores(result, wanted)


@pytest.mark.parametrize("stem", [False, True])
def test_awkward_text_equals_rouge_score(stem):
    assert_equals_rouge_score(*awkward_corpus(stem, 300), [*USUAL_TYPES, "rouge3", "rouge9"], stem)


@pytest.mark.parametrize(
    ("size", "words", "longest"), [(400, "ab", 6), (300, "abcde", 12), (40, "abcdefgh", 70)]
)
def test_lsum_breaks_ties_as_rouge_score_does(size, words, longest):
    rng = random.Random(longest)
    texts = [repetitive_text(rng, words, longest=longest) for _ in range(3 * size)]
    references = [texts[size + row :: size][: 1 + row % 2] for row in range(size)]
    assert_equals_rouge_score(texts[:size], references, ["rougeLsum", "rougeL"])


@pytest.mark.parametrize("length", [52, 53, 54, 63, 64, 65, 501])
def test_lsum_at_the_edges_of_its_fast_path(length):
    rng = random.Random(length)
    long = [" ".join(rng.choices("abcdef", k=length)) + "\nb a" for _ in range(6)]
    short = [repetitive_text(rng, "abcdef", longest=30) for _ in range(6)]
    assert_equals_rouge_score(long + short, [[text] for text in short + long], ["rougeLsum"])


@pytest.mark.parametrize(
    ("output_sentence", "reference_sentence"), [(20, 20), (20, 20_000), (10_000, 10_000)]
)
def test_a_pair_of_20_000_word_documents(output_sentence, reference_sentence):
    def document(words, sentence):
        return "\n".join(" ".join(words[k : k + sentence]) for k in range(0, 20_000, sentence))

    words = [f"w{number}" for number in range(20_000)]
    changed = ["other" if number % 10 == 0 else word for number, word in enumerate(words)]
    result = rouge([document(changed, output_sentence)], [document(words, reference_sentence)])
    assert [result.scores[f"rouge{name}_f1"] for name in ("1", "L", "Lsum")] == close([0.9] * 3)


@pytest.mark.parametrize("variant", ["plain", "stemmed", "stemmed_split_at_full_stops"])
def test_cnndm(variant):
    outputs = shared_lines("cnndm/bart.txt")
    references = [line.split("\t")[1] for line in shared_lines("cnndm/dataset.tsv")]
    if "split" in variant:
        outputs, references = ([t.replace(" . ", " .\n") for t in s] for s in (outputs, references))
    result = rouge(outputs, references, stem="stemmed" in variant, tokenize="ascii")
    assert_scores(result, expected("cnndm")[variant])


def test_headlines():
    wanted = expected("headlines")
    systems = [shared_lines(f"headlines/{name}.txt") for name in wanted]
    settings = RougeSettings(tokenize="ascii")
    results = rouge_systems(systems, shared_lines("headlines/ref.txt"), settings)
    for result, scores in zip(results, wanted.values(), strict=True):
        assert_scores(result, scores)


def test_the_main_score_is_the_first_types_f1():
    result = rouge(["b a c"], ["a b c d"], types=["rougeL", "rouge1"])
    assert result.score == close(4 / 7) == result.statistics().score
    assert result.statistics().metric.label == "ROUGE-L F1"


def test_words_that_skip_the_stemmer_are_those_it_would_leave_alone():
    source = inspect.getsource(PorterStemmer)
    suffixes = {*re.findall(r'"([a-z]+)"', source), *string.ascii_lowercase, "7", "é"}
    roots = ["", "hop", "relat", "gener", "controll", "adopt", "arche"]
    words = [word for root in roots for suffix in suffixes if len(word := root + suffix) > 3]
    assert list(map(stemmer(), words)) == list(map(PorterStemmer().stem, words))
