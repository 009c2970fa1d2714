"""Perplexity of one text under any number of models."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.findings import Finding, Fix, InputError
from core.language_model.averages import line_averages
from core.language_model.ngram import NgramModel
from core.language_model.result import (
    BITS_PER_BYTE,
    KNOWN_PERPLEXITY,
    UNKNOWN_RATE,
    WORD_PERPLEXITY,
)
from core.metric import Metric
from core.surprise import CROSS_ENTROPY, PERPLEXITY
from core.wording import distinct_names, listed
from engine.legacy import Run, old_task
from engine.outcome import Outcome, System
from inputs.arrow import text_array
from inputs.language_models.columns import ROLES
from inputs.language_models.texts import Text, read_text
from inputs.source import system_names
from inputs.test_set import Items
from tasks.language_models import models
from tasks.language_models.checks import model_findings, other_text, text_findings
from tasks.language_models.conventions import conventions
from tasks.language_models.declarations import SETTINGS, SLOTS, idle_settings
from tasks.language_models.entries import Entries, Entry, Recipe
from tasks.language_models.fairness import fairness
from tasks.language_models.inputs import options, place
from tasks.language_models.logprobs import BASES, from_logprobs
from tasks.language_models.presets import EXAMPLES, FORMS
from tasks.language_models.working import working

_MODELS = {
    "train": models.from_training_text,
    "counts": models.from_table,
    "arpa": models.from_arpa,
}


def score(run: Run) -> Outcome[Entries]:
    """Read every model, score the text with each, and check that the scores compare."""
    text = next((read_text(s.name, s.data, options(run, s)) for s in run.request.of("text")), None)
    recipes, entries = list(_recipes(run, text)), {}
    for name, recipe in zip(
        distinct_names(recipe.name for recipe in recipes), recipes, strict=True
    ):
        entries[name] = Entry.scored(recipe, run.settings)
        run.progress(len(entries) / len(recipes))
    fair = fairness(entries)
    idle = idle_settings({recipe.slot for recipe in recipes}, run.settings)
    findings = (
        *fair.findings,
        *_findings(run, entries, text),
        *_ignored(run, [s.key for s in idle]),
    )
    return Outcome(
        tuple(_system(name, entries, fair.metric) for name in entries),
        _metrics(entries, fair.metric or PERPLEXITY),
        entries,
        tuple({finding.message: finding for finding in findings}.values()),
        _items(entries, text) if fair.metric else None,
        None if fair.metric else "These perplexities cannot be compared, so there is no verdict.",
        {"log_base": BASES} | {setting.key: () for setting in idle},
    )


def _recipes(run: Run, text: Text | None) -> Iterator[Recipe]:
    sources = [source for source in run.request.sources if source.role not in ("text", "unigrams")]
    if run.request.of("unigrams") and not run.request.of("counts"):
        raise InputError("Unigram counts go with a table of bigram counts. Add that table.")
    if not sources:
        raise InputError(
            "There is no model to score the text with. Add a training text, bigram counts, an "
            "ARPA file or log-probabilities."
        )
    for source, name in zip(sources, system_names(sources), strict=True):
        if source.role == "logprobs":
            yield from from_logprobs(run, source, name, text)
        elif text is None:
            raise InputError(
                f"There is no text for {source.name} to score. Add one. In a command, it goes "
                "before the models."
            )
        else:
            yield from _MODELS[source.role](run, source, name, text)


def _findings(run: Run, entries: Entries, text: Text | None) -> Iterator[Finding]:
    if text is not None:
        yield from text.findings
    for name, entry in entries.items():
        yield from model_findings(entry, _called(name, entries))
        yield from (*entry.recipe.findings, *entry.scoring.findings)
        for finding in entry.model.findings if entry.model else ():
            yield replace(finding, message=f"{name}: {finding.message}")
        if text is not None and entry.model is None:
            yield from other_text(entry, text)
        elif text is not None and not entry.recipe.own:
            yield from text_findings(text.name, text.lines, run.settings)
            yield from text_findings(entry.recipe.file, entry.recipe.training, run.settings)


def _ignored(run: Run, idle: Sequence[str]) -> Iterator[Finding]:
    """A setting that was given and does nothing usually means that another was forgotten."""
    unused = [s for s in SETTINGS if s.key in idle and s.key in run.request.settings]
    if unused:
        message = (
            f"With this kind of model and smoothing, {listed(repr(s.label) for s in unused)} "
            f"{'has' if len(unused) == 1 else 'have'} no effect."
        )
        wants_add_k = {s.key for s in unused} & {"k", "vocabulary_size"} and "smoothing" not in idle
        fixes = (Fix("Use add-k smoothing", {"smoothing": "add-k"}),) if wants_add_k else ()
        yield Finding("unused_setting", "notice", message, fixes=fixes)


def _system(name: str, entries: Entries, deciding: Metric | None) -> System:
    entry = entries[name]
    result, model = entry.result, entry.model
    statistics = result.all_statistics | line_averages(result)
    # Where models do not compare, their scores are plain facts, which nothing ranks or tests.
    ranked = {key: s for key, s in statistics.items() if deciding and s.metric is not UNKNOWN_RATE}
    extra = {"scored_tokens": result.scored_tokens}
    if model is not None:
        extra["unknown_words"] = result.unknown_words
    if isinstance(model, NgramModel):
        extra["vocabulary_size"] = model.vocabulary_size
    facts = {key: counts.score for key, counts in statistics.items() if key not in ranked}
    meaning = _meaning(_called(name, entries), entry) if deciding else ""
    return System(name, result.signature, meaning, ranked, facts, extra=extra)


def _called(name: str, entries: Entries) -> str:
    return name if len(entries) > 1 else "the model"


def _meaning(subject: str, entry: Entry) -> str:
    value = entry.result.score
    if np.isinf(entry.result.nats).any():
        return f"Perplexity ∞: {subject} holds this text to be impossible."
    if math.isinf(value):
        return f"Perplexity ∞: {subject} finds this text too unlikely to put a number on."
    unit = "word" if entry.model and entry.settings["tokenize"] != "char" else "token"
    choices = PERPLEXITY.show(value)
    return (
        f"Perplexity {choices}: at each {unit}, {subject} is on average as unsure as if it had to "
        f"pick among {choices} equally likely {unit}s."
    )


def _metrics(entries: Entries, deciding: Metric) -> tuple[Metric, ...]:
    results = [entry.result for entry in entries.values()]
    metrics = [deciding, PERPLEXITY]
    if any(result.unknown is not None for result in results):
        metrics += [UNKNOWN_RATE] + [KNOWN_PERPLEXITY] * any(r.unknown_words for r in results)
    if deciding is BITS_PER_BYTE or any(result.unknown is None for result in results):
        has_text = all(BITS_PER_BYTE.name in result.all_statistics for result in results)
        metrics += [BITS_PER_BYTE, WORD_PERPLEXITY] if has_text else [CROSS_ENTROPY]
    return tuple(dict.fromkeys(metrics))


def _items(entries: Entries, text: Text | None) -> Items:
    result = next(iter(entries.values())).result
    lines, count = result.lines, len(result.offsets) - 1
    if lines is None:
        return Items("line", count, lengths=np.diff(result.offsets))
    columns = {"Text": text_array(lines)}
    lengths = np.array([len(line.split()) for line in lines])
    if text is None or len(text.lines) != count:
        return Items("line", count, columns, lengths=lengths)
    return Items(
        "line", count, columns, slices=text.slices, lengths=lengths, documents=text.documents
    )


TASK = old_task(
    name="perplexity",
    about="Perplexity measures how surprised a language model is by a text: lower means that it "
    "guessed each next word better. It is blind to whether the text is true or useful, and "
    "compares models only on the same text and tokens.",
    slots=SLOTS,
    own_settings=SETTINGS,
    examples=EXAMPLES,
    forms=FORMS,
    score=score,
    place=place,
    column_roles=ROLES,
    working=working,
    conventions=conventions,
)
