"""Answers: exact match, token F1, and the logs of lm-eval and Inspect."""

from functools import partial

from tasks.answers.task import TASK
from tasks.answers.what_ifs import WHAT_IFS
from widgets.answers import views
from widgets.changes import changes_tab
from widgets.first_screen import FirstScreen
from widgets.page import open_page
from widgets.tabs import show_tabs

evaluation = open_page(
    TASK,
    FirstScreen(
        title="Where the score comes from",
        picture=views.overview,
        what_ifs=WHAT_IFS,
        beside=lambda evaluation: evaluation.outcome.metrics[:2],
    ),
)
detail = evaluation.detail
has_choices = views.choices_made(evaluation, evaluation.ranked[0].name) is not None
show_tabs(
    evaluation,
    compare={"Fixed and broken": partial(changes_tab, views.open_question)},
    open_item=views.open_question,
    breakdown={
        "Choices": views.choices_tab if has_choices else None,
        "Finding the answer": views.ways_tab if detail.has_texts else None,
        "Failed samples": views.failures_tab if any(detail.failures.values()) else None,
    },
)
