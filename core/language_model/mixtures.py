"""The smoothing methods that mix each order with the one below: interpolation and Kneser-Ney.

Both come to P(word | context) = own(n-gram) + left(context) × P(word | shorter context), ending
in an even spread over the vocabulary. A context that was never seen leaves everything.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..arrays import Floats, Ints, ratio
from .counts import Counts, sum_by_context
from .sentences import START
from .trie import Trie, TrieStep, picked

Discounts: TypeAlias = tuple[float, float, float]
"""What is taken off a count of one, of two, and of three or more."""

FALLBACK_DISCOUNTS: Discounts = (0.5, 1.0, 1.5)
"""KenLM's `--discount_fallback`."""


@dataclass(frozen=True, eq=False)
class Layer:
    """One order of a mixture: `own` has a value an n-gram, and `left` a value a context."""

    own: Floats
    left: Floats


def mixed(layers: Sequence[Layer], steps: list[TrieStep], choices: int) -> Floats:
    """Each token's probability, where `choices` words share the even spread."""
    probabilities: Floats = (steps[0].ngrams != START) / choices
    for layer, step in zip(layers, steps, strict=True):
        left = picked(layer.left, step.contexts, 1.0)
        probabilities = picked(layer.own, step.ngrams) + left * probabilities
    return probabilities


def interpolation_layers(trie: Trie, counts: Counts, weights: Sequence[float]) -> list[Layer]:
    """Fixed weights, highest order first. What they leave of 1 goes to the even spread.

    The weight of an order whose context is unseen is shared among the rest in proportion.
    """
    layers, so_far = [], max(0.0, 1.0 - sum(weights))
    for level, weight in enumerate(reversed(weights)):
        so_far += weight
        share, totals = weight / so_far if so_far else 1.0, counts.contexts[level]
        own = share * counts.ngrams[level] / totals[trie.contexts(level)]
        layers.append(Layer(own, np.where(totals > 0, 1.0 - share, 1.0)))
    return layers


def kneser_ney_layer(trie: Trie, level: int, adjusted: Ints, discounts: Discounts) -> Layer:
    """One order of interpolated Kneser-Ney."""
    taken = np.array([0.0, *discounts])[np.minimum(adjusted, len(discounts))]
    totals = sum_by_context(trie, level, adjusted)
    own = ratio(adjusted - taken, totals[trie.contexts(level)])
    return Layer(own, ratio(sum_by_context(trie, level, taken), totals, 1.0))


def adjusted_counts(trie: Trie, counts: Counts, order: int) -> list[Ints]:
    """Kneser-Ney's counts: below the highest order, how many different words came before.

    Nothing can come before `<s>`, so an n-gram that begins with it keeps its plain count. With
    no start marker, the beginning of a line counts as one more word that came before.
    """
    adjusted, first_words, suffixes = [], trie.words(0), trie.contexts(0)
    for level in range(order - 1):
        plain, longer = counts.ngrams[level], level + 1
        prefixes, last_words = trie.contexts(longer), trie.words(longer)
        suffixes = trie.find(level, suffixes[prefixes], last_words)
        before = np.bincount(suffixes, minlength=len(plain))
        opens_a_line = np.bincount(suffixes, counts.ngrams[longer], len(plain)) < plain
        adjusted.append(np.where(first_words == START, plain, before + opens_a_line))
        first_words = first_words[prefixes]
    return [*adjusted, counts.ngrams[order - 1]]


def estimated_discounts(adjusted: Ints) -> Discounts | None:
    """Chen and Goodman's three discounts as KenLM finds them, or None if the text is too small."""
    once, twice, thrice, four_times = (int(np.sum(adjusted == times)) for times in (1, 2, 3, 4))
    if not (once and twice and thrice):
        return None
    y = once / (once + 2 * twice)
    discounts = (
        1 - 2 * y * twice / once,
        2 - 3 * y * thrice / twice,
        3 - 4 * y * four_times / thrice,
    )
    return discounts if min(discounts) > 0 else None
