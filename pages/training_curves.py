"""Training curves: is a model still learning, and when should its training have stopped?"""

from tasks.training_curves.task import TASK
from widgets.curves.tabs import curves_tab, reading_tab
from widgets.first_screen import FirstScreen
from widgets.page import open_page
from widgets.tabs import show_tabs

evaluation = open_page(
    TASK,
    FirstScreen(
        title="",
        picture=lambda evaluation, run: curves_tab(evaluation),
        beside=lambda evaluation: evaluation.shown,
        one_system=False,
    ),
)
show_tabs(evaluation, breakdown={"Reading": reading_tab})
