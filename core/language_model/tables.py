"""Bigram models from a table of counts or of probabilities."""

import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real

import numpy as np

from ..arrays import Floats
from ..findings import Fix, InputError
from ..wording import quoted
from .counts import Counts, sum_by_context
from .ngram import NgramModel
from .sentences import END, SPECIAL, START, Tokenisation, numbered
from .smoothing import Smoothing
from .trie import Trie

Bigrams = Mapping[tuple[str, str], float]
Unigrams = Mapping[str, float]
COUNT_TABLE, PROBABILITY_TABLE = "model:count-table", "model:probability-table"
ROUNDING = 0.02
"""How far past 1 a row of rounded probabilities may add up."""


def count_table_model(
    bigrams: Bigrams,
    unigrams: Unigrams | None,
    reading: Tokenisation,
    smoothing: Smoothing,
    corpus_size: int | None = None,
) -> NgramModel:
    """A model from bigram counts, which may be an excerpt of a larger table.

    A count is divided by the first word's unigram count or, without those, by its row's sum. A
    word's own probability is its count over `corpus_size`, by default the sum of the counts.
    A marker that the table lacks is left off.
    """
    if smoothing.method not in ("none", "add-k"):
        raise InputError(
            f"A table of counts takes add-k smoothing or none; {smoothing.method} needs the "
            "training text itself.",
            [Fix("Use add-k", {"smoothing": "add-k"})],
        )
    words, trie, cells = _laid_out(bigrams, unigrams or {}, reading)
    rows = sum_by_context(trie, 1, cells)
    if unigrams is None:
        own, out_of = np.maximum(rows, np.bincount(trie.words(1), cells, trie.width)), rows
    else:
        out_of = _by_word(words, unigrams, reading)
        _check_rows(words, rows, out_of)
        own = out_of.copy()
    reading = _with_markers_of(bigrams, reading)
    own[START] = 0
    own[END] *= reading.end_marker
    if corpus_size is not None and corpus_size < own.sum():
        raise InputError(
            f"The corpus is said to have {corpus_size:,} words, but the table alone counts "
            f"{own.sum():,.0f}. Give the size of the whole corpus.",
            [Fix("Take the table as the whole corpus", {"corpus_size": None})],
        )
    counts = Counts((own, cells), (np.array([float(corpus_size or own.sum())]), out_of))
    source = f"{COUNT_TABLE}|totals:{'rows' if unigrams is None else 'unigrams'}"
    source += f"|corpus:{corpus_size}" if corpus_size else ""
    return NgramModel(words, trie, 2, reading, counts, smoothing, source)


def probability_table_model(
    bigrams: Bigrams, unigrams: Unigrams | None, reading: Tokenisation
) -> NgramModel:
    """A model from P(word | previous) and, for a first word with no `<s>`, from P(word)."""
    words, trie, cells = _laid_out(bigrams, unigrams or {}, reading)
    rows, own = sum_by_context(trie, 1, cells), _by_word(words, unigrams or {}, reading)
    if rows.max() > 1 + ROUNDING or cells.max() > 1:
        raise InputError(
            f"The probabilities after {quoted(words[rows.argmax()])} add up to {rows.max():g}, "
            "more than 1. A row is the previous word and a column the next.",
            [Fix("Read them as counts", {"table_values": "counts"})],
        )
    own[START] = 0
    if own.max() > 1:
        raise InputError(
            f"The table holds probabilities, but {quoted(words[own.argmax()])} has the unigram "
            f"value {own.max():g}. Give unigram probabilities, from 0 to 1."
        )
    reading = _with_markers_of(bigrams, reading)
    if unigrams is None and not reading.start_marker:
        raise InputError(
            "A table of probabilities must say how likely the first word is. Give it a row for "
            "<s> with the start marker on, or give unigram probabilities."
        )
    counts = Counts((own, cells), (np.ones(1), np.ones(len(words))))
    return NgramModel(words, trie, 2, reading, counts, Smoothing(), PROBABILITY_TABLE)


def _laid_out(
    bigrams: Bigrams, unigrams: Unigrams, reading: Tokenisation
) -> tuple[tuple[str, ...], Trie, Floats]:
    """The table's words, its trie, and its cells in the trie's order."""
    for name, value in (*bigrams.items(), *unigrams.items()):
        if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
            shown = quoted(name if isinstance(name, str) else " ".join(name))
            raise InputError(f"The table gives {shown} the value {value}. Give 0 or more.")
    if not any(bigrams.values()):
        raise InputError("Every cell of the table is 0 or empty. Fill in the bigrams that occur.")
    tokens = numbered([reading.folded(word) for word in row] for row in (*bigrams, unigrams))
    previous, following = tokens.ids[: 2 * len(bigrams)].reshape(-1, 2).T
    trie = Trie.of_words(len(tokens.names))
    keys, places = np.unique(trie.key(previous, following), return_inverse=True)
    cells = np.bincount(places, np.fromiter(bigrams.values(), np.float64))
    return tokens.names, trie.extended(keys), cells.astype(np.float64)


def _by_word(words: tuple[str, ...], unigrams: Unigrams, reading: Tokenisation) -> Floats:
    values = dict.fromkeys(words, 0.0)
    for word, value in unigrams.items():
        values[reading.folded(word)] += value
    return np.fromiter(values.values(), np.float64)


def _check_rows(words: tuple[str, ...], rows: Floats, unigrams: Floats) -> None:
    for number in np.flatnonzero(rows > unigrams * (1 + 1e-9))[:1]:
        word = quoted(words[number])
        if not unigrams[number]:
            raise InputError(f"{word} has a row in the table but no unigram count. Add its count.")
        raise InputError(
            f"The row of {word} adds up to {rows[number]:,.10g}, more than its unigram count of "
            f"{unigrams[number]:,.10g}. Check both; a row is the previous word, a column the next."
        )


def _with_markers_of(bigrams: Bigrams, reading: Tokenisation) -> Tokenisation:
    starts = any(previous == SPECIAL[START] for previous, _ in bigrams)
    ends = any(word == SPECIAL[END] for _, word in bigrams)
    return replace(
        reading,
        start_marker=reading.start_marker and starts,
        end_marker=reading.end_marker and ends,
    )
