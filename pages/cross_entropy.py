"""Cross-entropy: how surprised a model is by the right answers."""

from tasks.cross_entropy.task import TASK
from widgets.page import open_page
from widgets.probabilities.loss import breakdown_tab, calibration_tab, curve_tab
from widgets.probabilities.rows import open_item
from widgets.tabs import show_tabs

evaluation = open_page(TASK)
scored = bool(evaluation.detail.results)
calibrated = any(read.calibration for read in evaluation.detail.probabilities.values())
show_tabs(
    evaluation,
    {
        "Loss curve": curve_tab if scored else None,
        "Calibration": calibration_tab if calibrated else None,
    },
    open_item=open_item,
    more={"Where the loss is": breakdown_tab if scored else None},
)
