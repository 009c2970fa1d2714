"""Which class was taken for which, kept sparse, with the rows behind each cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..arrays import Bools, Floats, Ints, ratio
from .encoding import Labels
from .patterns import Marks, Patterns
from .result import Classification

Shares: TypeAlias = Literal["counts", "row", "column"]


@dataclass(frozen=True)
class ConfusionCell:
    """The rows of one true class that got one predicted class."""

    true: str
    predicted: str
    count: int


@dataclass(frozen=True, eq=False)
class Confusion:
    """Each pattern's true and predicted class, how often it occurs, and each row's pattern."""

    true: Labels
    predicted: Labels
    times: Ints
    index: Ints | None

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes, in the order of the matrix."""
        return self.true.classes

    def grid(self, classes: Sequence[str], shares: Shares = "counts") -> Floats:
        """The matrix of some classes. A share is of the whole row or column, shown or not."""
        counts = self.grid_with_rest(classes).astype(np.float64)
        if shares != "counts":
            counts = ratio(counts, counts.sum(axis=int(shares == "row"), keepdims=True))
        return counts[:-1, :-1]

    def grid_with_rest(self, classes: Sequence[str]) -> Ints:
        """The counts of some classes, with a last row and a last column for all the others."""
        counts = np.zeros((len(classes) + 1,) * 2, np.int64)
        np.add.at(counts, (self.true.among(classes), self.predicted.among(classes)), self.times)
        return counts

    def count(self, true: str, predicted: str) -> int:
        """The number of rows in one cell."""
        return int(self.times[self._in_cell(true, predicted)].sum())

    def rows(self, true: str, predicted: str) -> Ints:
        """The rows in one cell, if the counts came from rows."""
        inside = self._in_cell(true, predicted)
        return np.flatnonzero(inside[self.index] if self.index is not None else [])

    def mistakes(self, most: int) -> list[ConfusionCell]:
        """The commonest confusions, the commonest first."""
        wrong = np.flatnonzero(self.true.codes != self.predicted.codes)
        size = len(self.classes)
        keys = self.true.codes[wrong].astype(np.int64) * size + self.predicted.codes[wrong]
        cells, places = np.unique(keys, return_inverse=True)
        counts = np.bincount(places, self.times[wrong])
        return [
            ConfusionCell(
                self.classes[cells[at] // size], self.classes[cells[at] % size], int(counts[at])
            )
            for at in np.argsort(-counts, kind="stable")[:most]
        ]

    def most_confused(self, most: int) -> list[str]:
        """Up to `most` classes, in matrix order: those of the commonest confusions first."""
        pairs = [name for cell in self.mistakes(most**2) for name in (cell.true, cell.predicted)]
        chosen = set(list(dict.fromkeys([*pairs, *self.classes]))[:most])
        return [name for name in self.classes if name in chosen]

    def _in_cell(self, true: str, predicted: str) -> Bools:
        return np.asarray((self.true.among([true]) == 0) & (self.predicted.among([predicted]) == 0))


def confusion(result: Classification) -> Confusion:
    """The confusion of a result with one label a row."""
    patterns = result.patterns
    sides = (Labels(m.classes, patterns.classes) for m in (patterns.true, patterns.predicted))
    return Confusion(next(sides), next(sides), patterns.times, patterns.index)


def against_the_rest(result: Classification, label: str) -> Confusion:
    """One label's own 2×2 confusion, which rows with several labels have too."""
    patterns = result.patterns
    true, predicted = (_having(patterns, m, label) for m in (patterns.true, patterns.predicted))
    return Confusion(true, predicted, patterns.times, patterns.index)


def fixed_and_broken(old: Classification, new: Classification) -> tuple[Ints, Ints]:
    """The rows that only the new model gets right, and those that only the old one does."""
    before, after = (result.statistics("accuracy").item_scores for result in (old, new))
    return np.flatnonzero(after > before), np.flatnonzero(after < before)


def _having(patterns: Patterns, marks: Marks, label: str) -> Labels:
    codes = np.ones(len(patterns.times), np.int8)
    codes[marks.patterns[marks.classes == patterns.classes.index(label)]] = 0
    return Labels(codes, (label, f"not {label}"))
