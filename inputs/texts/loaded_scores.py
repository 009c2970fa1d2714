"""Scores computed elsewhere, one number a segment, matched to their systems by name."""

import re
from collections.abc import Sequence

import numpy as np

from core.findings import Finding, Fix
from core.metric import Metric
from core.statistics import Statistics, mean_statistics
from core.wording import listed
from inputs.names import file_stem, has_word
from inputs.texts.texts import TextColumn, Texts

_OWN_SCORES = re.compile(r"bleu|chrf\+*|sentence_bleu|rouge\w+_(f1|recall|precision)", re.I)
_ERROR_RATES = {"ter", "wer", "cer", "metricx", "error", "errors"}


def loaded_scores(
    texts: Texts, reversed_names: Sequence[str], findings: list[Finding]
) -> dict[str, tuple[Statistics, ...]]:
    """Each system's further scores, by name. `reversed_names` run the other way than guessed."""
    scores: dict[str, dict[str, Statistics]] = {column.name: {} for column in texts.outputs}
    metrics: dict[str, Metric] = {}
    for column in texts.of("score"):
        system, label = _owner(column, texts.outputs)
        metric = _metric(label, reversed_names)
        if system is None or metric.name in scores[system]:
            message = (
                f"The scores in {column.place} were not used, because their name does not say "
                "whose they are. Name the file or column after the score and its system: "
                f"{listed(scores, last='or')}."
            )
            findings.append(Finding("unmatched_scores", "warning", message, column.file))
            continue
        metric = metrics.setdefault(metric.name, metric)
        scores[system][metric.name] = mean_statistics(metric, np.array(column.cells, np.float64))
    findings += (_direction(metric, reversed_names) for metric in metrics.values())
    return {system: tuple(own.values()) for system, own in scores.items()}


def _owner(column: TextColumn, outputs: Sequence[TextColumn]) -> tuple[str | None, str]:
    """The system that a column of scores belongs to, and what the score is called."""
    heading = "" if re.fullmatch(r"column \d+", column.name) else column.name
    stem = column.rows.part or file_stem(column.file)
    own_file = [output.name for output in outputs if output.origin == column.origin]
    names = sorted((output.name for output in outputs), key=len, reverse=True)
    if len(own_file) == 1:
        return own_file[0], _without(own_file[0], heading) or heading
    for name in names:
        if (rest := _without(name, heading)) is not None:
            return name, rest or stem
    for name in names:
        if (rest := _without(name, stem)) is not None:
            return name, rest if rest and heading.lower() in ("", "score") else heading
    return names[0] if len(names) == 1 else None, heading or stem


def _without(system: str, name: str) -> str | None:
    """What a name says besides the system's, or None if it does not name the system."""
    words = r"[\W_]*".join(map(re.escape, re.split(r"[\s_.-]+", system)))
    rest, found = re.subn(rf"(?<![^\W_]){words}(?![^\W_])", "", name, count=1, flags=re.I)
    return rest.strip(" _.-:/()") if found else None


def _metric(label: str, reversed_names: Sequence[str]) -> Metric:
    label = label or "Score"
    if _OWN_SCORES.fullmatch(label):
        label += " (given)"
    name = label.lower()
    higher = has_word(label, _ERROR_RATES) == (name in reversed_names)
    meaning = "A score that was computed elsewhere, averaged over the segments."
    return Metric(name, label, meaning, higher_is_better=higher, digits=3)


def _direction(metric: Metric, reversed_names: Sequence[str]) -> Finding:
    taken, other = ("higher", "Lower") if metric.higher_is_better else ("lower", "Higher")
    message = (
        f"'{metric.label}' was computed elsewhere. It is averaged, and {taken} counts as better."
    )
    fix = Fix(f"{other} is better", {"reverse": sorted({metric.name} ^ set(reversed_names))})
    return Finding("external_scores", "notice", message, fixes=(fix,))
