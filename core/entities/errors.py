"""What became of each entity: right, wrong type, wrong boundary, missed or spurious."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from .spans import Spans, match_spans

KINDS = ("right", "wrong type", "wrong boundary", "missed", "spurious")
RIGHT, WRONG_TYPE, WRONG_BOUNDARY, MISSED, SPURIOUS = range(len(KINDS))


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each true entity's and each predicted entity's kind, and its cell of the confusion matrix.

    The matrix has a row for each true type and a column for each predicted one, counting entities
    whose boundaries are right. Two more columns hold the true entities with a wrong boundary and
    the missed ones; two more rows, the predicted entities with a wrong boundary and the spurious
    ones. So a type's row adds up to its true entities, and its column to its predicted ones.
    """

    types: tuple[str, ...]
    true_kinds: Ints
    predicted_kinds: Ints
    rows: Ints
    columns: Ints
    sentences: Ints

    @property
    def counts(self) -> dict[str, int]:
        """How many there are of each kind. A true and a predicted entity that pair count once."""
        counts = np.bincount(self.true_kinds, minlength=len(KINDS))
        counts[SPURIOUS] = np.count_nonzero(self.predicted_kinds == SPURIOUS)
        return dict(zip(KINDS, counts.tolist(), strict=True))

    @property
    def matrix(self) -> Ints:
        """The confusion matrix of types, with its two edges."""
        side = len(self.types) + 2
        return np.bincount(self.rows * side + self.columns, minlength=side**2).reshape(side, side)

    def sentences_in(self, row: int, column: int) -> Ints:
        """The sentences behind one cell."""
        return np.unique(self.sentences[(self.rows == row) & (self.columns == column)])


def sort_outcomes(true: Spans, predicted: Spans, types: tuple[str, ...]) -> Outcomes:
    """Pair each entity with at most one on the other side, and name what went wrong."""
    true_kinds, predicted_kinds = np.full(len(true), MISSED), np.full(len(predicted), SPURIOUS)
    true_types, predicted_types = (
        side.types.among(types).astype(np.int64) for side in (true, predicted)
    )
    boundary_edge, nothing_edge = len(types), len(types) + 1
    columns = np.full(len(true), nothing_edge)

    found, given = match_spans(true, predicted)
    true_kinds[found] = predicted_kinds[given] = RIGHT
    columns[found] = predicted_types[given]

    left = np.flatnonzero(true_kinds), np.flatnonzero(predicted_kinds)
    for ours, theirs, same_span in _best_overlaps_first(true, predicted, *left):
        if true_kinds[ours] == MISSED and predicted_kinds[theirs] == SPURIOUS:
            true_kinds[ours] = predicted_kinds[theirs] = WRONG_TYPE if same_span else WRONG_BOUNDARY
            columns[ours] = predicted_types[theirs] if same_span else boundary_edge

    on_edge = np.flatnonzero(np.isin(predicted_kinds, (WRONG_BOUNDARY, SPURIOUS)))
    edges = np.where(predicted_kinds[on_edge] == SPURIOUS, nothing_edge, boundary_edge)
    return Outcomes(
        types,
        true_kinds,
        predicted_kinds,
        rows=np.concatenate([true_types, edges]),
        columns=np.concatenate([columns, predicted_types[on_edge]]),
        sentences=np.concatenate([true.sentences, predicted.sentences[on_edge]]),
    )


def _best_overlaps_first(
    true: Spans, predicted: Spans, true_left: Ints, predicted_left: Ints
) -> Iterator[tuple[int, int, bool]]:
    """Pairs with the same span, then those of the same type, then those that share the most."""
    ranked = []
    for ours, theirs in _overlaps(true, predicted, true_left, predicted_left):
        one, other = true.span(ours), predicted.span(theirs)
        shared = min(one.end, other.end) - max(one.start, other.start)
        ranked.append((one[:2] != other[:2], one.type != other.type, -shared, ours, theirs))
    return ((ours, theirs, not moved) for moved, _, _, ours, theirs in sorted(ranked))


def _overlaps(
    true: Spans, predicted: Spans, true_left: Ints, predicted_left: Ints
) -> Iterator[tuple[int, int]]:
    """Every true and predicted entity that overlap, in one sweep over their starts."""
    events = sorted(
        (sentence, start, end, side, at)
        for side, (spans, left) in enumerate([(true, true_left), (predicted, predicted_left)])
        for sentence, start, end, at in np.column_stack(
            [spans.sentences[left], spans.starts[left], spans.ends[left], left]
        ).tolist()
    )
    unfinished: list[tuple[int, int, int, int]] = []
    for sentence, start, end, side, at in events:
        unfinished = [entity for entity in unfinished if entity[:2] > (sentence, start)]
        for _, _, other_side, other in unfinished:
            if other_side != side:
                yield (other, at) if side else (at, other)
        unfinished.append((sentence, end, side, at))
