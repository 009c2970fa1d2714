"""Predictions that belong to sequences, such as the tokens of sentences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..labels.encoding import Labels


@dataclass(frozen=True, eq=False)
class Sequences:
    """Each scored row's sequence, numbered in order of first appearance, and their names."""

    codes: Ints
    names: tuple[str, ...]

    @staticmethod
    def of(ids: Labels) -> "Sequences":
        """The sequences that the ids of some rows name."""
        used, first, codes = np.unique(ids.codes, return_index=True, return_inverse=True)
        order = np.argsort(first)
        return Sequences(np.argsort(order)[codes], tuple(ids.classes[at] for at in used[order]))

    @cached_property
    def lengths(self) -> Ints:
        """The number of scored rows in each sequence."""
        return np.bincount(self.codes)

    @cached_property
    def positions(self) -> Ints:
        """Each row's place among the scored rows of its sequence, from 0."""
        starts = np.repeat(np.cumsum(self.lengths) - self.lengths, self.lengths)
        positions = np.empty(len(self.codes), np.intp)
        positions[np.argsort(self.codes, kind="stable")] = np.arange(len(self.codes)) - starts
        return positions
