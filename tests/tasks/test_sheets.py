"""Every page reads the workbook's sheet that the user chooses."""

import pytest

from tests.commands import scoreglass, scoreglass_json
from tests.inputs.test_table import workbook

TEXTS, LABELS = ["reference", "output"], ["label", "prediction"]
SHEETS = {
    "rouge": ("rouge1_f1", [TEXTS, ["a b c d", "a b c d"]], [TEXTS, ["a b c d", "a b x y"]], 0.5),
    "classify": ("accuracy", [LABELS, "aa", "bb"], [LABELS, "aa", "ba"], 0.5),
    "loss": ("perplexity", [["p_true"], [0.5], [0.5]], [["p_true"], [0.25], [0.25]], 4),
    "curves": ("best_step", [["step", "loss"], [1, 0.5], [2, 0.4]],
               [["step", "loss"], [1, 0.5], [7, 0.4]], 7),
    "perplexity --logprobs": ("perplexity", [["token", "logprob"], ["a", -1.5], ["b", -2.5]],
                              [["token", "logprob"], ["a", 0], ["b", 0]], 1),
}  # fmt: skip


def saved(folder, first, second):
    path = folder / "book.xlsx"
    path.write_bytes(workbook(Dev=map(list, first), Test=map(list, second)))
    return path


@pytest.mark.parametrize("command", SHEETS)
def test_the_notice_offers_the_other_sheet(command, tmp_path):
    score, first, second, wanted = SHEETS[command]
    path = saved(tmp_path, first, second)
    guessed = scoreglass_json(*command.split(), path)
    [notice] = [found for found in guessed["findings"] if found["kind"] == "several_sheets"]
    assert guessed["systems"][0]["scores"][score] != wanted
    assert [fix["label"] for fix in notice["fixes"]] == ["Read 'Test'"]
    for choice in (f"{path}=Test", "book.xlsx=Test", "test"):
        chosen = scoreglass_json(*command.split(), path, "--sheet", choice)
        assert chosen["systems"][0]["scores"][score] == pytest.approx(wanted)


def test_a_confusion_matrix_on_a_later_sheet(tmp_path):
    matrix = [["", "cat", "dog"], ["cat", 6, 1], ["dog", 2, 1]]
    path = saved(tmp_path, [LABELS, "aa", "bb"], matrix)
    found = scoreglass_json("classify", path, "--sheet", "Test")
    assert found["systems"][0]["scores"]["accuracy"] == 0.7


def test_a_sheet_that_is_not_there_is_refused_with_those_that_are(tmp_path):
    done = scoreglass("classify", saved(tmp_path, *SHEETS["classify"][1:3]), "--sheet", "Train")
    assert done.status == 2
    assert "'Train'. Choose 'Dev' or 'Test'" in done.err
