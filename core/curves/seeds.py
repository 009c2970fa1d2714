"""Runs that are one experiment under several seeds."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .curve import Curve
from .run import TrainingRun
from .series import Series, Side

_SEED = re.compile(r"(?i)[ _./:-]*(?<![a-z])(seed|fold|trial)[ _=:-]?\d+")


@dataclass(frozen=True, eq=False)
class Experiment:
    """One run, or several seeds of it, by name."""

    name: str
    runs: Mapping[str, TrainingRun]

    @property
    def judge(self) -> Series:
        """What its first run is judged by. The others are judged alike."""
        return next(iter(self.runs.values())).judge

    @property
    def best_value(self) -> float:
        """The mean of the runs' best losses, or scores."""
        return sum(run.score / len(self.runs) for run in self.runs.values())

    @property
    def best_range(self) -> tuple[float, float]:
        """The lowest and the highest of the runs' best values."""
        values = [run.score for run in self.runs.values()]
        return min(values), max(values)

    def curves(self, measure: str, side: Side) -> list[Curve]:
        """One measure's curves, from the runs that have it."""
        series = (run.series[measure] for run in self.runs.values() if measure in run.series)
        return [one.curves[side] for one in series if side in one.curves]


def by_seed(names: Iterable[str]) -> dict[str, str]:
    """Each run's experiment: its name without a part such as 'seed3' or 'fold_2'."""
    return {name: _SEED.sub("", name).strip(" _./:-") or "all seeds" for name in names}


def experiments(runs: Mapping[str, TrainingRun], groups: Mapping[str, str]) -> list[Experiment]:
    """The runs gathered by their group. Only runs that are judged alike can share one."""
    gathered: dict[tuple[str, str, str], dict[str, TrainingRun]] = {}
    for name, run in runs.items():
        gathered.setdefault((groups[name], run.judge.label, run.unit), {})[name] = run
    return [
        Experiment(group if len(seeds) > 1 else next(iter(seeds)), seeds)
        for (group, _, _), seeds in gathered.items()
    ]
