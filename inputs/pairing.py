"""Putting systems' rows beside the gold rows: by id, by their texts, or in order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Ints
from core.findings import Finding, Fix, InputError
from core.wording import counted, distinct_names, quoted
from inputs.arrow import text_array
from inputs.gold_files import (
    DOCUMENT,
    GOLD,
    ID,
    OUTPUT,
    OUTPUT_WORDS,
    SLICE,
    SYSTEM,
    TEXT,
    BoundTable,
)
from inputs.join import NO_ROW, Leeway, Rows, join, rows_of
from inputs.names import name_words, word_set
from inputs.setting import repair
from inputs.settings import ReadingSettings
from inputs.table import Table
from inputs.test_set import Items, Selection

COUNT_AS_EMPTY = Fix("Count them as wrong", {"missing": "wrong"})
_LEAVE_OUT = Fix("Score only what all systems have", {"missing": "skip"})
_ROLE_WORD = re.compile(r"^pred(?:icted|iction)?[_ .-]+|[_ .-]+pred(?:icted|iction)?s?$", re.I)
_NO_SYSTEMS_NAME = OUTPUT_WORDS | word_set(
    "model system answer answers text final tag tags ner label labels entities ents spans value y"
)


@dataclass(frozen=True)
class PairingSettings(ReadingSettings):
    """What to do where a system lacks some of the items."""

    missing: str | None = repair(
        None,
        "Items that a system lacks",
        "What to do with items for which a system has no row, or whose sample failed.",
        choices={"wrong": "Count as wrong", "skip": "Leave out for all systems"},
        per_file=False,
    )


@dataclass(frozen=True, eq=False)
class PairedColumn:
    """A column, with its row for each item or `NO_ROW`."""

    table: Table
    name: str
    rows: Ints

    @cached_property
    def cells(self) -> list[str]:
        """Its cell for each item. One that it lacks is empty."""
        cells = [*self.table.texts(self.name), ""]
        return [cells[row] for row in self.rows.tolist()]

    def place(self, item: int) -> str:
        """An item's row, for a message."""
        return self.table.place(int(self.rows[item]))


@dataclass(frozen=True, eq=False)
class Paired:
    """Each table with its row for each item. The first holds the gold."""

    tables: Sequence[tuple[BoundTable, Ints]]
    findings: tuple[Finding, ...]
    selections: tuple[Selection, ...]

    def columns(self, role: str) -> list[PairedColumn]:
        """All tables' columns with a role."""
        return [
            PairedColumn(bound.table, name, rows)
            for bound, rows in self.tables
            for name in bound.having(role)
        ]

    @cached_property
    def systems(self) -> dict[str, PairedColumn]:
        """The columns of outputs, by system name."""
        named = [(b, name) for b, _ in self.tables for name in b.having(OUTPUT)]
        names = [_system_name(bound, column) for bound, column in named]
        apart = [
            name if names.count(name) == 1 else _with_file(bound, name)
            for name, (bound, _) in zip(names, named, strict=True)
        ]
        return dict(zip(distinct_names(apart), self.columns(OUTPUT), strict=True))

    def items(
        self, noun: str, shared: Mapping[str, Sequence[str]], outputs: Mapping[str, Sequence[str]]
    ) -> Items:
        """The items, with these texts to show. The first shared text gives their lengths."""
        gold, rows = self.tables[0]
        slices = {column.name: column for column in reversed(self.columns(SLICE))}
        ids, documents = (self.columns(role)[:1] for role in (ID, DOCUMENT))
        return Items(
            noun,
            len(rows),
            {heading: text_array(texts) for heading, texts in shared.items()},
            {name: text_array(texts) for name, texts in outputs.items()},
            gold.table.lines[rows],
            {name: text_array(slices[name].cells) for name in reversed(slices)},
            np.array([len(text.split()) for text in next(iter(shared.values()))]),
            next((text_array(column.cells) for column in documents), None),
            ids=next((text_array(column.cells) for column in ids), None),
        )


