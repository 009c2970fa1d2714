import pytest

from widgets.grid import join_cells, split_cells


@pytest.mark.parametrize(
    "text", [",a,b\nx,1,2\n", "\ta\tb\r\nx\t1\t2", ";a;b\nx;1;2", '"",a,"b"\nx,1,2']
)
def test_a_table_is_split_by_its_own_separator(text):
    assert split_cells(text) == [["", "a", "b"], ["x", "1", "2"]]


def test_decimal_commas_and_quoted_separators_stay_in_their_cells():
    assert split_cells("a;b\n0,5;0,25") == [["a", "b"], ["0,5", "0,25"]]
    assert split_cells('a,b\n"x, y",z') == [["a", "b"], ["x, y", "z"]]


@pytest.mark.parametrize(
    "text",
    ["a,b\n1,2,3", '[{"a": 1, "b": 2}]', "array([[1, 2],\n[3, 4]])", 'a,b\n"1\n2",3', "a\nb"],
)
def test_what_is_not_plainly_a_table_stays_text(text):
    assert split_cells(text) is None


def test_a_grid_loses_only_its_spare_cells():
    cells = [["", 'say "a"', ""], ["", "", ""], ["x, y", "", ""]]
    assert split_cells(join_cells(cells)) == [["", 'say "a"'], ["x, y", ""]]
