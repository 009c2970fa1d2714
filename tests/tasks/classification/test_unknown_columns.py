"""Columns of unknown name: scored if their content shows a model, and named if they might be."""

import numpy as np
import pandas as pd
import pytest

from core.findings import InputError
from tests.support import close
from tests.tasks.text.scoring import finding, fixed, scored, scores, warnings

RNG = np.random.default_rng(1)
TRUE = RNG.integers(0, 2, 120)
NAMES = np.array(["billing", "delivery", "returns"])
TOPICS = RNG.integers(0, 3, 120)


def model(true, right):
    return np.where(RNG.random(len(true)) < right, true, RNG.integers(0, true.max() + 1, len(true)))


GOOD, FAIR, SORTED = model(TRUE, 0.8), model(TRUE, 0.6), model(TOPICS, 0.7)
FEATURES = {f"feat_{at}": RNG.integers(0, 2, 120) for at in range(60)}


def run(columns, job="classify", **settings):
    text = pd.DataFrame(columns).to_csv(index=False)
    return scored(job, ("predictions", "t.csv", text), **settings)


@pytest.mark.parametrize("name", ["prediction", "svm"])
def test_features_that_agree_by_luck_are_no_models(name):
    found = run({"label": TRUE, name: GOOD, **FEATURES})
    assert found.outcome.names == ["t"] and not warnings(found)
    assert scores(found)["accuracy"] == close((TRUE == GOOD).mean())
    assert len(fixed(found, "unused_columns").outcome.names) == 2
    assert len(found.outcome.items.slices) == 20


def test_models_are_found_among_features():
    found = run({"label": TRUE, "svm_pred": GOOD, **FEATURES, "forest": FAIR})
    assert found.outcome.names == ["svm", "forest"]


def test_one_feature_beside_one_model_is_only_named():
    found = run({"label": TRUE, "svm": GOOD, "weekend": FEATURES["feat_0"]})
    assert found.outcome.names == ["t"]
    assert "'weekend'" in finding(found, "unused_columns").message


def test_features_in_a_models_own_file_are_no_models():
    text = pd.DataFrame({"svm": GOOD, **dict(list(FEATURES.items())[:8])}).to_csv(index=False)
    gold = "".join(f"{label}\n" for label in TRUE)
    found = scored("classify", ("predictions", "t.csv", text), ("gold", "gold.txt", gold))
    assert found.outcome.names == ["t"]
    assert scores(found)["accuracy"] == close((TRUE == GOOD).mean())


def test_a_baseline_at_chance_is_still_a_model():
    assert run({"label": TRUE, "svm": GOOD, "random": FEATURES["feat_1"]}).outcome.names == [
        "svm",
        "random",
    ]


@pytest.mark.parametrize("name", ["llm_prediction", "gpt-4o", "mistral"])
@pytest.mark.parametrize("reply", ["Category: {}", "I think that this one is about {}."])
def test_replies_in_other_words_are_named_and_can_be_scored(name, reply):
    replies = [reply.format(label) for label in NAMES[SORTED]]
    found = run({"label": NAMES[TOPICS], "svm_prediction": NAMES[TOPICS[::-1]], name: replies})
    assert name in finding(found, "unused_columns").message and "unused_columns" in warnings(found)
    found = fixed(fixed(found, "unused_columns"), "labels_barely_meet")
    assert scores(found, 1)["accuracy"] == close((TOPICS == SORTED).mean())


@pytest.mark.parametrize("name", ["bert_pred", "roberta"])
@pytest.mark.parametrize("coded", ["{}", "LABEL_{}"])
def test_a_model_that_numbers_the_classes_is_named(name, coded):
    numbers = [coded.format(number) for number in SORTED]
    found = run({"label": NAMES[TOPICS], "svm_pred": NAMES[model(TOPICS, 0.8)], name: numbers})
    assert name in finding(found, "unused_columns").message and "unused_columns" in warnings(found)


def test_a_weak_model_beside_a_named_one_is_named():
    found = run({"label": NAMES[TOPICS], "pred": NAMES[SORTED], "weak": NAMES[TOPICS[::-1]]})
    assert warnings(found) == ["unused_columns"]
    assert not run(
        {"label": TRUE, "pred": GOOD, "weak": TRUE[::-1]}, column={"weak": "ignore"}
    ).outcome.findings


def test_unnamed_probabilities_beside_named_ones_are_named():
    shares = np.clip(GOOD * 0.6 + RNG.random(120) * 0.4, 0.01, 0.99)
    found = run({"label": TRUE, "svm_prob": shares, "forest": shares / 2}, "loss")
    assert fixed(found, "unused_columns").outcome.names == ["svm", "forest"]


def test_the_same_answers_in_two_spellings_raise_nothing():
    found = run(
        {"label": TOPICS, "name": NAMES[TOPICS], "pred": SORTED, "pred_name": NAMES[SORTED]}
    )
    assert not found.outcome.findings


@pytest.mark.parametrize(
    ("headers", "names"),
    [
        (["BERT (base)", "BERT (large)"], None),
        (["best model", "pre-trained [v2]"], None),
        (["label-smoothing", "test-time tuning"], None),
        (["GPT-4 (top-k 5%)", "Llama 3.1 8B"], None),
        (["pred_BERT (base)", "BERT (large) prediction"], ["BERT (base)", "BERT (large)"]),
        (["pred (svm)", "fine-tuned (predicted)"], ["svm", "fine-tuned"]),
        (["best_of_5_pred_label", "y_pred_post"], ["best_of_5", "post"]),
        (["label_svm", "label_forest"], ["svm", "forest"]),
    ],
)
def test_a_models_name_is_the_users_text(headers, names):
    found = run({"gold": TRUE, headers[0]: GOOD, headers[1]: FAIR})
    assert found.outcome.names == (names or headers)


@pytest.mark.parametrize(
    "table",
    [
        "true,cat,dog,bird\ncat,2.0,1.0,0.1",
        "true,cat,dog,bird\ncat,2,1,0.1",
        "true,dog,cat,bird\ncat,1,2,0.1",
        "true,score_cat,score_dog,score_bird\ncat,2,1,0.1",
        "true,cat,dog,bird\ncat,3,2,1.1",
        "true,cat,dog,bird\ncat,1.0,0.0,-0.9",
        "true,cat,dog,bird,length\ncat,2.0,1.0,0.1,17",
    ],
)
def test_numbers_beside_a_class_are_classes_too(table):
    found = scored("loss", ("predictions", "t.csv", table), values="logits")
    assert scores(found)["cross_entropy"] == close(np.log(np.exp([2, 1, 0.1]).sum()) - 2)


def test_a_class_that_is_taken_on_trust_is_named():
    table = ("predictions", "t.csv", "true,cat,dog,cost\ncat,0.9,2.5,3.5")
    with pytest.raises(InputError, match="look like logits"):
        scored("loss", table)
    found = fixed(scored("loss", table, values="logits"), "unseen_classes", -1)
    assert scores(found)["cross_entropy"] == close(np.logaddexp(0.9, 2.5) - 0.9)


def test_replies_that_are_always_right_are_no_copy_of_the_truth():
    replies = [f"It is {label}." for label in NAMES[TOPICS]]
    found = run({"label": NAMES[TOPICS], "svm_pred": NAMES[SORTED], "llm": replies})
    assert warnings(found) == ["unused_columns"]
