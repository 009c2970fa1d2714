"""Predicting by a threshold on the positive class's probability, in place of a model's labels."""

import re
from collections.abc import Mapping

import numpy as np

from core.findings import Finding, Fix, InputError
from core.labels.encoding import Labels
from core.probabilities.thresholds import OperatingPoint, ThresholdCurve
from core.wording import listed, quoted
from inputs.setting import Setting
from tasks.shared.classifiers.probabilities import Probabilities

THRESHOLD = Setting(
    "threshold",
    "Threshold",
    str,
    help="With two classes, predict the positive one from this probability up: a number, or "
    "best-f1, precision=0.9 or recall=0.9 to find each model's own.",
    place="fix",
)
SAME_DATA = "It was chosen on this same data, so expect a little less on new data."

_CHOICE = re.compile(r"best-f1|(?:(precision|recall)=)?(\d*\.?\d+(?:e-\d+)?)(%?)")
_UNDO = Fix("Use the models' own predictions", {"threshold": None})


def find_point(curve: ThresholdCurve, goal: str, wanted: float) -> OperatingPoint | None:
    """Where a curve reaches a wanted `precision` or `recall` or, for any other goal, best F1."""
    reach = {"precision": curve.for_precision, "recall": curve.for_recall}.get(goal)
    return reach(wanted) if reach else curve.best_f1()


def needs_probabilities() -> InputError:
    """The refusal of a threshold that has nothing to be applied to."""
    message = "A threshold needs two classes, and the positive one's probability in every row."
    return InputError(message, [_UNDO])


def at_threshold(
    usable: Mapping[str, Probabilities], positive: str | None, choice: str, rows: int
) -> tuple[dict[str, float], dict[str, Labels], Finding]:
    """The threshold and labels of each model that has the probabilities, and a notice of it."""
    thresholds, labels = {}, {}
    for name, read in usable.items():
        others = [label for label in read.rows.classes if label != positive]
        if positive in read.classes and len(others) == 1 and len(read.forecast) == rows:
            thresholds[name] = threshold = _threshold(name, read, positive, choice)
            flagged = read.forecast.of_class(read.forecast.classes.index(positive)) >= threshold
            labels[name] = Labels(flagged.astype(np.int32), (others[0], positive))
    if not labels or positive is None:
        raise needs_probabilities()
    own = choice.strip()[0].isalpha()
    said = listed(f"{cut!r} for {name}" for name, cut in thresholds.items())
    if not own:
        said = f"{max(thresholds.values())!r}, for {listed(thresholds)}"
    message = f"As asked, {quoted(positive)} is predicted where its probability reaches {said}."
    message += f" {SAME_DATA}" * own
    return thresholds, labels, Finding("threshold", "notice", message, fixes=(_UNDO,))


def _threshold(name: str, read: Probabilities, positive: str, choice: str) -> float:
    found = _CHOICE.fullmatch(choice.lower().replace(" ", "").replace(",", "."))
    value = float(found[2] or 0) / (100 if found[3] else 1) if found else 0.0
    if not found or value > 1:
        raise InputError(
            f"The threshold cannot be {quoted(choice)}. Give a number from 0 to 1, or best-f1, "
            "precision=0.9 or recall=0.9.",
            [_UNDO],
        )
    if found[2] and not found[1]:
        return value
    curve = read.curve(positive)
    if curve is None or (point := find_point(curve, found[1] or "f1", value)) is None:
        raise InputError(f"No threshold gives {name} {choice}. Ask for less.", [_UNDO])
    return point.threshold
