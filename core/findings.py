"""What Scoreglass has to say about an input: findings beside a score, errors in place of one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Literal


@dataclass(frozen=True)
class Fix:
    """A change of settings that answers a finding: a button on a page, flags on a command line."""

    label: str
    settings: Mapping[str, object]


@dataclass(frozen=True)
class Finding:
    """Something worth knowing about the data.

    A `warning` says that the score is probably not what was meant. A `notice` says how the data
    was read. The message is plain text that names the place and the effect on the score.
    """

    kind: str
    severity: Literal["warning", "notice"]
    message: str
    file: str | None = None
    line: int | None = None
    fixes: tuple[Fix, ...] = ()


class InputError(ValueError):
    """Input that cannot be scored. The message names the place and the remedy."""

    def __init__(self, message: str, fixes: Iterable[Fix] = ()) -> None:
        super().__init__(message)
        self.fixes = tuple(fixes)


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
