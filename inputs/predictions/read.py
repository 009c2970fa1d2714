"""From classifier files to `Predictions`: guess, join, choose rows, read values, name classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.findings import Finding, Fix, InputError
from core.labels.encoding import Labels
from core.labels.label_sets import LabelSets, from_table
from core.wording import counted, distinct_names, quoted
from inputs import limits
from inputs.predictions.answers import column_labels, models, target_values
from inputs.predictions.cells import LISTS, separator_of
from inputs.predictions.classes import unified
from inputs.predictions.data import Model, Origin, Predictions
from inputs.predictions.join import aligned, without_duplicates
from inputs.predictions.names import is_names_file, read_names
from inputs.predictions.options import File, ReadOptions
from inputs.predictions.roles import EXTRA_ROLES
from inputs.predictions.rows import scored_rows
from inputs.predictions.sheets import Report, Sheet, read_sheets
from inputs.predictions.spelling import class_key
from inputs.predictions.tokens import by_token, holds_sequences

_DEFAULTS = ReadOptions()
_MOST_DISTINCT = 5000


def read_predictions(
    files: Sequence[File],
    gold: File | None = None,
    names: File | None = None,
    options: ReadOptions = _DEFAULTS,
    report: Report = lambda table, roles: None,
) -> Predictions:
    """Read models' answers, with the true labels in the same files or in `gold`.

    `names` gives numbered classes their names. Among `files`, one called `mapping.txt` or the
    like is taken for it.
    """
    if names is None and len(files) > 1:
        names = next((file for file in files if is_names_file(file.name)), None)
        files = [file for file in files if file is not names]
    if not files and gold is None:
        raise InputError("Add a file with true labels and a model's predictions.")
    class_names = read_names(names.name, names.data, options.encoding) if names else {}
    guessed = read_sheets(files, gold, class_names, options, report)
    findings = list(guessed.findings)
    sheets = _joined([guessed.gold, *guessed.others], options, findings)
    separator = _separator(sheets, options, findings)
    if separator == LISTS and options.labels_per_row == "auto" and holds_sequences(sheets[0]):
        (sheets, note), separator = by_token(sheets), None
        findings.append(note)
    sheets, notes = scored_rows(sheets, separator is not None, options)
    findings += notes
    found: list[Model] = []
    for sheet in sheets:
        own, notes = models(sheet, guessed.known, separator, options)
        found += own
        findings += notes
    findings += [note for sheet in sheets[1:] for note in _other_truth(sheets[0], sheet)]
    truth, targets = _truth(sheets[0], separator)
    extras = {name: sheet for sheet in reversed(sheets) for name in sheet.having(*EXTRA_ROLES)}
    read = Predictions(
        classes=sheets[0].target_classes,
        origin=Origin(sheets[0].table.name, sheets[0].table.lines),
        gold=truth,
        targets=targets,
        models=_distinctly_named(found),
        extras={name: sheet.table.column(name) for name, sheet in extras.items()},
        roles={name: sheet.roles[name] for name, sheet in extras.items()},
        names={},
        findings=tuple(findings),
    )
    if not options.needs_scores:
        _check_classes(read)
    return unified(_in_one_form(read), class_names, options)


def _joined(sheets: Sequence[Sheet], options: ReadOptions, findings: list[Finding]) -> list[Sheet]:
    joined: list[Sheet] = []
    for given in sheets:
        sheet, notes = without_duplicates(given, options)
        if joined:
            sheet, more = aligned(joined[0], sheet, options)
            notes = [note for note in notes if note.severity == "notice"] + more
        joined.append(sheet)
        findings += notes
    return joined


def _separator(
    sheets: Sequence[Sheet], options: ReadOptions, findings: list[Finding]
) -> str | None:
    """The mark between a cell's labels, or None where a cell is one label."""
    if options.labels_per_row == "one":
        return None
    table = sheets[0].table
    columns = [s.table.column(name) for s in sheets for name in s.having("true", "predicted")]
    cells = [
        cell for c in columns for cell in c.unique()[:_MOST_DISTINCT].to_pylist() if cell.strip()
    ]
    asked = options.labels_per_row == "several"
    marks = [s.columns[name].separator for s in sheets for name in s.having("true", "predicted")]
    mark = separator_of(list(dict.fromkeys(cells)), eager=asked) or (
        LISTS if LISTS in marks else None
    )
    if mark and mark != LISTS and not asked:
        example = next(cell for cell in cells if mark in cell)
        message = f"Cells such as {quoted(example)} were read as several labels a row."
        fix = Fix("Read each cell as one label", {"labels_per_row": "one"})
        findings.append(Finding("multi_label", "notice", message, table.name, None, (fix,)))
    if mark and len(table.names) == len(columns) and (np.diff(table.lines) > 1).any():
        line = int(table.lines[np.argmax(np.diff(table.lines) > 1)]) + 1
        message = (
            f"{table.name}, line {line:,} is empty and was passed over. If it is an item with no "
            "true and no predicted label, write [] in its cells to have it counted."
        )
        findings.append(Finding("empty_row", "notice", message, table.name, line))
    return mark or ("|" if asked else None)


