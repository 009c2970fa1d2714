"""A job's declaration, from which its page's frame and its command are both made."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic

from core.findings import InputError
from core.wording import listed, quoted
from jobs.outcome import Convention, Detail, Outcome, Reading
from jobs.request import Origin, Request, Source
from jobs.settings import COMPARING, READING, Setting
from jobs.working import Step

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


@dataclass(frozen=True)
class Slot:
    """A kind of input: an upload box on the page, an argument on the command line.

    Attributes:
        flag: `--ref`, or empty for the command's positional arguments.
        many: It takes several files. With a flag, the flag is repeated or given several.
        folded: It is rarely needed, so its upload box waits behind "More kinds of file".
        another: What a further typed text is called ('System'), if the user may add one.
        table: Typed text is a table: shown in a fixed-width font.
        short: Typed text is a single number: shown as a small box, and given as it is to its flag.
        typed_only: It has no upload box.
    """

    role: str
    label: str
    help: str
    flag: str = ""
    many: bool = True
    folded: bool = False
    another: str = ""
    table: bool = False
    short: bool = False
    typed_only: bool = False


@dataclass(frozen=True)
class Preset:
    """An example, or a form for typing with its starting text.

    `key` stands in links and after `--example`, so it never changes. `note` says what the
    example shows and how it was made, or how to fill the form in. Each input is
    `(role, name, text)`, or `(role, path under examples/)`.
    """

    key: str
    title: str
    note: str
    inputs: tuple[tuple[str, str, str] | tuple[str, str], ...]
    settings: Mapping[str, Any] = field(default_factory=dict)

    def request(self, job: str, origin: Origin) -> Request:
        """The request that it stands for."""
        sources = tuple(
            Source(role, name, text[0].encode())
            if text
            else Source(role, Path(name).name, (EXAMPLES / name).read_bytes())
            for role, name, *text in self.inputs
        )
        return Request(job, sources, self.settings, origin, self.key)


@dataclass(frozen=True)
class Run:
    """What a job's `score` function works from.

    `settings` has every key, checked. `progress` takes the share done, from 0 to 1. The job
    appends a `Reading` to `readings` as soon as it has guessed a table's columns, so that the
    user can correct the guess even when scoring then fails.
    """

    request: Request
    settings: Mapping[str, Any]
    progress: Callable[[float], None] = lambda share: None
    readings: list[Reading] = field(default_factory=list)


@dataclass(frozen=True)
class Job(Generic[Detail]):
    """Everything that the shared page, the command line and the report know about one job.

    Attributes:
        name: The subcommand.
        about: Two plain sentences: what the metric measures, and what it is blind to.
        score: Reads, checks and scores, or raises `InputError`.
        place: Gives a slot to each file that was dropped on Home without one.
        column_roles: The roles that a table's column can have, each with its label.
        working: The arithmetic of one system's scores.
        conventions: One system's score under the usual conventions, the most usual first.
        ranks: Systems are compared by a test, so the job has the comparison settings.
        partner: The job that shares its uploaded files, and has the same slots.
    """

    name: str
    about: str
    slots: tuple[Slot, ...]
    own_settings: tuple[Setting, ...]
    examples: tuple[Preset, ...]
    forms: tuple[Preset, ...]
    score: Callable[[Run], Outcome[Detail]]
    place: Callable[[Sequence[Source]], Sequence[Source]]
    column_roles: Mapping[str, str] = field(default_factory=dict)
    working: Callable[[Outcome[Detail], str], Sequence[Step]] | None = None
    conventions: Callable[[Outcome[Detail], str], Iterable[Convention]] | None = None
    ranks: bool = True
    partner: str = ""

    @property
    def settings(self) -> dict[str, Setting]:
        """Its own settings and the shared ones, by key."""
        column, *reading = READING
        shared = (replace(column, choices=self.column_roles), *reading)
        every = (*self.own_settings, *(COMPARING if self.ranks else ()), *shared)
        return {setting.key: setting for setting in every}

    def slot(self, role: str) -> Slot:
        """The slot with that role."""
        return next(slot for slot in self.slots if slot.role == role)

    def checked(self, request: Request) -> Request:
        """The request with valid roles and settings, less the settings that are at default."""
        settings, roles = self.settings, [slot.role for slot in self.slots]
        unknown = [key for key in request.settings if key not in settings]
        unknown += [source.role for source in request.sources if source.role not in roles]
        if unknown:
            raise InputError(
                f"This version of Scoreglass does not know {listed(map(quoted, unknown))} for "
                f"'{self.name}'. If a newer version wrote it, upgrade Scoreglass."
            )
        values = {key: settings[key].checked(value) for key, value in request.settings.items()}
        changed = {key: value for key, value in values.items() if value != settings[key].default}
        return replace(request, settings=changed)

    def values(self, request: Request) -> dict[str, Any]:
        """Every setting's value under a request."""
        defaults = {key: setting.default for key, setting in self.settings.items()}
        return defaults | dict(request.settings)
