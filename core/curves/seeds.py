"""Runs that are one experiment under several seeds."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .curve import Band, band
from .run import TrainingRun
from .series import Side

_SEED = re.compile(r"(?i)[ _./:-]*(?<![a-z])(seed|fold|trial)[ _=:-]?\d+")


@dataclass(frozen=True, eq=False)
class Experiment:
    """One run, or several seeds of it, by name."""

    name: str
    runs: Mapping[str, TrainingRun]

    @property
    def judged_on(self) -> Side:
        """The curve that its best losses are from."""
        return next(iter(self.runs.values())).judged_on

    @property
    def best_loss(self) -> float:
        """The mean of the runs' best losses."""
        return sum(run.best_loss / len(self.runs) for run in self.runs.values())

    @property
    def best_range(self) -> tuple[float, float]:
        """The lowest and the highest of the runs' best losses."""
        losses = [run.best_loss for run in self.runs.values()]
        return min(losses), max(losses)

    def band(self, side: Side) -> Band | None:
        """The seeds' mean curve with its deviation, if several have that curve."""
        return band([run.curves[side] for run in self.runs.values() if side in run.curves])


def by_seed(names: Iterable[str]) -> dict[str, str]:
    """Each run's experiment: its name without a part such as 'seed3' or 'fold_2'."""
    return {name: _SEED.sub("", name).strip(" _./:-") or "all seeds" for name in names}


def experiments(runs: Mapping[str, TrainingRun], groups: Mapping[str, str]) -> list[Experiment]:
    """The runs gathered by their group. Only runs that are judged alike can share one."""
    gathered: dict[tuple[str, Side, str], dict[str, TrainingRun]] = {}
    for name, run in runs.items():
        gathered.setdefault((groups[name], run.judged_on, run.unit), {})[name] = run
    return [
        Experiment(group if len(seeds) > 1 else next(iter(seeds)), seeds)
        for (group, _, _), seeds in gathered.items()
    ]
