import random

import pytest
from sacrebleu.metrics import BLEU

from core import InputError, bleu
from core.extras import JA, Extra
from core.text.mecab import MECAB, Mecab
from tests.core.text.random_text import AWKWARD
from tests.support import close, expected, needs, shared_lines

PHRASES = {
    "ja-mecab": ["船は正午に", "港を出ます。", "東京都の", "ＡＩとGPU", "ｺｰﾋｰを2杯", "飲みました"],
    "ko-mecab": [
        "배는 정오에",
        "항구를 떠납니다.",
        "서울특별시의",
        "AI와 GPU",
        "커피를 2잔",
        "마셨다",
    ],
}
VALID = [piece for piece in AWKWARD if piece not in "\ud800\udc00"]


@pytest.mark.parametrize("lowercase", [False, True])
@pytest.mark.parametrize("name", MECAB)
def test_counts_and_signature_equal_sacrebleus(name, lowercase):
    needs(MECAB[name].extra)
    rng = random.Random(0)
    texts = ["".join(rng.choices(PHRASES[name] * 30 + VALID, k=k % 9)) for k in range(600)]
    outputs, references = texts[:300], texts[300:]
    peer = BLEU(tokenize=name, lowercase=lowercase)
    wanted = peer.corpus_score(outputs, [references])
    result = bleu(outputs, references, tokenize=name, lowercase=lowercase)
    assert (list(result.matches), list(result.totals)) == (wanted.counts, wanted.totals)
    assert result.score == close(wanted.score)
    assert result.signature.startswith(str(peer.get_signature()).split("|version")[0])


def test_half_a_character_is_scored_as_a_token():
    needs(JA)
    assert bleu(["船は\ud800出ます"], ["船は出ます"], tokenize="ja-mecab").matches[0] == 4


def test_a_missing_extra_says_what_to_install():
    absent = Mecab("ja-mecab", Extra("ja", ("no_such_tagger", "no_such_dictionary")), "IPA")
    with pytest.raises(InputError, match=r'ja-mecab needs .* pip install "scoreglass\[ja\]"'):
        absent.space_words("船")


@pytest.mark.parametrize("system", ["GPT-4", "Llama3-70B", "ONLINE-B"])
def test_public_data(system):
    needs(JA)
    outputs = shared_lines(f"wmt24-en-ja/systems/{system}.txt")
    result = bleu(outputs, shared_lines("wmt24-en-ja/refA.txt"), tokenize="ja-mecab")
    assert result.score == close(expected("wmt24-en-ja")[system]["bleu_ja-mecab"])
