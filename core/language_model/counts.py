"""Counting the n-grams of a training text."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .sentences import SPECIAL, UNKNOWN, NumberedText, blocks
from .trie import Trie, preceding


@dataclass(frozen=True, eq=False)
class Counts:
    """By level, how often each n-gram occurred, and how often each context was followed at all."""

    ngrams: tuple[NDArray[Any], ...]
    contexts: tuple[Floats, ...]


def frequencies(tokens: NumberedText) -> Ints:
    """How often each distinct token occurs."""
    counts = np.zeros(len(tokens.names), np.int64)
    np.add.at(counts, tokens.ids, 1)  # bincount would copy the ids at twice their size.
    return counts


def cut_off(tokens: NumberedText, min_count: int) -> NumberedText:
    """The same text with every word rarer than `min_count` turned into `<unk>`."""
    if min_count <= 1:
        return tokens
    kept = frequencies(tokens) >= min_count
    kept[: len(SPECIAL)] = True
    numbers = np.where(kept, np.cumsum(kept) - 1, UNKNOWN).astype(np.int32)
    return NumberedText(tuple(compress(tokens.names, kept)), numbers[tokens.ids], tokens.offsets)


def count_ngrams(tokens: NumberedText, order: int, start_marker: bool) -> tuple[Trie, Counts]:
    """Count every n-gram up to `order`, one order at a time."""
    trie = Trie.of_words(len(tokens.names))
    ngrams, totals = [frequencies(tokens)], [np.array([float(len(tokens.ids))])]
    shorter = tokens.ids
    for level in range(1, order):
        keys, counts = _tally(_sorted_keys(trie, tokens, shorter, start_marker))
        trie = trie.extended(keys)
        ngrams.append(counts)
        totals.append(sum_by_context(trie, level, counts))
        if level + 1 < order:
            shorter = _numbers(trie, tokens, shorter, start_marker)
    return trie, Counts(tuple(ngrams), tuple(totals))


def sum_by_context(trie: Trie, level: int, values: NDArray[Any]) -> Floats:
    """Add up one value an n-gram, over the n-grams of each context."""
    size = len(trie.keys[level - 1]) if level else 1
    return np.bincount(trie.contexts(level), values, size).astype(np.float64, copy=False)


def _sorted_keys(trie: Trie, tokens: NumberedText, shorter: Ints, start_marker: bool) -> Ints:
    """The key of every occurrence of the next order, in the smallest type that holds them."""
    keys = np.empty(len(tokens.ids), np.min_scalar_type(len(trie.keys[-1]) * trie.width))
    filled = 0
    for span, firsts in blocks(tokens.offsets):
        contexts = preceding(shorter[span], firsts, len(trie.keys), start_marker)
        block = trie.key(contexts, tokens.ids[span])[contexts >= 0]
        keys[filled : filled + len(block)] = block
        filled += len(block)
    keys[:filled].sort()
    return keys[:filled]


def _tally(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    edge = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=edge[1:-1])
    bounds = np.flatnonzero(edge).astype(np.int32)
    return keys[edge[:-1]].astype(np.int64), bounds[1:] - bounds[:-1]


def _numbers(trie: Trie, tokens: NumberedText, shorter: Ints, start_marker: bool) -> Ints:
    """For each token, the number of the longest n-gram that ends with it."""
    level = len(trie.keys) - 1
    numbers = np.empty(len(tokens.ids), np.int32)
    for span, firsts in blocks(tokens.offsets):
        contexts = preceding(shorter[span], firsts, level, start_marker)
        numbers[span] = trie.find(level, contexts, tokens.ids[span])
    return numbers
