"""The table of systems by test sets or by seeds, as HTML for the page and the report."""

from collections.abc import Mapping, Sequence

from charts.theme import colour
from engine.means import Means, seed_scores
from engine.seeds import seed_title
from engine.test_sets import SetMeans
from reports.bars import Axis, IntervalBar
from reports.markup import piece
from reports.results_table import legend, results_table, seeds_table
from reports.scoreboard import Scoreboard


def means_table(evaluation: Means, buttons: bool = False) -> str:
    """The mean has its interval drawn, with a dot for each run.

    With `buttons`, a column's cells carry the place of the part that they open.
    """
    board, order = _board(evaluation), evaluation.outcome.names
    runs = {n: [*seed_scores(evaluation, n, evaluation.metric.name).values()] for n in board.rows}
    means = {name: cells[-1] for name, cells in board.rows.items()}
    axis = Axis.around(
        value
        for name, mean in means.items()
        for value in (mean.score, *(mean.interval or ()), *runs[name])
    )
    bars = {
        name: IntervalBar(axis, m.score, m.interval, colour(order.index(name)), runs=runs[name])
        for name, m in means.items()
    }
    return board_table(board, order, bars, _parts_opened(evaluation, board) if buttons else ())


def means_legend(evaluation: Means) -> str:
    """What the table holds, and what its marks mean."""
    seeded = any(len(runs) > 1 for runs in evaluation.runs.values())
    return legend(evaluation, _board(evaluation)) + " Small dots are single runs." * seeded


def board_table(
    board: Scoreboard,
    order: Sequence[str],
    bars: Mapping[str, IntervalBar] | None = None,
    opens: Sequence[int | None] = (),
) -> str:
    """Systems by parts. `order` fixes the colours, and with `bars` the last column is the mean."""
    colours = {name: colour(order.index(name)) for name in board.rows}
    return piece("results.html", "results_table", board, colours, bars or {}, opens)


def _board(evaluation: Means) -> Scoreboard:
    return (
        results_table(evaluation) if isinstance(evaluation, SetMeans) else seeds_table(evaluation)
    )


def _parts_opened(evaluation: Means, board: Scoreboard) -> list[int | None]:
    places = {name: place for place, name in enumerate(evaluation.parts)}
    if isinstance(evaluation, SetMeans):
        return [places.get(name) for name in evaluation.test_sets]
    # Numbered runs are all in one part. Within a column's seed 42, they are '1/42' and '2/42'.
    parts = (seed_title(heading.rpartition("/")[2]) for heading in board.parts[:-1])
    return [places.get(h, places.get(p, 0)) for h, p in zip(board.parts, parts, strict=False)]
