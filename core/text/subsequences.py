"""Longest common subsequences for many pairs at once: ROUGE-L and ROUGE-Lsum."""

from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from ..arrays import Bools, Ints, offsets_of, ranges
from .alignment import union_links
from .sequences import Sequences, batch_starts
from .shared_tokens import SharedTokens

_WORD_BITS = 53
"""The longest reference sentence whose column fits the exact part of a float."""
_LONGEST_STEPPED_OUTPUT = 500
_STEPS_AT_ONCE = 500_000
_TABLE_CELLS = 1 << 19


def lcs_lengths(shared: SharedTokens) -> Ints:
    """The length of each pair's longest common subsequence, taking each id as one character.

    Each pair's ids are counted from 1, since RapidFuzz is far quicker on characters of one byte.
    """
    texts = shared.texts
    within_pair = ranges(
        np.ones(shared.pairs, np.int64), np.bincount(shared.owners, None, shared.pairs)
    )
    codes = np.insert(within_pair.astype("<u4").take(texts.ids), texts.offsets[1:-1], 0)
    strings = codes.tobytes().decode("utf-32-le", "surrogatepass").split("\0")
    outputs, references = strings[: shared.pairs], strings[shared.pairs :]
    return np.asarray(cpdist(outputs, references, scorer=LCSseq.similarity, dtype=np.int64))


def union_lcs(texts: Sequences, line_offsets: Ints, outputs: Ints, references: Ints) -> Bools:
    """Which tokens of each pair's reference ROUGE-Lsum hits, before clipping.

    `line_offsets` divides the tokens into sentences. A token is hit if it is in the subsequence
    that its sentence shares with any of the output's. Pairs with long sentences go one by one.
    """
    sentences = Sequences(texts.ids, line_offsets, texts.vocabulary)
    first = np.searchsorted(line_offsets, texts.offsets)
    counts = np.diff(first)

    def has_longer(most: int) -> Bools:
        return np.diff(offsets_of(sentences.lengths > most)[first]) > 0

    def split(text: int) -> list[list[int]]:
        return [sentences[number].tolist() for number in range(first[text], first[text + 1])]

    long = has_longer(_WORD_BITS)[references] | has_longer(_LONGEST_STEPPED_OUTPUT)[outputs]
    offsets = offsets_of(texts.lengths[references])
    hit = np.zeros(offsets[-1], dtype=np.bool_)
    for pair in np.flatnonzero(long):
        links = union_links(split(outputs[pair]), split(references[pair]))
        hit[[offsets[pair] + place for _, place in links]] = True
    short = np.flatnonzero(~long & (counts[outputs] > 0))
    chosen = references[short]
    rivals = np.repeat(outputs[short], counts[chosen])
    hit[ranges(offsets[short], texts.lengths[chosen])] = _stepped_union(
        sentences, ranges(first[chosen], counts[chosen]), first[rivals], counts[rivals]
    )
    return hit


def _stepped_union(sentences: Sequences, references: Ints, first: Ints, counts: Ints) -> Bools:
    """Which tokens of the reference sentences are hit by their `counts` output sentences."""
    steps = sentences.offsets[first + counts] - sentences.offsets[first]
    bits = np.zeros(len(references), dtype=np.int64)
    for rows in np.split(np.arange(len(references)), batch_starts(steps, _STEPS_AT_ONCE))[1:]:
        bits[rows] = _union_bits(sentences, references[rows], first[rows], counts[rows])
    lengths = sentences.lengths[references]
    return (np.repeat(bits, lengths) >> ranges(np.zeros_like(lengths), lengths) & 1).astype(
        np.bool_
    )


def _union_bits(sentences: Sequences, references: Ints, first: Ints, counts: Ints) -> Ints:
    """`Aligner.links` for all pairs of sentences in step. Gives each reference's hits as bits."""
    places = _equal_places(sentences, references, first, counts)
    lengths = sentences.lengths[ranges(first, counts)]
    longest_first = np.argsort(-lengths.astype(np.int16), kind="stable")
    starts, lengths = offsets_of(lengths)[longest_first], lengths[longest_first]
    owners = np.repeat(np.arange(len(references)), counts)[longest_first]
    remaining = (1 << sentences.lengths[references][owners]) - 1
    column, steps = remaining.copy(), []
    for step, unfinished in enumerate(np.searchsorted(-lengths, -np.arange(lengths[0])).tolist()):
        equal, column = places[step:].take(starts[:unfinished]), column[:unfinished]
        matched = column & equal
        column = (column + matched) | (column - matched)
        steps.append((equal, equal | ~column))
    hits = np.zeros_like(remaining)
    for equal, stops in reversed(steps):
        active = slice(len(equal))
        height = np.frexp(stops & remaining[active])[1]
        reach = np.int64(1) << height
        taken = (reach >> 1) & equal
        hits[active] |= taken
        remaining[active] = reach - 1 - taken
    union = np.zeros(len(references), dtype=np.int64)
    np.bitwise_or.at(union, owners, hits)
    return union


def _equal_places(sentences: Sequences, references: Ints, first: Ints, counts: Ints) -> Ints:
    """For each reference, each token of its outputs: where the reference has that token, as bits.

    A few references at a time are written into a table by token id, looked up and wiped.
    """
    rows = max(_TABLE_CELLS // sentences.vocabulary, 1)
    row_starts = np.arange(len(references)) % rows * sentences.vocabulary

    def cells(starts: Ints, lengths: Ints) -> tuple[Ints, list[int]]:
        """The tokens' cells in the table, and where each table's worth of them begins."""
        found = np.repeat(row_starts, lengths)
        found += sentences.ids.take(ranges(starts, lengths))
        return found, [*offsets_of(lengths)[:-1:rows].tolist(), len(found)]

    offsets, lengths = sentences.offsets, sentences.lengths[references]
    written, written_bounds = cells(offsets[references], lengths)
    wanted, wanted_bounds = cells(offsets[first], offsets[first + counts] - offsets[first])
    bits = 1 << ranges(np.zeros_like(lengths), lengths)
    table = np.zeros(rows * sentences.vocabulary, dtype=np.int64)
    places = []
    for part, asked in zip(_slices(written_bounds), _slices(wanted_bounds), strict=True):
        np.add.at(table, written[part], bits[part])
        places.append(table.take(wanted[asked]))
        table[written[part]] = 0
    return np.concatenate(places)


def _slices(bounds: list[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(bounds)]
