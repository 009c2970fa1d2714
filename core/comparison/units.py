"""What a resample moves as one piece: an item, a document, or a random bundle of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Floats, Ints
from ..statistics import Counts, Statistics

_BLOCK_CELLS = 1_000_000
_DENSE_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Units:
    """Each system's counts, one row a unit.

    `size` is the number of items or documents, before any bundling. `weights` says how many
    items each row stands for, where there are only patterns.
    """

    tables: tuple[Counts, ...]
    size: int
    weights: Ints | None = None

    @property
    def rows(self) -> int:
        """The number of rows in each table."""
        return int(self.tables[0].shape[0])

    def blocks(self, draws: int) -> Iterator[int]:
        """Sizes that add up to `draws`, each small enough to keep memory level."""
        widest = max(self.rows, sum(table.shape[1] for table in self.tables))
        step = max(1, _BLOCK_CELLS // widest)
        for start in range(0, draws, step):
            yield min(step, draws - start)

    def sums(self, times: Floats) -> list[Floats]:
        """For each system, its totals under each row of `times` (draws × units)."""
        ends = np.cumsum([table.shape[1] for table in self.tables])
        # Transposed, each column of totals is contiguous, and that is how formulas walk them.
        return np.split(np.asarray(self._side_by_side.T @ times.T).T, ends[:-1], axis=1)

    @cached_property
    def _side_by_side(self) -> Counts:
        """One product then serves all systems."""
        if all(isinstance(table, np.ndarray) for table in self.tables):
            return np.hstack(self.tables)
        from scipy import sparse

        return sparse.hstack([sparse.csr_array(table) for table in self.tables], format="csc")


def units_of(
    statistics: Sequence[Statistics], documents: Ints | None, most: int, rng: np.random.Generator
) -> Units:
    """Sum the counts by document and, past `most` units, into `most` random bundles.

    Bundling keeps every item and bounds the work. A sum over random bundles varies just as a sum
    over their items does, and swapping whole bundles is still an exact randomisation test.
    """
    first = statistics[0]
    if first.weights is not None:
        return Units((first.counts,), first.size, first.weights)
    unit = np.arange(first.size) if documents is None else group_codes(documents)[0]
    size = int(unit.max()) + 1
    if size > most:
        unit = (rng.permutation(size) % most)[unit]
    tables = tuple(_summed(counts, unit, min(size, most)) for counts in statistics)
    return Units(tables, size)


def group_codes(values: Any) -> tuple[Ints, list[Any]]:
    """Each value as a number from 0 in order of first appearance, and the distinct values."""
    array = values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    encoded = array.dictionary_encode(null_encoding="encode")
    return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def _summed(statistics: Statistics, unit: Ints, units: int) -> Counts:
    counts = statistics.counts
    if statistics.index is None and isinstance(counts, np.ndarray):
        return np.column_stack([np.bincount(unit, column, units) for column in counts.T])
    from scipy import sparse

    index = np.arange(len(unit)) if statistics.index is None else statistics.index
    members = sparse.coo_array((np.ones(len(unit)), (unit, index)), (units, counts.shape[0]))
    table = members.tocsr() @ counts
    small = sparse.issparse(table) and units * table.shape[1] <= _DENSE_CELLS
    return table.toarray() if small else table
