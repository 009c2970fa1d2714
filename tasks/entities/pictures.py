"""The Entities page's pictures, for its report."""

from collections.abc import Iterator

from charts.entities import type_confusion
from charts.picture import Picture
from engine.evaluation import Evaluation
from tasks.entities.matrix import MOST_TYPES, type_matrix
from tasks.entities.task import Taggers


def pictures(evaluation: Evaluation[Taggers]) -> Iterator[Picture]:
    """The best system's confusion of types."""
    name = evaluation.ranked[0].name
    matrix = type_matrix(evaluation.detail.results[name], MOST_TYPES)
    if matrix.counts.any():
        figure = type_confusion(matrix.counts, matrix.rows, matrix.columns)
        yield Picture(figure, f"What became of each entity with {name}", matrix.note)
