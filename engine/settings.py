"""The settings that the engine itself acts on."""

from dataclasses import dataclass
from typing import Literal

from inputs.setting import setting


@dataclass(frozen=True)
class FurtherScoreSettings:
    """For a task that has scorers which run only on request."""

    also: tuple[str, ...] = setting(
        (), "Further scores", "Scores to compute beside the usual ones.", stage="scoring"
    )


@dataclass(frozen=True)
class ComparingSettings:
    """How systems are compared. Every task that ranks systems has these."""

    metric: str | None = setting(
        None, "Rank by", "The score that decides.", place="page", stage="display"
    )
    baseline: str | None = setting(
        None,
        "Baseline",
        "The system that the others are measured from. By default, the first.",
        place="page",
        stage="display",
    )
    test: Literal["auto", "randomisation", "bootstrap"] = setting(
        "auto",
        "Significance test",
        "Automatic is paired randomisation, or McNemar's exact test for accuracy. The paired "
        "bootstrap is there for papers that ask for it; it names more false winners.",
        choices={
            "auto": "Automatic",
            "randomisation": "Paired randomisation",
            "bootstrap": "Bootstrap",
        },
        stage="display",
    )
