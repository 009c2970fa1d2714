"""Each file as a table with a role for every column, and which file holds the right answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import PurePath

from core.findings import Finding, Fix, InputError
from core.labels.encoding import ordered
from core.wording import listed, quoted
from inputs import limits
from inputs.legacy import read_table
from inputs.names import find_name, has_word
from inputs.predictions import headers
from inputs.predictions.cells import split
from inputs.predictions.families import Known
from inputs.predictions.guess import answer_roles, lone_answer, other_roles
from inputs.predictions.guess_truth import (
    doubts,
    guessed_true,
    label_columns,
    named_truth,
    unnamed_truth,
)
from inputs.predictions.headers import column_key, shared_template, words
from inputs.predictions.named_scores import with_named_scores
from inputs.predictions.options import File, ReadOptions
from inputs.predictions.reshaping import by_model, with_lists_spread
from inputs.predictions.roles import ANSWER_ROLES, Profile, having, profiles, role_fixes
from inputs.table import Table

Report = Callable[[Table, Mapping[str, str]], None]
"""Told each table's roles as soon as they are guessed, whatever fails later."""

_HEADER_WORDS = (headers.TRUE | headers.PREDICTED | headers.SCORE) - {"p", "real", "soft", "hat"}
_GOLD_NAMES = headers.TRUE | {"dataset", "answers", "solution", "key"}
_LIKELY_GOLD_NAMES = {"labels", "label", "test", "dev", "val", "valid", "validation"}
_GOLD_LIST_NAMES = headers.TRUE | _LIKELY_GOLD_NAMES | {"y", "txt"}
_FIRST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table with the roles of its columns, so far as they are settled."""

    table: Table
    system: str
    roles: Mapping[str, str]
    columns: Mapping[str, Profile] = field(repr=False)

    def having(self, *roles: str) -> list[str]:
        """The columns with any of these roles, in the file's order."""
        return [name for name in self.table.names if self.roles.get(name) in roles]

    def given(self, roles: Mapping[str, str]) -> "Sheet":
        """The sheet with more roles settled."""
        return replace(self, roles={**self.roles, **roles})

    @cached_property
    def target_classes(self) -> tuple[str, ...]:
        """The classes of its target columns. A lone one is the target of class 1, against 0."""
        names = self.having("target")
        template = shared_template(names)
        return ("0", "1") if len(names) == 1 else tuple(map(template.middle, names))


@dataclass(frozen=True, eq=False)
class Sheets:
    """The sheet with the right answers, which may hold models' answers too, and the others."""

    gold: Sheet
    others: tuple[Sheet, ...]
    known: Known
    findings: tuple[Finding, ...]


def read_sheets(
    files: Sequence[File],
    gold: File | None,
    names: Mapping[str, str],
    options: ReadOptions,
    report: Report,
) -> Sheets:
    """Read the tables and guess their columns. `names` are those of numbered classes."""
    every = [gold, *files] if gold else files
    sheets = [sheet for file in every for sheet in _sheets(file, options, alone=len(every) == 1)]
    try:
        at = 0 if gold else _gold_place(sheets)
        apart = gold is not None or (len(sheets) > 1 and not _has_answers(sheets[at]))
        sheets[at], notes = _with_truth(sheets[at], apart, bool(files))
        known = _known(sheets[at], {**names, **options.rename})
        for place, sheet in enumerate(sheets):
            if place != at:
                sheets[place] = _with_answers(
                    _with_truth_again(sheet, sheets[at]), sheets[at], known
                )
        if not apart or not files:
            sheets[at] = _with_answers(sheets[at], sheets[at], known)
    finally:
        sheets = [sheet.given(other_roles(sheet.columns, sheet.roles)) for sheet in sheets]
        by_file = {sheet.table.name: sheet for sheet in sheets}.values()
        for sheet in by_file:
            report(sheet.table, {name: sheet.roles[name] for name in sheet.table.names})
    read = [finding for sheet in by_file for finding in sheet.table.findings]
    return Sheets(sheets.pop(at), tuple(sheets), known, (*read, *notes))


def is_gold_list(name: str) -> bool:
    """Whether a file is called something like `gold.txt` or `y_true.txt`."""
    found = words(PurePath(name).name)
    return "txt" in found and bool(found & headers.TRUE) and found <= _GOLD_LIST_NAMES


