"""Lines of space-separated fields, split without making a Python object for each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints
from inputs.arrow import float_values, mask_array


@dataclass(frozen=True, eq=False)
class Fields:
    """Every line's fields, end to end. Line i has `cells[offsets[i]:offsets[i + 1]]`."""

    cells: pa.Array
    offsets: Ints

    def line_of(self, cell: int) -> int:
        """The line that a cell is on, counted from 0."""
        return int(np.searchsorted(self.offsets, cell, side="right")) - 1

    def at(self, places: Ints) -> tuple[pa.Array, Callable[[int], int]]:
        """The cells at some ascending places, and a way from each back to its line."""
        chosen = np.zeros(len(self.cells), bool)
        chosen[places] = True
        return self.cells.filter(mask_array(chosen)), lambda cell: self.line_of(int(places[cell]))


def split_fields(lines: pa.Array) -> Fields:
    """Split at ASCII white space."""
    split = pc.ascii_split_whitespace(lines)
    cells = split.flatten()
    filled = float_values(pc.binary_length(cells)) > 0
    before = np.concatenate([[0], np.cumsum(filled)])
    return Fields(cells.filter(mask_array(filled)), before[float_values(split.offsets).astype(int)])
