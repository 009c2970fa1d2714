"""Back-off models, as ARPA files hold them and KenLM scores them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..findings import InputError
from ..wording import quoted
from .model import LanguageModel
from .sentences import END, START, UNKNOWN, Tokenisation
from .trie import Trie, TrieStep, picked

MISSING_UNKNOWN = -100.0
"""The log10 probability that KenLM gives an unknown word when the model has no `<unk>`."""


@dataclass(frozen=True, eq=False)
class Section:
    """The n-grams of one order: a row of word numbers, a log10 probability and a back-off each."""

    ngrams: Ints
    log_probabilities: Floats
    backoffs: Floats


@dataclass(frozen=True, eq=False, repr=False)
class BackoffModel(LanguageModel):
    """By level, each n-gram's log10 probability (NaN if it is only a context) and back-off."""

    log_probabilities: tuple[Floats, ...]
    backoffs: tuple[Floats, ...]

    @property
    def signature(self) -> str:
        """The settings that decide a score, as `key:value|…`."""
        return f"model:arpa|order:{self.order}|{self.reading.signature}"

    def lists(self, word: int) -> bool:
        """Whether the model has a unigram for a word or marker."""
        return not math.isnan(self.log_probabilities[0][word])

    def reading_as(self, reading: Tokenisation) -> "BackoffModel":
        """This model under other text settings. A marker that it lacks is left off."""
        reading = replace(
            reading,
            start_marker=reading.start_marker and self.lists(START),
            end_marker=reading.end_marker and self.lists(END),
            tokenize="ascii-whitespace" if reading.tokenize == "whitespace" else reading.tokenize,
        )
        return replace(self, reading=reading)

    def negative_log_likelihood(self, steps: list[TrieStep]) -> Floats:
        """The longest listed n-gram's probability, with the back-off of each longer context."""
        unigrams = self.log_probabilities[0][steps[0].ngrams]
        log10 = np.where(np.isnan(unigrams), MISSING_UNKNOWN, unigrams)
        for level, step in enumerate(steps[1:], 1):
            listed = picked(self.log_probabilities[level], step.ngrams, np.nan)
            backed_off = log10 + picked(self.backoffs[level - 1], step.contexts)
            log10 = np.where(np.isnan(listed), backed_off, listed)
        return 0.0 - log10 * math.log(10)

    def distribution(self, history: list[int]) -> Floats:
        """As for any model, but `<s>` is never next, whatever placeholder the file gives it."""
        probabilities = super().distribution(history)
        probabilities[START] = 0.0
        probabilities[UNKNOWN] *= self.lists(UNKNOWN)
        return probabilities


def backoff_model(words: tuple[str, ...], sections: Sequence[Section]) -> BackoffModel:
    """Index an ARPA file's sections, unigrams first. `words` begins with `SPECIAL`.

    Pruning can leave an n-gram without its shorter beginning, so every beginning gets a number.
    """
    trie = Trie.of_words(len(words))
    numbers: list[Ints] = [section.ngrams[:, 0] for section in sections]
    for level in range(1, len(sections)):
        keys = [
            trie.key(beginnings, section.ngrams[:, level])
            for beginnings, section in zip(numbers[level:], sections[level:], strict=True)
        ]
        distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
        trie = trie.extended(distinct)
        numbers[level:] = np.split(places, np.cumsum([len(part) for part in keys[:-1]], dtype=int))
    log_probabilities, backoffs = [], []
    for held, rows, section in zip(trie.keys, numbers, sections, strict=True):
        _check_distinct(words, section, rows)
        log_probabilities.append(_spread(section.log_probabilities, rows, len(held), np.nan))
        backoffs.append(_spread(section.backoffs, rows, len(held), 0.0))
    model = BackoffModel(
        words, trie, len(sections), Tokenisation(), tuple(log_probabilities), tuple(backoffs)
    )
    return model.reading_as(Tokenisation())


def _spread(values: Floats, places: Ints, size: int, elsewhere: float) -> Floats:
    spread = np.full(size, elsewhere)
    spread[places] = values
    return spread


def _check_distinct(words: tuple[str, ...], section: Section, places: Ints) -> None:
    for row in np.flatnonzero(np.bincount(places)[places] > 1)[:1]:
        ngram = quoted(" ".join(words[word] for word in section.ngrams[row]))
        raise InputError(f"The n-gram {ngram} is listed twice. Keep one of the two lines.")
