import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_recall_curve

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
        (SPAM, "high", "from 0 to 1"),
        (SPAM.with_name("topics.csv"), "0.5", "needs two classes"),
    ],
)
def test_a_threshold_that_cannot_be_applied_is_refused(file, choice, said):
    done = scoreglass("classify", file, "--threshold", choice)
    assert done.status == 2
    assert said in done.err
