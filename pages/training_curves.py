"""Training curves: is a model still learning, and when should its training have stopped?"""

from tasks.training_curves.task import TASK
from widgets.curves.tabs import curves_tab, reading_tab
from widgets.page import open_page
from widgets.tabs import show_tabs

evaluation = open_page(TASK)
show_tabs(evaluation, {"Curves": curves_tab, "Reading": reading_tab})
