"""Something to hold the systems' scores against."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Yardstick:
    """What a naive method, or a person, scores on the same items. It is for display only.

    Attributes:
        label: Its row in the table: 'Always guessing ham'.
        scores: By score name. It is shown if it has the score that decides.
        note: One sentence on how it was made.
    """

    label: str
    scores: Mapping[str, float]
    note: str = ""
