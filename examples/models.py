"""The small models that `train.py` fits: softmax regression and counted word pairs."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Floats, Ints, ratio

_BATCH = 16


def word_features(texts: Sequence[str], training: int, pairs: bool) -> Floats:
    """Which words (and word pairs) of the first `training` texts each text holds, and a bias."""
    held = []
    for text in texts:
        words = text.split()
        held.append([*words, *(map("{} {}".format, words, words[1:]) if pairs else ()), ""])
    known = sorted({feature for features in held[:training] for feature in features})
    columns = {feature: column for column, feature in enumerate(known)}
    table = np.zeros((len(texts), len(columns)))
    for row, features in enumerate(held):
        table[row, [columns[feature] for feature in features if feature in columns]] = 1
    return table


def predict(features: Floats, weights: Floats) -> Floats:
    """Each row's probability for each class."""
    logits = features @ weights
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return ratio(odds, odds.sum(axis=1, keepdims=True))


def descend(
    rng: np.random.Generator, features: Floats, labels: Ints, rate: float, steps: int
) -> Iterator[tuple[Floats, float]]:
    """Softmax regression by stochastic gradient descent: each step's weights and batch loss."""
    one_hot = np.eye(labels.max() + 1)
    weights = np.zeros((features.shape[1], len(one_hot)))
    for _ in range(steps):
        batch = rng.integers(len(labels), size=_BATCH)
        predicted = predict(features[batch], weights)
        error = predicted - one_hot[labels[batch]]
        weights = weights - rate * features[batch].T @ error / _BATCH
        yield weights, mean_loss(predicted, labels[batch])


def mean_loss(predicted: Floats, labels: Ints) -> float:
    """Cross-entropy in nats."""
    return float(-np.log(predicted[np.arange(len(labels)), labels]).mean())


def next_word_tables(sentences: Sequence[Sequence[int]], size: int) -> tuple[Floats, Floats]:
    """A unigram model, and a bigram model mixed with it. Word 0 starts a sentence."""
    pairs = np.zeros((size, size))
    for words in sentences:
        np.add.at(pairs, ([0, *words[:-1]], words), 1)
    unigram = (pairs.sum(axis=0) + 1) / (pairs.sum() + size)
    return unigram, (pairs + unigram) / (pairs.sum(axis=1, keepdims=True) + 1)
