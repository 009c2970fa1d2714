"""Summaries: ROUGE."""

from functools import partial

from tasks.summaries.task import TASK
from tasks.summaries.working import segment_working
from widgets.page import open_page
from widgets.tabs import show_tabs
from widgets.text.differences import summary_differences_tab
from widgets.text.overlap import open_segment, overlap_tab

evaluation = open_page(TASK)
show_tabs(
    evaluation,
    {"Overlap": overlap_tab},
    open_item=partial(open_segment, segment_working),
    differences=summary_differences_tab,
)
