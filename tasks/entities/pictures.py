"""The Entities page's pictures, for its report."""

from collections.abc import Iterator

from charts.matrix import type_confusion
from charts.picture import Drawing
from engine.evaluation import Evaluation
from tasks.entities.matrix import MOST_TYPES, type_matrix
from tasks.entities.task import Taggers


def pictures(evaluation: Evaluation[Taggers]) -> Iterator[Drawing]:
    """The best system's confusion of types."""
    name = evaluation.ranked[0].name
    matrix = type_matrix(evaluation.detail.results[name], MOST_TYPES)
    if matrix.counts.any():
        svg = type_confusion(matrix.counts, matrix.rows, matrix.columns)
        yield Drawing(svg, f"What became of each entity with {name}", matrix.note)
