"""A corner of a model as a table, for the words of one sentence."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .chain import chain
from .model import LanguageModel
from .ngram import NgramModel
from .tables import PROBABILITY_TABLE
from .trie import TrieStep

MOST_STEPS = 20


@dataclass(frozen=True, eq=False)
class BigramGrid:
    """A row for each context of a sentence, and a column for each of its words.

    `path` holds the (row, column) of each factor in turn. `counts` is None for a model that keeps
    only probabilities.
    """

    contexts: tuple[str, ...]
    words: tuple[str, ...]
    probabilities: Floats
    counts: Floats | None
    path: tuple[tuple[int, int], ...]


def grid(model: LanguageModel, line: str) -> BigramGrid:
    """The cells that a line's first `MOST_STEPS` factors pass through, and their neighbours."""
    factors = chain(model, line).factors[:MOST_STEPS]
    contexts = list(dict.fromkeys(factor.context for factor in factors))
    words = list(dict.fromkeys(factor.word for factor in factors))
    path = tuple((contexts.index(f.context), words.index(f.word)) for f in factors)
    walked = model.walk(model.numbers(factor.word for factor in factors), np.array([0]))
    visits = [[row for row, _ in path].index(row) for row in range(len(contexts))]
    columns = np.tile(model.numbers(words), len(contexts))
    steps = []
    for level, step in enumerate(walked):
        rows = np.repeat(step.contexts[visits], len(words))
        steps.append(TrieStep(rows, model.trie.find(level, rows, columns)))
    shape = (len(contexts), len(words))
    counts = None
    if isinstance(model, NgramModel) and model.source != PROBABILITY_TABLE:
        counts = model.observed(steps)[0].reshape(shape)
    probabilities = np.exp(-model.negative_log_likelihood(steps)).reshape(shape)
    return BigramGrid(tuple(map(" ".join, contexts)), tuple(words), probabilities, counts, path)
