from core.extras import JA
from tests.browser.driving import AWKWARD_TEXTS
from tests.support import needs, shared


def test_ter_marks_its_edits_in_the_opened_segment(visitor):
    awkward = " ".join(AWKWARD_TEXTS)
    visitor.open("translation").way("Type").type("System 1", f"on Monday we sail {awkward}")
    visitor.type("Reference 1", "we sail on Monday").click("Settings")
    visitor.choose("Further scores", "TER").page.keyboard.press("Escape")
    visitor.page.locator(".sg-lead").click()
    visitor.tab("Examples")
    assert visitor.scores["TER"] == "150.00"
    assert visitor.page.locator(".sg-texts .sg-removed").all_inner_texts() == AWKWARD_TEXTS
    assert "1 phrase moved and 5 words removed" in visitor.text


def test_the_bertscore_example_links_words_without_a_model(visitor):
    visitor.open("translation").choose("Example", "Meaning against wording (BERTScore)")
    assert visitor.scores["Paraphrase"] == {"BERTScore F1": "0.9281", "BLEU": "6.25"}
    visitor.press("Paraphrase")
    assert visitor.is_in_view(".st-key-item .sg-links")
    assert visitor.page.locator(".sg-lines i").count() > 4
    visitor.tab("Examples")
    assert visitor.page.locator(".sg-links").count() == 3


def test_japanese_with_mecab_and_human_ratings(visitor):
    needs(JA)
    folder = shared("wmt24-en-ja")
    files = [*sorted((folder / "systems").iterdir()), folder / "refA.txt", folder / "human.csv"]
    visitor.open().upload("home", *files)
    assert visitor.scores["ONLINE-B"] == {"BLEU": "44.82", "Mean human score": "92.068"}
    visitor.page.locator("summary", has_text="note").click()
    visitor.click("Use MeCab")
    assert visitor.scores["ONLINE-B"]["BLEU"] == "31.01"
    visitor.choose("Rank by", "Mean human score")
    assert "634 of 998 segments" in visitor.text
    visitor.tab("Examples").tab("Breakdown", "Slices")
