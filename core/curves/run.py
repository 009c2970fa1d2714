"""One training run: its best checkpoint and its story."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..findings import InputError
from ..version import signature
from .curve import Curve, split_at_resumes
from .story import Side, Story, loss_text, spike_sentence, step_text, tell


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """A run, read.

    Attributes:
        curves: The training and validation curves that it has, in order of step.
        abandoned: The points of each that a resumed run went over again.
        judged_on: The curve that `best_step` and `best_loss` are from: validation if it has one.
        story: How it ends (`story.ending.kind`) and where it spikes.
        unit: What its steps are called: 'step' or 'epoch'.
    """

    curves: dict[Side, Curve]
    abandoned: dict[Side, Curve]
    judged_on: Side
    best_step: float
    best_loss: float
    story: Story
    unit: str

    @property
    def score(self) -> float:
        """The best loss."""
        return self.best_loss

    @property
    def signature(self) -> str:
        """How the best loss was found."""
        return signature({"best": self.judged_on, "smoothing": "none", "unit": self.unit})

    @property
    def best_place(self) -> str:
        """'step 1,200'."""
        return f"{self.unit} {step_text(self.best_step)}"

    @property
    def best_sentence(self) -> str:
        """The best checkpoint in words."""
        loss = loss_text(self.best_loss)
        if self.judged_on == "training":
            return f"Training loss is lowest at {self.best_place}, at {loss}."
        return f"The best checkpoint is {self.best_place}, with validation loss {loss}."

    @property
    def reading(self) -> str:
        """The whole run in a few plain sentences."""
        story = self.story
        parts = [self.best_sentence, story.sentence, story.advice, spike_sentence(story, self.unit)]
        return " ".join(filter(None, parts))


def training_run(
    steps: ArrayLike,
    training: ArrayLike | None = None,
    validation: ArrayLike | None = None,
    *,
    unit: str = "step",
) -> TrainingRun:
    """Find a run's best checkpoint, and read its curves for overfitting, plateaus and the like.

    `training` and `validation` hold one loss a step, with None where none was logged. NaN is
    a loss that broke down, unless it only fills the rows between measurements, as in pandas.
    Where a step occurs again, the run was resumed from it, and the later points count.
    """
    places = _numbers("steps", steps)
    if not np.isfinite(places).all():
        raise InputError("Every step must be a finite number.")
    given: dict[Side, ArrayLike | None] = {"training": training, "validation": validation}
    logged = {}
    for side, losses in given.items():
        if losses is not None:
            values = _numbers(side, losses)
            if len(values) != len(places):
                raise InputError(
                    f"There are {len(places):,} steps but {len(values):,} {side} losses. "
                    "Give one a step, with None where none was logged."
                )
            was_logged = np.not_equal(np.asarray(losses), np.array(None))
            logged[side] = without_gaps(Curve(places, values).take(was_logged))
    return read_run(logged, unit)


def without_gaps(curve: Curve) -> Curve:
    """The curve less its NaNs if they only fill the rows between one measurement and the next."""
    measured = np.flatnonzero(~np.isnan(curve.values))
    gaps = np.diff(measured, prepend=-1)
    if not len(measured) or np.median(gaps) < 2 or len(curve) - measured[-1] > gaps.max() + 1:
        return curve
    return curve.take(measured)


def read_run(logged: dict[Side, Curve], unit: str) -> TrainingRun:
    """Read a run from its curves, each in the order in which it was logged."""
    parts = {side: split_at_resumes(curve) for side in sorted(logged) if len(curve := logged[side])}
    curves = {side: standing for side, (standing, _) in parts.items()}
    sound = [side for side, curve in curves.items() if len(curve.finite)]
    if not sound:
        raise InputError("No loss is a finite number, so there is no curve to read.")
    side: Side = "validation" if "validation" in sound else "training"
    points = curves[side].finite
    best = int(points.values.argmin())
    return TrainingRun(
        curves,
        {side: abandoned for side, (_, abandoned) in parts.items() if len(abandoned)},
        side,
        float(points.steps[best]),
        float(points.values[best]),
        tell({side: curves[side] for side in sound}, unit),
        unit,
    )


def _numbers(name: str, values: ArrayLike) -> Floats:
    try:
        numbers = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"`{name}` must hold numbers only.") from None
    if numbers.ndim != 1:
        raise InputError(f"`{name}` must be a flat list of numbers.")
    return numbers
