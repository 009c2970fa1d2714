"""Many sequences of token ids in one flat array, so that no token needs a Python object."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence `i` is `ids[offsets[i]:offsets[i + 1]]`. Every id is below `vocabulary`."""

    ids: Ints
    offsets: Ints
    vocabulary: int

    @property
    def lengths(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    def __getitem__(self, index: int) -> Ints:
        return self.ids[self.offsets[index] : self.offsets[index + 1]]


def offsets_of(lengths: Ints | Bools) -> Ints:
    """Where runs of these lengths begin when laid end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, laid end to end."""
    offsets = offsets_of(lengths)
    places = np.repeat(starts - offsets[:-1], lengths)
    places += np.arange(offsets[-1])
    return places


def batch_starts(sizes: Ints, budget: int) -> Ints:
    """Where to divide items so that each batch, but for its last item, is within the budget."""
    return np.flatnonzero(np.diff(offsets_of(sizes)[:-1] // budget, prepend=-1))
