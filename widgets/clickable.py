"""HTML with parts that can be clicked, or reached by keyboard if they hold a button."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def clickable(html: str, key: str, on_click: Callable[[str], None]) -> None:
    """Show HTML from an escaping template. `on_click` gets the `data-value` that was clicked."""

    def clicked() -> None:
        if (value := st.session_state[key].get("click")) is not None:
            on_click(value)

    component = st.components.v2.component(
        "clickable", html='<div class="sg-clickable"></div>', js=_SCRIPT, isolate_styles=False
    )
    component(key=key, data=html, on_click_change=clicked)
