"""Language models: how surprised a model is by a text."""

from tasks.language_models.task import TASK
from widgets.first_screen import FirstScreen
from widgets.language_model.explore import explore_tab
from widgets.language_model.sentence import sentence_tab
from widgets.language_model.surprise import first_line, open_line, surprise_tab
from widgets.page import open_page
from widgets.tabs import show_tabs

evaluation = open_page(TASK, FirstScreen(title="Each word's probability", picture=first_line))
can_be_asked = any(entry.model for entry in evaluation.detail.values())
show_tabs(
    evaluation,
    open_item=open_line,
    breakdown={"Surprising words": surprise_tab},
    own=("Explore", explore_tab) if can_be_asked else None,
    working={"Word by word": sentence_tab if can_be_asked else None},
)
