"""Entities: precision, recall and F1 over whole entities."""

from functools import partial

from core.entities.result import METRICS
from tasks.entities.task import TASK
from tasks.entities.what_ifs import WHAT_IFS
from widgets.changes import changes_tab
from widgets.entities.views import errors_tab, open_sentence, overview, types_tab
from widgets.first_screen import FirstScreen
from widgets.page import open_page
from widgets.tabs import show_tabs

evaluation = open_page(
    TASK,
    FirstScreen(
        title="What became of each entity",
        picture=overview,
        what_ifs=WHAT_IFS,
        beside=lambda evaluation: METRICS[:3],
    ),
)
show_tabs(
    evaluation,
    compare={"Better and worse": partial(changes_tab, open_sentence)},
    open_item=open_sentence,
    breakdown={"By type": types_tab, "Errors": errors_tab},
)
