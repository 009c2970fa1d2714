import itertools
import random

import pytest
import regex
from rouge_score.tokenize import tokenize as rouge_score_tokens
from sacrebleu.metrics import BLEU, CHRF

from core.text.mecab import MECAB
from core.text.tokenisers import BLEU_TOKENISERS, CHRF_WORDS, ROUGE_TOKENISERS
from tests.core.text.random_text import awkward_text

_rng = random.Random(0)
TEXTS = [awkward_text(_rng) for _ in range(3000)]
TEXTS += ["".join(run) for size in range(6) for run in itertools.product("1.a -…", repeat=size)]


@pytest.mark.parametrize("lowercase", [False, True])
@pytest.mark.parametrize("name", [name for name in BLEU_TOKENISERS if name not in MECAB])
def test_bleu_tokens_equal_sacrebleus(name, lowercase):
    peer = BLEU(tokenize=name, lowercase=lowercase)
    wanted = [peer._preprocess_segment(text).split() for text in TEXTS]
    assert BLEU_TOKENISERS[name](TEXTS, lowercase).as_lists() == wanted


def test_zh_sets_apart_the_same_characters_as_sacrebleu():
    text = "a".join(map(chr, [*range(0x10000), 0x20000, 0x2F800]))
    wanted = BLEU(tokenize="zh")._preprocess_segment(text).split()
    assert BLEU_TOKENISERS["zh"]([text]).as_lists() == [wanted]


def test_chrf_words_equal_sacrebleus():
    assert CHRF_WORDS(TEXTS).as_lists() == [CHRF()._remove_punctuation(text) for text in TEXTS]


def test_ascii_tokens_equal_rouge_scores():
    assert ROUGE_TOKENISERS["ascii"](TEXTS).as_lists() == [
        rouge_score_tokens(t, None) for t in TEXTS
    ]


def test_unicode_tokens_follow_their_rule():
    unspaced = r"[[\p{Han}\p{Hiragana}\p{Thai}ー]&&[\p{L}\p{N}]]"
    rule = regex.compile(rf"(?V1){unspaced}\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--{unspaced}]+")
    assert ROUGE_TOKENISERS["unicode"](TEXTS).as_lists() == [rule.findall(t.lower()) for t in TEXTS]


def test_unicode_and_ascii_agree_on_ascii_text():
    texts = [text for text in TEXTS if text.isascii()] + ["a".join(map(chr, range(128)))]
    assert (
        ROUGE_TOKENISERS["unicode"](texts).as_lists() == ROUGE_TOKENISERS["ascii"](texts).as_lists()
    )


def test_unspaced_scripts_split_by_character_and_keep_their_marks():
    tokens = ROUGE_TOKENISERS["unicode"](["กินข้าว コーヒー2杯 한국어"]).as_lists()
    assert tokens == [["กิ", "น", "ข้", "า", "ว", "コ", "ー", "ヒ", "ー", "2", "杯", "한국어"]]
