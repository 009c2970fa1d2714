"""Long names of systems and classes, cut to fit and still told apart."""

import re
from collections.abc import Sequence

from core.wording import common_start, distinct_names

_MOST_ROOM = 40
_LONGEST_NAME = 300
"""A longer text is prose, and is not worth taking apart."""
_WORD = re.compile(r"[\W_]*[^\W_]+[\W_]*|[\W_]+")


def abridged(name: str, most: int) -> str:
    """A name cut in the middle, since runs and systems so often differ only at the end."""
    if len(name) <= most:
        return name
    tail = (most - 1) // 2
    return f"{name[: most - 1 - tail]}…{name[len(name) - tail :]}"


def abridged_apart(names: Sequence[str], most: int) -> list[str]:
    """Each name abridged, in the words that it shares with the name most like it.

    Names that this leaves alike lose the ends that they share, and get more room.
    """
    ordered = sorted(set(names))
    short = {
        name: _keeping_differences(name, ordered[max(place - 1, 0) : place + 2], most)
        for place, name in enumerate(ordered)
    }
    short = {name: short[name] for name in names}
    if len(set(short.values())) < len(short):
        long = [name for name in short if len(name) > most]
        own = _without_shared_ends(long, most)
        for room in range(most, max(most, _MOST_ROOM) + 1):
            cut = [abridged(name, room) for name in own]
            if len(set(cut)) == len(cut):
                break
        short |= zip(long, distinct_names(cut), strict=True)
    return [short[name] for name in names]


def _keeping_differences(name: str, neighbours: Sequence[str], most: int) -> str:
    """The name less as few shared words as will do. Its first word is the last to go."""
    others = [other for other in neighbours if other != name]
    if len(name) <= most or len(name) > _LONGEST_NAME or not others:
        return abridged(name, most)
    nearest = max(others, key=lambda other: len(common_start([name, other])))
    words, shared = _WORD.findall(name), set(_WORD.findall(nearest))
    if all(word in shared or word in abridged(name, most) for word in words):
        return abridged(name, most)
    for place in [*range(len(words) - 1, 0, -1), 0]:
        if words[place] in shared:
            words[place] = "…"
            if len(cut := re.sub("…+", "…", "".join(words))) <= most:
                return cut
    return abridged(re.sub("…+", "…", "".join(words)), most)


def _without_shared_ends(names: list[str], most: int) -> list[str]:
    start = _shared(names, most)
    end = _shared([name[start:][::-1] for name in names], most)
    return ["…" * bool(start) + name[start : len(name) - end] + "…" * bool(end) for name in names]


def _shared(names: list[str], most: int) -> int:
    """The length of the common start, less a little of the word in which the names part."""
    return len(re.sub(rf"[^\W_]{{0,{most // 4}}}\Z", "", common_start(names)))
