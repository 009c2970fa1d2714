"""From a request to every model's scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from core.findings import Finding, Fix, InputError
from core.labels.classification import scored_patterns
from core.labels.encoding import Labels
from core.labels.label_sets import LabelSets, from_table
from core.labels.patterns import Patterns, label_patterns, set_patterns, with_classes
from core.labels.positive import likely_positive
from core.labels.result import Classification
from core.metric import Metric
from core.wording import counted, listed, quoted
from engine.legacy import Run
from engine.outcome import Outcome, System
from inputs.predictions.data import Model, Predictions, Scores
from inputs.predictions.spelling import class_key
from inputs.test_set import Items
from tasks.classification.checks import label_findings
from tasks.classification.counted import read_counts
from tasks.classification.detail import Classified
from tasks.classification.explaining import meaning
from tasks.classification.threshold import (
    find_thresholds,
    labels_at,
    needs_probabilities,
    threshold_notice,
)
from tasks.shared.classifiers.inputs import label_column, read_inputs, row_items
from tasks.shared.classifiers.probabilities import Probabilities, read_probabilities
from tasks.shared.classifiers.rows import ScoredRows
from tasks.shared.classifiers.scale import on_scale


def score(run: Run) -> Outcome[Classified]:
    """Read, check and score labelled rows, or counts that were typed."""
    patterns, findings = read_counts(run)
    if patterns and run.settings["threshold"]:
        raise needs_probabilities()
    if patterns:
        return _outcome(patterns, run.settings, findings)
    read = read_inputs(run)
    run.progress(0.6)
    if read.gold is None:
        raise InputError(
            f"{read.origin.file} has no true labels, only probabilities. Add the true labels, or "
            "score it on the Cross-entropy page."
        )
    usable: dict[str, Probabilities] = {}
    findings = list(read.findings)
    if isinstance(read.gold, Labels):
        usable, notes = read_probabilities(read, run.settings)
        findings += notes
    scale = run.settings["values"]
    answers = {m.name: _answers(read, m, usable.get(m.name), scale, findings) for m in read.models}
    patterns = {name: _patterns(read.gold, labels) for name, labels in answers.items()}
    thresholds: dict[str, float] = {}
    if choice := run.settings["threshold"]:
        positive = _positive(patterns, run.settings, read.names)
        thresholds = find_thresholds(usable, positive, choice)
        assert positive is not None
        moved = {name: labels_at(usable[name], positive, cut) for name, cut in thresholds.items()}
        notice = threshold_notice(thresholds, positive, choice)
        answers |= {n: Labels(m.among(read.classes), read.classes) for n, m in moved.items()}
        patterns |= {name: _patterns(read.gold, answers[name]) for name in moved}
        findings = [*(f for f in findings if f.kind != "derived_predictions"), notice]
    items = row_items(read, {name: label_column(labels) for name, labels in answers.items()})
    return _outcome(patterns, run.settings, findings, read.names, items, usable, thresholds)


def _answers(
    read: Predictions,
    model: Model,
    usable: Probabilities | None,
    scale: str | None,
    findings: list[Finding],
) -> Labels | LabelSets:
    """A model's predicted labels: its own, or else what its probabilities favour."""
    if model.predicted is not None:
        return model.predicted
    scores, file = model.scores, model.origin.file
    if scores and isinstance(read.gold, LabelSets) and len(scores.classes) > 1:
        rule = "each label with a probability above 0.5"
        answers: Labels | LabelSets = _likely_labels(read, model, scores, scale)
    elif usable and usable.predicted is not None:
        rule, answers = "each row's likeliest class", _on_every_row(read, usable, usable.predicted)
    else:
        raise InputError(
            f"{file} does not say which class {model.name} chose: it has no column of "
            "predictions, and no probability for every class. Add either, or score it on the "
            "Cross-entropy page."
        )
    message = f"{model.name} has no column of predictions, so it is taken to predict {rule}."
    findings.append(Finding("derived_predictions", "notice", message, file))
    return answers


def _on_every_row(read: Predictions, usable: Probabilities, predicted: Labels) -> Labels:
    if len(predicted) < read.size:
        padding = [name for name in read.classes if name not in usable.rows.classes]
        raise InputError(
            f"{read.origin.file} has rows of padding ({listed(map(quoted, padding))}), for which "
            "there is no prediction.",
            [Fix("Leave those rows out", {"leave_out": padding})],
        )
    classes = read.classes if set(predicted.classes) <= set(read.classes) else predicted.classes
    return Labels(predicted.among(classes), classes)


def _likely_labels(read: Predictions, model: Model, scores: Scores, scale: str | None) -> LabelSets:
    forecast, _ = on_scale(ScoredRows(read), model.origin, scores, scale)
    sets = from_table(forecast.values > (0 if forecast.logits else 0.5), scores.classes)
    return LabelSets(sets.size, sets.rows, Labels(sets.labels.among(read.classes), read.classes))


