"""The roles that a task's columns or files can have, and the signs of each, as data."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from core.findings import Finding, InputError
from inputs.names import word_set
from inputs.profile import Profile

if TYPE_CHECKING:
    from inputs.binding import Binding

Context = TypeVar("Context")

IGNORE = "ignore"
_ORDINALS = word_set("first second third fourth other another alt alternative extra")


class Evidence(IntEnum):
    """Why a column has its role, from the weakest reason to the strongest."""

    NONE = auto()
    CONTENT = auto()
    WORD = auto()
    NAME = auto()
    FORMAT = auto()
    USER = auto()


class Room(Enum):
    """How many columns a role takes."""

    ONE = auto()
    NAMED = auto()
    """Any number that bear its usual name. Weaker evidence fills it only while it is empty."""
    ANY = auto()
    """There is always room for one more, as for a system or a class."""


@dataclass(frozen=True)
class Role:
    """What a column can be. `if_missing` is the error where no file has it, if it is required."""

    key: str
    label: str
    room: Room = Room.ANY
    if_missing: str = ""


@dataclass(frozen=True)
class Cue:
    """Words that name a role, where the column's content fits it.

    A whole usual name has nothing beside them but `companions` and a number or letter that tells
    one such column from the next: `ref2`, `refA`, `gold_summary`.
    """

    role: str
    words: frozenset[str]
    fits: Callable[[Profile], bool] = lambda column: True
    companions: frozenset[str] = frozenset()

    def evidence(self, column: Profile) -> Evidence:
        """How plainly a column's name says this role."""
        if not column.has_word(self.words) or not self.fits(column):
            return Evidence.NONE
        rest = column.words - self.words - self.companions - _ORDINALS
        whole = column.key in self.words or all(word.isdigit() or len(word) == 1 for word in rest)
        return Evidence.NAME if whole else Evidence.WORD


@dataclass(frozen=True)
class Rule(Generic[Context]):
    """Proposes roles that take more than one column to see. It raises `InputError` to ask."""

    evidence: Evidence
    propose: Callable[["Binding[Context]"], Mapping[str, str]]


@dataclass(frozen=True)
class Schema(Generic[Context]):
    """A task's roles, and the signs by which `bind` finds them.

    Attributes:
        kind: The tool formats that it reads are those of this kind.
        cues: In order of precedence: a column goes by the first that its name has.
        rules: Each is tried at its rank of evidence, in order, and before that rank's cues.
        checks: Findings about the finished roles.
        header_words: Words that mark a first row as a header, beyond the usual ones.
        default: The role of a column for which there is no evidence.
    """

    kind: str
    roles: tuple[Role, ...]
    cues: tuple[Cue, ...] = ()
    rules: tuple[Rule[Context], ...] = ()
    checks: tuple[Callable[["Binding[Context]"], Iterable[Finding]], ...] = ()
    header_words: frozenset[str] = frozenset()
    default: str = IGNORE

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each role's label, by key."""
        return {role.key: role.label for role in self.roles}

    def role(self, key: str) -> Role:
        """The role with that key."""
        return next(role for role in self.roles if role.key == key)

    def cue(self, column: Profile) -> tuple[str, Evidence]:
        """The role that a column's name points to, and how plainly."""
        found = ((cue.role, cue.evidence(column)) for cue in self.cues)
        return next((one for one in found if one[1] > Evidence.NONE), ("", Evidence.NONE))

    def require(self, found: Iterable[str]) -> None:
        """Refuse files that, all together, lack a required role."""
        present = set(found)
        for role in self.roles:
            if role.if_missing and role.key not in present:
                raise InputError(role.if_missing)
