"""One sentence's probability as a chain of factors, for showing the working."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from .model import LanguageModel
from .ngram import NgramModel
from .sentences import SPECIAL, START, UNKNOWN, without_markers
from .tables import PROBABILITY_TABLE

SMALL = 10**12
"""The largest denominator that is worth showing exactly."""


@dataclass(frozen=True)
class Quotient:
    """A probability as counts: (seen + k) / (out_of + k × vocabulary_size)."""

    seen: float
    out_of: float
    k: float
    vocabulary_size: int

    @property
    def top(self) -> Fraction:
        """The numerator, smoothing included."""
        return _as_typed(self.seen) + _as_typed(self.k)

    @property
    def bottom(self) -> Fraction:
        """The denominator, smoothing included. It is 0 after an unseen context."""
        return _as_typed(self.out_of) + _as_typed(self.k) * self.vocabulary_size


@dataclass(frozen=True)
class Factor:
    """P(word | context), with the counts behind it where it is one count over another."""

    context: tuple[str, ...]
    word: str
    nats: float
    unknown: bool
    quotient: Quotient | None

    @property
    def probability(self) -> float:
        """The factor's value."""
        return math.exp(-self.nats)

    @property
    def ngram(self) -> str:
        """The context and the word."""
        return " ".join([*self.context, self.word])


@dataclass(frozen=True)
class Chain:
    """The factors whose product is a sentence's probability."""

    factors: tuple[Factor, ...]

    @property
    def nats(self) -> float:
        """Minus the natural logarithm of the product, which cannot underflow."""
        return math.fsum(factor.nats for factor in self.factors)

    @property
    def perplexity(self) -> float:
        """The Nth root of the inverse of the product."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.nats / len(self.factors)))

    @property
    def exact(self) -> Fraction | None:
        """The product as a fraction, if every factor is one and the result is short."""
        if self.nats > math.log(SMALL):
            return Fraction(0) if math.isinf(self.nats) else None
        product = Fraction(1)
        for factor in self.factors:
            if factor.quotient is None:
                return None
            product *= factor.quotient.top / factor.quotient.bottom
        return product if product.denominator <= SMALL else None


def chain(model: LanguageModel, line: str) -> Chain:
    """Spell out the probability of one line that has something to score."""
    reading = model.reading
    words = reading.words(without_markers(line)) + reading.closing
    numbers = model.numbers(words)
    steps = model.walk(numbers, np.array([0]))
    quotients: list[Quotient | None] = [None] * len(words)
    if isinstance(model, NgramModel) and not model.is_mixture and model.source != PROBABILITY_TABLE:
        quotients = [
            Quotient(float(seen), float(out_of), model.added, model.vocabulary_size)
            for seen, out_of in zip(*model.observed(steps), strict=True)
        ]
    history = [SPECIAL[START]] * reading.start_marker + words
    factors = []
    for place, nats in enumerate(model.negative_log_likelihood(steps).tolist()):
        end = place + reading.start_marker
        context = tuple(history[max(0, end - model.order + 1) : end])
        unknown = bool(numbers[place] == UNKNOWN)
        factors.append(Factor(context, words[place], nats, unknown, quotients[place]))
    return Chain(tuple(factors))


def _as_typed(value: float) -> Fraction:
    """0.1 as one tenth, not as the nearest binary fraction."""
    return Fraction(repr(float(value)))
