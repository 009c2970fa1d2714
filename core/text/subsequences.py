"""Longest common subsequences, for ROUGE-L and ROUGE-Lsum.

ROUGE-Lsum depends on which of several equally long subsequences is taken, so it cannot be left to
a library. The table is kept as bits: in the column for an output token, bit `i` is 0 where
reference token `i` lengthens the subsequence. Walking back from the end takes a match wherever it
meets one and otherwise prefers to drop a reference token, as rouge-score does.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from ..arrays import Bools, Ints
from .ngrams import clipped_matches
from .sequences import Sequences, batch_starts, offsets_of, ranges

_WORD_BITS = 53
"""The longest reference sentence whose column fits the exact part of a float."""
_LONGEST_STEPPED_OUTPUT = 500
_STEPS_AT_ONCE = 500_000


def lcs_lengths(texts: Sequences, outputs: Ints, references: Ints) -> Ints:
    """The length of each pair's longest common subsequence, taking each id as one character."""
    codes = np.insert((texts.ids + 1).astype("<u4"), texts.offsets[1:-1], 0)
    strings = codes.tobytes().decode("utf-32-le", "surrogatepass").split("\0")
    first, second = ([strings[place] for place in side.tolist()] for side in (outputs, references))
    return np.asarray(cpdist(first, second, scorer=LCSseq.similarity, dtype=np.int64))


def lcs_pairs(
    outputs: Iterable[Sequence[Hashable]], reference: Sequence[Hashable]
) -> Iterator[list[tuple[int, int]]]:
    """Each output's subsequence in common with `reference`, as (output, reference) places."""
    places: dict[Hashable, int] = {}
    for place, token in enumerate(reference):
        places[token] = places.get(token, 0) | 1 << place
    everything = (1 << len(reference)) - 1
    for output in outputs:
        column, columns = everything, []
        for token in output:
            if matched := column & places.get(token, 0):
                column = ((column + matched) | (column - matched)) & everything
            columns.append(column)
        pairs, remaining = [], everything
        for step in reversed(range(len(output))):
            equal = places.get(output[step], 0)
            height = ((equal | ~columns[step]) & remaining).bit_length()
            if not height:
                break
            if equal >> (height - 1) & 1:
                height -= 1
                pairs.append((step, height))
            remaining = (1 << height) - 1
        yield pairs[::-1]


def union_lcs_hits(texts: Sequences, line_offsets: Ints, outputs: Ints, references: Ints) -> Ints:
    """Each pair's ROUGE-Lsum hits, where `line_offsets` divides the tokens into sentences.

    A reference token is hit if it is in the subsequence that its sentence shares with any of the
    output's, and no token is credited more often than the output has it.
    """
    sentences = Sequences(texts.ids, line_offsets, texts.vocabulary)
    first = np.searchsorted(line_offsets, texts.offsets)
    counts = np.diff(first)
    reference_sentences = ranges(first[references], counts[references])
    rivals = np.repeat(outputs, counts[references])
    hit = _union(sentences, reference_sentences, first[rivals], counts[rivals])
    hit_ids = texts.ids[ranges(texts.offsets[references], texts.lengths[references])[hit]]
    hit_offsets = offsets_of(hit)[offsets_of(texts.lengths[references])]
    both = Sequences(
        np.concatenate([texts.ids, hit_ids]),
        np.concatenate([texts.offsets, hit_offsets[1:] + len(texts.ids)]),
        texts.vocabulary,
    )
    return clipped_matches(both, [outputs, len(counts) + np.arange(len(outputs))], 1)[:, 0]


def _union(sentences: Sequences, references: Ints, first: Ints, counts: Ints) -> Bools:
    """Which tokens of the reference sentences are hit by their `counts` output sentences."""
    lengths = sentences.lengths[references]
    offsets = offsets_of(lengths)
    hit = np.zeros(offsets[-1], dtype=np.bool_)
    overlong = offsets_of(sentences.lengths > _LONGEST_STEPPED_OUTPUT)
    long = (lengths > _WORD_BITS) | (overlong[first + counts] > overlong[first])
    for row in np.flatnonzero(long):
        outputs = (sentences[first[row] + rank].tolist() for rank in range(counts[row]))
        for pairs in lcs_pairs(outputs, sentences[references[row]].tolist()):
            hit[[offsets[row] + place for _, place in pairs]] = True
    short = np.flatnonzero(~long & (counts > 0))
    steps = (sentences.offsets[first + counts] - sentences.offsets[first])[short]
    for rows in np.split(short, batch_starts(steps, _STEPS_AT_ONCE))[1:]:
        bits = _union_bits(sentences, references[rows], first[rows], counts[rows])
        places = ranges(np.zeros_like(rows), lengths[rows])
        hit[ranges(offsets[rows], lengths[rows])] = np.repeat(bits, lengths[rows]) >> places & 1
    return hit


def _union_bits(sentences: Sequences, references: Ints, first: Ints, counts: Ints) -> Ints:
    """`lcs_pairs` for all pairs of sentences in step. Gives each reference's hits as bits."""
    outputs = ranges(first, counts)
    longest_first = np.argsort(-sentences.lengths[outputs], kind="stable")
    owners = np.repeat(np.arange(len(references)), counts)[longest_first]
    remaining = (1 << sentences.lengths[references][owners]) - 1
    column, steps = remaining.copy(), []
    for equal in _equal_places(sentences, references, owners, outputs[longest_first]):
        column = column[: len(equal)]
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


def _equal_places(
    sentences: Sequences, references: Ints, owners: Ints, outputs: Ints
) -> list[Ints]:
    """For each step along the outputs, longest first: where each one's reference has its token."""
    lengths = sentences.lengths[references]
    keys = np.repeat(np.arange(len(references)) * sentences.vocabulary, lengths)
    keys += sentences.ids[ranges(sentences.offsets[references], lengths)]
    keys, distinct = np.unique(keys, return_inverse=True)
    places = np.zeros(len(keys), dtype=np.int64)
    np.add.at(places, distinct, 1 << ranges(np.zeros_like(lengths), lengths))
    output_lengths = sentences.lengths[outputs]
    active = np.searchsorted(-output_lengths, -np.arange(output_lengths[0]))
    starts, bases = sentences.offsets[outputs], owners * sentences.vocabulary
    steps = []
    for step, count in enumerate(active.tolist()):
        wanted = bases[:count] + sentences.ids[starts[:count] + step]
        found = np.searchsorted(keys[:-1], wanted)
        steps.append(places[found] * (keys[found] == wanted))
    return steps
