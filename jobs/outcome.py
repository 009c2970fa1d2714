"""What a job returns: enough for the shared page, the report and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from core.arrays import Ints
from core.findings import Finding
from core.metric import Metric
from core.statistics import Statistics

Detail = TypeVar("Detail")
Column: TypeAlias = Any
"""One text an item: a pyarrow string array, plain or dictionary-encoded."""


@dataclass(frozen=True, eq=False)
class System:
    """One system's scores.

    Attributes:
        meaning: One sentence that says what its main score means, in the visitor's language.
        statistics: Scores that are sums over items, by name. Systems can be ranked by these.
        facts: Other numbers, by name (an area under a curve, a best step).
        signatures: By score name, where a score's signature is not `signature`.
        extra: More keys for the system's entry in the JSON output.
    """

    name: str
    signature: str
    meaning: str
    statistics: Mapping[str, Statistics] = field(default_factory=dict)
    facts: Mapping[str, float] = field(default_factory=dict)
    signatures: Mapping[str, str] = field(default_factory=dict)
    extra: Mapping[str, object] = field(default_factory=dict)

    @cached_property
    def scores(self) -> dict[str, float]:
        """Every number, by name."""
        return {name: counts.score for name, counts in self.statistics.items()} | dict(self.facts)


@dataclass(frozen=True, eq=False)
class Items:
    """The segments, rows or lines behind the statistics, in the same order.

    Attributes:
        noun: What one is called: 'segment'.
        columns: What all systems share, by heading: the source, the reference, the true label.
        outputs: What each system gave, by system name.
        lines: Each item's line in its file, where that is not its position.
        slices: Columns to slice by, by heading.
        lengths: Each item's length in words, to slice by.
        documents: Each item's document. Intervals and tests then move whole documents.
    """

    noun: str
    count: int
    columns: Mapping[str, Column] = field(default_factory=dict)
    outputs: Mapping[str, Column] = field(default_factory=dict)
    lines: Ints | None = None
    slices: Mapping[str, Column] = field(default_factory=dict)
    lengths: Ints | None = None
    documents: Column | None = None
    plural: str = ""

    @property
    def nouns(self) -> str:
        """The plural of `noun`."""
        return self.plural or self.noun + "s"


@dataclass(frozen=True)
class Reading:
    """How one table was read, for the line that shows the guess and lets the user change it.

    `roles` gives each column's role, as a key of `Job.column_roles`. `preview` is a few rows.
    """

    file: str
    roles: Mapping[str, str]
    preview: Sequence[Sequence[str]]


@dataclass(frozen=True, eq=False)
class Outcome(Generic[Detail]):
    """A job's result.

    Attributes:
        systems: In the order given, which fixes each one's colour. The first is the baseline.
        metrics: The few scores on the first screen. The first decides the verdict by default.
        detail: Whatever the page's own tabs need.
        headline: A sentence in place of the verdict, where systems are not ranked by a test.
        choices: Allowed values for settings that depend on the data, by setting key.
        memo: Results derived later (comparisons, slices), kept as long as the outcome is.
    """

    systems: tuple[System, ...]
    metrics: tuple[Metric, ...]
    detail: Detail
    findings: tuple[Finding, ...] = ()
    items: Items | None = None
    headline: str | None = None
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def names(self) -> list[str]:
        """The systems' names, in order."""
        return [system.name for system in self.systems]

    def system(self, name: str) -> System:
        """The system of that name."""
        return self.systems[self.names.index(name)]


@dataclass(frozen=True)
class Convention:
    """A score under one way of computing it, for "Why is my number different?".

    `settings` make the page compute it that way (include `metric` to bring it to the front).
    """

    metric: Metric
    description: str
    value: float
    settings: Mapping[str, object]
