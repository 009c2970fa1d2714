"""Recipes for the models that Scoreglass can query: training texts, tables and ARPA files."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from core.findings import Finding, Fix, InputError
from core.language_model.model import LanguageModel
from core.language_model.ngram import NgramModel, ngram_model
from core.language_model.scoring import perplexity
from core.language_model.sentences import SPECIAL, START, Tokenisation
from core.language_model.smoothing import Smoothing
from core.language_model.tables import Unigrams, count_table_model, probability_table_model
from core.wording import quoted
from engine.legacy import Run
from inputs.language_models.arpa import read_arpa
from inputs.language_models.bigram_tables import read_bigrams, read_unigrams
from inputs.language_models.texts import Text, read_text
from inputs.source import Source
from tasks.language_models.declarations import READING_KEYS, RIVALS, described
from tasks.language_models.entries import Recipe, Scoring, Settings
from tasks.language_models.inputs import options

_TRAINING = ("order", "smoothing", "k", "vocabulary_size", "discount", "min_count")


def from_training_text(run: Run, source: Source, name: str, text: Text) -> list[Recipe]:
    """The model that the settings describe, and each further one that they ask for."""
    training = read_text(source.name, source.data, options(run, source))

    def build(settings: Settings) -> tuple[LanguageModel, list[Finding]]:
        chosen = {key: settings[key] for key in (*READING_KEYS, *_TRAINING, "repeat_end_marker")}
        weights = _weights(settings) if settings["smoothing"] == "interpolation" else None
        return ngram_model(training.lines, weights=weights, **chosen), []

    score = _scorer(source, build, text)
    recipe = Recipe(name, source.name, "train", score, training.findings, training=training.lines)
    main = described(run.settings)
    rivals = {described(RIVALS[key]): RIVALS[key] for key in run.settings["also"]}
    alone = sum(s.role not in ("text", "unigrams") for s in run.request.sources) == 1
    if not rivals:
        return [replace(recipe, name=main) if alone else recipe]
    prefix = "" if alone else f"{name}: "
    return [replace(recipe, name=prefix + main)] + [
        replace(recipe, name=prefix + label, own={**own, "weights": None})
        for label, own in rivals.items()
        if label != main
    ]


def from_table(run: Run, source: Source, name: str, text: Text) -> list[Recipe]:
    """The model of a table of counts or of probabilities."""
    table = read_bigrams(source.name, source.data, options(run, source))
    unigrams, findings = table.unigrams, table.findings
    for given in run.request.of("unigrams"):
        unigrams, notes = read_unigrams(given.name, given.data, options(run, given))
        findings += notes

    def build(settings: Settings) -> tuple[LanguageModel, list[Finding]]:
        guess = "probabilities" if table.holds_probabilities else "counts"
        if (settings["table_values"] or guess) == "probabilities":
            if settings["smoothing"] != "none":
                raise InputError(
                    "The table holds probabilities, and smoothing needs counts.",
                    [Fix("Use no smoothing", {"smoothing": "none"})],
                )
            shares, total = _as_shares(unigrams, settings["corpus_size"])
            given = probability_table_model(table.bigrams, shares, _reading(settings))
            guessed = total and not (given.reading.start_marker or settings["corpus_size"])
            corpus = [f"the corpus is taken to have {total:,.0f} words"] if guessed else []
            return given, list(_assumed(source.name, corpus))
        smoothing = Smoothing(settings["smoothing"], settings["k"], settings["vocabulary_size"])
        model = count_table_model(
            table.bigrams, unigrams, _reading(settings), smoothing, settings["corpus_size"]
        )
        return model, list(_assumed_totals(source.name, model, unigrams is not None, settings))

    return [Recipe(name, source.name, "counts", _scorer(source, build, text), findings)]


def from_arpa(run: Run, source: Source, name: str, text: Text) -> list[Recipe]:
    """The model of an ARPA file."""
    model, findings = read_arpa(source.name, source.data, encoding=run.settings["encoding"])
    score = _scorer(source, lambda settings: (model.reading_as(_reading(settings)), []), text)
    return [Recipe(name, source.name, "arpa", score, findings)]


def _scorer(
    source: Source, build: Callable[[Settings], tuple[LanguageModel, list[Finding]]], text: Text
) -> Callable[[Settings], Scoring]:
    def score(settings: Settings) -> Scoring:
        with _naming(source.name):
            model, findings = build(settings)
        with _naming(text.name):
            result = perplexity(model, text.lines)
        missing = _missing_markers(source.name, model, settings)
        return Scoring(result, model, (*findings, *missing))

    return score


@contextmanager
def _naming(file: str) -> Iterator[None]:
    """The library knows no files, so their names are put before its messages here."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}", error.fixes) from None


def _reading(settings: Settings) -> Tokenisation:
    return Tokenisation(**{key: settings[key] for key in READING_KEYS})


def _weights(settings: Settings) -> list[float] | None:
    typed = settings["weights"]
    try:
        return [float(weight) for weight in re.split(r"[\s,;]+", typed.strip())] if typed else None
    except ValueError:
        raise InputError(
            f"The interpolation weights {quoted(typed)} are not numbers. Write them as 0.7,0.29."
        ) from None


def _missing_markers(file: str, model: LanguageModel, settings: Settings) -> Iterator[Finding]:
    if settings["start_marker"] and not model.reading.start_marker:
        message = f"{file} has no <s>, so a line's first word takes its unigram probability."
        yield Finding("no_start_marker", "notice", message, file)
    if settings["end_marker"] and not model.reading.end_marker:
        message = f"{file} has no </s>, so the end of a line is neither predicted nor counted in N."
        yield Finding("no_end_marker", "notice", message, file)


def _as_shares(unigrams: Unigrams | None, corpus_size: int | None) -> tuple[Unigrams | None, float]:
    """Unigram counts as probabilities, and their total. Probabilities stay, with a total of 0."""
    if not unigrams or max(unigrams.values()) <= 1:
        return unigrams, 0
    counts = {word: count for word, count in unigrams.items() if word != SPECIAL[START]}
    total = corpus_size or sum(counts.values()) or 1
    return {word: count / total for word, count in counts.items()}, total


def _assumed_totals(
    file: str, model: NgramModel, has_unigrams: bool, settings: Settings
) -> Iterator[Finding]:
    assumptions = []
    if not has_unigrams:
        assumptions.append("each count is divided by its row's sum, for want of unigram counts")
    if not model.reading.start_marker and not settings["corpus_size"]:
        assumptions.append(f"the corpus is taken to have {model.counts.contexts[0][0]:,.0f} words")
    if model.added and not settings["vocabulary_size"]:
        assumptions.append(f"the vocabulary size V is taken to be {model.vocabulary_size:,}")
    return _assumed(file, assumptions)


def _assumed(file: str, assumptions: list[str]) -> Iterator[Finding]:
    if assumptions:
        message = (
            f"{file}: {', and '.join(assumptions)}. That is right for a whole table. For an "
            "excerpt of a larger one, give the true figures."
        )
        yield Finding("assumed_totals", "notice", message, file)