def _patterns(gold: Labels | LabelSets, answers: Labels | LabelSets) -> Patterns:
    if isinstance(gold, Labels) and isinstance(answers, Labels):
        return label_patterns(gold, answers)
    assert isinstance(gold, LabelSets) and isinstance(answers, LabelSets)
    return set_patterns(gold, answers)


def _outcome(
    patterns: Mapping[str, Patterns],
    settings: Mapping[str, Any],
    findings: Sequence[Finding],
    names: Mapping[str, str] | None = None,
    items: Items | None = None,
    usable: Mapping[str, Probabilities] | None = None,
    thresholds: Mapping[str, float] | None = None,
) -> Outcome[Classified]:
    classes = _classes(patterns)
    averaged = [
        _class(name, classes, names or {}, "average_over") for name in settings["average_over"]
    ]
    positive = _positive(patterns, settings, names or {})
    results = {
        name: _result(found, positive, averaged, settings) for name, found in patterns.items()
    }
    detail = Classified(results, usable or {}, thresholds or {})
    first = next(iter(results.values()))
    return Outcome(
        tuple(_system(name, result, detail) for name, result in results.items()),
        _first_screen(first, bool(averaged)),
        detail,
        (*findings, *label_findings(results, settings["leave_out"])),
        items,
        choices={"positive": classes, "average_over": classes},
    )


def _classes(patterns: Mapping[str, Patterns]) -> list[str]:
    return list(dict.fromkeys(name for found in patterns.values() for name in found.classes))


def _positive(
    patterns: Mapping[str, Patterns], settings: Mapping[str, Any], names: Mapping[str, str]
) -> str | None:
    """The class being looked for: the one chosen, or one of two true classes, or of two in all."""
    classes = _classes(patterns)
    if settings["positive"]:
        return _class(settings["positive"], classes, names, "positive")
    first = next(iter(patterns.values()))
    support = dict(zip(first.classes, first.by_class[2], strict=True))
    true = [name for name in support if support[name]]
    pair = true if len(true) == 2 else classes
    if first.multi_label or len(pair) != 2:
        return None
    return likely_positive(pair, np.array([support.get(name, 0) for name in pair]))


def _class(given: str, classes: Sequence[str], names: Mapping[str, str], setting: str) -> str:
    """The class that a setting means: by its name in any spelling, or by its number."""
    wanted = names.get(class_key(given), given) if given not in classes else given
    alike = [name for name in classes if class_key(name) == class_key(wanted)]
    if wanted in classes or len(alike) == 1:
        return wanted if wanted in classes else alike[0]
    raise InputError(
        f"No row has the class {quoted(given)}. There {'is' if len(classes) == 1 else 'are'} "
        f"{counted(len(classes), 'class', 'classes')}: {listed(map(quoted, classes), 8)}.",
        [Fix("Undo that choice", {setting: None if setting == "positive" else []})],
    )


def _result(
    patterns: Patterns, positive: str | None, averaged: Sequence[str], settings: Mapping[str, Any]
) -> Classification:
    """One model's scores. A chosen class that only another model predicts is 0/0 for this one."""
    chosen = averaged or patterns.classes
    whole = with_classes(patterns, [*averaged, *([positive] if positive else [])])
    return scored_patterns(whole, positive, chosen, settings["beta"], settings["zero_division"])


def _system(name: str, result: Classification, detail: Classified) -> System:
    probabilities, threshold = detail.probabilities.get(name), detail.thresholds.get(name)
    return System(
        name,
        result.signature if threshold is None else f"threshold:{threshold!r}|{result.signature}",
        meaning(name, result),
        {metric.name: result.statistics(metric.name) for metric in result.metrics},
        probabilities.areas(result.positive) if probabilities and result.positive else {},
        extra={
            "rows": result.size,
            "positive": result.positive,
            "threshold": threshold,
            "per_class": {
                label: vars(scores) | {"support": scores.support}
                for label, scores in result.per_class.items()
            },
        },
    )


def _first_screen(result: Classification, some_classes: bool) -> tuple[Metric, ...]:
    """The few scores to show, the deciding one first."""
    f = "f1" if result.beta == 1 else "fbeta"
    if result.positive and not some_classes:
        names = [f, "precision", "recall", "accuracy", "macro_f1"]
    elif result.patterns.multi_label:
        names = [f"micro_{f}", f"macro_{f}", f"samples_{f}", "accuracy"]
    else:
        names = [f"macro_{f}", "macro_precision", "macro_recall", "accuracy"]
    return tuple(result.recipes[name].metric for name in names)
