import itertools
import random

import pytest
from sacrebleu.metrics import TER, lib_ter

from core import InputError, compare, ter
from core.text import beam
from core.text.shifts import find_edits
from core.text.ter import MOST_TOKENS, TerSettings, ter_systems
from tests.core.text.random_text import as_streams, awkward_corpus, awkward_text
from tests.support import close, expected, shared_lines

STEPS = str.maketrans({" ": beam.MATCH, "s": beam.REPLACE, "d": beam.DELETE, "i": beam.INSERT})
SWITCHES = ["normalized", "no_punct", "asian_support", "case_sensitive"]
EVERY_SETTING = [
    dict(zip(SWITCHES, values, strict=True))
    for values in itertools.product([False, True], repeat=4)
]


def garbled_pair(rng, longest, words):
    """A reference, and a copy with phrases moved, dropped, added and changed."""
    reference = rng.choices(words, k=rng.randint(0, longest))
    output = list(reference)
    for _ in range(rng.randint(0, 5)):
        start, length = rng.randint(0, len(output)), rng.randint(1, 1 + longest // 3)
        phrase = output[start : start + length]
        del output[start : start + rng.choice([0, length, length])]
        place = rng.randint(0, len(output))
        output[place:place] = rng.choice([phrase, phrase, [], rng.choices(words, k=length)])
    return output, reference


@pytest.fixture
def narrow_beam(monkeypatch, request):
    """A beam that short texts run into, here and in sacreBLEU."""
    monkeypatch.setattr(beam, "BEAM_WIDTH", request.param)
    monkeypatch.setattr(lib_ter, "_BEAM_WIDTH", request.param)


@pytest.mark.parametrize("narrow_beam", [2, 3, 25], indirect=True)
def test_the_beam_takes_sacrebleus_steps(narrow_beam):
    rng = random.Random(0)
    for _ in range(600):
        output, reference = ("".join(rng.choices("abc", k=rng.randint(0, 6) ** 2)) for _ in "or")
        _, wanted = lib_ter.BeamEditDistance(list(reference))(list(output))
        assert beam.Beam(reference, len(output)).align(output) == wanted.translate(STEPS)


@pytest.mark.parametrize("narrow_beam", [3, 25], indirect=True)
def test_edits_equal_sacrebleus_on_garbled_text(narrow_beam):
    rng = random.Random(1)
    for _ in range(120):
        output, reference = garbled_pair(rng, 18, "abcdefgh"[: rng.randint(2, 8)])
        wanted, _ = lib_ter.translation_edit_rate(output, reference)
        assert find_edits(output, reference).count == wanted


@pytest.mark.slow
def test_edits_equal_sacrebleus_where_its_limits_bind():
    rng = random.Random(2)
    for size in [3, 30, 300] * 8:
        output, reference = garbled_pair(rng, 120, [str(word) for word in range(size)])
        wanted, _ = lib_ter.translation_edit_rate(output, reference)
        assert find_edits(output, reference).count == wanted


def test_the_edits_turn_the_output_into_the_reference():
    rng = random.Random(3)
    for _ in range(200):
        output, reference = garbled_pair(rng, 40, "abcdefghijklmnop")
        edits = find_edits(output, reference)
        order, shifted = edits.reorder()
        assert sorted(order) == list(range(len(output)))
        assert bool(shifted) == bool(edits.shifts)
        kept = zip(order, edits.steps.replace(beam.INSERT, ""), strict=True)
        wanted = zip(reference, edits.steps.replace(beam.DELETE, ""), strict=True)
        assert [output[place] for place, step in kept if step == beam.MATCH] == [
            token for token, step in wanted if step == beam.MATCH
        ]


@pytest.mark.parametrize("settings", EVERY_SETTING)
def test_tokens_equal_sacrebleus(settings):
    rng = random.Random(4)
    texts = [awkward_text(rng) + rng.choice(["", "'s", "'s.", "\n-a"]) for _ in range(300)]
    texts += [
        "あいう",
        "アイウ あ",
        "a".join(map(chr, [*range(0x2E00, 0x5000), *range(0xF800, 0xFFFF)])),
    ]
    peer, ours = TER(**settings), TerSettings(**settings)
    once = [peer._preprocess_segment(text) for text in texts]
    assert [ours.tokens(text) for text in texts] == [text.split() for text in once]
    twice = peer._extract_reference_info(once)["ref_words"]
    assert [ours.reference_tokens(text) for text in texts] == twice


@pytest.mark.parametrize("settings", [{}, dict.fromkeys(SWITCHES, True), {"normalized": True}])
def test_scores_and_signature_equal_sacrebleus(settings):
    outputs, references = awkward_corpus(5, size=60)
    peer = TER(**settings)
    wanted = peer.corpus_score(outputs, as_streams(references))
    result = ter(outputs, references, **settings)
    assert (result.score, result.edits) == (close(wanted.score), wanted.num_edits)
    assert result.reference_length == close(wanted.ref_length)
    assert result.signature.startswith(str(peer.get_signature()).split("|version")[0])
    pairs = zip(outputs, references, strict=True)
    assert result.sentence_scores.tolist() == close([peer.sentence_score(*p).score for p in pairs])


def test_empty_texts():
    assert ter(["", "a b", ""], ["", "", "a b"]).sentence_scores.tolist() == [0, 100, 100]


def test_the_lower_rate_wins_a_comparison():
    references = [f"we sail on day {day}" for day in range(30)]
    systems = [[text.replace("sail", "go") for text in references], references]
    worse, better = ter_systems(systems, references, TerSettings())
    assert (worse.score, better.score) == (20, 0)
    assert compare({"worse": worse, "better": better}).verdict.startswith("better")


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="Segment 2 has a text of 10,001 words"):
        ter(["a", "a " * (MOST_TOKENS + 1)], ["a", "a"])


@pytest.mark.slow
@pytest.mark.parametrize("system", ["GPT-4", "ONLINE-B"])
def test_public_data(system):
    outputs = shared_lines(f"wmt24-en-de/systems/{system}.txt")
    result = ter(outputs, shared_lines("wmt24-en-de/refA.txt"))
    assert result.score == close(expected("wmt24-en-de-edits")[system]["ter"])
