"""Classification: precision, recall and F1, from labels or from counts."""

from tasks.classification.task import TASK
from widgets.classification.classes import classes_tab
from widgets.classification.differences import differences_tab
from widgets.classification.matrix import matrix_tab
from widgets.classification.row import open_row
from widgets.page import open_page
from widgets.probabilities.threshold import threshold_tab
from widgets.tabs import show_tabs

evaluation = open_page(TASK)
by_class = any(read.classes for read in evaluation.detail.probabilities.values())
show_tabs(
    evaluation,
    {"Confusion matrix": matrix_tab, "By class": classes_tab},
    open_item=open_row,
    differences=differences_tab if evaluation.outcome.items else None,
    more={"Threshold": threshold_tab if by_class else None},
)
