import numpy as np
import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

from core import bleu, classification, compare
from tests.support import close, expected, shared_lines

SYSTEMS = ["GPT-4", "ONLINE-A", "ONLINE-B", "Llama3-70B", "CycleL", "CycleL2"]


@pytest.fixture(scope="module")
def outputs():
    return {name: shared_lines(f"wmt24-en-de/systems/{name}.txt") for name in SYSTEMS}


@pytest.fixture(scope="module")
def results(outputs):
    references = shared_lines("wmt24-en-de/refA.txt")
    return {name: bleu(lines, references) for name, lines in outputs.items()}


def half_width(found, name):
    return np.ptp(next(s.interval for s in found.standings if s.name == name)) / 2


def test_wmt_intervals_by_segment_and_by_document(results):
    documents = [line.split("\t")[1] for line in shared_lines("wmt24-en-de/documents.tsv")]
    assert half_width(compare(results), "GPT-4") == pytest.approx(1.1, abs=0.1)
    assert half_width(compare(results, documents=documents), "GPT-4") == pytest.approx(
        1.6, abs=0.15
    )


def test_wmt_verdicts(results):
    found = compare(results)
    assert found.pair("GPT-4", "ONLINE-B").p_value < 0.001
    assert found.pair("GPT-4", "ONLINE-A").p_value == pytest.approx(0.12, abs=0.02)
    assert found.pair("GPT-4", "ONLINE-A").winner is None
    assert found.pair("CycleL", "CycleL2").p_value == 1
    assert (
        "ONLINE-B is the best of the 6: it beats the runner-up, GPT-4, by 1.5 BLEU" in found.verdict
    )


@pytest.mark.parametrize(("ours", "theirs"), [("randomisation", "ar"), ("bootstrap", "bs")])
def test_p_values_agree_with_sacrebleu(outputs, results, ours, theirs):
    references = [shared_lines("wmt24-en-de/refA.txt")]
    metrics = {"BLEU": BLEU(references=references)}
    _, scores = PairedTest(list(outputs.items()), metrics, None, theirs, n_samples=3_000)()
    found = compare(results, test=ours)
    for name, score in list(zip(SYSTEMS, scores["BLEU"], strict=True))[1:]:
        error = 4 * np.sqrt(score.p_value * (1 / 3_000 + 1 / found.trials))
        assert found.pair("GPT-4", name).p_value == pytest.approx(score.p_value, abs=error)


def test_sst2_mcnemar():
    true = [line.split("\t")[1] for line in shared_lines("sst2/dataset.tsv")]
    systems = {n: classification(true, shared_lines(f"sst2/{n}.txt")) for n in ("cnn", "lstm")}
    found = compare(systems, "accuracy")
    assert found.pairs[0].p_value == close(expected("sst2")["cnn_to_lstm"]["mcnemar_exact_p"])
    assert found.winner == "lstm"
