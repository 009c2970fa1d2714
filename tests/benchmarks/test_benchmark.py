from benchmarks import data
from benchmarks.measure import Job, Measurement, measure
from benchmarks.tables import limit_row, peer_row, scale_row
from benchmarks.works import WORKS
from tests.support import shared

BLEU = WORKS[0]


def took(seconds, score=30.0, peak=100):
    return Measurement([score], seconds, seconds, peak_bytes=peak, input_bytes=50)


def test_a_target_is_met_only_with_equal_scores_and_enough_speed():
    peer = BLEU.peers[0]
    assert peer_row(BLEU, took(1), peer, took(20)).met
    assert not peer_row(BLEU, took(1), peer, took(19)).met
    assert "**differ**" in str(peer_row(BLEU, took(1), peer, took(20, score=30.001)))
    assert not peer_row(BLEU, took(1), peer, took(20, score=30.001)).met


def test_ten_times_the_size_is_judged_on_time_and_memory():
    assert scale_row(BLEU, took(1), took(12, peak=250)).met
    assert not scale_row(BLEU, took(1), took(13)).met
    assert not scale_row(BLEU, took(1), took(10, peak=251)).met


def test_a_command_is_judged_on_its_limits():
    assert limit_row("", took(3), 3).met
    assert not limit_row("", took(4), 3).met
    assert not limit_row("", took(3, peak=101), 3, memory=100).met


def test_every_segment_is_distinct():
    shared("cnndm")
    for texts in (*data.translations(1), *data.summaries(1), *data.wikitext(2)):
        assert len(set(texts)) == len(texts) > 100


def test_a_measurement_comes_back_from_its_own_process():
    shared("wikitext")
    work = next(work for work in WORKS if work.name == "bigram")
    [measured] = measure([Job(work.library, work.build)], runs=1)
    assert measured.scores == work.library()(*work.build(1))
    assert measured.input_bytes > 391_513
