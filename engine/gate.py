"""The gate for CI: what makes the command line exit with status 1."""

from collections.abc import Iterator, Sequence
from typing import Any

from core.findings import InputError
from core.wording import listed, quoted
from engine.evaluation import Evaluation


def missed_bounds(evaluation: Evaluation[Any], bounds: Sequence[str], floor: bool) -> Iterator[str]:
    """A sentence for each score past a bound, given as `NAME=VALUE` on the JSON output's scale."""
    systems = evaluation.outcome.systems
    for bound in bounds:
        name, _, number = bound.rpartition("=")
        name = name or evaluation.metric.name
        scores = {system.name: system.scores[name] for system in systems if name in system.scores}
        if not scores:
            known = listed(systems[0].scores, most=40, last="or")
            raise InputError(f"There is no score {quoted(name)} to set a bound on. Use {known}.")
        limit = _limit(evaluation, name, number)
        for system, score in scores.items():
            if not (score >= limit if floor else score <= limit):
                side = "under the floor" if floor else "over the ceiling"
                yield f"{system} has {name} {score:.6g}, {side} of {limit:g}."


def regressions(evaluation: Evaluation[Any]) -> Iterator[str]:
    """A sentence for each system that is significantly worse than the baseline."""
    comparison, baseline = evaluation.comparison(), evaluation.baseline
    if comparison is None or not comparison.pairs:
        raise InputError("--fail-if-worse needs two systems or more. Give the baseline first.")
    metric = comparison.metric
    for pair in comparison.against(baseline):
        worse = f"{pair.system} is worse than the baseline, {baseline}"
        if pair.winner == baseline:
            yield f"{worse}, by {metric.gap(pair.difference)} (p = {pair.p_adjusted:.2g})."
        elif pair.p_value is None and pair.difference > 0:
            yield f"{worse}: its {metric.word} is infinite."


def _limit(evaluation: Evaluation[Any], name: str, number: str) -> float:
    try:
        limit = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        raise InputError(f"{quoted(number)} is not a number. Write {name}=0.5, say.") from None
    metric = evaluation.rankable.get(name)
    if metric and metric.percent and limit > 1:
        raise InputError(f"{name} runs from 0 to 1. Write {limit / 100:g} or {limit:g}%.")
    return limit
