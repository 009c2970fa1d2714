"""Counts, names and users' texts, as they stand in a sentence or a heading."""

from collections.abc import Iterable, Sequence
from itertools import islice


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 row', '1,200 rows'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shortened(text: str, most: int = 40) -> str:
    """A user's text on one line, cut to `most` characters."""
    line = text[: most + 1].replace("\r", " ").replace("\n", " ")
    return line if len(line) <= most else line[: most - 1] + "…"


def quoted(text: str) -> str:
    """A user's text, shortened and set off for a message."""
    return f"'{shortened(text)}'"


def listed(things: Iterable[object], most: int = 5, last: str = "and") -> str:
    """'a, b and c', or 'a, b and 7 more' past `most`."""
    rest = iter(things)
    words = [str(thing) for thing in islice(rest, most)]
    if more := sum(1 for _ in rest):
        words.append(f"{more:,} more")
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def distinct_names(names: Iterable[str]) -> tuple[str, ...]:
    """Number the repeats: 'ref', 'ref (2)'."""
    taken: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in taken:
            taken[name] += 1
            candidate = f"{name} ({taken[name]})"
        taken[candidate] = 1
    return tuple(taken)


def common_start(texts: Sequence[str]) -> str:
    """What all the texts begin with."""
    first, last = min(texts), max(texts)
    return first[: next((at for at, sign in enumerate(first) if sign != last[at]), None)]
