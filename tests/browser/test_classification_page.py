from tests.browser.driving import AWKWARD_TEXTS
from tests.support import shared

PETS = "text,true,pred\n" + "".join(
    f"pet number {n} of many,{true},{predicted}\n"
    for n, (true, predicted) in enumerate(
        [("cat", "cat")] * 4 + [("cat", "dog")] * 3 + [("dog", "cat")] + [("dog", "dog")] * 2
    )
)


def click_cell(visitor, place):
    point = visitor.page.locator(".scatterlayer .point").nth(place)
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    visitor.page.mouse.move(box["x"] + 20, box["y"] + 20)
    visitor.page.wait_for_timeout(200)
    visitor.page.mouse.click(box["x"] + 20, box["y"] + 20, delay=50)
    visitor.page.wait_for_timeout(500)
    visitor.settle()


def test_from_upload_to_verdict_to_an_opened_row(visitor):
    visitor.open("classification").upload("gold", shared("sst2/dataset.tsv"))
    visitor.upload("predictions", shared("sst2/cnn.txt"), shared("sst2/lstm.txt"))
    assert visitor.verdict.startswith("lstm beats cnn")
    assert visitor.scores["lstm"]["Accuracy"] == "88.03%"
    assert "101 rows fixed, 59 broken" in visitor.tab("Differences").text
    first = visitor.tab("Items").text
    second = visitor.select_row(1).text
    assert "lstm says" in second
    assert second != first


def test_the_keyboard_opens_rows_and_enters_the_export_control(visitor):
    page = visitor.open("classification").upload("predictions", ("pets.csv", PETS)).page
    visitor.tab("Items").choose("Order", "As in the file")
    page.get_by_test_id("data-grid-canvas").focus()
    for line in (3, 4):
        visitor.settle().page.keyboard.press("ArrowDown")
        assert f"Line {line}" in visitor.settle().text
    assert "Line 6" in visitor.select_row(4).text
    assert "Line 3" in visitor.tab("Arithmetic").tab("Items").select_row(1).text
    page.get_by_role("button", name="Export").press("Enter")
    visitor.settle().page.keyboard.press("Tab")
    assert "Report" in page.evaluate("document.activeElement.innerText")


def test_emoji_and_the_other_macro_f1(visitor):
    visitor.open("classification").upload("predictions", *shared("tweeteval-emoji").iterdir())
    assert visitor.scores["Macro-F1"] == "31.55%"
    assert "F1 of macro means 34.87%" in visitor.tab("By class").text


def test_a_cell_lists_its_rows_by_mouse_or_keyboard(visitor):
    visitor.open("classification").upload("predictions", ("pets.csv", PETS))
    assert "3 rows: truly 'cat', predicted 'dog'" in visitor.text
    click_cell(visitor, 2)
    assert "1 row: truly 'dog', predicted 'cat'" in visitor.text
    assert "pet number 7 of many" in visitor.text
    assert "2 rows: truly 'dog', predicted 'dog'" in visitor.choose("Predicted class", "dog").text
    click_cell(visitor, 2)
    assert "1 row: truly 'dog', predicted 'cat'" in visitor.text


def test_typed_counts(visitor):
    visitor.open("classification").way("Type").choose("What to type", "TP, FP, FN, TN")
    assert visitor.type("False positives", "32").scores["Precision"] == "75.00%"


def test_labels_appear_literally(visitor):
    rows = [f"{a},{a},{b}" for a in AWKWARD_TEXTS for b in (a, "$5", "*a*")]
    rows.append("<script>,<unk>,<unk>")
    rows.append(":red[x],$5,*a*")
    visitor.open("classification").upload("predictions", ("m.csv", "true,a,b\n" + "\n".join(rows)))
    for tab in ("Confusion matrix", "By class", "Differences"):
        ticks = visitor.tab(tab).page.locator(".ytick text").locator("visible=true")
        assert set(ticks.all_text_contents()) == set(AWKWARD_TEXTS)
    assert all(label in visitor.text for label in AWKWARD_TEXTS)
    assert "'<script>'" in visitor.tab("Arithmetic").text
