"""The tables of systems by test sets, seeds or slices, before they are written in any format."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from engine.evaluation import Evaluation
from engine.means import Means, seed_scores
from engine.seeds import seed_title
from engine.slicing import slice_choices, slices
from engine.test_sets import SetMeans
from inputs.folders import natural_order
from reports.scoreboard import CLOSE, Cell, Scoreboard, score_cell, scoreboard

AVERAGE = "Average"


def main_table(evaluation: Evaluation[Any], tested: bool = True) -> Scoreboard:
    """Systems by test sets where there are several, and otherwise systems by scores."""
    if isinstance(evaluation, SetMeans):
        return results_table(evaluation)
    return scoreboard(evaluation, tested)


def results_table(evaluation: SetMeans) -> Scoreboard:
    """A column for each test set, then the average with its interval.

    A test set that lacks the deciding score shows its own, and is not in the average.
    """
    names = [system.name for system in evaluation.listed]
    headings, columns = [], []
    for test_set in evaluation.test_sets:
        if test_set not in evaluation.parts:
            headings.append(test_set)
            columns.append([_unscored(evaluation, test_set, name) for name in names])
            continue
        part = evaluation.part(test_set)
        averaged = part.metric.name == evaluation.metric.name
        headings.append(test_set if averaged else f"{test_set} ({part.metric.label})")
        columns.append(
            [
                replace(cell, interval=None, error=evaluation.errors.get((test_set, name), ""))
                for name, cell in zip(names, _column(part, names), strict=True)
            ]
        )
    columns.append(_column(evaluation, names))
    rows = dict(zip(names, map(list, zip(*columns, strict=True)), strict=True))
    return Scoreboard(tuple(own[0].metric for own in columns), rows, (*headings, AVERAGE))


def seeds_table(evaluation: Means) -> Scoreboard:
    """A column for each seed, then the mean with its standard deviation and its interval."""
    names, metric = [system.name for system in evaluation.listed], evaluation.metric
    by_seed = {name: seed_scores(evaluation, name, metric.name) for name in names}
    seeds = sorted({seed for own in by_seed.values() for seed in own}, key=natural_order)
    rows = {
        name: [*(Cell(metric, by_seed[name].get(s, math.nan), best=False) for s in seeds), mean]
        for name, mean in zip(names, _column(evaluation, names), strict=True)
    }
    return Scoreboard((metric,) * (len(seeds) + 1), rows, (*map(seed_title, seeds), "Mean"))


def slice_tables(evaluation: Evaluation[Any]) -> Iterator[tuple[str, Scoreboard]]:
    """A title and a table for each column of slices that came with the data."""
    items, metric = evaluation.outcome.items, evaluation.metric
    for by in (by for by in slice_choices(evaluation) if items and by in items.slices):
        parts = slices(evaluation, by)
        rows: dict[str, list[Cell]] = {
            s.name: [] for s in evaluation.listed if metric.name in s.statistics
        }
        for part in parts:
            best = (max if metric.higher_is_better else min)(s.score for s in part.standings)
            for own in part.standings:
                leads = len(rows) > 1 and own.score == best
                rows[own.name].append(Cell(metric, own.score, leads))
        headings = tuple(f"{part.name} ({part.size:,})" for part in parts)
        title = f"{metric.label}{' in %' * metric.percent} by {by}. Sizes are in brackets."
        yield title, Scoreboard((metric,) * len(parts), rows, headings)


def legend(evaluation: Means, board: Scoreboard, best: str = "The best is in bold.") -> str:
    """What the table holds, and what its marks mean."""
    cells, metric = [cell for row in board.rows.values() for cell in row], evaluation.metric
    better = "higher" if metric.higher_is_better else "lower"
    sentences = {
        f"{metric.label}{' in %' * metric.percent}, where {better} is better.": True,
        best: any(cell.best for cell in cells),
        f"{CLOSE} cannot be told from the best.": any(cell.close for cell in cells),
        "± is the standard deviation over seeds.": any(c.deviation is not None for c in cells),
        "– is missing.": any(math.isnan(cell.score) for cell in cells),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _column(evaluation: Evaluation[Any], names: list[str]) -> list[Cell]:
    metric, comparison = evaluation.metric, evaluation.comparison()
    contenders = comparison.contenders if comparison else []
    cells = []
    for name in names:
        if name not in evaluation.outcome.names:
            cells.append(Cell(metric, math.nan, best=False))
            continue
        cell = score_cell(evaluation, evaluation.outcome.system(name), metric, tested=True)
        cells.append(replace(cell, pair=None, close=name in contenders[1:] and not cell.best))
    return cells


def _unscored(evaluation: SetMeans, test_set: str, system: str) -> Cell:
    first = next(error for (name, _), error in evaluation.errors.items() if name == test_set)
    error = evaluation.errors.get((test_set, system), first)
    return Cell(evaluation.metric, math.nan, best=False, error=error)
