"""Long names of systems and classes, cut to fit and still told apart."""

import re
from collections.abc import Sequence

from core.wording import common_start, distinct_names

_MOST_ROOM = 40


def abridged(name: str, most: int) -> str:
    """A name cut in the middle, since runs and systems so often differ only at the end."""
    if len(name) <= most:
        return name
    tail = (most - 1) // 2
    return f"{name[: most - 1 - tail]}…{name[len(name) - tail :]}"


def abridged_apart(names: Sequence[str], most: int) -> list[str]:
    """Each name abridged. Names that this makes alike lose what they share, and get more room."""
    short = {name: abridged(name, most) for name in names}
    if len(set(short.values())) < len(short):
        long = [name for name in short if len(name) > most]
        own = _without_shared_ends(long, most)
        for room in range(most, max(most, _MOST_ROOM) + 1):
            cut = [abridged(name, room) for name in own]
            if len(set(cut)) == len(cut):
                break
        short |= zip(long, distinct_names(cut), strict=True)
    return [short[name] for name in names]


def _without_shared_ends(names: list[str], most: int) -> list[str]:
    start = _shared(names, most)
    end = _shared([name[start:][::-1] for name in names], most)
    return ["…" * bool(start) + name[start : len(name) - end] + "…" * bool(end) for name in names]


def _shared(names: list[str], most: int) -> int:
    """The length of the common start, less a little of the word in which the names part."""
    return len(re.sub(rf"[^\W_]{{0,{most // 4}}}\Z", "", common_start(names)))
