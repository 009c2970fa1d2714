"""The sentences on top of the Training curves page, and its worked arithmetic."""

import math
from collections.abc import Mapping, Sequence

from core.curves.run import TrainingRun
from core.curves.seeds import Experiment
from core.curves.story import loss_text, spike_sentence, step_text
from core.wording import listed, quoted
from engine.working import Step, tex_number, tex_text

_LARGEST_EXPONENT = 700
_ENDINGS = {
    "divergence": "diverges at {place}",
    "overfitting": "overfits from about {place}",
    "plateau": "levels off at about {place}",
    "improving": "is still improving",
    "unclear": "cannot be read with confidence",
}


def ending(run: TrainingRun) -> str:
    """How a run ends, in a few words: 'overfits from about step 220'."""
    event = run.story.ending
    return _ENDINGS[event.kind].format(place=f"{run.unit} {step_text(event.step)}")


def headline(found: Sequence[Experiment]) -> str:
    """The story of a lone run, or which of several reaches the lowest loss."""
    validated = [one for one in found if one.judged_on == "validation"]
    best, *others = sorted(validated or found, key=lambda one: one.best_loss)
    run = next(iter(best.runs.values()))
    if len(found) == len(best.runs) == 1:
        return run.story.sentence
    if not others:
        return f"{quoted(best.name)} reaches a {best.judged_on} loss of {_reached(best)}."
    rival = others[0]
    if best.best_loss == rival.best_loss:
        names = listed(quoted(o.name) for o in [best, *others] if o.best_loss == best.best_loss)
        return f"{names} share the lowest {best.judged_on} loss, {loss_text(best.best_loss)}."
    overlap = best.best_range[1] >= rival.best_range[0]
    return (
        f"{quoted(best.name)} reaches the lowest {best.judged_on} loss, {_reached(best)}. "
        f"Next is {quoted(rival.name)}, with {loss_text(rival.best_loss)}"
        f"{', which is within the spread of the seeds' * overlap}."
    )


def remark(runs: Mapping[str, TrainingRun]) -> str:
    """What to do about a lone run, or how each of several ends."""
    if len(runs) > 3:
        kinds = [run.story.ending.kind for run in runs.values()]
        return f"Of {len(runs)} runs, {listed(_tally(kinds))}."
    if len(runs) > 1:
        return listed(f"{quoted(name)} {ending(run)}" for name, run in runs.items()) + "."
    (run,) = runs.values()
    return f"{run.best_sentence} {run.story.advice} {spike_sentence(run.story, run.unit)}".strip()


def working(run: TrainingRun) -> list[Step]:
    """Where a run's best loss comes from, and what it is as a perplexity."""
    points, loss = run.curves[run.judged_on].finite, tex_number(run.best_loss)
    at = int(points.values.argmin())
    near = [tex_number(value) for value in points.values[max(at - 1, 0) : at + 2]]
    shown = [r"\ldots"] * (at > 1) + near + [r"\ldots"] * (at + 2 < len(points))
    perplexity = math.exp(run.best_loss) if run.best_loss < _LARGEST_EXPONENT else math.inf
    return [
        Step(
            "Best loss",
            f"The lowest of the {len(points):,} {run.judged_on} losses as they were logged, at "
            f"{run.best_place}. Smoothing changes the picture only.",
            (rf"\min({', '.join(shown)})", f"= {loss}"),
        ),
        Step(
            "As a perplexity",
            "If the loss is a mean cross-entropy in nats, as in most frameworks, the model is as "
            "unsure as if it chose among this many equally likely answers.",
            (rf"{tex_text('perplexity')} = e^{{{loss}}} = {tex_number(perplexity, 2)}",),
        ),
        Step(
            "Smoothing",
            "As in TensorBoard, each drawn point is an average of the losses so far, in which each "
            "counts w times as much as the next. The division keeps the first points from being "
            "pulled towards 0.",
            (r"a_n = w\,a_{n-1} + (1 - w)\,\text{loss}_n", r"\text{drawn}_n = \frac{a_n}{1 - w^n}"),
        ),
    ]


def _reached(one: Experiment) -> str:
    if len(one.runs) == 1:
        return f"{loss_text(one.best_loss)} at {next(iter(one.runs.values())).best_place}"
    low, high = map(loss_text, one.best_range)
    return f"{loss_text(one.best_loss)} on average over {len(one.runs)} seeds ({low} to {high})"


def _tally(kinds: Sequence[str]) -> list[str]:
    verbs = {
        "improving": "ended while still improving",
        "plateau": "levelled off",
        "overfitting": "began to overfit",
        "divergence": "diverged",
        "unclear": "could not be read",
    }
    return [f"{kinds.count(kind)} {verb}" for kind, verb in verbs.items() if kind in kinds]
