"""What every page's first screen promises, and playing with it."""

import random

import pytest

from tasks.registry import PAGES

PATHS = [page.path for page in PAGES.values()]
# The colour of each text, and of the page behind it.
_TEXT_COLOURS = """() => [
    getComputedStyle(document.querySelector('[data-testid=stApp]')).backgroundColor,
    ...[...document.querySelectorAll('.sg-verdict *, .sg-scores :is(th, td), .st-key-panel *')]
        .filter(e => e.offsetParent && [...e.childNodes].some(n => n.nodeValue?.trim()))
        .filter(e => !e.closest('button'))
        .map(e => getComputedStyle(e).color),
].map(colour => colour.match(/[\\d.]+/g).slice(0, 3).map(Number))"""


def luminance(colour):
    linear = [(value / 255) ** 2.2 for value in colour]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def tab_to(visitor, text):
    """Press Tab until something with this text or label has the focus."""
    for _ in range(60):
        visitor.page.keyboard.press("Tab")
        focused = visitor.page.locator(":is(button, input):focus")
        if focused.count() and text in focused.evaluate("e => e.ariaLabel + e.innerText"):
            return visitor
    pytest.fail(f"Tab never reached {text!r}")


def press(visitor, *keys):
    for key in keys:
        visitor.page.keyboard.press(key)
    return visitor.settle()


@pytest.mark.parametrize("path", PATHS)
def test_the_first_screen_is_whole_and_a_what_if_is_undone_by_keyboard(path, visitor):
    visitor.open(path)
    parts = [".sg-lead", ".sg-scores", ".st-key-picture", ".st-key-panel"]
    assert [part for part in parts if not visitor.is_in_view(part)] == []
    assert len(visitor.tabs) <= 5
    edits = visitor.page.locator(".st-key-what-if button").all_inner_texts()
    assert len(edits) in (2, 3)
    before = visitor.scores
    assert press(tab_to(visitor, edits[0]), "Enter").scores != before
    assert visitor.is_in_view(".st-key-what-if-result")
    assert press(tab_to(visitor, "Undo"), "Enter").scores == before


@pytest.mark.parametrize("path", PATHS)
def test_every_section_draws_on_a_phone_in_the_dark(path, new_visitor):
    visitor = new_visitor(width=420, dark=True).open(path)
    page, *texts = map(luminance, visitor.page.evaluate(_TEXT_COLOURS))
    assert (min(texts) + 0.05) / (page + 0.05) >= 4.5
    main = visitor.page.get_by_test_id("stMain")
    for section in visitor.every_section():
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth"), section


def test_home_shows_the_drop_box_and_a_picture_for_each_page(visitor):
    visitor.open()
    assert visitor.is_in_view(".st-key-upload-home")
    assert all(visitor.is_in_view(f".st-key-card-{path} img") for path in PATHS)


def test_the_item_steps_and_the_main_score_can_be_chosen_and_reset(visitor):
    item = visitor.open("translation").page.locator(".st-key-item")
    first = item.inner_text()
    assert press(tab_to(visitor, "Next"), "Enter") and item.inner_text() != first
    assert visitor.click("Previous") and item.inner_text() == first
    assert list(visitor.scores["Fluent"]) == ["BLEU"]
    assert "chrF" in visitor.more_scores().choose("Main score", "chrF").verdict
    assert "BLEU" in visitor.click("Back to BLEU").verdict
    assert visitor.page.url.endswith("/translation")


def test_a_heading_sorts_all_items_by_number_and_each_page_can_be_reached(visitor):
    losses = [f"1,{1 - number / 60:.4f}" for number in random.Random(0).sample(range(1, 60), 59)]
    visitor.open("cross-entropy").upload(
        "predictions", ("p.csv", "\n".join(["true,prob_1", *losses]))
    )
    visitor.tab("Examples").page.locator(".sg-items th", has_text="Line").click()
    lines = visitor.settle().page.locator(".sg-items tbody td:first-child")
    assert lines.all_inner_texts() == [str(line) for line in range(2, 10)]
    visitor.page.get_by_test_id("stPagination").get_by_text("8", exact=True).click()
    assert visitor.settle() and lines.all_inner_texts() == ["58", "59", "60"]


def test_a_grid_is_edited_by_keyboard_grows_and_leaves_no_history(visitor):
    visitor.open("classification").way("Type").more_scores()
    history = visitor.page.evaluate("history.length")
    assert visitor.type("Classifier", "true,old_pred\na,a\nb,a").scores["Accuracy"] == "50.00%"
    press(tab_to(visitor, "Classifier, row 1"), "ArrowDown", "ArrowDown", "Tab", "b", "Enter")
    assert visitor.scores["Accuracy"] == "100.00%"
    visitor.paste("Classifier", "a\tb\na\ta\n", row=4).paste(
        "Classifier", "new_pred\na\nb\na\na", 1, 3
    )
    assert sorted(own["Accuracy"] for own in visitor.scores.values()) == ["100.00%", "75.00%"]
    assert visitor.page.evaluate("history.length") == history


def test_an_error_under_typed_tables_is_in_view_on_a_phone(new_visitor):
    visitor = new_visitor(width=420, height=700).open("language-models").way("Type")
    visitor.choose("What to type", "Bigram counts or probabilities")
    visitor.paste("Bigram counts", "many\tmore", 2, 2)
    error = visitor.page.get_by_test_id("stAlertContentError").bounding_box()
    assert error["y"] + error["height"] <= 700


def test_cancelled_work_keeps_the_files_and_waits_to_be_started(visitor):
    rng = random.Random(0)
    words = [f"word{number}" for number in range(2_000)]
    output, reference = (
        "\n".join(" ".join(rng.choices(words, k=30)) for _ in range(40_000)) for _ in "ab"
    )
    visitor.open("translation").upload("reference", ("ref.txt", reference))
    file = {"name": "big.txt", "mimeType": "text/plain", "buffer": output.encode()}
    visitor.page.locator(".st-key-upload-output input[type=file]").set_input_files(file)
    visitor.page.get_by_role("button", name="Cancel", exact=True).click()
    visitor.settle()
    assert "Cancelled" in visitor.go_to("Home").go_to("Translation").text
    assert "big.txt" in visitor.text
    assert "BLEU" in visitor.click("Score it").scores
