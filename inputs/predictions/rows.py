"""Which rows are scored: those with missing labels are asked about, never dropped unasked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core.arrays import Bools
from core.findings import Finding, Fix, InputError
from core.wording import counted, listed, quoted
from inputs.arrow import float_values, text_array
from inputs.names import find_name
from inputs.predictions.join import SKIP, WRONG
from inputs.predictions.options import ReadOptions
from inputs.predictions.roles import ANSWER_ROLES
from inputs.predictions.row_checks import row_findings
from inputs.predictions.sheets import Sheet

PADDING = ("-100", "-100.0", "<pad>", "[PAD]", "<PAD>", "[pad]")


def scored_rows(
    sheets: Sequence[Sheet], several: bool, options: ReadOptions
) -> tuple[list[Sheet], list[Finding]]:
    """The aligned sheets, the gold one first, without the rows that are not to be scored.

    With `several` labels a row, an empty cell is a row with no label and nothing is missing.
    """
    gold = sheets[0]
    keep, findings = ~_labelled(gold, options.leave_out), []
    if not keep.all():
        labels = listed(map(quoted, options.leave_out), last="or")
        message = (
            f"{counted(int((~keep).sum()), 'row')} whose true label is {labels} went unscored."
        )
        findings.append(Finding("left_out", "notice", message, gold.table.name))
    for column, value in options.only.items():
        keep &= _having(sheets, column, value)
        message = f"As asked, only the rows whose {quoted(column)} is {quoted(value)} are scored."
        findings.append(Finding("only_some_rows", "notice", message, gold.table.name))
    if not several:
        keep &= ~_separators(sheets)
    wanted = keep & ~_labelled(gold, PADDING)
    gaps = [] if several else [(gold, name, "true label") for name in gold.having("true")[:1]]
    for sheet in sheets:
        absent = sheet.having("predicted") if not several else []
        joined = sheet.having("id")[:1] if sheet is not gold and sheet.having(*ANSWER_ROLES) else []
        gaps += [(sheet, name, "prediction") for name in absent or joined]
    for sheet, column, what in gaps:
        if (empty := wanted & ~sheet.table.filled(column)).any():
            findings.append(_missing(sheet, gold, column, what, empty, options.missing))
            if options.missing == "skip" or what == "true label":
                keep, wanted = keep & ~empty, wanted & ~empty
    findings += row_findings(gold, keep, wanted, options.leave_out)
    if not keep.any():
        raise InputError(f"No row of {gold.table.name} is left to score. Check its labels.")
    if keep.all():
        return list(sheets), findings
    return [replace(sheet, table=sheet.table.where(keep)) for sheet in sheets], findings


def _labelled(gold: Sheet, labels: Sequence[str]) -> Bools:
    if not labels or not (columns := gold.having("true")):
        return np.zeros(len(gold.table), bool)
    return float_values(pc.is_in(gold.table.column(columns[0]), text_array(labels))) > 0


def _having(sheets: Sequence[Sheet], column: str, value: str) -> Bools:
    for table in (sheet.table for sheet in sheets):
        name = find_name(column, table.names)
        if name and (rows := float_values(pc.equal(table.column(name), value)) > 0).any():
            return rows
    raise InputError(
        f"No row has {quoted(value)} in a column {quoted(column)}. Name a column and its value.",
        [Fix("Score all rows", {"only": {}})],
    )


def _separators(sheets: Sequence[Sheet]) -> Bools:
    """Lines that are blank in every one of several label files, as between sentences."""
    blank = np.full(len(sheets[0].table), len(sheets) > 1)
    for sheet in sheets:
        names = sheet.table.names
        blank &= ~sheet.table.filled(names[0]) if len(names) == 1 else False
    return blank


def _missing(sheet: Sheet, gold: Sheet, column: str, what: str, empty: Bools, rule: str) -> Finding:
    row, rows = int(empty.argmax()), counted(int(empty.sum()), "row")
    unjoined = any(not sheet.table.filled(name)[row] for name in sheet.having("id"))
    table = gold.table if unjoined else sheet.table
    first = table.place(row, None if unjoined or len(table.names) == 1 else column)
    if rule == "ask":
        raise InputError(
            f"{first}: the {what} is missing ({rows} in all). Fill in the empty cells, or say "
            "what to do without them.",
            [SKIP, WRONG] if what == "prediction" else [SKIP],
        )
    wrong = rule == "wrong" and what == "prediction"
    fate = "counted as wrong" if wrong else "left out for every model"
    message = f"{sheet.table.name} has no {what} in {rows}, {fate}. The first is {first}."
    return Finding("missing_labels", "notice", message, table.name, int(table.lines[row]))
