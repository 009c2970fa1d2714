"""Tables whose rows belong to several test sets or seeds, and their rows part by part."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints
from core.comparison.units import group_codes
from inputs import limits
from inputs.arrow import float_values
from inputs.names import name_key, word_set
from inputs.schema import Evidence
from inputs.table import Table

TEST_SET, SEED = "test_set", "seed"
PART_ROLES = {TEST_SET: "Test set", SEED: "Seed"}
"""The roles that every task with items has. The engine acts on them, and no reader sees them."""

_USUAL_NAMES = {TEST_SET: word_set("testset"), SEED: word_set("seed randomseed runseed")}
_BLANK = "(empty)"


class SeveralPartsError(Exception):
    """Tells the engine that a file must be split before a task reads it."""


class PartName(NamedTuple):
    """A test set and a seed. Either is empty where the data names none."""

    test_set: str = ""
    seed: str = ""

    def covers(self, other: "PartName") -> bool:
        """Whether rows of this name belong to the other part. Those of no seed belong to all."""
        return all(own in ("", theirs) for own, theirs in zip(self, other, strict=True))


@dataclass(frozen=True, eq=False)
class PartedTable:
    """A table with each row's part, as a place in `names`."""

    table: Table
    names: Sequence[PartName] = (PartName(),)
    codes: Ints | None = None

    def rows_of(self, part: PartName) -> Table | None:
        """The rows that belong to a part, if any do."""
        belongs = np.array([name.covers(part) for name in self.names])
        if belongs.all():
            return self.table
        return self.table.where(belongs[self.codes]) if belongs.any() else None

    def within(self, folder: str, folders: Collection[str]) -> "PartedTable | None":
        """The rows of one folder's test set, if the table names the test sets that folders do."""
        own = [name_key(name.test_set) for name in self.names]
        if self.codes is None or set(filter(None, own)).isdisjoint(map(name_key, folders)):
            return self
        kept = np.array(own)[self.codes] == name_key(folder)
        if not kept.any():
            return None
        places, codes = np.unique(self.codes[kept], return_inverse=True)
        names = [PartName("", self.names[place].seed) for place in places]
        return PartedTable(self.table.where(kept), names, codes)


def part_columns(
    table: Table, chosen: Mapping[str, str], by_name: Sequence[str], split: bool
) -> dict[str, tuple[str, Evidence]]:
    """The columns that hold test sets or seeds. Only the roles `by_name` are guessed at all.

    A table that is `split` already has one value left in each.
    """
    found = {}
    for name in table.names:
        if name in chosen:
            role, evidence = chosen[name], Evidence.USER
        elif name in table.roles:
            role, evidence = table.roles[name], Evidence.FORMAT
        else:
            role = next((role for role in by_name if _is_named_for(table, name, role, split)), "")
            evidence = Evidence.NAME
        if role in PART_ROLES:
            found[name] = role, evidence
    return found


def part_table(table: Table, roles: Mapping[str, str]) -> PartedTable:
    """Each row's part, from the columns with the roles of test set and seed."""
    if not roles or not len(table):
        return PartedTable(table)
    (set_codes, test_sets), (seed_codes, seeds) = (
        _values(table, [name for name in roles if roles[name] == role]) for role in PART_ROLES
    )
    limits.TEST_SETS.check(table.name, len(test_sets))
    limits.SEEDS.check(table.name, len(seeds))
    pairs, codes = np.unique(set_codes * len(seeds) + seed_codes, return_inverse=True)
    names = [PartName(test_sets[pair // len(seeds)], seeds[pair % len(seeds)]) for pair in pairs]
    return PartedTable(table, names, codes)


def part_alike(table: Table, guide: PartedTable) -> PartedTable:
    """A table with no column to split by, split as another one of the same items is.

    Rows go by a column of ids that both have, or else by position if they are as many.
    """
    assert guide.codes is not None
    for name in (name for name in table.names if table.has_header and name in guide.table.names):
        ids = guide.table.column(name)
        places = pc.index_in(table.column(name), ids)
        if not places.null_count and len(pc.unique(ids)) == len(ids):
            return PartedTable(table, guide.names, guide.codes[float_values(places).astype(int)])
    if len(table) == len(guide.table):
        return PartedTable(table, guide.names, guide.codes)
    return PartedTable(table)


def _is_named_for(table: Table, name: str, role: str, split: bool) -> bool:
    """It has the role's usual name, and several values that each stand for several rows."""
    if not table.has_header or name_key(name) not in _USUAL_NAMES[role]:
        return False
    limit = limits.SEEDS if role == SEED else limits.TEST_SETS
    values = len(pc.unique(table.column(name)))
    return values == 1 if split else 1 < values <= min(len(table) // 2, limit.most)


def _values(table: Table, names: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each row's value in some columns together, as a place among the distinct values."""
    if not names:
        return np.zeros(len(table), np.int64), [""]
    cells = [pc.utf8_trim_whitespace(table.column(name)).cast(pa.string()) for name in names]
    codes, values = group_codes(pc.binary_join_element_wise(*cells, "-"))
    return codes.astype(np.int64), [value or _BLANK for value in values]
