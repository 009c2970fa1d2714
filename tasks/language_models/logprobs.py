"""Recipes for models that are known only by their tokens' log-probabilities."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from core.arrays import Floats
from core.findings import Finding, Fix, InputError
from core.language_model.logprobs import ROUNDING, perplexity_from_logprobs
from core.wording import counted, quoted
from engine.legacy import Run
from inputs.language_models.logprobs import read_logprobs
from inputs.language_models.texts import Text
from inputs.language_models.token_values import TokenValues
from inputs.source import Source
from tasks.language_models.entries import Recipe, Scoring, Settings
from tasks.language_models.inputs import options
from tasks.language_models.padding import without_fillers

BASES = ("e", "2", "10")

_RANGES = {
    "logprob": (-math.inf, ROUNDING, "a log-probability, which is 0 or less"),
    "loss": (-ROUNDING, math.inf, "a loss, which is 0 or more"),
    "probability": (0.0, 1 + ROUNDING, "a probability, which lies from 0 to 1"),
}
_READ_AS = {"logprob": "log-probabilities", "loss": "losses", "probability": "probabilities"}
_OPENAI_FLOOR = -9999.0


def from_logprobs(run: Run, source: Source, name: str, text: Text | None) -> list[Recipe]:
    """One recipe for each model in the file."""
    recipes = []
    for read in read_logprobs(source.name, source.data, options(run, source)):
        matched = _beside(read, text) if text and read.texts is None else read
        score = partial(_score, matched)
        recipes.append(Recipe(read.column or name, read.file, "logprobs", score, matched.findings))
    return recipes


def _beside(read: TokenValues, text: Text) -> TokenValues:
    """The values in the text's lines. Empty lines on either side need no partner."""
    sizes = np.diff(read.offsets)
    words = np.array([len(line.split()) for line in text.lines])
    if len(sizes) == len(words):
        return replace(read, texts=text.lines)
    if np.count_nonzero(sizes) == np.count_nonzero(words):
        words[words > 0] = sizes[sizes > 0]
        return replace(read, offsets=np.cumsum([0, *words]), texts=text.lines)
    undivided = len(sizes) == 1 or sizes.max() == 1
    for tokens in (words, words + (words > 0)):
        if undivided and tokens.sum() == len(read.values):
            return replace(read, offsets=np.cumsum([0, *tokens]), texts=text.lines)
    if undivided and np.count_nonzero(words) == 1:
        offsets = np.cumsum([0, *(words > 0) * len(read.values)])
        return replace(read, offsets=offsets, texts=text.lines)
    raise InputError(
        f"{text.name} has {counted(len(words), 'line')}, but {read.file} has numbers for "
        f"{len(sizes):,}. Give one line of numbers for each line of text, or leave the text out."
    )


def _score(read: TokenValues, settings: Settings) -> Scoring:
    kind = settings["values"] or read.kind
    read, fillers = without_fillers(read, kind, settings)
    _check_range(read, kind)
    spans = [slice(start, end) for start, end in pairwise(read.offsets.tolist())]
    logs, tokens = _logarithms(read.values, kind), read.tokens
    base = "e" if kind == "probability" or read.natural else settings["log_base"] or read.base
    result = perplexity_from_logprobs(
        [logs[span] for span in spans],
        base=_base(base),
        lines=read.texts,
        tokens=None if tokens is None else [tokens[span] for span in spans],
    )
    findings = [*_floored(read), *_too_few(read)]
    if not base:
        findings.append(_ASSUMED_BASE)
    return Scoring(result, findings=(*findings, *fillers))


_ASSUMED_BASE = Finding(
    "assumed_log_base",
    "notice",
    "The numbers were taken as natural logarithms, as neural toolkits write them. KenLM and SRILM "
    "write base 10, and the base changes the score greatly.",
    fixes=tuple(Fix(f"Base {base}", {"log_base": base}) for base in BASES),
)


def _base(typed: str | None) -> float:
    try:
        return math.e if typed in (None, "e") else float(str(typed))
    except ValueError:
        raise InputError(
            f"{quoted(str(typed))} is no log base. Give e, 2, 10 or a number."
        ) from None


def _logarithms(values: Floats, kind: str) -> Floats:
    if kind == "probability":
        with np.errstate(divide="ignore"):
            return np.log(values)
    return -values if kind == "loss" else values


def _check_range(read: TokenValues, kind: str) -> None:
    least, most, what = _RANGES[kind]
    lowest, highest = read.values.min(initial=0), read.values.max(initial=0)
    for place in np.flatnonzero((read.values < least) | (read.values > most))[:1]:
        fixes = [
            Fix(f"Read them as {_READ_AS[other]}", {"values": other})
            for other, (low, high, _) in _RANGES.items()
            if low <= lowest and highest <= high
        ]
        remedy = "Say what the numbers are." if fixes else "Correct it."
        raise InputError(
            f"{read.place(int(place))}: {read.values[place]:g} cannot be {what}. {remedy}", fixes
        )


def _floored(read: TokenValues) -> Iterator[Finding]:
    places = np.flatnonzero(read.values == _OPENAI_FLOOR)
    if len(places):
        message = (
            f"{read.place(int(places[0]))}: -9999 is OpenAI's stand-in for 'very unlikely', not a "
            f"measured log-probability. It occurs {counted(len(places), 'time')} and makes the "
            "perplexity far too high."
        )
        yield Finding("placeholder_logprob", "warning", message, read.file)


def _too_few(read: TokenValues) -> Iterator[Finding]:
    """Tokenisers cut words up but hardly ever join them, so fewer numbers mean another text."""
    if read.texts is None:
        return
    words = np.array([len(line.split()) for line in read.texts])
    short = np.flatnonzero(np.diff(read.offsets) < 0.8 * words - 1)
    if len(short) * 20 > len(words):
        line = int(short[0]) + 1
        message = (
            f"{read.file} has far fewer numbers than the text has words on "
            f"{counted(len(short), 'line')}, first on line {line:,}. If the lines are out of step "
            "or were cut short, per-word perplexity and bits per byte are wrong. If each number is "
            "a whole line's, so is perplexity: give them in a table with a column 'n_tokens'."
        )
        yield Finding("text_mismatch", "warning", message, read.file, line)
