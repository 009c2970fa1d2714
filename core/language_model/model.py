"""What every model that Scoreglass can query has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..findings import Finding
from .sentences import END, START, UNKNOWN, Tokenisation
from .trie import Trie, TrieStep


@dataclass(frozen=True, eq=False, repr=False)
class LanguageModel(ABC):
    """A model of the next word, given the last few.

    Attributes:
        words: The vocabulary, beginning with `<unk>`, `<s>` and `</s>`.
        order: The length of the longest n-gram, the predicted word included.
        reading: How a line becomes tokens.
    """

    words: tuple[str, ...]
    trie: Trie
    order: int
    reading: Tokenisation

    @property
    @abstractmethod
    def signature(self) -> str:
        """The settings that decide a score, as `key:value|…`."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What was assumed in making the model."""
        return ()

    @abstractmethod
    def negative_log_likelihood(self, steps: list[TrieStep]) -> Floats:
        """Minus the natural logarithm of each token's probability."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.signature})"

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def numbers(self, words: Iterable[str]) -> Ints:
        """Each word's place in the vocabulary. Words outside it take `<unk>`'s."""
        return np.fromiter((self._numbers.get(word, UNKNOWN) for word in words), np.int32)

    def walk(self, words: Ints, firsts: Ints) -> list[TrieStep]:
        """Look up the tokens of some lines, which begin at `firsts`."""
        return self.trie.walk(words, firsts, self.order, self.reading.start_marker)

    def distribution(self, history: list[int]) -> Floats:
        """The probability of each word of the vocabulary, in a line that began with `history`."""
        steps = self.trie.fan_out(history, self.order, self.reading.start_marker)
        probabilities = np.exp(-self.negative_log_likelihood(steps))
        probabilities[START] *= self.reading.start_marker
        probabilities[END] *= self.reading.end_marker
        return probabilities
