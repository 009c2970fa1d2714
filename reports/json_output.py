"""An evaluation as JSON. Its keys are part of the public interface."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from core.comparison.result import Comparison, Pair
from core.findings import Finding
from core.version import VERSION
from engine.command import command, fix_flags
from engine.evaluation import Evaluation
from engine.matching import Match
from engine.outcome import System


def result_object(evaluation: Evaluation[Any]) -> dict[str, Any]:
    """Scores, findings, comparisons with the baseline, and what it takes to repeat them."""
    request, baseline = evaluation.request, evaluation.baseline
    compared = [c for metric in evaluation.shown if (c := evaluation.comparison(metric))]
    return {
        "scoreglass": VERSION,
        "job": request.task.name,
        "verdict": evaluation.verdict,
        "systems": [_system(system, compared) for system in evaluation.outcome.systems],
        "findings": [_finding(evaluation, finding) for finding in evaluation.outcome.findings],
        "comparisons": [
            _pair(comparison, comparison.pair(baseline, name))
            for comparison in compared
            for names in [list(evaluation.statistics(comparison.metric))]
            for name in names
            if baseline in names and name != baseline
        ],
        "rankings": {comparison.metric.name: _ranking(comparison) for comparison in compared},
        "columns": {reading.file: dict(reading.roles) for reading in evaluation.readings},
        "settings": evaluation.settings_by_key,
        "inputs": [
            {"role": s.role, "name": s.name, "sha256": s.checksum, "settings": s.settings}
            for s in request.sources
        ],
        "command": command(request),
    }


def match_entry(system: str, answer: Match) -> dict[str, Any]:
    """The conventions under which one system gives a number."""
    found = [
        {
            "metric": c.metric.name,
            "description": c.description,
            "value": c.value,
            "settings": c.settings,
        }
        for c in answer.conventions
    ]
    return {"system": system, "message": answer.sentence, "conventions": found}


def as_json(value: object) -> str:
    """Strict JSON: infinity is the string "inf", and an undefined number is null."""
    return json.dumps(_strict(value), indent=2, allow_nan=False)


def _strict(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return _strict(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _strict(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(entry) for entry in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def _system(system: System, compared: list[Comparison]) -> dict[str, Any]:
    intervals = {
        comparison.metric.name: standing.interval
        for comparison in compared
        for standing in comparison.standings
        if standing.name == system.name
    }
    return {
        "name": system.name,
        "signature": system.signature,
        "signatures": system.signatures,
        "scores": system.scores,
        "intervals": intervals,
        **system.extra,
    }


def _finding(evaluation: Evaluation[Any], finding: Finding) -> dict[str, Any]:
    fixes = [{"label": f.label, "flags": fix_flags(evaluation.request, f)} for f in finding.fixes]
    place = {"file": finding.file, "line": finding.line}
    about = {"kind": finding.kind, "severity": finding.severity, "message": finding.message}
    return about | place | {"fixes": fixes}


def _pair(comparison: Comparison, pair: Pair) -> dict[str, Any]:
    return {"metric": comparison.metric.name, **asdict(pair), "test": comparison.test}


def _ranking(comparison: Comparison) -> dict[str, Any]:
    return {
        "verdict": comparison.verdict,
        "winner": comparison.winner,
        "order": [standing.name for standing in comparison.standings],
        "method": comparison.method,
        "cautions": comparison.cautions,
        "pairs": [_pair(comparison, pair) for pair in comparison.pairs],
    }
