"""The tokens that an output and its reference both have, for many pairs at once.

No other token can be in a shared n-gram or a common subsequence, and most of a summary's tokens
are not shared. Finding these takes no sort, and leaves ROUGE little to count.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Ints, offsets_of, ranges
from .numbering import number_keys
from .sequences import Sequences

_TABLE_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class SharedTokens:
    """Every pair's shared tokens: first those in the outputs, then those in the references.

    Attributes:
        texts: A sequence for each output, then one for each reference. Each pair has a run of ids
            of its own.
        places: Where they stand among all tokens, counted from the first reference's first.
        owners: Each id's pair.
    """

    texts: Sequences
    places: Ints
    owners: Ints

    @property
    def pairs(self) -> int:
        """The number of pairs."""
        return len(self.texts.offsets) // 2

    def clipped_matches(self, max_order: int) -> Ints:
        """How many n-grams each pair shares, shaped (orders, pairs)."""
        ids, vocabulary = self.texts.ids, self.texts.vocabulary
        has_next = np.append(np.diff(self.places) == 1, False)
        has_next[self.texts.offsets - 1] = False
        # The n-grams of one order: where each ends, its number, and each number's pair.
        ends, ngrams, owners = np.arange(len(ids)), ids, self.owners
        matches = np.empty((max_order, self.pairs), dtype=np.int64)
        for order in range(max_order):
            if order:
                longer = np.flatnonzero(has_next.take(ends))
                ends = ends.take(longer) + 1
                keys = ngrams.take(longer).astype(np.int64) * vocabulary + ids.take(ends)
                ngrams, distinct = number_keys(keys)
                owners = self.owners.take(distinct % vocabulary)
            middle = np.searchsorted(ends, self.texts.offsets[self.pairs])
            matches[order] = self._in_both(ngrams[:middle], ngrams[middle:], owners)
        return matches

    def clipped_hits(self, hit: Bools) -> Ints:
        """How many of each reference's tokens are `hit`, none more often than the output has it."""
        ids, middle = self.texts.ids, self.texts.offsets[self.pairs]
        return self._in_both(ids[:middle], ids[middle:][hit[self.places[middle:]]], self.owners)

    def _in_both(self, in_outputs: Ints, in_references: Ints, owners: Ints) -> Ints:
        """For each pair, the sum over its numbers of the lesser of their two counts."""
        counts = (np.bincount(side, minlength=len(owners)) for side in (in_outputs, in_references))
        return np.bincount(owners, np.minimum(*counts), self.pairs).astype(np.int64)


def find_shared_tokens(texts: Sequences, outputs: Ints, references: Ints) -> SharedTokens:
    """The shared tokens of each pair, whose output and reference are given as places in `texts`."""
    chosen = np.concatenate([outputs, references])
    lengths = texts.lengths[chosen]
    laid_out = texts.ids.take(ranges(texts.offsets[chosen], lengths))
    offsets = offsets_of(lengths)
    twins = _twins_in_reference(Sequences(laid_out, offsets, texts.vocabulary))
    middle = offsets[len(outputs)]
    is_shared = np.zeros(len(twins), dtype=np.bool_)
    is_shared[twins[:middle]] = True
    is_shared[:middle] = False
    places, shared = np.flatnonzero(is_shared.take(twins)), np.flatnonzero(is_shared)
    numbers = np.empty(len(twins), dtype=np.int64)
    numbers[shared] = np.arange(len(shared))
    kept = Sequences(numbers.take(twins.take(places)), places.searchsorted(offsets), len(shared))
    ids_a_pair = np.diff(shared.searchsorted(offsets[len(outputs) :]))
    return SharedTokens(kept, places - middle, np.repeat(np.arange(len(outputs)), ids_a_pair))


def _twins_in_reference(texts: Sequences) -> Ints:
    """For each token, the place of one copy of it in its pair's reference, or else 0.

    `texts` holds the outputs, then their references. A few references at a time are written into
    a table by token id, looked up and wiped.
    """
    pairs = len(texts.offsets) // 2
    rows = min(max(_TABLE_CELLS // max(texts.vocabulary, 1), 1), pairs)
    cells = np.repeat(np.tile(np.arange(pairs) % rows * texts.vocabulary, 2), texts.lengths)
    cells += texts.ids
    table = np.zeros(rows * texts.vocabulary, dtype=np.int32)
    twins = np.empty(len(cells), dtype=np.int64)
    firsts = np.append(np.arange(0, pairs, rows), pairs)
    in_outputs, in_references = (
        [slice(*bounds) for bounds in pairwise(texts.offsets[side].tolist())]
        for side in (firsts, pairs + firsts)
    )
    for output, reference in zip(in_outputs, in_references, strict=True):
        table[cells[reference]] = np.arange(reference.start, reference.stop, dtype=np.int32)
        twins[output], twins[reference] = table.take(cells[output]), table.take(cells[reference])
        table[cells[reference]] = 0
    return twins
