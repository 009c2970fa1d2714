"""Scores as CSV for spreadsheets: UTF-8 with a BOM, and no text run as a formula."""

import io
import math
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.findings import InputError
from core.wording import distinct_names
from engine import item_list
from engine.evaluation import Evaluation
from reports.scoreboard import scoreboard

# A leading apostrophe keeps these as text: formulas, and codes such as 01 that would lose a digit.
_NOT_TEXT = r"^(\s*[=+\-@]|[\t\r]|0\d+$)"
_PLAIN_NUMBER = r"^-\d+(\.\d+)?$"


def scores_csv(evaluation: Evaluation[Any]) -> bytes:
    """A row for each system and score, with its interval and its test against the baseline."""
    board = scoreboard(evaluation)
    rows = []
    for system in evaluation.ranked:
        cells = {cell.metric.name: cell for cell in board.rows[system.name]}
        for name, score in system.scores.items():
            cell = cells.get(name)
            low, high = (cell and cell.interval) or (None, None)
            pair = cell.pair if cell else None
            rows.append(
                {
                    "system": system.name,
                    "metric": name,
                    "score": float(score),
                    "low": low,
                    "high": high,
                    "baseline": pair and pair.baseline,
                    "difference": pair and pair.difference,
                    "p_value": pair and pair.p_value,
                    "p_adjusted": pair and pair.p_adjusted,
                    "signature": system.signatures.get(name, system.signature),
                }
            )
    return _csv([(heading, pa.array([row[heading] for row in rows])) for heading in rows[0]])


def items_csv(evaluation: Evaluation[Any]) -> bytes:
    """A row for each item: its line, its texts, and each system's scores on it."""
    items = evaluation.outcome.items
    if items is None:
        raise InputError("There are no items behind these scores, so there is nothing to list.")
    columns = [("line", pa.array(item_list.line_numbers(items, np.arange(items.count))))]
    columns += {**items.slices, **item_list.texts(items, evaluation.outcome.names)}.items()
    for system in evaluation.outcome.systems:
        own = [system.statistics[m.name] for m in evaluation.shown if m.name in system.statistics]
        # Every score of a labelled row comes down to right or wrong, so one column says it all.
        if right := next((counts for counts in own if counts.right_or_wrong), None):
            columns.append((f"{system.name} correct", pa.array(right.item_scores)))
        else:
            columns += [(f"{system.name} {c.metric.name}", pa.array(c.item_scores)) for c in own]
    if selections := evaluation.outcome.selections:
        scored = "|".join(f"{selection.key}:{selection.value}" for selection in selections)
        columns.append(("selection", pa.repeat(scored, items.count)))
    return _csv(columns)


def _csv(columns: list[tuple[str, Any]]) -> bytes:
    headings = _as_text(pa.array(distinct_names(heading for heading, _ in columns))).to_pylist()
    table = pa.table([_cells(column) for _, column in columns], names=headings)
    buffer = io.BytesIO()
    buffer.write(b"\xef\xbb\xbf")
    pyarrow.csv.write_csv(table, buffer, pyarrow.csv.WriteOptions(eol="\r\n"))
    return buffer.getvalue()


def _cells(column: Any) -> Any:
    if pa.types.is_floating(column.type):
        # A spreadsheet would read "-inf" as a formula, and "nan" means nothing to it.
        undefined = pc.or_(pc.is_nan(column), pc.equal(column, -math.inf))
        return pc.if_else(undefined, None, column)
    if pa.types.is_integer(column.type) or pa.types.is_null(column.type):
        return column
    return _as_text(column.cast(pa.large_string()))


def _as_text(texts: Any) -> Any:
    risky = pc.and_not(
        pc.match_substring_regex(texts, _NOT_TEXT), pc.match_substring_regex(texts, _PLAIN_NUMBER)
    )
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
