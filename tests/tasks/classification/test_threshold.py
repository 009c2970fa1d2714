import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_recall_curve

from tasks.classification.threshold import show_threshold, with_choice
from tests.commands import scoreglass, scoreglass_json
from tests.support import ROOT

SPAM = ROOT / "examples" / "classification" / "spam.csv"
TABLE = pd.read_csv(SPAM)


def systems(*flags):
    found = scoreglass_json("classify", SPAM, "--threshold", *flags)["systems"]
    return [(system, TABLE[f"{system['name']}_prob_spam"]) for system in found]


@pytest.mark.parametrize("written", ["0.2", ".2", "20%", "0,2"])
def test_a_number_replaces_every_models_predictions(written):
    for system, spam in systems(written):
        assert system["scores"]["f1"] == pytest.approx(f1_score(TABLE.label == "spam", spam >= 0.2))
        assert system["signature"].startswith("threshold:0.2|")


def test_the_threshold_is_on_the_positive_class():
    other = next(label for label in TABLE.label if label != "spam")
    for system, spam in systems("0.9", "--positive", other):
        wanted = f1_score(TABLE.label == other, 1 - spam >= 0.9)
        assert system["scores"]["f1"] == pytest.approx(wanted)


def test_each_model_gets_its_own_found_threshold():
    for system, spam in systems("best-f1"):
        best = max(f1_score(TABLE.label == "spam", spam >= cut) for cut in spam.unique())
        assert system["scores"]["f1"] == pytest.approx(best)
        assert system["threshold"] in set(spam)
    for system, spam in systems("recall=0.95"):
        precision, recall, _ = precision_recall_curve(TABLE.label == "spam", spam)
        assert system["scores"]["precision"] == pytest.approx(precision[recall >= 0.95].max())


@pytest.mark.parametrize(
    ("file", "choice", "said"),
    [
        (SPAM, "1.5", "from 0 to 1"),
        (SPAM, "medium: 0.5", "probabilities only for 'small' and 'large'"),
        (SPAM, "high", "from 0 to 1"),
        (SPAM.with_name("topics.csv"), "0.5", "needs two classes"),
    ],
)
def test_a_threshold_that_cannot_be_applied_is_refused(file, choice, said):
    done = scoreglass("classify", file, "--threshold", choice)
    assert done.status == 2
    assert said in done.err


def test_each_model_keeps_the_threshold_chosen_for_it():
    setting = with_choice(None, "small", "0.2")
    assert [system["threshold"] for system, _ in systems(setting)] == [0.2, None]
    found = systems(with_choice(setting, "large", "0.7"))
    for (system, spam), cut in zip(found, (0.2, 0.7), strict=True):
        assert system["scores"]["f1"] == pytest.approx(f1_score(TABLE.label == "spam", spam >= cut))
    assert [system["threshold"] for system, _ in systems("0.4; large: 0.7")] == [0.4, 0.7]


def test_a_rule_reaches_only_the_models_without_a_threshold():
    setting = with_choice("a: b; c: 0.2", "d", "best-f1", ["a: b; c", "d", "e"])
    assert setting == "a: b; c: 0.2; d: best-f1; e: best-f1"


def test_a_threshold_is_shown_in_few_digits():
    shown = map(show_threshold, (0.30000000000000004, 0.123456, 0.99999912, 1.0))
    assert list(shown) == ["0.3", "0.1235", "0.99999912", "1"]
