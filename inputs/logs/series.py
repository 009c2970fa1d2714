"""What every kind of log is first read into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.curves.curve import Curve
from core.curves.story import Side
from core.findings import Finding

ROLES = {
    "step": "Step or epoch",
    "training": "Training loss",
    "validation": "Validation loss",
    "run": "Run or seed",
    "series": "What the row measures",
    "ignore": "Not used",
}
SIDES: tuple[Side, ...] = ("training", "validation")


@dataclass(frozen=True, eq=False)
class Series:
    """One loss as logged. `run` tells a file's runs apart, and `name` is its column or tag."""

    run: str
    name: str
    side: Side
    curve: Curve


@dataclass(frozen=True, eq=False)
class Columns:
    """A log's columns or tags, each with its role from `ROLES`, over a few of its rows."""

    roles: Mapping[str, str]
    preview: Sequence[Sequence[str]]


@dataclass(frozen=True, eq=False)
class Log:
    """The losses of one file.

    `unit` is 'step' or 'epoch'. `epochs` gives the epoch at each step, where the log has both.
    """

    series: Sequence[Series]
    unit: str
    epochs: Curve | None = None
    findings: tuple[Finding, ...] = ()
