"""HTML that the pages and the report share. Every text that comes in is escaped here."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from charts.theme import colour
from engine.evaluation import Evaluation
from reports.scoreboard import Cell, scoreboard

STYLE = Path(__file__).with_name("shared.css").read_text(encoding="utf-8")

_NUMBER = re.compile(r"(( to )?[-+−<]?(\d[\d,.]*+(e[-+−]?\d+)?%?|∞)){0,2}|–")


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A table of plain text, with columns of numbers set to the right."""
    numeric = [
        all(_NUMBER.fullmatch(str(row[place])) for row in rows) for place in range(len(headings))
    ]

    def line(tag: str, cells: Sequence[object]) -> str:
        return "".join(
            f'<{tag} class="{"sg-number" * number}" dir="auto">{escape(str(cell))}</{tag}>'
            for cell, number in zip(cells, numeric, strict=True)
        )

    return _framed(line("th", headings), [line("td", row) for row in rows])


def score_table(evaluation: Evaluation[Any]) -> str:
    """The systems, best first, with the scores of the first screen. The best of each is bold."""
    board, names = scoreboard(evaluation, tested=False), evaluation.outcome.names
    head = f"<th>{'System' if evaluation.task.ranks else 'Run'}</th>" + "".join(
        f'<th class="sg-number" title="{escape(metric.meaning)}">{escape(metric.label)}</th>'
        for metric in board.metrics
    )
    rows = [
        f'<th scope="row">{swatch(names.index(name))}<bdi>{escape(name)}</bdi></th>'
        + "".join(map(_score_cell, cells))
        for name, cells in board.rows.items()
    ]
    return _framed(head, rows, "sg-scores")


def swatch(index: int) -> str:
    """A dot in a system's colour."""
    return f'<span class="sg-swatch" style="background:{colour(index)}"></span>'


def verdict(evaluation: Evaluation[Any]) -> str:
    """The one sentence, with its remarks."""
    remarks = "".join(f"<p>{escape(remark)}</p>" for remark in evaluation.remarks)
    lead = f'<p class="sg-lead">{escape(evaluation.verdict)}</p>'
    return f'<div class="sg-verdict">{lead}{remarks}</div>'


def _score_cell(cell: Cell) -> str:
    text = cell.metric.show(cell.score)
    return f'<td class="sg-number">{f"<strong>{text}</strong>" if cell.best else text}</td>'


def _framed(head: str, rows: Sequence[str], kind: str = "") -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    inner = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="sg-table {kind}" tabindex="0">{inner}</div>'