def pair_tables(tables: Sequence[BoundTable], noun: str, missing: str | None) -> Paired:
    """Match every table to the first that has gold. `noun` is what one row is called."""
    gold = next(bound for bound in tables if bound.having(GOLD))
    # The systems of one long table all carry its findings.
    findings = list({one.message: one for bound in tables for one in bound.findings}.values())
    leeway = Leeway(missing is not None, allow_extra=True, if_missing=(COUNT_AS_EMPTY, _LEAVE_OUT))
    paired: list[tuple[BoundTable, Ints]] = [(gold, np.arange(len(gold.table)))]
    for other in (bound for bound in tables if bound is not gold):
        joined = join(*_keys(gold, other), leeway)
        if joined is None and len(other.table) != len(gold.table):
            raise _unequal(gold, other, noun)
        paired.append((other, joined.rows if joined else paired[0][1]))
        findings += joined.findings if joined else ()
    complete = np.all([rows != NO_ROW for _, rows in paired], axis=0)
    if missing == "skip":
        if not complete.any():
            raise InputError(f"No {noun} is in every file. Check that they belong together.")
        paired = [(bound, rows[complete]) for bound, rows in paired]
    lacking = int(np.count_nonzero(~complete))
    return Paired(paired, tuple(findings), tuple(missing_selections(lacking, noun, missing)))


def missing_selections(lacking: int, noun: str, missing: str | None) -> Iterator[Selection]:
    """What stands beside the scores when some system lacks some items."""
    if lacking:
        fate = "Counted as wrong" if missing == "wrong" else "Left out for all systems"
        sentence = f"{fate}: {counted(lacking, noun)} for which a system has no output."
        yield Selection("missing", f"{missing or 'skip'}-{lacking}", sentence)


def _keys(gold: BoundTable, other: BoundTable) -> tuple[Rows, Rows]:
    """Without ids, texts serve as ids if one file's are all different and all in the other."""
    ours, theirs = (rows_of(bound.table, bound.having(ID)) for bound in (gold, other))
    if (ours.ids and theirs.ids) or not (gold.having(TEXT) and other.having(TEXT)):
        return ours, theirs
    wanted, offered = _texts(gold), _texts(other)
    unique = len(set(wanted)) == len(wanted) and len(set(offered)) == len(offered)
    if not unique or not set(offered) <= set(wanted):
        return ours, theirs
    return _by_text(gold), _by_text(other)


def _by_text(bound: BoundTable) -> Rows:
    return replace(rows_of(bound.table, bound.having(TEXT)[:1]), key="text")


def _texts(bound: BoundTable) -> list[str]:
    return bound.table.texts(bound.having(TEXT)[0]) if bound.having(TEXT) else []


def _unequal(gold: BoundTable, other: BoundTable, noun: str) -> InputError:
    message = (
        f"{gold.table.name} has {counted(len(gold.table), noun)}, but {other.table.name} has "
        f"{len(other.table):,}. "
    )
    pairs = enumerate(zip(_texts(gold), _texts(other), strict=False))
    if (row := next((row for row, (ours, theirs) in pairs if ours != theirs), None)) is not None:
        message += (
            f"They part at {noun} {row + 1:,}, {quoted(_texts(gold)[row])} "
            f"({gold.table.place(row)}; {other.table.place(row)}). "
        )
    return InputError(f"{message}Give the same {noun}s in the same order, or an id to each.")


def _system_name(bound: BoundTable, column: str) -> str:
    """A file's only column of outputs goes by the file's name, unless it has one of its own."""
    named = bound.table.has_header and not set(name_words(column)) <= _NO_SYSTEMS_NAME
    if len(bound.having(OUTPUT)) == 1 and (not named or bound.having(SYSTEM)):
        return bound.name
    name = _ROLE_WORD.sub("", column) or column
    return _with_file(bound, name) if bound.has_rivals else name


def _with_file(bound: BoundTable, name: str) -> str:
    return bound.name if len(bound.having(OUTPUT)) == 1 else f"{bound.name}/{name}"
