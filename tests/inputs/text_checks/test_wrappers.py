"""Sound text that looks a little like a wrapper is not taken for one."""

import pytest

from inputs.text_checks.wrappers import find_wrapper


@pytest.mark.parametrize(
    "texts",
    [
        ['"Hello there."'],
        ['"Yes," he said, "no."', '"Go," she said, "now."', '"Why," I said, "me?"'],
        ["Viel Spaß…", "Das ist groß…", "CAFÉ…"],
        ["SÃO PAULO é grande", "À bientôt", "voilà…"],
        ["Alien (1979)", "Heat (1995)", "Up (2009)"],
        ["2019 was dry.", "2020 was wet.", "2021 was hot."],
        ["COVID-19 spreads.", "COVID-19 kills.", "COVID-19 fades."],
        ["A380", "B747", "MD11"],
        ["", " "],
    ],
)
def test_sound_text(texts):
    assert find_wrapper(texts) is None


def test_reasoning_that_never_ends_leaves_no_answer():
    texts = ["<think>\nHm.\n</think>\n\nYes.", "<think>Hm, or", "No."]
    assert list(map(find_wrapper(texts).remove, texts)) == ["Yes.", "", "No."]
