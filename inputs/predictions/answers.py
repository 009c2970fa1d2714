"""A sheet's columns as values: the right answers, and each model's labels and scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from core.arrays import Floats
from core.findings import Finding, Fix, InputError
from core.labels.encoding import MISSING, Labels, encode_with_gaps
from core.labels.label_sets import LabelSets, from_table
from core.wording import listed, quoted
from inputs.predictions.cells import label_sets
from inputs.predictions.data import Model, Origin, ScoreKind, Scores
from inputs.predictions.families import Family, Known, score_families
from inputs.predictions.headers import is_logarithm, model_name, words
from inputs.predictions.options import ReadOptions
from inputs.predictions.roles import SCORE_ROLES, flag_of
from inputs.predictions.sheets import Sheet, refuse_free_text
from inputs.table import Table

NO_ANSWER = "(no answer)"


def column_labels(sheet: Sheet, column: str, separator: str | None) -> Labels | LabelSets:
    """A column of labels. An empty cell is no label with a separator, and `NO_ANSWER` without."""
    refuse_free_text(sheet, column)
    cells = encode_with_gaps(sheet.table.column(column))
    if separator:
        return label_sets(cells, separator)
    cells = cells.renamed({name: "" for name in cells.classes if not name.strip()})
    if cells.codes.min() != MISSING:
        return cells
    codes = np.where(cells.codes == MISSING, len(cells.classes), cells.codes.astype(np.int32))
    return Labels(codes, (*cells.classes, NO_ANSWER)).renamed({})


def target_values(table: Table, columns: Sequence[str]) -> Floats:
    """Columns of targets or of 0/1 labels, which may be written as true and false."""
    values = np.column_stack([_shares(table, name) for name in columns])
    if len(bad := np.argwhere(~((values >= 0) & (values <= 1)))):
        row, column = int(bad[0][0]), columns[bad[0][1]]
        cell = table.column(column)[row].as_py()
        raise InputError(
            f"{table.place(row, column)} is {quoted(cell) if cell.strip() else 'empty'}, where a "
            "number from 0 to 1 belongs. Correct the cell, or give the column another role."
        )
    return values


def models(
    sheet: Sheet, known: Known, separator: str | None, options: ReadOptions
) -> tuple[list[Model], list[Finding]]:
    """Every model in a sheet: predictions and scores belong together if their names say so."""
    origin = Origin(sheet.table.name, sheet.table.lines)
    predicted = [
        (name, column_labels(sheet, name, separator)) for name in sheet.having("predicted")
    ] + [
        (family.title, _flags(sheet, family))
        for family in _families(sheet, "predicted_flag", known)
    ]
    found = [Model(title, origin, labels) for title, labels in predicted]
    scored: dict[str, tuple[str, Family]] = {}
    for role in SCORE_ROLES:
        for family in _families(sheet, role, known):
            key = model_name(family.title)
            if key in scored and scored[key][0] == role and not scored[key][1].classes:
                key = family.title
            if key not in scored or (family.classes and not scored[key][1].classes):
                scored[key] = role, family
    findings = []
    for key, (role, family) in scored.items():
        owners = [at for at, (title, _) in enumerate(predicted) if model_name(title) == key]
        owners = owners or (
            [0]
            if len(predicted) == 1
            and not found[0].scores
            and _is_only(key, scored, predicted[0][0])
            else []
        )
        if not family.matched:
            findings.append(_unmatched(sheet, family, known, options.needs_scores or not owners))
        elif owners:
            found[owners[0]] = replace(found[owners[0]], scores=_scores(sheet.table, role, family))
        else:
            found.append(Model(family.title, origin, None, _scores(sheet.table, role, family)))
    return [replace(model, name=_name(sheet, model.name, len(found))) for model in found], findings


def _is_only(key: str, scored: dict[str, tuple[str, Family]], title: str) -> bool:
    """Whether these are the first scores beside a sole prediction, and none bear its name."""
    return key == next(iter(scored)) and model_name(title) not in scored


def _name(sheet: Sheet, title: str, models: int) -> str:
    own = model_name(title) if sheet.table.has_header else ""
    if models == 1:
        return sheet.system
    about_the_task = any(words(own) <= words(name) for name in sheet.having("true"))
    return (title or sheet.system) if about_the_task or not any(map(str.isalpha, own)) else own


def _families(sheet: Sheet, role: str, known: Known) -> list[Family]:
    columns = [sheet.columns[name] for name in sheet.having(role)]
    if role in ("true_probability", "confidence"):
        return [Family(column.name, (column.name,)) for column in columns]
    return score_families(columns, known)


def _flags(sheet: Sheet, family: Family) -> LabelSets:
    values = target_values(sheet.table, family.columns)
    if len(bad := np.argwhere(values % 1)):
        place = sheet.table.place(int(bad[0][0]), family.columns[bad[0][1]])
        raise InputError(
            f"{place} is neither 0 nor 1. Give such columns the role of probabilities."
        )
    return from_table(values, family.classes or family.columns)


def _shares(table: Table, column: str) -> Floats:
    if not all(flag_of(cell.as_py()) for cell in table.column(column).unique()):
        return table.numbers(column)
    cells = encode_with_gaps(table.column(column))
    return np.array([float(flag_of(name)) for name in cells.classes])[cells.codes]


def _scores(table: Table, role: str, family: Family) -> Scores:
    if twice := [
        name for at, name in enumerate(family.classes[:200]) if name in family.classes[:at]
    ]:
        raise InputError(
            f"{table.name} has two columns for the class {quoted(twice[0])}. Set one to 'not used'."
        )
    values = np.column_stack([table.numbers(name) for name in family.columns])
    logarithms = role != "logit" and is_logarithm(family.title) and not (values > 0).any()
    return Scores(cast(ScoreKind, role), values, family.columns, family.classes, logarithms)


def _unmatched(sheet: Sheet, family: Family, known: Known, needed: bool) -> Finding:
    """Ask which class each column is, offering the classes in order but never assuming it."""
    if needed and not known.classes:
        raise InputError(f"{sheet.table.name} has no true labels. Add the file that holds them.")
    orders = [known.classes, known.classes[::-1]][: 2 if len(known.classes) == 2 else 1]
    fixes = [
        Fix(
            f"They are {listed(map(quoted, order))}, in that order",
            {"rename": dict(zip(family.classes, order, strict=True))},
        )
        for order in orders
        if len(order) == len(family.classes)
    ]
    message = (
        f"{sheet.table.name}: the columns {listed(map(quoted, family.columns))} look like one "
        f"number a class, but name none of the classes ({listed(map(quoted, known.classes))}). "
        "Rename them, or add a file of class names."
    )
    if needed:
        raise InputError(message, fixes)
    message += " Until then they are not used."
    return Finding("unmatched_columns", "notice", message, sheet.table.name, None, tuple(fixes))
