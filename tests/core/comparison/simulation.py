"""How often a verdict is wrong.

Each family has a large generated population that two equally good systems have worked on. A trial
draws a test set from it and compares the two. Any winner is then a false one, and the population's
score is the true score that an interval should cover. In a document, each system has good and bad
days, so its items are not independent.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from core import bleu, chrf, classification, compare, cross_entropy, perplexity_from_logprobs, rouge
from core.arrays import Floats, Ints
from core.statistics import Scored, Statistics

_DOCUMENTS, _DOCUMENT_SIZE = 1_500, 20
_SIZE = _DOCUMENTS * _DOCUMENT_SIZE

System: TypeAlias = Callable[[Ints], Statistics]
"""One system's statistics on some items of the population."""


@dataclass(frozen=True)
class Rates:
    """Shares of the trials: a winner named; the true score covered; covered or warned about."""

    false_winners: float
    covered: float
    covered_or_warned: float


def _skill(rng: np.random.Generator) -> Floats:
    """A system's chance of getting a piece of each item right. Its mean is the same for all."""
    return np.repeat(rng.permutation(np.linspace(0.45, 0.95, _DOCUMENTS)), _DOCUMENT_SIZE)


def _text(metric: Callable[[list[str], list[str]], Scored], rng: np.random.Generator) -> System:
    shared = np.random.default_rng(0)
    lengths, words = shared.integers(4, 25, _SIZE), shared.integers(500, size=(_SIZE, 25))
    kept = rng.random(words.shape) < _skill(rng)[:, None]
    own = np.where(kept, words, rng.integers(500, size=words.shape))

    def lines(table: Ints, sizes: Ints) -> list[str]:
        return [" ".join(map(str, row[:n])) for row, n in zip(table.tolist(), sizes, strict=True)]

    outputs = lines(own, lengths + rng.integers(-2, 2, _SIZE))
    return metric(outputs, lines(words, lengths)).statistics().take


def _labels(metric: str, classes: int, rng: np.random.Generator) -> System:
    shares = 1 / np.arange(1, classes + 1)
    shares /= shares.sum()
    true = np.random.default_rng(0).choice(classes, _SIZE, p=shares)
    predicted = np.where(
        rng.random(_SIZE) < _skill(rng), true, rng.choice(classes, _SIZE, p=shares)
    )
    return lambda items: classification(true[items], predicted[items]).statistics(metric)


def _language(rng: np.random.Generator) -> System:
    lengths = np.random.default_rng(0).integers(3, 30, _SIZE)
    lines = [-rng.gamma(2, 3 - s, n) for n, s in zip(lengths, _skill(rng), strict=True)]
    return perplexity_from_logprobs(lines).statistics().take


def _loss(rng: np.random.Generator) -> System:
    true = np.random.default_rng(0).integers(2, size=_SIZE)
    logits = rng.normal((2 * true - 1) * 2 * _skill(rng), 1.5)
    return cross_entropy(true, 1 / (1 + np.exp(-logits))).statistics().take


FAMILIES: dict[str, Callable[[np.random.Generator], System]] = {
    "BLEU": partial(_text, bleu),
    "chrF": partial(_text, chrf),
    "ROUGE": partial(_text, rouge),
    "perplexity": _language,
    "accuracy": partial(_labels, "accuracy", 5),
    "macro-F1, 5 classes": partial(_labels, "macro_f1", 5),
    "macro-F1, 100 skewed classes": partial(_labels, "macro_f1", 100),
    "cross-entropy": _loss,
}
DESIGNS = {"20 items": (20, 1), "500 items": (500, 1), "25 documents of 20": (25, _DOCUMENT_SIZE)}


@cache
def _systems(family: str) -> tuple[System, System]:
    return FAMILIES[family](np.random.default_rng(1)), FAMILIES[family](np.random.default_rng(2))


def simulate(family: str, design: str, trials: int = 1_000) -> Rates:
    """Compare the two equally good systems on `trials` test sets."""
    (first, second), (units, size) = _systems(family), DESIGNS[design]
    truth, rng = first(np.arange(_SIZE)).score, np.random.default_rng(3)
    documents = np.repeat(np.arange(units), size) if size > 1 else None
    tally = np.zeros(3)
    for trial in range(trials):
        items = (rng.integers(_SIZE // size, size=(units, 1)) * size + np.arange(size)).ravel()
        found = compare({"a": first(items), "b": second(items)}, documents=documents, seed=trial)
        interval = next(standing.interval for standing in found.standings if standing.name == "a")
        covered = interval is not None and interval[0] <= truth <= interval[1]
        tally += (found.winner is not None, covered, covered or bool(found.cautions))
    return Rates(*(tally / trials).tolist())
