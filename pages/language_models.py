"""Language models: how surprised a model is by a text."""

from tasks.language_models.task import TASK
from widgets.language_model.explore import explore_tab
from widgets.language_model.sentence import sentence_tab
from widgets.language_model.surprise import open_line, surprise_tab
from widgets.page import open_page
from widgets.tabs import show_tabs

evaluation = open_page(TASK)
can_be_asked = any(entry.model for entry in evaluation.detail.values())
show_tabs(
    evaluation,
    {"Sentence": sentence_tab if can_be_asked else None, "Surprise": surprise_tab},
    open_item=open_line,
    more={"Explore": explore_tab if can_be_asked else None},
)
