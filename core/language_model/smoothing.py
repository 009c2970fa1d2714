"""The choice of smoothing method, with its numbers."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from ..findings import InputError
from ..wording import listed

METHODS = ("none", "add-k", "interpolation", "kneser-ney")
MAX_ORDER = 5
EVEN_SHARE = 0.01
"""What the default interpolation weights leave for an even spread over the vocabulary."""


@dataclass(frozen=True)
class Smoothing:
    """How counts become probabilities. Each number belongs to one method."""

    method: str = "none"
    k: float = 1.0
    vocabulary_size: int | None = None
    weights: tuple[float, ...] | None = None
    discount: float | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            choices = listed(METHODS, last="or")
            raise InputError(f"There is no smoothing {self.method!r}. Choose {choices}.")
        if not _within(self.k, 1e100):
            raise InputError(f"k is {self.k}. Give a number above 0, such as 1 or 0.01.")
        if self.vocabulary_size is not None:
            check_whole("The vocabulary size", self.vocabulary_size)
        if self.discount is not None and not _within(self.discount, 1):
            raise InputError(f"The discount is {self.discount}. Give one above 0 and at most 1.")
        if self.weights is not None and not (
            all(weight == 0 or _within(weight, 1) for weight in self.weights)
            and _within(sum(self.weights), 1 + 1e-9)
        ):
            raise InputError(
                f"The interpolation weights are {listed(self.weights)}. Give numbers from 0 to 1 "
                "that add up to 1 at most."
            )

    def weights_for(self, order: int) -> tuple[float, ...]:
        """The interpolation weights, highest order first."""
        if self.weights is None:
            return ((1 - EVEN_SHARE) / order,) * order
        if len(self.weights) != order:
            raise InputError(
                f"A model of order {order} takes {order} interpolation weights, highest order "
                f"first, but {len(self.weights)} were given."
            )
        return self.weights


def check_whole(what: str, value: object, most: float = math.inf) -> None:
    """Refuse anything but a whole number from 1 to `most`."""
    if not (isinstance(value, Integral) and _within(value, min(most, 1e100))):
        span = "of 1 or more" if math.isinf(most) else f"from 1 to {most}"
        raise InputError(f"{what} is {value}. Give a whole number {span}.")


def _within(value: object, most: float) -> bool:
    return isinstance(value, Real) and not value <= 0 and value <= most
