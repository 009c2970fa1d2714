"""What the Cross-entropy page's own tabs, working and conventions are made from."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.probabilities.loss import CrossEntropy
from jobs.loss.probabilities import Probabilities
from jobs.loss.rows import ScoredRows


@dataclass(frozen=True, eq=False)
class LossDetail:
    """Each model's probabilities and, where they are enough for one, its cross-entropy.

    `positive` is the class that counts as y = 1, where there are two.
    """

    rows: ScoredRows
    probabilities: Mapping[str, Probabilities]
    results: Mapping[str, CrossEntropy]
    positive: str | None
    clip: float | None
