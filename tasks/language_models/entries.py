"""A model with its score: what the page's tabs and the task's checks work from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from core.findings import Finding
from core.language_model.model import LanguageModel
from core.language_model.result import Perplexity

Settings: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Scoring:
    """A result, the model behind it if it can be queried, and what was assumed on the way."""

    result: Perplexity
    model: LanguageModel | None = None
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, eq=False)
class Recipe:
    """A model as it was read, ready to be scored under any settings.

    Attributes:
        slot: The kind of input that it came from.
        own: The settings in which it differs from the page's.
        training: Its training text, if it has one.
    """

    name: str
    file: str
    slot: str
    score: Callable[[Settings], Scoring]
    findings: tuple[Finding, ...]
    own: Settings | None = None
    training: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Entry:
    """One model as the page shows it."""

    recipe: Recipe
    settings: Settings
    scoring: Scoring

    @classmethod
    def scored(cls, recipe: Recipe, page_settings: Settings) -> "Entry":
        """Score a recipe."""
        settings = {**page_settings, **(recipe.own or {})}
        return cls(recipe, settings, recipe.score(settings))

    @property
    def result(self) -> Perplexity:
        """Its score of the text."""
        return self.scoring.result

    @property
    def model(self) -> LanguageModel | None:
        """The model, unless only its log-probabilities were given."""
        return self.scoring.model

    def under(self, changes: Settings) -> Scoring:
        """The same input, scored under other settings."""
        return self.recipe.score({**self.settings, **changes})


Entries: TypeAlias = Mapping[str, Entry]
"""The page's detail: each model by name."""