def _truth(gold: Sheet, separator: str | None) -> tuple[Labels | LabelSets | None, Floats | None]:
    true, columns = gold.having("true"), gold.having("target")
    if len(true) > 1:
        raise InputError(
            f"{gold.table.name} has both {quoted(true[0])} and {quoted(true[1])} as the true "
            "label. Give one of them another role."
        )
    labels = column_labels(gold, true[0], separator) if true else None
    if not columns:
        return labels, None
    targets = target_values(gold.table, columns)
    if len(columns) == 1:
        targets = np.column_stack([1 - targets, targets])
    if labels is None and not (targets % 1).any() and (targets.sum(axis=1) != 1).any():
        return from_table(targets, gold.target_classes), None
    return labels or Labels(targets.argmax(axis=1), gold.target_classes), targets


def _other_truth(gold: Sheet, sheet: Sheet) -> list[Finding]:
    """A warning where a model's file repeats the true labels, but differently."""
    if not (ours := gold.having("true")) or not (theirs := sheet.having("true")):
        return []
    sides = [
        Labels(side.codes, tuple(map(class_key, side.classes))).renamed({})
        for side in (column_labels(s, name[0], None) for s, name in ((gold, ours), (sheet, theirs)))
        if isinstance(side, Labels)
    ]
    places = sides[1].among(sides[0].classes)
    if not (differ := (places != sides[0].codes) & (places >= 0)).any():
        return []
    row = int(differ.argmax())
    message = (
        f"The true labels of {sheet.table.name} differ from those of {gold.table.name} in "
        f"{counted(int(differ.sum()), 'row')}, first at {sheet.table.place(row)}. Those of "
        f"{gold.table.name} were used. If the rows are in another order the scores are "
        "meaningless: sort both files alike, or give both an id column."
    )
    line = int(sheet.table.lines[row])
    return [Finding("true_labels_differ", "warning", message, sheet.table.name, line)]


def _distinctly_named(found: Sequence[Model]) -> tuple[Model, ...]:
    names = [model.name for model in found]
    full = [f"{m.name} ({m.origin.file})" if names.count(m.name) > 1 else m.name for m in found]
    return tuple(replace(m, name=name) for m, name in zip(found, distinct_names(full), strict=True))


def _check_classes(read: Predictions) -> None:
    sides = [(read.origin, read.gold), *((m.origin, m.predicted) for m in read.models)]
    for origin, side in sides:
        if side is not None:
            limits.CLASSES.check(f"A column of labels in {origin.file}", len(side.classes))


def _in_one_form(read: Predictions) -> Predictions:
    """One label a row on every side, or else sets of labels on every side."""
    sides = [read.gold, *(model.predicted for model in read.models)]
    sets = [side for side in sides if isinstance(side, LabelSets)]
    if not sets:
        return read
    single = not isinstance(read.gold, LabelSets) and all(
        np.array_equal(side.rows, np.arange(side.size)) for side in sets
    )

    def formed(side: Labels | LabelSets | None) -> Labels | LabelSets | None:
        if isinstance(side, LabelSets):
            return side.labels if single else side
        return side if single or side is None else LabelSets(len(side), np.arange(len(side)), side)

    reformed = tuple(replace(model, predicted=formed(model.predicted)) for model in read.models)
    return replace(read, gold=formed(read.gold), models=reformed)
