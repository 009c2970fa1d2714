"""A confusion matrix, typed or saved as a table."""

import re
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.findings import Finding, InputError
from core.wording import counted, listed, quoted
from inputs import limits
from inputs.arrow import text_array
from inputs.legacy import read_table
from inputs.names import has_word
from inputs.numbers import is_number, parse_numbers
from inputs.predictions.headers import PREDICTED, TRUE, shared_template
from inputs.predictions.spelling import class_key
from inputs.table import Table

_FRACTION = re.compile(r"\.\d*[1-9]|\b0,\d*[1-9]|%")
_TOTALS = {"all", "total", "totals", "sum", "__all__"}


@dataclass(frozen=True, eq=False)
class Matrix:
    """Counts with a row and a column for each class, as they stand in the table.

    `rows_predicted` is set where the table's own words say that its rows are the predictions.
    """

    classes: tuple[str, ...]
    counts: Floats
    rows_predicted: bool = False
    findings: tuple[Finding, ...] = ()


def read_matrix(
    name: str, data: bytes, encoding: str | None = None, sheet: str | None = None
) -> Matrix:
    """A square of counts, with or without the classes' names above it and down its side."""
    if data.lstrip().startswith(b"[["):
        data = data.replace(b"]", b"\n").translate(bytes.maketrans(b"[,", b"  "))
    table = _every_row(name, data, encoding, sheet)
    limits.CLASSES.check(name, len(table) - 2)
    grid = [cells.to_pylist() for cells in table.columns]
    top, side = [column[0].strip() for column in grid], [cell.strip() for cell in grid[0]]
    wider = len(top) - len(side)
    named = not any(map(is_number, [*top, *side]))
    both = len(top) > 1 and (named or not top[0] or (not wider and not is_number(top[0])))
    first_row = int(both or (wider == -1 and len(top) > 1))
    first_column = int(both or (wider == 1 and not all(map(is_number, side))))
    across, down = top[first_column:], side[first_row:]
    if len(across) != len(down):
        raise InputError(
            f"{name} has {counted(len(down), 'row')} and {counted(len(across), 'column')}, but a "
            "confusion matrix is square. Give each class one row and one column."
        )
    counts = np.column_stack([_counts(table, c, first_row) for c in table.names[first_column:]])
    if not (first_row or first_column):
        return Matrix(tuple(map(str, range(len(counts)))), counts, findings=table.findings)
    if not both:
        return _without_totals(name, across if first_row else down, counts, False, table)
    flipped = _says(down, PREDICTED) or _says(across, TRUE) or _corner_flips(side[0])
    across, down = _bare(across), _bare(down)
    return _without_totals(name, down, counts[:, _order(name, across, down)], flipped, table)


def is_matrix(
    name: str, data: bytes, encoding: str | None = None, sheet: str | None = None
) -> bool:
    """Whether a table names the same classes along its top and down its side, around counts.

    Fractions beside a named column are probabilities, in a table where each class is true once.
    """
    try:
        table = read_table(name, data, header=False, encoding=encoding, sheet=sheet)
    except InputError:
        return False
    if len(table) != len(table.names) or len(table) < 3:
        return False
    top = [cells[0].as_py().strip() for cells in table.columns]
    side = [cell.strip() for cell in table.columns[0].to_pylist()]
    keys = [set(map(class_key, _bare(names[1:]))) for names in (top, side)]
    named = keys[0] == keys[1] and len(keys[0]) == len(table) - 1 and not is_number(top[0])
    if not named or not is_number(table.columns[1][1].as_py()):
        return False
    body = [cell for cells in table.columns[1:] for cell in cells[1:].to_pylist()]
    return not (top[0] and any(map(_FRACTION.search, body)))


def _every_row(name: str, data: bytes, encoding: str | None, sheet: str | None) -> Table:
    """The table with its top row as cells, even where that row lacks its corner."""
    try:
        return read_table(name, data, header=False, encoding=encoding, sheet=sheet)
    except InputError:
        table = read_table(name, data, header=True, encoding=encoding, sheet=sheet)
    tops = ["", *table.names[1:]]
    columns = tuple(
        text_array([top, *cells.to_pylist()])
        for top, cells in zip(tops, table.columns, strict=True)
    )
    lines = np.concatenate([table.lines[:1] - 1, table.lines])
    return replace(table, columns=columns, lines=lines, findings=())


def _counts(table: Table, column: str, first_row: int) -> Floats:
    def place(row: int) -> str:
        return f"{table.place(row + first_row)}, column {table.names.index(column) + 1}"

    cells = table.column(column).slice(first_row)
    values = parse_numbers(cells, place, ".")
    if (bad := ~((values >= 0) & np.isfinite(values) & (values == np.floor(values)))).any():
        row = int(bad.argmax())
        cell = cells[row].as_py().strip()
        raise InputError(
            f"{place(row)} is {quoted(cell) if cell else 'empty'}. "
            "Each cell counts rows, so give a whole number from 0 up."
        )
    return values


def _bare(names: list[str]) -> list[str]:
    """Class names without a shared 'predicted' or 'actual'."""
    return list(map(shared_template(names).middle, names))


def _says(names: list[str], role_words: frozenset[str]) -> bool:
    return has_word(shared_template(names).text, role_words)


def _corner_flips(corner: str) -> bool:
    """A corner such as 'predicted' or 'predicted / true' begins with what the rows are."""
    rows = corner.replace("\\", "/").split("/")[0]
    return has_word(rows, PREDICTED) and not has_word(rows, TRUE) and not {"→", ">"} & set(rows)


def _order(name: str, across: list[str], down: list[str]) -> list[int]:
    place = {class_key(label): at for at, label in enumerate(across)}
    if across == down:
        return list(range(len(down)))
    if absent := [label for label in down if class_key(label) not in place]:
        raise InputError(
            f"{name} has a row for {listed(map(quoted, absent))}, but no column. Name the same "
            "classes along the top and down the side."
        )
    return [place[class_key(label)] for label in down]


def _without_totals(
    name: str, classes: list[str], counts: Floats, flipped: bool, table: Table
) -> Matrix:
    if len(set(classes)) < len(classes) or not all(classes):
        raise InputError(f"{name} repeats or lacks a class's name. Give each class its own.")
    sums = (counts[:-1].sum(axis=0) == counts[-1]).all()
    if class_key(classes[-1]) not in _TOTALS or not sums:
        return Matrix(tuple(classes), counts, flipped, table.findings)
    message = f"The row and column {quoted(classes[-1])} hold totals, and are not a class."
    notes = (*table.findings, Finding("matrix_totals", "notice", message, name))
    return Matrix(tuple(classes[:-1]), counts[:-1, :-1], flipped, notes)
