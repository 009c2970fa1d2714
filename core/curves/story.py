"""What a run's curves say, in plain words."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..metric import written
from ..wording import counted, listed
from .curve import Curve
from .placeholders import collapse_step
from .shape import FEWEST_POINTS, Trend, spikes
from .short import climbs_plainly, falls_steadily

Kind: TypeAlias = Literal["divergence", "overfitting", "plateau", "improving", "unclear", "spike"]
Side: TypeAlias = Literal["training", "validation"]

_OVERFITTING_RISE = 0.02
_DIVERGING_RISE = 0.25


@dataclass(frozen=True)
class Event:
    """Something that happens in a run: its kind, where it is, and on which of the two curves."""

    kind: Kind
    step: float
    side: Side


@dataclass(frozen=True)
class Story:
    """How a run ends and what to do about it, and any spikes on the way."""

    ending: Event
    sentence: str
    advice: str
    spikes: tuple[Event, ...] = ()


def step_text(step: float) -> str:
    """'11,249', or '2.5' for part of an epoch."""
    return written(step, 0) if step == round(step) else written(step, 3).rstrip("0").rstrip(".")


def loss_text(loss: float) -> str:
    """Four decimals, or three digits where those would be mostly zeros."""
    if np.isnan(loss):
        return "NaN"
    return f"{loss:.3g}".replace("-", "−") if 0 < abs(loss) < 0.001 else written(loss, 4)


def tell(curves: dict[Side, Curve], unit: str) -> Story:
    """Read one run, from curves that are in order of step. `unit` is 'step' or 'epoch'."""
    trends = {
        side: Trend(curve.finite)
        for side, curve in curves.items()
        if len(curve.finite) >= FEWEST_POINTS
    }
    collapse = collapse_step(curves["training"]) if "training" in curves else None
    story = (
        _collapsed(collapse, unit)
        or _breakdown(curves, unit)
        or _climb(curves, trends, unit)
        or _too_short(curves, trends)
        or _descent(trends, unit)
    )
    end = story.ending.step if story.ending.kind == "divergence" else np.inf
    if collapse is not None:
        curves = {side: curve.take(curve.steps < collapse) for side, curve in curves.items()}
    jumps = tuple(
        Event("spike", float(step), side)
        for side, curve in curves.items()
        for step in curve.finite.steps[spikes(curve.finite)]
        if step < end
    )
    return Story(story.ending, story.sentence, story.advice, jumps)


def spike_sentence(story: Story, unit: str) -> str:
    """The spikes of a run in words, or nothing if it has none."""
    steps = sorted({spike.step for spike in story.spikes})
    if not steps:
        return ""
    return (
        f"The loss spikes at {unit}{'s' * (len(steps) > 1)} {listed(map(step_text, steps))}: "
        "often a bad batch, or a learning rate near its limit."
    )


def _diverged(side: Side, step: float, how: str, unit: str) -> Story:
    return Story(
        Event("divergence", step, side),
        f"Training diverged at {unit} {step_text(step)}: the {side} loss {how}.",
        "Go back to an earlier checkpoint, and lower the learning rate or clip the gradients.",
    )


def _collapsed(step: float | None, unit: str) -> Story | None:
    if step is None:
        return None
    return Story(
        Event("divergence", step, "training"),
        f"Training broke down at {unit} {step_text(step)}: the training loss drops to exactly 0 "
        "and stays there.",
        "Go back to an earlier checkpoint, and look for an overflow in half precision or for "
        "batches whose labels are all masked.",
    )


def _breakdown(curves: dict[Side, Curve], unit: str) -> Story | None:
    """A loss that ends in NaN or infinity, for longer than any gap that it came back from."""
    for side, curve in curves.items():
        sound = np.flatnonzero(np.isfinite(curve.values))
        if len(sound) and len(curve) - sound[-1] > np.diff(sound).max(initial=1):
            step = float(curve.steps[sound[-1] + 1])
            return _diverged(side, step, "became NaN or infinite and did not come back", unit)
    return None


def _climb(curves: dict[Side, Curve], trends: dict[Side, Trend], unit: str) -> Story | None:
    training, validation = trends.get("training"), trends.get("validation")
    if training and training.rises(_DIVERGING_RISE):
        return _diverged("training", training.takeoff_step(), "climbs and stays up", unit)
    if "validation" not in curves:
        return None
    points = curves["validation"].finite
    learning = curves["training"].finite if "training" in curves else None
    if validation and validation.rises(_OVERFITTING_RISE):
        step = validation.turning_step()
    elif climbs_plainly(points, learning):
        step = float(points.steps[points.values.argmin()])
    else:
        return None
    if training and training.rises(_OVERFITTING_RISE):
        return _diverged("training", training.takeoff_step(), "climbs, as does validation", unit)
    confirmed = training is not None or falls_steadily(learning)
    if validation and not confirmed and points.values[-1] > 3 * abs(validation.levels[0]):
        return _diverged("validation", validation.takeoff_step(), "climbs far past its start", unit)
    evidence = (
        "while training loss does not, so the model is memorising its training data"
        if confirmed
        else "though there is too little training loss in the log to confirm the cause"
    )
    return Story(
        Event("overfitting", step, "validation"),
        f"Overfitting begins at about {unit} {step_text(step)}: from there validation loss "
        f"rises, {evidence}.",
        "Keep the best checkpoint. To get further, add data or regularisation.",
    )


def _too_short(curves: dict[Side, Curve], trends: dict[Side, Trend]) -> Story | None:
    """Too few points to tell a trend, or a rise in a few evaluations that training would hide."""
    side: Side = "validation" if "validation" in curves else "training"
    points, trend = curves[side].finite, trends.get(side)
    if trend and (trend.falls() or not trend.is_unsettled):
        return None
    last, lowest = float(points.values[-1]), float(points.values.min())
    rose = last > lowest + _OVERFITTING_RISE * abs(lowest)
    if trends and not trend and not rose:
        return None
    amount = counted(len(points), "point")
    sentence = (
        f"The {side} loss ends higher, at {loss_text(last)}, but {amount} are too few to tell "
        f"{'overfitting' if side == 'validation' else 'a rise'} from noise."
        if rose
        else f"With {amount} of {side} loss, it is too early to read a trend."
    )
    return Story(
        Event("unclear", float(points.steps[-1]), side), sentence, "Log the loss more often."
    )


def _descent(trends: dict[Side, Trend], unit: str) -> Story:
    side: Side = "validation" if "validation" in trends else "training"
    trend = trends[side]
    unseen = "" if side == "validation" else " Only a validation curve can show overfitting."
    if trend.falls():
        behind = trend.final > trend.lowest + 0.05 * abs(trend.lowest)
        return Story(
            Event("improving", float(trend.curve.steps[-1]), side),
            f"The run is still improving: {side} loss is falling at the end of the log"
            f"{', though it is not yet back at its best' * behind}.",
            "Training for longer is likely to lower it further." + unseen,
        )
    step = trend.levelling_step()
    if step == trend.curve.steps[0]:
        return Story(
            Event("plateau", step, side),
            f"The run is on a plateau throughout: {side} loss shows no clear fall from its start.",
            "Check the learning rate, the labels, and that the weights are being updated.",
        )
    return Story(
        Event("plateau", step, side),
        f"The run reaches a plateau at about {unit} {step_text(step)}: from there {side} loss "
        "shows no clear fall.",
        "More of the same is unlikely to help much; a lower learning rate may." + unseen,
    )