def _sheets(file: File, options: ReadOptions, alone: bool) -> list[Sheet]:
    """A file's sheet, or one for each model where a column says whose each row is."""
    read = partial(
        read_table,
        file.name,
        file.data,
        encoding=options.encoding,
        sheet=file.sheet,
        header_words=_HEADER_WORDS,
    )
    table = read(header=options.header)
    if alone and len(table.names) == 1 and _is_spaced(table):
        read = partial(read, separator=" ")
        table = read(header=options.header)
    if options.header is None and not table.has_header and _starts_with_roles(table):
        table = read(header=True)
    table = with_lists_spread(with_named_scores(table))
    numbered = {str(at): name for at, name in enumerate(table.names, 1)}
    found = {key: find_name(key, table.names) or numbered.get(key) for key in file.roles}
    roles = {name: file.roles[key] for key, name in found.items() if name}
    if (stacked := by_model(table, roles)) is None:
        return [Sheet(table, file.system, roles, profiles(table))]
    column, parts = stacked
    roles[column] = "ignore"
    return [Sheet(part, model, roles, profiles(part)) for model, part in parts.items()]


def _is_spaced(table: Table) -> bool:
    """Whether one column is really two or three, set apart by spaces as conlleval reads them."""
    widths = {len(cell.split()) for cell in table.columns[0][:200].to_pylist()} - {0}
    return len(widths) == 1 and widths != {1}


def _starts_with_roles(table: Table) -> bool:
    """Whether the first row names a prediction. It is a header then, even if it recurs below."""
    cells = [words(column[0].as_py()) for column in table.columns]
    plain = [found for found in cells if found and found <= headers.ROLE_WORDS]
    return len(plain) > 1 and 0 < sum(bool(f & headers.PREDICTED) for f in plain) < len(plain)


def _has_answers(sheet: Sheet) -> bool:
    """Whether a sheet says that it holds a model's answers."""
    answers = headers.PREDICTED | headers.SCORE
    free = [column for name, column in sheet.columns.items() if name not in sheet.roles]
    named = any(c.words & answers and not c.is_prose for c in free)
    fractions = sum(c.is_fractional and not c.words & headers.TRUE for c in free)
    return bool(sheet.having(*ANSWER_ROLES)) or named or fractions > 1


def _gold_place(sheets: Sequence[Sheet]) -> int:
    """Which of the files holds the right answers, by the plainest sign that one has."""
    if len(sheets) == 1:
        return 0
    truths = [named_truth(sheet.table, sheet.columns, sheet.roles) for sheet in sheets]
    bare = [not _has_answers(s) and not has_word(s.system, headers.PREDICTED) for s in sheets]
    places = range(len(sheets))
    signs = [
        [at for at in places if sheets[at].having("true", "target")][:1],
        [at for at in places if bare[at] and has_word(sheets[at].system, _GOLD_NAMES)],
        [at for at in places if bare[at] and truths[at]],
        [at for at in places if any(words(name) & headers.TRUE for name in truths[at])][:1],
        [at for at in places if bare[at] and has_word(sheets[at].system, _LIKELY_GOLD_NAMES)],
        [at for at in places if bare[at]],
        [] if any(bare) else [0],
    ]
    if (found := next((sign for sign in signs if len(sign) == 1), None)) is not None:
        return found[0]
    fixes = [
        Fix(
            f"{sheet.table.name} has the true labels",
            {"column": {f"{sheet.table.name}:{name}": "true"}},
        )
        for sheet, truth in zip(sheets[:6], truths, strict=False)
        for name in having(truth or unnamed_truth(sheet.columns, sheet.roles, True), "true")
    ]
    names = listed((sheet.table.name for sheet in sheets), last="or")
    raise InputError(f"Either {names} could hold the true labels. Say which does.", fixes)


