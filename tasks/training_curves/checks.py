"""What is worth knowing about a log before trusting its curves."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from core.curves.placeholders import placeholders
from core.curves.run import TrainingRun
from core.curves.series import LOSS, Side
from core.curves.story import loss_text, step_text
from core.findings import Finding, Fix
from core.wording import counted, listed, quoted
from inputs.binding import MOST_READINGS
from inputs.logs.runs import LoggedRun


def run_findings(name: str, logged: LoggedRun, run: TrainingRun) -> Iterator[Finding]:
    """Steps that were logged twice, losses that are no number, and a better measure to go by."""
    file = logged.files[0]
    if run.abandoned:
        yield _resumed(name, logged.files, run)
    for side, curve in run.curves.items():
        if len(broken := curve.broken):
            message = (
                f"{quoted(name)}: the {side} loss is NaN or infinite at "
                f"{counted(len(broken), 'point')}, from {run.unit} {step_text(broken.steps[0])}. "
                "They are marked on the chart, and cannot be the best."
            )
            yield Finding("not_finite", "warning", message, file)
        # A policy-gradient loss is often exactly 0.
        if not logged.reward:
            yield from _placeholders(name, logged.files, run, side)
    validated = [score.name for score in run.scores if score.side == "validation"]
    if validated and (run.metric, run.judged_on) == (LOSS, "training"):
        message = (
            f"{quoted(name)} has no validation loss, so it is judged on training loss, which "
            f"cannot show overfitting. It does have validation {listed(validated)}."
        )
        fixes = (Fix(f"Judge by {score}", {"metric": score}) for score in validated[:MOST_READINGS])
        yield Finding("unused_validation", "notice", message, file, fixes=tuple(fixes))


def comparison_findings(runs: Mapping[str, TrainingRun]) -> Iterator[Finding]:
    """Ways in which runs on one chart are not alike."""
    by_epoch = [quoted(name) for name, run in runs.items() if run.unit == "epoch"]
    if 0 < len(by_epoch) < len(runs):
        message = (
            f"Some runs count steps and others epochs ({listed(by_epoch)}), so their places "
            "along the chart cannot be compared."
        )
        yield Finding("mixed_units", "notice", message)
    compared = comparable_label(runs.values())
    labels = {name: run.judge.label for name, run in runs.items()}
    if others := [f"{quoted(name)} ({own})" for name, own in labels.items() if own != compared]:
        message = f"Only the runs judged by {compared} are compared, and not {listed(others)}."
        yield Finding("no_validation", "notice", message)


def comparable_label(runs: Iterable[TrainingRun]) -> str:
    """What runs are ranked by: the commonest measure, on validation data if any run has that."""
    counts = Counter((run.judged_on == "validation", run.judge.label) for run in runs)
    return max(counts, key=lambda judge: (judge[0], counts[judge]))[1]


def _placeholders(
    name: str, files: tuple[str, ...], run: TrainingRun, side: Side
) -> Iterator[Finding]:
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
    fixes = (Fix("Leave them out", {"drop_placeholders": True}, files),) * leaves_some
    yield Finding("placeholder_losses", "warning", message, files[0], fixes=fixes)


def _resumed(name: str, files: tuple[str, ...], run: TrainingRun) -> Finding:
    points = sum(map(len, run.abandoned.values()))
    first = min(curve.steps.min() for curve in run.abandoned.values())
    message = (
        f"{quoted(name)} goes over {run.unit} {step_text(first)} again, as after a resume. The "
        f"later attempt counts; the earlier one ({counted(points, 'point')}) is only drawn."
    )
    earlier = run.abandoned.get(run.judged_on)
    lowest = earlier.finite.values.min(initial=run.best_loss) if earlier else run.best_loss
    if run.metric == LOSS and lowest < run.best_loss:
        message += f" It had reached a lower {run.judged_on} loss, {loss_text(lowest)}."
    fix = Fix("It is a further stage: count on", {"count_on": True}, files)
    return Finding("repeated_steps", "notice", message, files[0], fixes=(fix,))
