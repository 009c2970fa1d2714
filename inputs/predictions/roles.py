"""The roles that a column can have, and what its values look like."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from core.arrays import Floats
from core.findings import Fix, InputError
from core.wording import quoted
from inputs.arrow import text_array
from inputs.numbers import is_number, parse_numbers
from inputs.predictions.cells import separator_of, split
from inputs.predictions.headers import words
from inputs.predictions.spelling import loose_key
from inputs.table import Table

ROLES = {
    "true": "true label",
    "predicted": "prediction",
    "probability": "a class's probability",
    "logit": "a class's logit",
    "true_probability": "the true class's probability",
    "confidence": "the predicted class's probability",
    "target": "a class's target (0 to 1)",
    "predicted_flag": "a class's prediction (0 or 1)",
    "id": "id",
    "sequence": "sequence id",
    "position": "position in the sequence",
    "document": "document",
    "slice": "group to slice by",
    "text": "text to show",
    "ignore": "not used",
}
SCORE_ROLES = ("logit", "probability", "true_probability", "confidence")
ANSWER_ROLES = ("predicted", "predicted_flag", *SCORE_ROLES)
EXTRA_ROLES = ("id", "sequence", "position", "document", "slice", "text")

_SAMPLE_CELLS = 40_000
_SAMPLE_ROWS = 1000
_CLEAR_AGREEMENT = 0.2


@dataclass(frozen=True, eq=False)
class Profile:
    """A column's name, and a sample of its cells from all over the file."""

    name: str
    cells: list[str]
    named: bool

    @property
    def words(self) -> frozenset[str]:
        """The words of its name."""
        return words(self.name) if self.named else frozenset()

    @cached_property
    def filled(self) -> list[str]:
        """The cells that hold something."""
        return [cell for cell in self.cells if cell.strip()]

    @cached_property
    def distinct(self) -> list[str]:
        """Each different cell once."""
        return list(dict.fromkeys(self.filled))

    @cached_property
    def numbers(self) -> Floats | None:
        """Each cell as a number, NaN where it is none, if most are numbers."""
        first = self.filled[:20]
        if sum(map(is_number, first)) * 2 <= len(first):
            return None
        try:
            return parse_numbers(text_array(self.cells), str, ".")
        except InputError:
            pass
        try:
            return parse_numbers(text_array([c if is_number(c) else "" for c in self.cells]), str)
        except InputError:
            return np.full(len(self.cells), 0.5)

    @cached_property
    def is_fractional(self) -> bool:
        """Whether it holds measurements, not whole numbers or text."""
        values = self.numbers
        return values is not None and bool((values[np.isfinite(values)] % 1 != 0).any())

    @property
    def is_share(self) -> bool:
        """Whether it holds numbers from 0 to 1."""
        values = self.numbers
        return self.is_flag or (values is not None and not ((values < 0) | (values > 1)).any())

    @cached_property
    def is_flag(self) -> bool:
        """Whether it holds only 0 and 1, or true and false."""
        return 0 < len(self.distinct) <= 4 and all(map(flag_of, self.distinct))

    @cached_property
    def separator(self) -> str | None:
        """The mark between several labels in a cell, if there is one."""
        return None if self.numbers is not None else separator_of(self.distinct)

    @cached_property
    def is_prose(self) -> bool:
        """Whether it holds sentences that seldom repeat."""
        if not self.filled or len(self.distinct) * 2 <= len(self.filled):
            return False
        return median(cell[:200].count(" ") for cell in self.distinct) >= 3 and not self.separator

    @property
    def is_unique(self) -> bool:
        """Whether next to no cell repeats."""
        return len(self.distinct) >= 0.95 * len(self.cells)

    @property
    def could_be_labels(self) -> bool:
        """Whether it is neither measurements, prose nor ids."""
        ids = self.is_unique and len(self.cells) >= 20 and not self.separator
        return bool(self.filled) and not (self.is_fractional or self.is_prose or ids)

    @cached_property
    def keys(self) -> list[str]:
        """Its labels, spelled loosely."""
        mark = self.separator
        spelled = {
            cell: [loose_key(part[:200]) for part in (split(cell, mark) if mark else [cell])]
            for cell in self.distinct
        }
        return [key for cell in self.filled for key in spelled[cell]]

    def overlap(self, keys: set[str]) -> float:
        """The share of its labels that are among some others."""
        return sum(key in keys for key in self.keys) / max(len(self.keys), 1)

    def agrees_with(self, true: "Profile") -> bool:
        """Whether it matches the true labels clearly more often than chance: Cohen's kappa."""
        if len(self.keys) != len(true.keys) or self.separator:
            return self.separator is not None
        rows, own, theirs = len(true.keys), Counter(self.keys), Counter(true.keys)
        chance = sum(count * theirs[key] for key, count in own.items()) / max(rows, 1) ** 2
        observed = sum(a == b for a, b in zip(self.keys, true.keys, strict=True)) / max(rows, 1)
        return observed - chance > _CLEAR_AGREEMENT * (1 - chance)


def flag_of(cell: str) -> str:
    """'0' or '1' for a cell that says no or yes, and otherwise ''."""
    key = loose_key(cell[:20])
    return key if key in ("0", "1") else ""


def profiles(table: Table) -> dict[str, Profile]:
    """Every column's profile, over the same rows."""
    rows = max(min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(table.names)), 20)
    keep = np.zeros(len(table), bool)
    keep[:: max(len(table) // rows, 1)] = True
    sample = table.where(keep)
    return {
        name: Profile(name, cells.to_pylist(), table.has_header)
        for name, cells in zip(sample.names, sample.columns, strict=True)
    }


def having(roles: Mapping[str, str], *wanted: str) -> list[str]:
    """The columns with any of these roles."""
    return [name for name, role in roles.items() if role in wanted]


def role_fixes(table: Table, columns: Iterable[str], role: str) -> list[Fix]:
    """One fix for each column that could be given a role."""
    return [
        Fix(f"{quoted(name)} is the {ROLES[role]}", {"column": {f"{table.name}:{name}": role}})
        for name in list(columns)[:6]
    ]
