"""Rows that are whole sequences, with a list of one label a token."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from core.findings import Finding, Fix, InputError
from core.wording import counted, distinct_names
from inputs import limits
from inputs.arrow import text_array
from inputs.predictions.cells import LISTS, are_flags, split
from inputs.predictions.roles import SCORE_ROLES
from inputs.predictions.sheets import Sheet

_SAMPLE_ROWS = 200
_AS_SETS = Fix("Read each list as a set of labels", {"labels_per_row": "several"})


def holds_sequences(gold: Sheet) -> bool:
    """Whether many lists of true labels repeat a label, as no set of labels would."""
    if not (true := gold.having("true")):
        return False
    rows = [split(cell, LISTS) for cell in gold.table.column(true[0])[:_SAMPLE_ROWS].to_pylist()]
    return 4 * sum(len(set(row)) < len(row) for row in rows) >= len(rows) and not are_flags(rows)


def by_token(sheets: Sequence[Sheet]) -> tuple[list[Sheet], Finding]:
    """The aligned sheets with one row a token. The first gains a column that says of which row."""
    table = sheets[0].table
    lengths = [len(row) for row in _lists(sheets[0], sheets[0].having("true")[0])]
    limits.ROWS.check(table.name, sum(lengths))
    gold, *others = (_unpacked(sheet, lengths) for sheet in sheets)
    names = distinct_names([*table.names, "sequence"])
    columns = (*gold.table.columns, text_array(list(map(str, gold.table.lines))))
    gold = replace(gold, table=replace(gold.table, names=names, columns=columns))
    message = (
        f"Each row of {table.name} was read as a sequence, with one label a token. Its "
        f"{counted(sum(lengths), 'token')} are scored one by one, not as spans or entities."
    )
    note = Finding("token_labels", "notice", message, table.name, None, (_AS_SETS,))
    return [gold.given({names[-1]: "sequence"}), *others], note


def _lists(sheet: Sheet, column: str) -> list[list[str]]:
    return [split(cell, LISTS) for cell in sheet.table.column(column).to_pylist()]


def _unpacked(sheet: Sheet, lengths: Sequence[int]) -> Sheet:
    table, owners = sheet.table, np.repeat(np.arange(len(lengths)), lengths)
    labels = {name: _tokens(sheet, name, lengths) for name in sheet.having("true", "predicted")}
    columns = tuple(labels[n] if n in labels else table.column(n).take(owners) for n in table.names)
    unpacked = replace(table, columns=columns, lines=table.lines[owners], index=None)
    return replace(sheet, table=unpacked).given(dict.fromkeys(sheet.having(*SCORE_ROLES), "ignore"))


def _tokens(sheet: Sheet, column: str, lengths: Sequence[int]) -> pa.Array:
    rows = _lists(sheet, column)
    for at, (row, length) in enumerate(zip(rows, lengths, strict=True)):
        if len(row) != length:
            raise InputError(
                f"{sheet.table.place(at, column)} has {counted(len(row), 'label')} for "
                f"{counted(length, 'true label')}. Give every token one label.",
                [_AS_SETS],
            )
    return text_array([label for row in rows for label in row])
