"""Train the small models behind the prediction and training-curve examples, and write their files.

Run `python -m examples.train`. It is seeded, so it writes the same files each time.
"""

import csv
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from core.arrays import Floats, Ints
from examples.models import descend, mean_loss, next_word_tables, predict, word_features
from examples.templates import (
    SPAM,
    SPAM_SHARES,
    TOPIC_SHARES,
    TOPICS,
    Message,
    Templates,
    messages,
    sentence,
)

Columns = Mapping[str, Sequence[object]]

_TEST_ROWS = 400
_LOG_EVERY = 20


def classifiers(templates: Templates, shares: Sequence[float], small: int, seed: int) -> Columns:
    """Two models' answers on one test set. One learns from `small` rows, the other from 3,000."""
    rng = np.random.default_rng(seed)
    classes = list(templates)
    test = messages(rng, templates, shares, _TEST_ROWS)
    columns: dict[str, Sequence[object]] = {
        "id": range(1, len(test) + 1),
        "text": [message.text for message in test],
        "label": [classes[message.label] for message in test],
        "channel": [message.channel for message in test],
    }
    for name, rows, pairs, steps in (("small", small, False, 300), ("large", 3000, True, 1000)):
        features, labels = _encoded(messages(rng, templates, shares, rows), test, pairs)
        weights, _ = deque(descend(rng, features[:rows], labels[:rows], 0.5, steps), maxlen=1)[0]
        predicted = predict(features[rows:], weights)
        columns[f"{name}_pred"] = [classes[best] for best in predicted.argmax(axis=1)]
        for column in [1] if len(classes) == 2 else range(len(classes)):
            columns[f"{name}_prob_{classes[column]}"] = [f"{p:.6f}" for p in predicted[:, column]]
    return columns


def seeded_runs(seed: int) -> Columns:
    """Three methods, each trained with three seeds, on one test set for each channel."""
    data = np.random.default_rng(seed)
    classes, pool = list(TOPICS), messages(data, TOPICS, TOPIC_SHARES, 1000)
    drawn = messages(data, TOPICS, TOPIC_SHARES, 1500)
    test = [
        m for own in ("email", "chat", "sms") for m in [m for m in drawn if m.channel == own][:300]
    ]
    methods = {"small": (150, False), "medium": (600, False), "large": (1000, True)}
    rows: list[Sequence[object]] = []
    for run in (1, 2, 3):
        rng, answers = np.random.default_rng(run), []
        for size, pairs in methods.values():
            features, labels = _encoded(
                [pool[at] for at in rng.permutation(len(pool))[:size]], test, pairs
            )
            weights, _ = deque(descend(rng, features[:size], labels[:size], 0.5, 400), maxlen=1)[0]
            answers.append([classes[at] for at in predict(features[size:], weights).argmax(axis=1)])
        rows += [
            (message.channel, run, message.text, classes[message.label], *own)
            for message, *own in zip(test, *answers, strict=True)
        ]
    names = ("test_set", "seed", "text", "label", *(f"{name}_pred" for name in methods))
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def next_words(seed: int) -> Columns:
    """The probability that two models gave each next word of 60 sentences, padded to one length."""
    rng = np.random.default_rng(seed)
    templates = [template for group in TOPICS.values() for template in group]
    sentences = [[*sentence(rng, templates), "</s>"] for _ in range(260)]
    words = ["<s>", *sorted({word for words in sentences for word in words})]
    coded = [[words.index(word) for word in sentence] for sentence in sentences]
    unigram, bigram = next_word_tables(coded[60:], len(words))
    length = max(map(len, coded[:60]))
    rows: list[Sequence[object]] = []
    for number, ids in enumerate(coded[:60], 1):
        for at, (before, word) in enumerate(zip([0, *ids], ids, strict=False), 1):
            given = (f"{unigram[word]:.6f}", f"{bigram[before, word]:.6f}")
            rows.append((number, at, words[word], *given))
        rows += [(number, at, "<pad>", "", "") for at in range(len(ids) + 1, length + 1)]
    names = ("sequence_id", "position", "target", "unigram_prob", "bigram_prob")
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def training_log(rows: int, rate: float, steps: int, seed: int, scored: bool = False) -> Columns:
    """One run's losses on the topics. The seed decides the order of the batches, not the data."""
    data = np.random.default_rng(0)
    held_out = messages(data, TOPICS, TOPIC_SHARES, _TEST_ROWS)
    features, labels = _encoded(messages(data, TOPICS, TOPIC_SHARES, rows), held_out, pairs=True)
    run = descend(np.random.default_rng(seed), features[:rows], labels[:rows], rate, steps)
    batches, log = [], []
    for step, (weights, loss) in enumerate(run, 1):
        batches.append(loss)
        if step % _LOG_EVERY == 0:
            predicted = predict(features[rows:], weights)
            validation = mean_loss(predicted, labels[rows:])
            accuracy = np.mean(predicted.argmax(axis=1) == labels[rows:])
            figures = (np.mean(batches[-_LOG_EVERY:]), validation, accuracy)
            log.append((step, *(f"{figure:.4f}" for figure in figures)))
    names = ["step", "train_loss", "val_loss"] + ["val_accuracy"] * scored
    return dict(zip(names, zip(*log, strict=True), strict=False))


def _encoded(training: list[Message], test: list[Message], pairs: bool) -> tuple[Floats, Ints]:
    both = training + test
    features = word_features([message.text for message in both], len(training), pairs)
    return features, np.array([message.label for message in both])


def write_examples(folder: Path) -> None:
    """Train every model and write its file under `folder`."""
    files = {
        "classification/spam.csv": classifiers(SPAM, SPAM_SHARES, small=80, seed=1),
        "classification/topics.csv": classifiers(TOPICS, TOPIC_SHARES, small=200, seed=2),
        "classification/channels.csv": seeded_runs(seed=4),
        "cross_entropy/next_word.csv": next_words(seed=3),
        "curves/overfit.csv": training_log(rows=400, rate=1.5, steps=3000, seed=1),
        "curves/classifier.csv": training_log(rows=600, rate=4, steps=1200, seed=3, scored=True),
        "curves/improving.csv": training_log(rows=3000, rate=0.02, steps=1000, seed=1),
    }
    for seed in (1, 2, 3):
        files[f"curves/run-seed{seed}.csv"] = training_log(3000, rate=0.5, steps=1600, seed=seed)
    for name, columns in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            table = [list(columns), *zip(*columns.values(), strict=True)]
            csv.writer(file, lineterminator="\n").writerows(table)


if __name__ == "__main__":
    write_examples(Path(__file__).parent)
