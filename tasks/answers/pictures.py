"""The Answers page's pictures, for its report."""

from collections.abc import Iterator

from charts.answers import way_bars
from charts.matrix import READABLE_CLASSES, confusion_matrix
from charts.picture import Drawing, Picture
from engine.evaluation import Evaluation
from tasks.answers.detail import Answered
from tasks.answers.ways import ways

_MOST_SYSTEMS = 4


def pictures(evaluation: Evaluation[Answered]) -> Iterator[Picture | Drawing]:
    """The best systems' scores by each way of finding the answer, and the best one's choices."""
    names = [system.name for system in evaluation.ranked[:_MOST_SYSTEMS]]
    if found := ways(evaluation):
        shares = {name: [way.scores.get(name) for way in found] for name in names}
        figure = way_bars([way.label for way in found], shares, evaluation.outcome.names)
        yield Picture(figure, "Right answers, by how the answer is found", "Longer is better.")
    if made := evaluation.detail.choices_made(names[0], evaluation.metric.name):
        svg = confusion_matrix(made.confusion, made.confusion.most_confused(READABLE_CLASSES))
        yield Drawing(svg, f"The choices of {names[0]}", "The blue diagonal is right.")
