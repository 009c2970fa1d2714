"""From a request to every model's cross-entropy."""

import math
from collections.abc import Mapping
from typing import Any

from core.findings import Finding, InputError
from core.labels.encoding import Labels
from core.labels.label_sets import LabelSets
from core.labels.positive import likely_positive
from core.log_likelihood import CROSS_ENTROPY, CROSS_ENTROPY_BITS, PERPLEXITY
from core.metric import written
from core.probabilities.breakdown import class_share_loss
from core.probabilities.calibration import BRIER, CALIBRATION_ERROR
from core.probabilities.loss import CrossEntropy, scored
from core.probabilities.reductions import other_reductions
from core.version import signature
from core.wording import counted, listed
from engine.legacy import Run
from engine.outcome import Outcome, System
from inputs.predictions.data import Predictions
from tasks.cross_entropy import checks
from tasks.cross_entropy.detail import LossDetail
from tasks.cross_entropy.items import scored_items, sequence_items
from tasks.shared.classifiers.inputs import read_inputs
from tasks.shared.classifiers.ownership import unknown_class
from tasks.shared.classifiers.probabilities import Probabilities, checked
from tasks.shared.classifiers.rows import ScoredRows, without_padding

_SHOWN = (CROSS_ENTROPY, CROSS_ENTROPY_BITS, PERPLEXITY)


def score(run: Run) -> Outcome[LossDetail]:
    """Read, check and score each model's probabilities."""
    settings, predictions = run.settings, read_inputs(run, needs_scores=True)
    run.progress(0.6)
    findings = [*predictions.findings, *_unscored_models(predictions)]
    rows = without_padding(predictions, settings["padding"])
    findings += rows.findings()
    probabilities = {
        model.name: checked(rows, model, model.scores, settings)
        for model in predictions.models
        if model.scores
    }
    results = {}
    for name, read in probabilities.items():
        checks.refuse_unscorable(read)
        findings += read.findings
        if read.covers == "winner":
            findings.append(checks.no_loss(name, read))
            continue
        results[name] = _cross_entropy(read, settings)
        findings += checks.zero_probabilities(name, read, results[name], settings["clip"])
        findings += checks.no_better_than_shares(name, results[name])
    items = scored_items(rows, probabilities)
    positive = _positive(rows, probabilities, settings["positive"])
    detail = LossDetail(rows, items, probabilities, results, positive, settings["clip"])
    return Outcome(
        tuple(_system(name, detail) for name in probabilities),
        _SHOWN if results else (CALIBRATION_ERROR,),
        detail,
        tuple(findings),
        sequence_items(rows, rows.sequences, items) if rows.sequences else items,
        choices={"positive": rows.classes if positive else (), "score_class": rows.classes[:50]},
    )


def _unscored_models(predictions: Predictions) -> list[Finding]:
    """A notice of the models that have only labels. Refuses files with nothing else."""
    file = predictions.origin.file
    if isinstance(predictions.gold, LabelSets):
        raise InputError(
            f"{file} has several true labels a row, and this cross-entropy needs one. Give each "
            "pair of item and label a row of its own, with 1 or 0 and its probability."
        )
    bare = [model.name for model in predictions.models if model.scores is None]
    if len(bare) == len(predictions.models):
        raise InputError(
            f"{listed(dict.fromkeys(m.origin.file for m in predictions.models)) or file}: there "
            "are labels but no probabilities, which cross-entropy needs. Add a column for each "
            "class, such as prob_cat, or score the labels on the Classification page."
        )
    message = f"Left out for want of probabilities: {listed(bare)}."
    return [Finding("no_probabilities", "notice", message, file)] if bare else []


def _cross_entropy(read: Probabilities, settings: Mapping[str, Any]) -> CrossEntropy:
    rows, clip, renormalise = read.rows, settings["clip"], settings["renormalise"]
    return scored(read.truth, read.forecast, rows.sequences, rows.skipped, clip, renormalise)


def _positive(
    rows: ScoredRows, probabilities: Mapping[str, Probabilities], chosen: str | None
) -> str | None:
    """The class that counts as y = 1, where some model tells two apart."""
    for read in probabilities.values():
        pair = read.forecast.classes
        if len(pair) != 2 or rows.gold is None:
            continue
        if chosen and chosen not in pair:
            raise unknown_class(chosen, pair, "positive")
        if chosen or read.forecast.values.ndim == 1:
            return chosen or pair[1]
        return likely_positive(pair, Labels(rows.gold.among(pair), pair).counts())
    return None


def _system(name: str, detail: LossDetail) -> System:
    read, result = detail.probabilities[name], detail.results.get(name)
    facts = read.areas(detail.positive) if detail.positive else {}
    if read.calibration is not None:
        facts[CALIBRATION_ERROR.name] = read.calibration.error
    if result is None:
        error = CALIBRATION_ERROR.show(facts[CALIBRATION_ERROR.name]).removesuffix("%")
        meaning = (
            f"{name} has no cross-entropy, but its confidence is on average {error} percentage "
            "points from how often it is right."
        )
        return System(name, signature({"bins": 10}), meaning, facts=facts)
    statistics = {metric.name: result.statistics(metric.name) for metric in _SHOWN}
    if result.truth is not None:
        statistics[BRIER.name] = result.statistics(BRIER.name)
        facts["class_share_loss"] = class_share_loss(result.truth, result.forecast)
    extra = {"rows": len(result.losses), "padding": result.padding}
    meaning = _meaning(name, result, facts.get("class_share_loss"), detail.soft)
    statistics |= other_reductions(result)
    return System(name, result.signature, meaning, statistics, facts, extra=extra)


def _meaning(name: str, result: CrossEntropy, guessing: float | None, soft: bool) -> str:
    if math.isinf(result.score):
        return f"{name} calls a right answer impossible, so its cross-entropy is infinite."
    typical = 100 / result.perplexity
    chance = f"{typical:.{0 if 10 <= typical <= 99 else 1}f}%" if typical >= 0.1 else "under 0.1%"
    sentence = (
        f"Over {counted(len(result.losses), 'prediction')}, {name} typically gives the right "
        f"answer a probability of {chance}: cross-entropy {written(result.score, 4)}"
    )
    if soft:
        sentence = (
            f"Against these soft targets, {name} has cross-entropy {written(result.score, 4)}"
        )
    if not guessing:
        return sentence + "."
    return f"{sentence}, against {written(guessing, 4)} for guessing by how common each class is."
