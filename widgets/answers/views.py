"""The score by each way of finding the answer, the confusion of choices, and one question."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from charts.theme import colour
from core.arrays import Ints
from core.wording import counted, quoted
from engine.evaluation import Evaluation
from reports.markup import piece
from tasks.answers.detail import RULES_SAMPLE, Answered, ChoicesMade
from tasks.answers.question import question_facts, show_reply
from tasks.answers.ways import Way, ways
from widgets.clickable import clickable
from widgets.controls import pick_system
from widgets.count_grid import CountGrid, select_cell
from widgets.escape import escape_markdown
from widgets.first_screen import step_through
from widgets.items import item_table
from widgets.pieces import show_heading, show_table
from widgets.work import change_settings

_SYSTEMS_THAT_FIT, _MOST_SYSTEMS = 3, 8
_CHOICES_THAT_FIT, _MOST_CHOICES = 6, 27
_MOST_FAILURES = 200
_GLIMPSE, _WHOLE = 130, 20_000
"""How many characters of a text the first screen shows, and how many a tab does."""


def overview(evaluation: Evaluation[Answered], system: str) -> None:
    """For a harness's choices their matrix, and else the ways' scores. Under it, a question."""
    detail = evaluation.detail
    made = None if detail.results else choices_made(evaluation, system)
    if made:
        title, order = _select_choices(made, _CHOICES_THAT_FIT, "answers.cell")
    else:
        found = ways(evaluation, rules=bool(detail.results))
        others = [s.name for s in evaluation.ranked if s.name != system][: _SYSTEMS_THAT_FIT - 1]
        _show_ways(evaluation, found, [system, *others], "answers.ways")
        title, order = "One question", evaluation.remember("telling", lambda: _telling(evaluation))
    with st.container(key="item", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            show_heading(title)
            question = step_through(evaluation, order)
        _show_question(evaluation, question, [system], _GLIMPSE)


def ways_tab(evaluation: Evaluation[Answered]) -> None:
    """The best systems under every rule, and under each of a harness's filters."""
    names = [system.name for system in evaluation.ranked[:_MOST_SYSTEMS]]
    _show_ways(evaluation, ways(evaluation), names, "answers.all-ways")


def choices_tab(evaluation: Evaluation[Answered]) -> None:
    """One system's confusion of choices, and the questions of any cell."""
    system = pick_system(evaluation)
    if made := choices_made(evaluation, system):
        title, questions = _select_choices(made, _MOST_CHOICES, "answers.tab-cell")
        show_heading(title)
        item_table(evaluation, questions, [system], f"cell.{system}.{title}", open_question)


def failures_tab(evaluation: Evaluation[Answered]) -> None:
    """Every sample that failed, whether or not its question is scored."""
    rows = [[name, *failure] for name, own in evaluation.detail.failures.items() for failure in own]
    show_heading(counted(len(rows), "failed sample"))
    show_table(["System", "Id", "Error"], rows[:_MOST_FAILURES])
    if len(rows) > _MOST_FAILURES:
        st.caption(f"These are the first {_MOST_FAILURES}. The JSON export has them all.")


def open_question(evaluation: Evaluation[Answered], question: int, names: Sequence[str]) -> None:
    """A question with the systems' replies side by side."""
    _show_question(evaluation, question, names, _WHOLE)


def choices_made(evaluation: Evaluation[Answered], system: str) -> ChoicesMade | None:
    """A system's choices, as the deciding score judged them."""
    score = evaluation.metric.name
    key = ("choices", system, score)
    return evaluation.remember(key, lambda: evaluation.detail.choices_made(system, score))


def _show_question(
    evaluation: Evaluation[Answered], question: int, names: Sequence[str], most: int
) -> None:
    facts = question_facts(evaluation.detail, question, most)
    replies = {name: show_reply(evaluation, name, question, most) for name in names}
    st.html(piece("answers.html", "question", facts, replies))


def _show_ways(
    evaluation: Evaluation[Answered], found: Sequence[Way], names: Sequence[str], key: str
) -> None:
    if not found:
        st.caption(escape_markdown(evaluation.metric.meaning))
        return
    order = evaluation.outcome.names
    colours = {name: colour(order.index(name)) for name in order if name in names}
    html = piece("answers.html", "ways_table", found, colours)
    clickable(html, key, lambda row: change_settings(evaluation.task, found[int(row)].settings))
    note = "The share of right answers. Select a row to score by it."
    if any(any(way.unanswered.values()) for way in found):
        note += " In brackets: replies with no answer."
    if len(evaluation.detail.test_set.truth.accepted) > RULES_SAMPLE:
        note += f" The rules were tried on the first {RULES_SAMPLE:,} questions."
    st.caption(note)


def _select_choices(made: ChoicesMade, most: int, key: str) -> tuple[str, Ints]:
    """Draw the matrix. Returns what its selected cell holds, in words, and those questions."""
    names = made.confusion.most_confused(most)
    counts = made.confusion.grid(names).astype(np.int64)
    row, column = select_cell(CountGrid(counts, names, names, "Right ↓  Chosen →"), key) or (0, 0)
    st.caption("The blue diagonal is right. Select a cell to see its questions.")
    questions = np.unique(np.take(made.questions, made.confusion.rows(names[row], names[column])))
    what = f"{quoted(names[column])} chosen" + f" for {quoted(names[row])}" * (row != column)
    return f"{what}: {counted(len(questions), 'question')}", questions


def _telling(evaluation: Evaluation[Answered]) -> Ints:
    """The questions on which systems differ come first, then those with partial credit."""
    scores = np.array([own.item_scores for own in evaluation.statistics().values()])
    credit = np.array([result.f1 for result in evaluation.detail.results.values()] or scores)
    partial = ((credit > 0) & (credit < 1)).any(axis=0)
    return np.lexsort((~partial, scores.min(axis=0) == scores.max(axis=0)))
