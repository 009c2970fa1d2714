"""The main picture of the Training curves page."""

from collections.abc import Iterator

from charts.curves import chosen_view, curves_note, loss_curves
from jobs.curves.job import Curves
from jobs.evaluation import Evaluation
from reports.pictures.picture import Picture


def pictures(evaluation: Evaluation[Curves]) -> Iterator[Picture]:
    """All runs on one chart."""
    experiments = evaluation.detail.experiments
    view = chosen_view(experiments, evaluation.settings)
    figure = evaluation.remember(
        view, lambda: loss_curves(experiments, evaluation.outcome.names, view)
    )
    yield Picture(figure, "Loss during training", curves_note(experiments, view))
