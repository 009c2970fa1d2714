"""One metric, as the engine knows it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

from core.metric import Metric
from engine.outcome import System
from engine.working import Step
from inputs.test_set import AnyTestSet

Result = TypeVar("Result")

Progress: TypeAlias = Callable[[float], None]
"""Takes the share done, from 0 to 1. It raises to cancel the work."""


@dataclass(frozen=True)
class Scorer(ABC, Generic[AnyTestSet, Result]):
    """A subclass's fields are its settings: equal scorers count alike, so counts can be kept.

    Listed in a task, it gets a column in the table, intervals, tests, slices, exports and the gate.

    Attributes:
        label: Its name while it runs, and among the further scores.
        also: Its key for `--also`, if it is computed only on request.
    """

    label: ClassVar[str]
    also: ClassVar[str] = ""

    @classmethod
    def configured(cls, settings: Any, test_set: AnyTestSet) -> Self | None:
        """The scorer under a task's settings, or None where it does not apply."""
        return cls()

    @abstractmethod
    def count(self, test_set: AnyTestSet, progress: Progress) -> Mapping[str, Result]:
        """Each system's result. The test set holds only the systems not counted before."""

    @abstractmethod
    def describe(self, name: str, result: Result) -> System:
        """One system's statistics, with their signature and a sentence of meaning."""

    def columns(self, name: str, result: Result) -> Sequence[Metric]:
        """The scores that stand in the table. The rest are in the JSON, and can be ranked by."""
        return [counts.metric for counts in self.describe(name, result).statistics.values()]

    def working(self, result: Result) -> Sequence[Step]:
        """One system's arithmetic."""
        return ()
