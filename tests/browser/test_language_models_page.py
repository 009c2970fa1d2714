"""The Language models page in Chromium."""

from tests.browser.driving import AWKWARD_TEXTS
from tests.support import shared

FARM = "the hen lays eggs\nthe duck swims\na duck lays eggs\n"


def chains(visitor):
    return [" ".join(text.split()) for text in visitor.page.locator(".sg-chain").all_inner_texts()]


def test_an_unseen_bigram_is_named_and_smoothing_is_one_click_away(visitor):
    visitor.open("language-models").upload("train", ("farm.txt", FARM))
    visitor.upload("text", ("test.txt", "the hen swims"))
    assert visitor.scores["Perplexity"] == "∞"
    assert "'hen swims' never occurs" in visitor.text
    with_start, without = chains(visitor.tab("How it is calculated"))
    assert with_start.startswith("P(the | <s>) 2 3 × P(hen | the) 1 2 × P(swims | hen) 0 1")
    assert without.startswith("P(the) 2 14 × P(hen | the)")
    assert visitor.click("Use add-one smoothing").scores["Perplexity"] == "6.30"
    assert "N = 4 counts 3 words and 1 end marker </s>" in visitor.text


def test_typed_counts(visitor):
    visitor.open("language-models").way("Type")
    visitor.choose("What to type", "Bigram counts or probabilities")
    visitor.type("Text to score", "we like tea")
    visitor.type("Unigram counts", "<s> 400\nwe 300\nlike 150\ntea 60")
    visitor.type("Bigram counts", ",we,like,tea\n<s>,120,0,6\nwe,0,90,1\nlike,2,0,30\ntea,4,0,0")
    assert visitor.scores["Perplexity"] == "3.82"


def test_log_probabilities_go_from_upload_to_verdict_to_one_line(visitor):
    files = [shared(f"wikitext/{name}.logprobs.txt") for name in ("sys1", "sys2")]
    visitor.open("language-models").upload("logprobs", *files)
    visitor.upload("text", shared("wikitext/text.txt"))
    assert [row["Perplexity"] for row in visitor.scores.values()] == ["429.89", "736.76"]
    assert visitor.verdict.startswith("sys2 beats sys1")
    assert all(map(visitor.is_in_view, [".st-key-picture", ".st-key-item .sg-coloured"]))
    assert "= homarus gammarus =" in visitor.tab("Breakdown").text
    assert "sys1: perplexity" in visitor.tab("Examples").text


def test_a_trained_model_can_be_questioned(visitor):
    visitor.open("language-models").choose("Example", "Four n-gram models, and overfitting")
    visitor.tab("Explore").type("Begin a sentence", "season with")
    assert "salt" in visitor.page.get_by_test_id("stPlotlyChart").first.inner_text()
    assert "Lowest on the text to score: 11.80, at k = 0.01" in visitor.text


def test_words_that_look_like_markup_stay_words(visitor):
    line = " ".join(AWKWARD_TEXTS)
    visitor.open("language-models").upload("train", ("train.txt", f"{line}\n{line} too"))
    visitor.upload("text", ("text.txt", line))

    def assert_literal(selector):
        shown = visitor.page.locator(selector).locator("visible=true").all_text_contents()
        assert shown
        assert all(word in "".join(shown) for word in AWKWARD_TEXTS), selector

    assert_literal(".sg-tokens")
    assert_literal(".sg-coloured")
    visitor.tab("How it is calculated")
    assert_literal(".sg-chain")
    assert line in visitor.text
    visitor.press("The model's table")
    assert_literal(".xtick")
    assert_literal(".ytick")
    visitor.press("Arithmetic")
    assert_literal(".katex-html")
    assert (
        line in visitor.tab("Explore").page.locator(".st-key-half-samples .sg-table").inner_text()
    )
