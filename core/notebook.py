"""How results show in a notebook: as a few plain tables."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from .metric import written
from .statistics import Scored

_MOST_ROWS = 40


@dataclass(frozen=True)
class NotebookTable:
    """Rows of text, each named by its first cell, with a `lead` above and a `note` below."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    lead: str = ""


class ShownAsTables(ABC):
    """A result that notebooks draw through `_repr_html_`."""

    @abstractmethod
    def _notebook_tables(self) -> Iterable[NotebookTable]: ...

    def _repr_html_(self) -> str:
        # Notebooks would set what stands between dollar signs as mathematics.
        tables = "".join(_html(table) for table in self._notebook_tables() if table.rows)
        return f'<div class="tex2jax_ignore mathjax_ignore">{tables}</div>'


def score_table(result: Scored, names: Iterable[str], signature: str) -> NotebookTable:
    """Each named score under its label, as the pages write it."""
    scores = [result.statistics(name) for name in names]
    rows = [(own.metric.label, own.metric.show(own.score)) for own in scores]
    return NotebookTable(("Score", "Value"), rows, signature)


def facts_table(facts: Mapping[str, float], signature: str = "") -> NotebookTable:
    """Numbers by label: counts whole, and the rest to four decimals, or to two from 10 up."""
    rows = [
        (label, written(value, 0 if isinstance(value, int) else 2 if abs(value) >= 10 else 4))
        for label, value in facts.items()
    ]
    return NotebookTable(("Score", "Value"), rows, signature)


def class_table(heading: str, classes: Mapping[str, Any]) -> NotebookTable:
    """Precision, recall, F1 and support for each class or type of entity."""
    rows = [
        (name, *(f"{x:.2%}" for x in (own.precision, own.recall, own.f1)), f"{own.support:,}")
        for name, own in classes.items()
    ]
    return NotebookTable((heading, "Precision", "Recall", "F1", "Support"), rows)


def _html(table: NotebookTable) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        name, *values = map(escape, cells)
        rest = "".join(f'<{tag} style="text-align:right">{value}</{tag}>' for value in values)
        return f'<tr><th style="text-align:left">{name}</th>{rest}</tr>'

    body = "".join(row("td", cells) for cells in table.rows[:_MOST_ROWS])
    cut = f"The first {_MOST_ROWS} of {len(table.rows):,} rows. " * (len(table.rows) > _MOST_ROWS)
    lead = f"<p>{escape(table.lead)}</p>" if table.lead else ""
    note = f"<p><small>{cut}{escape(table.note)}</small></p>" if cut or table.note else ""
    head = row("th", table.headings)
    return f"{lead}<table><thead>{head}</thead><tbody>{body}</tbody></table>{note}"
