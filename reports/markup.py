"""HTML that the pages and the report share. The templates escape every text that comes in."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from charts.theme import colour
from engine.evaluation import Evaluation
from reports.scoreboard import scoreboard

STYLE = Path(__file__).with_name("shared.css").read_text(encoding="utf-8")
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

_NUMBER = re.compile(r"(( to )?[-+−<]?(\d[\d,.]*+(e[-+−]?\d+)?%?|∞)){0,2}|–")


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A table of plain text, with columns of numbers set to the right."""
    numeric = [
        all(_NUMBER.fullmatch(str(row[place])) for row in rows) for place in range(len(headings))
    ]
    return _piece("table", headings, rows, numeric)


def score_table(evaluation: Evaluation[Any]) -> str:
    """The systems, best first, with the scores of the first screen. The best of each is bold."""
    colours = {name: colour(index) for index, name in enumerate(evaluation.outcome.names)}
    noun = "System" if evaluation.task.ranks else "Run"
    return _piece("score_table", scoreboard(evaluation, tested=False), noun, colours)


def swatch(index: int) -> str:
    """A dot in a system's colour."""
    return _piece("swatch", colour(index))


def verdict(evaluation: Evaluation[Any]) -> str:
    """The one sentence, with its remarks."""
    return _piece("verdict", evaluation)


def _piece(macro: str, *arguments: object) -> str:
    """Plain `str`, since `Markup` would escape whatever a caller adds to it."""
    return str(getattr(TEMPLATES.get_template("pieces.html").module, macro)(*arguments))
