import pytest

from tests.commands import scoreglass, scoreglass_json

LABELS = ["positive", "negative"] * 15


def table(tmp_path, true, predicted):
    path = tmp_path / "llm.csv"
    rows = "".join(f'{one},"{other}"\n' for one, other in zip(true, predicted, strict=True))
    path.write_text("label,prediction\n" + rows, "utf-8")
    return path


@pytest.mark.parametrize(
    "reply",
    [
        lambda at, label: f"**{label.title()}**" if at % 6 == 0 else label,
        lambda at, label: f"The sentiment is {label}.",
        lambda at, label: f"Review {at} dwells on the plot and the cast, so I call it {label}.",
    ],
)
def test_the_class_named_in_a_reply_is_offered_and_taken(tmp_path, reply):
    replies = [reply(at, label) for at, label in enumerate(LABELS[:-1])]
    path = table(tmp_path, LABELS, [*replies, "It is positive or negative."])
    done = scoreglass("classify", path)
    assert "Take the class named in the reply: --class-in-reply" in done.out + done.err
    (system,) = scoreglass_json("classify", path, "--class-in-reply")["systems"]
    assert system["scores"]["accuracy"] == 29 / 30
    assert "extract:class" in system["signature"]


def test_tags_keep_their_numbers_and_entities_are_offered(tmp_path):
    path = table(tmp_path, ["B-PER", "I-PER", "O", "O"], ["B-PER", "O", "O", "O"])
    result = scoreglass_json("classify", path)
    (warning,) = (one for one in result["findings"] if one["kind"] == "tags_by_token")
    assert result["systems"][0]["scores"]["accuracy"] == 0.75
    assert warning["fixes"][0]["flags"] == f"scoreglass entities {path}"
    assert scoreglass_json("entities", path)["systems"][0]["scores"]["entity_f1"] == 0


@pytest.mark.parametrize("classes", [["A", "B", "AB", "O"], ["B-cell", "T-cell"], ["S", "M", "L"]])
def test_other_labels_are_not_taken_for_tags(tmp_path, classes):
    findings = scoreglass_json("classify", table(tmp_path, classes * 3, classes * 3))["findings"]
    assert "tags_by_token" not in {one["kind"] for one in findings}
