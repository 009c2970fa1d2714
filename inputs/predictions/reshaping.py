"""Tables that pack more into a row, or into a file, than one answer of one model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow.compute as pc

from core.findings import Finding, Fix, InputError
from core.wording import distinct_names, quoted
from inputs import limits
from inputs.arrow import float_values, text_array
from inputs.predictions.cells import bracketed
from inputs.predictions.headers import ID, LABEL, PREDICTED, ROW, SCORE, TRUE, words
from inputs.table import Table

_MODEL = {"model", "system", "classifier", "method"}
_STAGE = {"checkpoint", "epoch"}
_MOST_MODELS = 50
_SAMPLE_ROWS = 200


def with_lists_spread(table: Table) -> Table:
    """Lists of scores as one column a place (`probs_0`, `probs_1`), and targets of that shape."""
    widths = {name: _width(table, name) for name in table.names if words(name) & SCORE}
    scores = {name: width for name, width in widths.items() if width > 1}
    targets = {
        name: width
        for name in table.names
        for width in set(scores.values())
        if _holds_targets(table, name, width)
    }
    for name, width in (scores | targets).items():
        table = _spread(table, name, width)
    return table


def by_model(table: Table, roles: Mapping[str, str]) -> tuple[str, dict[str, Table]] | None:
    """The column that names each row's model, and each model's rows, if all have the same items."""
    for kind in (_MODEL, _STAGE):
        named = (n for n in table.names if words(n) & kind and words(n) <= kind | {"name", "id"})
        column = next((name for name in named if name not in roles), None)
        if column and (parts := _parts(table, column)):
            return column, parts
    return None


def _parts(table: Table, column: str) -> dict[str, Table] | None:
    cells = table.column(column)
    models = cells.unique()
    if not 1 < len(models) <= _MOST_MODELS or len(table) < 2 * len(models):
        return None
    parts = {m.as_py(): table.where(float_values(pc.equal(cells, m)) > 0) for m in models}
    if not _same_items(list(parts.values())) or not all(map(str.strip, parts)):
        return None
    message = f"{table.name} has the same items for each {quoted(column)}, so each is scored apart."
    fix = Fix("Score all rows together", {"column": {f"{table.name}:{column}": "slice"}})
    note = Finding("several_models", "notice", message, table.name, None, (fix,))
    return {
        f"{column} {model}" if model.isdigit() else model: replace(
            part, findings=(*table.findings, note)
        )
        for model, part in parts.items()
    }


def _same_items(parts: Sequence[Table]) -> bool:
    """Whether tables have the same ids or, with no ids, the same true labels in the same order."""
    first = parts[0]
    if ids := [name for name in first.names if words(name) & ID and words(name) <= ID | ROW]:
        return all(part.column(ids[0]).sort().equals(first.column(ids[0]).sort()) for part in parts)
    return any(
        len(first.column(name).unique()) > 1
        and all(part.column(name).equals(first.column(name)) for part in parts)
        for name in filter(_names_truth, first.names)
    )


def _names_truth(name: str) -> bool:
    return bool(words(name) & (TRUE | LABEL)) and not words(name) & (PREDICTED | SCORE)


def _width(table: Table, name: str) -> int:
    return len(bracketed(table.column(name)[0].as_py()) or ())


def _holds_targets(table: Table, name: str, width: int) -> bool:
    if not _names_truth(name):
        return False
    rows = [bracketed(cell) or () for cell in table.column(name)[:_SAMPLE_ROWS].to_pylist()]
    try:
        return all(len(row) == width and all(0 <= float(n) <= 1 for n in row) for row in rows)
    except ValueError:
        return False


def _spread(table: Table, name: str, width: int) -> Table:
    limits.check_shape(table.name, len(table), width)
    cells = table.column(name).to_pylist()
    rows = [cell.strip("[]() \n").replace(",", " ").split() for cell in cells]
    if (odd := next((at for at, row in enumerate(rows) if len(row) != width), None)) is not None:
        raise InputError(
            f"{table.place(odd, name)} has {len(rows[odd]):,} numbers where the first row has "
            f"{width:,}. Give every row one number a class."
        )
    at = table.names.index(name)
    names = [*table.names[:at], *(f"{name}_{n}" for n in range(width)), *table.names[at + 1 :]]
    parts = map(text_array, zip(*rows, strict=True))
    columns = (*table.columns[:at], *parts, *table.columns[at + 1 :])
    return replace(table, names=distinct_names(names), columns=columns)
