from tests.browser.driving import AWKWARD_TEXTS
from tests.support import shared

_DRAWN = "document.querySelector('.js-plotly-plot')._fullLayout"


def test_an_uploaded_trainer_state_is_read_in_words(visitor):
    visitor.open("training-curves").upload("log", shared("wild/hf-trainer-state-overfit.json"))
    assert visitor.scores == {"Best validation loss": "0.4060", "Best step": "250"}
    assert "Overfitting begins" in visitor.verdict
    assert "0.9358" in visitor.tab("Reading").text


def test_a_log_dropped_with_predictions_goes_to_its_own_page(visitor):
    labels = [("gold.txt", "0\n1\n1\n2\n"), ("model.txt", "0\n1\n2\n2\n")]
    visitor.open().upload("home", ("run.csv", "step,loss\n1,0.9\n2,0.5\n"), *labels)
    assert visitor.scores["Accuracy"] == "75.00%"
    assert "Your other files are on Training curves" in visitor.text
    assert visitor.go_to("Training curves").scores["Best training loss"] == "0.5000"


def test_the_switches_redraw_the_chart_and_outlast_a_visit_elsewhere(visitor):
    visitor.open("training-curves")
    for label in ("Log loss axis", "As perplexity"):
        visitor.page.get_by_text(label, exact=True).click()
        visitor.settle()
    visitor.go_to("Translation").go_to("Training curves")
    assert visitor.page.evaluate(f"{_DRAWN}.yaxis.type") == "log"
    assert visitor.page.evaluate(f"{_DRAWN}.yaxis.title.text") == "Perplexity"


def test_run_names_stay_literal(visitor):
    rows = "".join(f"{name},1,{loss}\n" for loss, name in enumerate(AWKWARD_TEXTS, 1))
    visitor.open("training-curves").upload("log", ("runs.csv", "run,step,loss\n" + rows))
    assert visitor.verdict.startswith("'<script>' reaches the lowest training loss, 1.0000")
    assert set(AWKWARD_TEXTS) <= set(visitor.page.locator(".legendtext").all_text_contents())
    assert all(name in visitor.tab("Reading").text for name in AWKWARD_TEXTS)
