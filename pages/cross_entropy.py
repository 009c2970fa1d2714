"""Cross-entropy: how surprised a model is by the right answers."""

from tasks.cross_entropy.task import TASK
from widgets.first_screen import FirstScreen
from widgets.page import open_page
from widgets.probabilities.loss import breakdown_tab, calibration_tab, curve_overview, curve_tab
from widgets.probabilities.rows import open_item
from widgets.tabs import show_tabs

evaluation = open_page(TASK, FirstScreen(title="What a probability costs", picture=curve_overview))
scored = bool(evaluation.detail.results)
calibrated = any(read.calibration for read in evaluation.detail.probabilities.values())
show_tabs(
    evaluation,
    open_item=open_item,
    breakdown={
        "Where the loss is": breakdown_tab if scored else None,
        "Calibration": calibration_tab if calibrated else None,
    },
    working={"Try a probability": curve_tab if scored else None},
)
