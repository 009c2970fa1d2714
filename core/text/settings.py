"""Checks on the text metrics' settings, and the signature that states them."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real

from ..findings import InputError, listed
from ..version import VERSION

MOST_ORDER = 100
"""The longest n-gram that any text metric counts."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} cannot be {value!r}. Choose {listed(choices, 12, 'or')}.")


def check_order(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= MOST_ORDER:
        raise InputError(
            f"{name} must be a whole number from {least} to {MOST_ORDER}, not {value!r}."
        )


def check_amount(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} must be a number of 0 or more, not {value!r}.")


def signature(parts: Mapping[str, object]) -> str:
    """'key:value|...|scoreglass:VERSION', with switches as yes and no."""
    return "|".join(
        f"{key}:{('yes' if value else 'no') if isinstance(value, bool) else value}"
        for key, value in {**parts, "scoreglass": VERSION}.items()
    )