def _with_truth(sheet: Sheet, apart: bool, has_files: bool) -> tuple[Sheet, list[Finding]]:
    table, columns = sheet.table, sheet.columns
    if roles := named_truth(table, columns, sheet.roles):
        return sheet.given(roles), [] if apart else doubts(table, columns, sheet.roles, roles)
    free = [column for name, column in columns.items() if name not in sheet.roles]
    candidates = [column.name for column in label_columns(free)]
    only_true_class = sheet.having("true_probability") or any(
        column.words & headers.SCORE and column.words & (headers.TRUE | {"correct"})
        for column in free
    )
    fractions = any(column.is_fractional for column in free)
    in_sequences = all(words(name) & (headers.SEQUENCE | headers.POSITION) for name in candidates)
    if not apart and (only_true_class or (fractions and in_sequences)):
        return sheet, []
    roles = unnamed_truth(columns, sheet.roles, apart and has_files)
    if not roles or (len(columns) == 1 and not apart):
        names = listed(map(quoted, table.names), most=8)
        raise InputError(
            f"{table.name} needs a column of true labels and one of predictions, but has {names}. "
            "Say which column is the true label, or add the file that holds the other side.",
            role_fixes(table, candidates if len(columns) > 1 else [], "true"),
        )
    others = [name for name in candidates if name not in roles]
    if apart or not others or _has_answers(sheet):
        return sheet.given(roles), []
    return sheet.given(roles), [guessed_true(table, next(iter(roles)), others)]


def _with_truth_again(sheet: Sheet, gold: Sheet) -> Sheet:
    """A model's file may repeat the true labels. A bare `label` may as well be its prediction."""
    roles = named_truth(sheet.table, sheet.columns, sheet.roles)
    said = any(words(name) & headers.TRUE or name in sheet.roles for name in roles)
    free = [column for name, column in sheet.columns.items() if name not in roles]
    predicts = sheet.having("predicted", "predicted_flag") or any(
        column.words & headers.PREDICTED for column in free
    )
    if not (predicts or _has_answers(sheet)):
        return sheet
    if said or predicts:
        return sheet.given(roles)
    own, theirs = having(roles, "true"), gold.having("true")
    if not (own and theirs):
        return sheet
    pair = [sheet.table.column(own[0]), gold.table.column(theirs[0])]
    if any(column.words & headers.ID for column in free):
        pair = [cells.sort() for cells in pair]
    return sheet.given(roles) if pair[0].equals(pair[1]) else sheet


def _with_answers(sheet: Sheet, gold: Sheet, known: Known) -> Sheet:
    by_class = len(gold.having("target")) > 1 or any(
        gold.columns[name].separator for name in gold.having("true")
    )
    sheet = sheet.given(answer_roles(sheet.columns, sheet.roles, known, by_class))
    if not sheet.having(*ANSWER_ROLES):
        sheet = sheet.given(lone_answer(sheet.columns, sheet.roles))
    if not sheet.having(*ANSWER_ROLES):
        free = [name for name in sheet.table.names if name not in sheet.roles]
        raise InputError(
            f"{sheet.table.name} has no column that looks like a model's predictions or "
            "probabilities. Say which column holds them, or add the file that does.",
            role_fixes(
                sheet.table, (n for n in free if sheet.columns[n].could_be_labels), "predicted"
            ),
        )
    return sheet


def _known(gold: Sheet, aliases: Mapping[str, str]) -> Known:
    """The true classes, which also stand for any name that `aliases` pairs them with."""
    names = list(gold.target_classes)
    for column in gold.having("true")[:1]:
        cells, mark = gold.table.column(column), gold.columns[column].separator
        refuse_free_text(gold, column)
        distinct = [cell for cell in cells.unique().to_pylist() if cell.strip()]
        names += [part for cell in distinct for part in split(cell, mark)] if mark else distinct
    classes = ordered(names)
    spellings = {column_key(name): name for name in classes}
    for old, new in aliases.items():
        found = spellings.get(column_key(new)) or spellings.get(column_key(old))
        for alias in (old, new):
            spellings.setdefault(column_key(alias), found or old)
    return Known(classes, spellings | {name: name for name in classes})


def refuse_free_text(sheet: Sheet, column: str) -> None:
    """Refuse a column of sentences or ids as labels, without reading all of it."""
    profile, place = sheet.columns[column], f"{sheet.table.name}, column {quoted(column)},"
    if profile.is_prose and profile.is_unique and len(profile.cells) >= 20:
        raise InputError(
            f"{place} holds free text such as {quoted(profile.filled[0])}, not labels. "
            "Choose the column that holds the labels."
        )
    if not profile.separator and not sheet.having("true_probability"):
        first = sheet.table.column(column).slice(0, _FIRST_ROWS).unique()
        if len(first) > 0.95 * _FIRST_ROWS:
            raise limits.CLASSES.refusal(place)
