"""The main picture of the Training curves page."""

from collections.abc import Iterator

from charts.curves import chosen_view, curves_note, loss_curves
from charts.picture import Picture
from engine.evaluation import Evaluation
from tasks.training_curves.task import Curves


def pictures(evaluation: Evaluation[Curves]) -> Iterator[Picture]:
    """All runs on one chart."""
    experiments = evaluation.detail.experiments
    view = chosen_view(experiments, evaluation.settings_by_key)
    figure = evaluation.remember(
        view, lambda: loss_curves(experiments, evaluation.outcome.names, view)
    )
    yield Picture(figure, "Loss during training", curves_note(experiments, view))
