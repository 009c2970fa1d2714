"""Translation: BLEU and chrF."""

from functools import partial

from tasks.translation.task import TASK
from tasks.translation.working import segment_working
from widgets.page import open_page
from widgets.tabs import show_tabs
from widgets.text.differences import differences_tab
from widgets.text.overlap import open_segment, overlap_tab

evaluation = open_page(TASK)
show_tabs(
    evaluation,
    {"Overlap": overlap_tab},
    open_item=partial(open_segment, segment_working),
    differences=differences_tab,
)
