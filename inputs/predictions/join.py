"""Bringing several files' rows into one order."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools
from core.findings import Finding, Fix, InputError
from core.wording import counted, quoted
from inputs.arrow import float_values
from inputs.predictions.options import ReadOptions
from inputs.predictions.sheets import Sheet
from inputs.table import Table

SKIP = Fix("Leave those rows out", {"missing": "skip"})
WRONG = Fix("Count them as wrong", {"missing": "wrong"})
_BY_POSITION = Fix("Match rows by their order", {"join": "position"})
_KEEP_FIRST = Fix("Keep the first row of each id", {"drop_duplicates": True})


def without_duplicates(sheet: Sheet, options: ReadOptions) -> tuple[Sheet, list[Finding]]:
    """Report rows that repeat an id, or leave them out if that was asked for."""
    if not (columns := sheet.having("id")) or sheet.having("sequence"):
        return sheet, []
    table = sheet.table
    repeats = _repeats(_ids(table.column(columns[0]))) & table.filled(columns[0])
    if not repeats.any():
        return sheet, []
    row = int(repeats.argmax())
    example = quoted(table.column(columns[0])[row].as_py())
    what = (
        f"{table.place(row)} repeats the id {example}; {counted(int(repeats.sum()), 'row')} in all"
    )
    line = int(table.lines[row])
    if options.drop_duplicates:
        message = f"{what}. Only the first row of each id is scored."
        kept = replace(sheet, table=table.where(~repeats))
        return kept, [Finding("duplicate_ids", "notice", message, table.name, line)]
    message = f"{what}. Those items count more than once in every score."
    return sheet, [Finding("duplicate_ids", "warning", message, table.name, line, (_KEEP_FIRST,))]


def aligned(gold: Sheet, sheet: Sheet, options: ReadOptions) -> tuple[Sheet, list[Finding]]:
    """The sheet with one row for each of `gold`'s. A row that it lacks has empty cells."""
    keys = _keys(gold, sheet, options.join)
    if keys is None or keys[0].equals(keys[1]):
        return _by_position(gold, sheet, options)
    wanted, offered = keys
    for table, ids in ((gold.table, wanted), (sheet.table, offered)):
        if (repeats := _repeats(ids)).any():
            row = int(repeats.argmax())
            raise InputError(
                f"{table.place(row)} repeats the id {quoted(ids[row].as_py())}, so the files "
                "cannot be joined by id. Give each row an id of its own.",
                [_KEEP_FIRST, _BY_POSITION],
            )
    rows = pc.index_in(wanted, value_set=offered)
    found = len(rows) - rows.null_count
    if not found:
        raise InputError(
            f"No id of {sheet.table.name} (such as {quoted(offered[0].as_py())}) is in "
            f"{gold.table.name} (such as {quoted(wanted[0].as_py())}). Check that the files "
            "belong together.",
            [_BY_POSITION],
        )
    if rows.null_count and options.missing == "ask":
        row = int(np.isnan(float_values(rows)).argmax())
        raise InputError(
            f"{sheet.table.name} has no row for {counted(rows.null_count, 'id')} of "
            f"{gold.table.name}, first {quoted(wanted[row].as_py())} ({gold.table.place(row)}). "
            "Add the predictions, or say what to do without them.",
            [SKIP, WRONG],
        )
    name = sheet.table.name
    message = f"{name} was joined to {gold.table.name} by id, as its rows are in another order."
    findings = [Finding("joined_by_id", "notice", message, name)]
    if spare := len(offered) - found:
        message = f"{counted(spare, 'id')} of {name} had no true label, and went unscored."
        findings = [Finding("unmatched_ids", "warning", message, name)]
    return replace(sheet, table=_taken(sheet.table, rows)), findings


