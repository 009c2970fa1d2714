from tests.browser.driving import AWKWARD_TEXTS
from tests.support import shared

_DRAWN = "document.querySelector('.js-plotly-plot')._fullLayout"


def test_an_uploaded_trainer_state_is_read_in_words(visitor):
    visitor.open("training-curves").upload("log", shared("wild/hf-trainer-state-overfit.json"))
    assert visitor.scores == {"Best validation loss": "0.4060", "Best step": "250"}
    assert "Overfitting begins" in visitor.verdict
    assert "0.9358" in visitor.tab("Breakdown").text


def test_a_log_dropped_with_predictions_goes_to_its_own_page(visitor):
    labels = [("gold.txt", "0\n1\n1\n2\n"), ("model.txt", "0\n1\n2\n2\n")]
    visitor.open().upload("home", ("run.csv", "step,loss\n1,0.9\n2,0.5\n"), *labels)
    assert visitor.more_scores().scores["Accuracy"] == "75.00%"
    assert "Your other files are on Training curves" in visitor.text
    assert visitor.go_to("Training curves").scores["Best training loss"] == "0.5000"


def test_the_switches_redraw_the_chart_and_outlast_a_visit_elsewhere(visitor):
    visitor.open("training-curves")
    visitor.click("Smoothing and axes")
    for label in ("Log loss axis", "As perplexity"):
        visitor.page.get_by_text(label, exact=True).click()
        visitor.settle()
    visitor.page.keyboard.press("Escape")
    visitor.go_to("Translation").go_to("Training curves")
    assert visitor.page.evaluate(f"{_DRAWN}.yaxis.type") == "log"
    assert visitor.page.evaluate(f"{_DRAWN}.yaxis.title.text").startswith("Perplexity")


def test_run_names_stay_literal(visitor):
    names = AWKWARD_TEXTS[:4]
    rows = "".join(f"{name},1,{loss}\n" for loss, name in enumerate(names, 1))
    visitor.open("training-curves").upload("log", ("runs.csv", "run,step,loss\n" + rows))
    assert visitor.verdict.startswith("<script> reaches the lowest training loss, 1.0000")
    assert set(names) <= set(visitor.page.locator(".legendtext").all_text_contents())
    assert all(name in visitor.tab("Breakdown").text for name in names)


def test_a_score_can_choose_the_checkpoint_with_the_chart_whole_on_the_first_screen(visitor):
    visitor.open("training-curves").upload("log", shared("wild/hf-trainer-state-overfit.json"))
    chart = visitor.page.locator(".js-plotly-plot").first.bounding_box()
    assert chart["y"] + chart["height"] <= 800
    assert "Loss and accuracy disagree" in visitor.text
    visitor.choose("Best checkpoint by", "Best checkpoint by accuracy")
    assert visitor.scores == {"Best validation accuracy": "0.8940", "Best step": "1,250"}


def test_each_what_if_moves_the_score_and_can_be_undone(visitor):
    before = visitor.open("training-curves").scores
    for label in ("Stop early", "Hide validation", "One lucky evaluation"):
        assert visitor.click(label).scores != before
        assert visitor.click("Undo").scores == before


def test_the_question_of_direction_is_answered_by_a_button(visitor):
    other = ("other.csv", "step,val_loss\n1,0.9\n2,0.5\n")
    visitor.open("training-curves").upload("log", ("a.csv", "step,quality\n1,3\n2,7\n"), other)
    visitor.click("is a score: higher is better")
    assert "Training quality is highest at step 2" in visitor.tab("Breakdown").text
    assert visitor.scores["other"]["Best quality or loss"] == "0.5000"
