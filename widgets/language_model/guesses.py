"""A sentence token by token, with what each model would have guessed in that token's place."""

import streamlit as st

from core.language_model.generation import Prediction
from core.wording import shortened
from tasks.language_models.guesses import MOST_TOKENS, can_guess, predictions
from tasks.language_models.views import Models
from widgets.messages import refusals_in_place
from widgets.models import model_choices
from widgets.pieces import show_heading, show_table
from widgets.work import change_settings

_MOST_MODELS = 4
_LONGEST_SENTENCE = 400


def show_guesses(evaluation: Models) -> None:
    """A table for each model that can be asked, side by side."""
    entries = evaluation.detail
    askable = [name for name, entry in entries.items() if can_guess(entry)]
    names = sorted(askable, key=lambda name: entries[name].recipe.slot != "model")[:_MOST_MODELS]
    result = entries[names[0]].result
    assert result.lines is not None
    first_line = result.lines[result.place(0)[0]][:_LONGEST_SENTENCE]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            "A sentence, to see each model's own guesses along it",
            placeholder=first_line,
            max_chars=_LONGEST_SENTENCE,
            key="perplexity.sentence",
            persist_state="session",
        )
        _add_model_control(evaluation)
    with st.container(horizontal=True):
        for number, name in enumerate(names):
            with st.container(key=f"half-guesses-{number}", gap="xsmall"):
                show_heading(name)
                with (
                    refusals_in_place(evaluation.task, f"guesses.{number}"),
                    st.spinner("Asking the model…"),
                ):
                    _show_predictions(predictions(evaluation, name, typed.strip() or first_line))


def _add_model_control(evaluation: Models) -> None:
    task, key, used = evaluation.task, "perplexity.add-model", evaluation.settings.model

    def add() -> None:
        change_settings(task, {"model": [*used, st.session_state[key]]})
        # A second model brings a further tab, and new tabs would open on the first.
        st.session_state[f"{task.name}.tabs"] = "Explore"

    if others := [
        name for name in model_choices(task.settings["model"], "causal") if name not in used
    ]:
        st.menu_button("Add a neural model", others, key=key, on_click=add)


def _show_predictions(found: list[Prediction]) -> None:
    rows = [
        [
            _token(own.token),
            _percent(own.probability),
            " · ".join(
                f"“{_token(token)}” {_percent(share)}" for token, share in own.guesses.items()
            )
            or "no guess",
        ]
        for own in found
    ]
    show_table(["Token", "Probability", "The model's top guesses there"], rows)
    if any("␣" in cell for row in rows for cell in row):
        st.caption("␣ is a space, which this model takes as part of a token.")
    if len(found) == MOST_TOKENS:
        st.caption(f"At most the first {MOST_TOKENS} tokens are shown.")


def _token(text: str) -> str:
    """To a neural model 'the' and ' the' are different tokens, so white space is shown."""
    return shortened(text.replace(" ", "␣").replace("\n", "↵"), 24)


def _percent(share: float) -> str:
    return "<0.01%" if 0 < share < 1e-4 else f"{100 * share:.{3 if share >= 0.995 else 2}g}%"