def _keys(gold: Sheet, sheet: Sheet, join: str) -> tuple[pa.Array, pa.Array] | None:
    """What tells each file's rows apart: ids, or else a text that both have."""
    if join == "position":
        return None
    if join == "index" and gold.table.index is not None and sheet.table.index is not None:
        return gold.table.index, sheet.table.index
    if (ours := gold.having("id")) and (theirs := sheet.having("id")):
        return _ids(gold.table.column(ours[0])), _ids(sheet.table.column(theirs[0]))
    for name in gold.having("text", "ignore"):
        if sheet.roles.get(name) in ("text", "ignore") and gold.columns[name].is_unique:
            pair = gold.table.column(name), sheet.table.column(name)
            if _shuffled(*pair):
                return pair
    return None


def _by_position(gold: Sheet, sheet: Sheet, options: ReadOptions) -> tuple[Sheet, list[Finding]]:
    ours, theirs = gold.table, sheet.table
    if len(ours) != len(theirs):
        spaced = [t for t in (ours, theirs) if len(t.names) == 1 and not t.filled(t.names[0]).all()]
        blank = "".join(
            f" {t.place(int(t.filled(t.names[0]).argmin()))} is empty." for t in spaced[:1]
        )
        header = abs(len(ours) - len(theirs)) == 1 and not (ours.has_header and theirs.has_header)
        raise InputError(
            f"{ours.name} has {counted(len(ours), 'true label')} but {theirs.name} has "
            f"{counted(len(theirs), 'prediction')}.{blank} Give one prediction a row in the same "
            "order, or give both files an id column."
            + " If one file starts with a column name, give both one."
            * header
        )
    if options.join != "auto":
        return sheet, []
    if ours.index is not None and theirs.index is not None and _shuffled(ours.index, theirs.index):
        message = (
            f"{ours.name} and {theirs.name} number their rows in different orders. They were "
            "matched line by line; if the numbers are ids, the scores are meaningless."
        )
        fixes = (Fix("Join by those numbers", {"join": "index"}), _BY_POSITION)
        return sheet, [Finding("row_order", "warning", message, theirs.name, None, fixes)]
    return sheet, _texts_differ(gold, sheet)


def _texts_differ(gold: Sheet, sheet: Sheet) -> list[Finding]:
    for name in set(gold.having("text")).intersection(sheet.having("text")):
        ours, theirs = gold.table.column(name), sheet.table.column(name)
        moved = float_values(pc.and_(pc.not_equal(ours, theirs), pc.is_in(theirs, ours))) > 0
        if moved.any():
            row = int(moved.argmax())
            message = (
                f"{sheet.table.place(row, name)} holds the text of another row of "
                f"{gold.table.name}, as do {counted(int(moved.sum()), 'row')} in all. Their "
                "predictions meet the wrong true labels. Sort both files alike, or add ids."
            )
            line = int(sheet.table.lines[row])
            return [Finding("row_order", "warning", message, sheet.table.name, line)]
    return []


def _ids(cells: pa.Array) -> pa.Array:
    """Ids without stray spaces, or the '.0' of a column saved as decimals."""
    cells = pc.utf8_trim_whitespace(cells)
    if pc.all(pc.ends_with(cells, ".0")).as_py():
        return pc.utf8_slice_codeunits(cells, 0, -2)
    return cells


def _repeats(ids: pa.Array) -> Bools:
    """Which rows have an id that an earlier row has. Codes are given in order of appearance."""
    codes = np.from_dlpack(ids.dictionary_encode().indices)
    return np.concatenate([[False], codes[1:] <= np.maximum.accumulate(codes)[:-1]])


def _shuffled(one: pa.Array, other: pa.Array) -> bool:
    if len(one) != len(other) or one.equals(other) or _repeats(one).any():
        return False
    return bool(pc.all(pc.is_in(one, value_set=other)).as_py())


def _taken(table: Table, rows: pa.Array) -> Table:
    columns = [cells.take(rows) for cells in table.columns]
    if rows.null_count:
        columns = [cells.fill_null("") for cells in columns]
    lines = table.lines[np.nan_to_num(float_values(rows)).astype(np.intp)]
    return replace(table, columns=tuple(columns), lines=lines, index=None)
