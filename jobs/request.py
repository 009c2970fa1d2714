"""A request: what a page collects, flags spell, a link or saved work holds, a report repeats."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, Literal, TypeAlias

from core.wording import distinct_names
from readers.names import file_stem

Origin: TypeAlias = Literal["example", "typed", "files"]


@dataclass(frozen=True)
class Source:
    """One file or typed text, in one of its job's slots. Typed text is UTF-8."""

    role: str
    name: str
    data: bytes = field(repr=False)

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the bytes."""
        return hashlib.sha256(self.data).hexdigest()

    @property
    def stem(self) -> str:
        """The name without its folder and its usual endings: 'GPT-4' for 'out/GPT-4.txt.gz'."""
        return file_stem(self.name)


@dataclass(frozen=True)
class Request:
    """Inputs and settings for one job. `settings` holds only what differs from the defaults.

    `preset` is the key of the example or typing form that the request started from.
    """

    job: str
    sources: tuple[Source, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    origin: Origin = "files"
    preset: str = ""

    def of(self, role: str) -> tuple[Source, ...]:
        """The sources in one slot, in the order given."""
        return tuple(source for source in self.sources if source.role == role)

    def with_settings(self, changes: Mapping[str, Any]) -> "Request":
        """The same inputs under changed settings. A mapping, such as column roles, is merged."""
        settings = dict(self.settings)
        for key, value in changes.items():
            merge = isinstance(value, Mapping) and value
            settings[key] = {**settings.get(key, {}), **value} if merge else value
        return replace(self, settings=settings)


def system_names(sources: Sequence[Source]) -> tuple[str, ...]:
    """A distinct name for each source: its stem or, where stems clash, its folder too."""
    stems = Counter(source.stem for source in sources)
    return distinct_names(
        source.stem
        if stems[source.stem] == 1
        else str(PurePosixPath(PurePosixPath(source.name).parent.name, source.stem))
        for source in sources
    )
