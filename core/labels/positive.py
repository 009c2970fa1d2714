"""Which of two classes is the one being looked for."""

from collections.abc import Sequence

from ..arrays import Ints

_POSITIVE = {"1", "1.0", "+1", "true", "t", "yes", "y", "positive", "pos", "spam", "label_1"}
_NEGATIVE = {"0", "0.0", "-1", "false", "f", "no", "n", "negative", "neg", "ham", "label_0"}
_NEGATIVE_STARTS = ("not", "non", "no_", "no ", "no-")


def usual_positive(classes: Sequence[str]) -> str | None:
    """The positive one of two classes, where their names say which it is: 1, yes, true."""
    if len(classes) not in (1, 2):
        return None
    named = [name for name in classes if name.casefold() in _POSITIVE]
    if len(named) == 1:
        return named[0]
    others = [name for name in classes if not _is_negative(name.casefold())]
    return others[0] if len(classes) == 2 and len(others) == 1 else None


def likely_positive(classes: Sequence[str], counts: Ints) -> str:
    """The usual positive class or else the rarer one, the later on a tie."""
    rarest = min(reversed(range(len(classes))), key=lambda at: counts[at])
    return usual_positive(classes) or classes[rarest]


def _is_negative(name: str) -> bool:
    return name in _NEGATIVE or name.startswith(_NEGATIVE_STARTS)
