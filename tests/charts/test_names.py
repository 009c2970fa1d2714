from itertools import product

import pytest

from charts.names import abridged_apart

TOPICS = ["billing_and_payment_dispute", "shipping_and_delivery_delay", "billing_and_refund_delay"]


@pytest.mark.parametrize("most", [14, 16, 22, 36])
@pytest.mark.parametrize(
    "names",
    [
        [f"nllb-200-distilled_ckpt{step}_beam5_newstest2024.txt" for step in (10, 20, 30)],
        [f"support/{a}_{b}" for a, b in product(TOPICS, ["duplicate", "escalated", "open"])],
        ["short", *(f"{'a' * 40}{middle}{'z' * 40}" for middle in ("", "1", "12", "2"))],
    ],
)
def test_names_stay_apart_and_short(names, most):
    short = abridged_apart(names, most)
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= 40
    assert not any(name.endswith(")") for name in short), "told apart only by a number"


def test_what_differs_is_kept_and_short_or_repeated_names_are_left_alone():
    names = [f"distilled-model_ckpt{step}_beam5_newstest2024" for step in (10, 20)]
    assert abridged_apart(names, 22) == ["distilled-…ckpt10_…", "distilled-…ckpt20_…"]
    assert abridged_apart(["the", "cat", "the"], 14) == ["the", "cat", "the"]


def test_the_words_in_which_names_differ_survive_wherever_they_stand():
    names = [
        f"Meta-Llama-3.1-{size}-Instruct-finetuned-wmt-seed{seed}"
        for size, seed in (("8B", 1), ("70B", 2))
    ]
    assert abridged_apart(names, 26) == ["Meta-Llama-3.1-8B-…seed1", "Meta-Llama-3.1-70B-…seed2"]


def test_leading_punctuation_is_no_shared_word():
    assert abridged_apart(["_camera_with_flash_", "_fire_"], 14) == ["_camera…flash_", "_fire_"]
