"""The one way that users' text enters Markdown, which Streamlit reads in labels and messages."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit makes icons, links, arrows and dashes of these even when they are escaped. An
# invisible word joiner breaks them up.
_REWRITTEN = re.compile(
    r":(?=[\w/+-]+:|//)|@(?=\w+\.)|(?i:www)(?=\.)|(?<!\S)[<>~-](?=[->=]+(?!\S))"
)


def escape_markdown(text: str) -> str:
    """Markdown that shows exactly this text, on one line."""
    text = _REWRITTEN.sub(lambda found: found[0] + "\u2060", " ".join(text.splitlines()))
    return _PUNCTUATION.sub(lambda found: "\\" + found[0], text.lstrip())
