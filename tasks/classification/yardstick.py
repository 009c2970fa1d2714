"""What a classifier's scores are held against."""

import numpy as np

from core.labels.classification import classification_from_matrix
from core.wording import quoted
from engine.evaluation import Evaluation
from engine.yardstick import Yardstick
from tasks.classification.detail import Classified

_MOST_CLASSES = 2_000
"""The guess is scored from a full matrix, which grows with the square of this."""


def yardstick(evaluation: Evaluation[Classified]) -> Yardstick | None:
    """A model that gives every row the commonest true label."""
    result = evaluation.detail.results[evaluation.ranked[0].name]
    if evaluation.detail.multi_label or len(result.classes) > _MOST_CLASSES:
        return None
    sizes = np.array([own.support for own in result.per_class.values()])
    matrix = np.zeros((len(sizes), len(sizes)), np.int64)
    matrix[:, sizes.argmax()] = sizes
    guess = classification_from_matrix(
        matrix,
        result.classes,
        positive=result.positive,
        average_over=result.averaged,
        beta=result.beta,
        zero_division=result.zero_division,
    )
    note = "What a model would score that gave every row the commonest class."
    return Yardstick(f"Always {quoted(result.classes[sizes.argmax()])}", guess.scores, note)
