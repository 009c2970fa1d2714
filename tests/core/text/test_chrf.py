import pytest
from sacrebleu.metrics import CHRF

from core.text.chrf import ChrfSettings, chrf, chrf_systems, chrf_variants
from tests.core.text.random_text import as_streams, awkward_corpus
from tests.support import case_variants, close, expected, shared_lines


@pytest.mark.parametrize(("given", "settings", "wanted"), list(case_variants("chrf")))
def test_cases(given, settings, wanted):
    keywords = {name: value for name, value in settings.items() if name != "eps_smoothing"}
    result = chrf(given["hypotheses"], given["references_per_segment"], **keywords)
    assert result.score == close(wanted["score"])
    assert result.sentence_scores == close(wanted["segment_scores"])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"word_order": 2},
        {"word_order": 1, "lowercase": True, "beta": 1},
        {"char_order": 12, "whitespace": True, "beta": 3},
        {"char_order": 1, "beta": 0},
    ],
    ids=str,
)
def test_counts_equal_sacrebleus(settings):
    outputs, references = awkward_corpus(str(settings), size=300)
    peer, streams = CHRF(**settings), as_streams(references)
    result = chrf(outputs, references, **settings)
    assert result.counts.tolist() == peer._extract_corpus_statistics(outputs, streams)
    assert result.score == close(peer.corpus_score(outputs, streams).score)


@pytest.mark.parametrize(
    ("name", "files", "word_order"),
    [("chrf_refA", ["refA"], 0), ("chrf++_both_refs", ["refA", "refB"], 2)],
)
def test_public_data(name, files, word_order):
    wanted = expected("wmt24-en-de")
    systems = [shared_lines(f"wmt24-en-de/systems/{system}.txt") for system in wanted]
    references = zip(*(shared_lines(f"wmt24-en-de/{file}.txt") for file in files), strict=True)
    results = chrf_systems(systems, references, ChrfSettings(word_order=word_order))
    scores = [result.statistics(name.split("_")[0]).score for result in results]
    assert scores == close([values[name] for values in wanted.values()])


def test_variants_counted_together_equal_those_counted_apart():
    outputs, references = awkward_corpus(4)
    variants = [ChrfSettings(), ChrfSettings(word_order=2), ChrfSettings(lowercase=True)]
    for (result,) in chrf_variants([outputs], references, variants):
        apart = chrf(outputs, references, **vars(result.settings))
        assert (result.counts.tolist(), result.signature) == (
            apart.counts.tolist(),
            apart.signature,
        )
