from xml.etree import ElementTree

import numpy as np

from charts import theme
from charts.matrix import confusion_matrix, matrix_difference, type_confusion
from core import classification
from core.labels.confusion import confusion

PETS = ["cat", "dog"]
OLD = confusion(classification(["cat"] * 300 + ["dog"] * 2, ["cat"] * 299 + ["dog"] * 3))
NEW = confusion(classification(["cat"] * 300 + ["dog"] * 2, ["cat"] * 301 + ["dog"]))


def cells(svg):
    return {cell.get("data-value"): cell for cell in ElementTree.fromstring(svg).findall("{*}g")}


def numbers(svg):
    return {place: cell.findtext("{*}text") for place, cell in cells(svg).items()}


def has_colour(cell, colour):
    return cell.find("{*}rect").get("fill").startswith(theme.translucent(colour, 0)[:-2])


def test_true_classes_run_down_and_a_small_share_is_not_zero():
    assert numbers(confusion_matrix(OLD, PETS)) == {
        "0 0": "299",
        "0 1": "1",
        "1 0": "0",
        "1 1": "2",
    }
    assert list(numbers(confusion_matrix(OLD, PETS, "row")).values()) == [
        "100%", "<1%", "0%", "100%",
    ]  # fmt: skip


def test_the_selected_cell_is_outlined():
    svg = confusion_matrix(OLD, PETS, selected=("cat", "dog"))
    outline, cell = ElementTree.fromstring(svg).find("{*}rect"), cells(svg)["0 1"].find("{*}rect")
    assert [outline.get(key) for key in "xy"] == [cell.get(key) for key in "xy"]


def test_more_hits_and_fewer_mistakes_are_both_gains():
    svg = matrix_difference(OLD, NEW, PETS)
    assert list(numbers(svg).values()) == ["+1", "−1", "+1", "−1"]
    colours = [theme.GOOD, theme.GOOD, theme.BAD, theme.BAD]
    assert all(map(has_colour, cells(svg).values(), colours))


def test_many_classes_draw_only_the_filled_cells_and_keep_their_numbers_for_the_pointer():
    labels = [f"c{number}" for number in range(30)]
    svg = confusion_matrix(confusion(classification(labels, labels)), labels)
    assert numbers(svg) == {f"{at} {at}": None for at in range(30)}
    assert cells(svg)["7 7"].findtext("{*}title") == "True: c7 · Predicted: c7 · Rows: 1"


def test_labels_stay_text():
    svg = type_confusion(np.eye(2, dtype=int), ["<script>&", "bell\a"], ['"]]>', "猫"])
    labels = {label.text for label in ElementTree.fromstring(svg).findall("{*}text")}
    assert labels == {"True", "Predicted", "<script>&", "bell ", '"]]>', "猫"}
