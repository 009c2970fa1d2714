from core.labels.classification import classification
from core.labels.confusion import ConfusionCell, against_the_rest, confusion, fixed_and_broken

TRUE, OLD, NEW = list("aaaabbcd"), list("abbcbacd"), list("aabcaacd")


def test_shares_are_of_the_whole_row_or_column():
    matrix = confusion(classification(TRUE, OLD))
    assert matrix.grid(["a", "b"]).tolist() == [[1, 2], [1, 1]]
    assert matrix.grid(["a", "b"], "row").tolist() == [[0.25, 0.5], [0.5, 0.5]]
    assert matrix.grid(["c"], "column").tolist() == [[0.5]]


def test_cells_and_their_rows():
    matrix = confusion(classification(TRUE, OLD))
    assert matrix.mistakes(1) == [ConfusionCell("a", "b", 2)]
    assert matrix.rows("a", "b").tolist() == [1, 2]
    assert matrix.most_confused(3) == ["a", "b", "c"]


def test_one_label_of_several():
    result = classification([["a", "b"], ["b"], []], [["a"], ["b"], ["b"]])
    assert against_the_rest(result, "b").rows("b", "not b").tolist() == [0]


def test_fixed_and_broken():
    fixed, broken = fixed_and_broken(classification(TRUE, OLD), classification(TRUE, NEW))
    assert (fixed.tolist(), broken.tolist()) == ([1], [4])
