"""Which rows are scored: those with missing labels are asked about, never dropped unasked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core.arrays import Bools
from core.findings import Finding, Fix, InputError
from core.wording import counted, listed, quoted
from readers.arrow import float_values, mask_array, text_array
from readers.names import name_key
from readers.predictions.join import SKIP, WRONG
from readers.predictions.options import ReadOptions
from readers.predictions.roles import ANSWER_ROLES
from readers.predictions.sheets import Sheet

PADDING = ("-100", "-100.0", "<pad>", "[PAD]", "<PAD>", "[pad]")
_MOST_HEADERS = 0.1
_WEIGHTS = {"sampleweight", "sampleweights", "attentionmask", "lossmask", "mask"}
_COUNTS = {"count", "counts", "n", "freq", "frequency"}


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
    findings += [*_repeated_header(gold, keep), *_unapplied(gold, wanted)]
    if not keep.any():
        raise InputError(f"No row of {gold.table.name} is left to score. Check its labels.")
    if keep.all():
        return list(sheets), findings
    return [replace(sheet, table=sheet.table.where(keep)) for sheet in sheets], findings


def _labelled(gold: Sheet, labels: Sequence[str]) -> Bools:
    if not labels or not (columns := gold.having("true")):
        return np.zeros(len(gold.table), bool)
    return float_values(pc.is_in(gold.table.column(columns[0]), text_array(labels))) > 0


def _repeated_header(gold: Sheet, keep: Bools) -> list[Finding]:
    """Files that were joined end to end bring their header along, and it reads as a class."""
    table, true = gold.table, gold.having("true")
    if not (true and table.has_header):
        return []
    repeats = keep.copy()
    for name in [*true, *gold.having("predicted")]:
        repeats &= float_values(pc.is_in(table.column(name), text_array([name]))) > 0
    if not repeats.any() or (len(table.names) == 1 and repeats.mean() > _MOST_HEADERS):
        return []
    row = int(repeats.argmax())
    message = f"{table.place(row)} repeats the column names, and is scored as a class of its own."
    fix = Fix("Leave such rows out", {"leave_out": true})
    return [
        Finding("repeated_header", "warning", message, table.name, int(table.lines[row]), (fix,))
    ]


def _unapplied(gold: Sheet, scored: Bools) -> list[Finding]:
    """Weights, masks and the counts of a table of pairs, which another tool would apply."""
    table = gold.table
    known = _WEIGHTS | _COUNTS if len(table.names) == 3 else _WEIGHTS
    return [
        Finding(
            "unapplied_weights",
            "warning",
            f"{table.name}: the column {quoted(name)} is not applied, so every row counts once. "
            "Delete rows that should not count, and give counted pairs as a confusion matrix.",
            table.name,
        )
        for name in gold.having("slice", "ignore")
        if name_key(name) in known
        and len(table.column(name).filter(mask_array(scored)).unique()) > 1
    ]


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
