"""What is worth knowing about a log before trusting its curves."""

from collections.abc import Iterator, Mapping

from core.curves.placeholders import placeholders
from core.curves.run import TrainingRun
from core.curves.story import Side, loss_text, step_text
from core.findings import Finding, Fix
from core.wording import counted, listed, quoted


def run_findings(name: str, file: str, run: TrainingRun) -> Iterator[Finding]:
    """Steps that were logged twice, and losses that are no number."""
    if run.abandoned:
        yield _resumed(name, file, run)
    for side, curve in run.curves.items():
        if len(broken := curve.broken):
            message = (
                f"{quoted(name)}: the {side} loss is NaN or infinite at "
                f"{counted(len(broken), 'point')}, from {run.unit} {step_text(broken.steps[0])}. "
                "They are marked on the chart, and cannot be the best."
            )
            yield Finding("not_finite", "warning", message, file)
        yield from _placeholders(name, file, run, side)


def comparison_findings(runs: Mapping[str, TrainingRun]) -> Iterator[Finding]:
    """Ways in which runs on one chart are not alike."""
    by_epoch = [quoted(name) for name, run in runs.items() if run.unit == "epoch"]
    if 0 < len(by_epoch) < len(runs):
        message = (
            f"Some runs count steps and others epochs ({listed(by_epoch)}), so their places "
            "along the chart cannot be compared."
        )
        yield Finding("mixed_units", "notice", message)
    unchecked = [quoted(name) for name, run in runs.items() if run.judged_on == "training"]
    if 0 < len(unchecked) < len(runs):
        message = (
            f"There is no validation loss for {listed(unchecked)}. A best loss from training "
            "flatters a run, so only the others are compared."
        )
        yield Finding("no_validation", "notice", message)


def _placeholders(name: str, file: str, run: TrainingRun, side: Side) -> Iterator[Finding]:
    curve = run.curves[side]
    found = curve.take(placeholders(curve))
    if not len(found):
        return
    effect = "the best checkpoint and the reading" if side == run.judged_on else "the reading"
    message = (
        f"{quoted(name)}: the {side} loss is exactly {found.values[0] + 0:g} at "
        f"{len(found):,} of {counted(len(curve), 'point')}, from {run.unit} "
        f"{step_text(found.steps[0])}. That usually means that no loss was measured, and it "
        f"makes {effect} wrong."
    )
    leaves_some = len(found) < len(curve) or len(run.curves) > 1
    fixes = (Fix("Leave them out", {"drop_placeholders": True}),) * leaves_some
    yield Finding("placeholder_losses", "warning", message, file, fixes=fixes)


def _resumed(name: str, file: str, run: TrainingRun) -> Finding:
    points = sum(map(len, run.abandoned.values()))
    first = min(curve.steps.min() for curve in run.abandoned.values())
    message = (
        f"{quoted(name)} goes over {run.unit} {step_text(first)} again, as after a resume. The "
        f"later attempt counts; the earlier one ({counted(points, 'point')}) is only drawn."
    )
    earlier = run.abandoned.get(run.judged_on)
    lowest = earlier.finite.values.min(initial=run.best_loss) if earlier else run.best_loss
    if lowest < run.best_loss:
        message += f" It had reached a lower {run.judged_on} loss, {loss_text(lowest)}."
    fix = Fix("It is a further stage: count on", {"count_on": True})
    return Finding("repeated_steps", "notice", message, file, fixes=(fix,))
