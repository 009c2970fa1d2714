"""Cells that hold several labels: `a|b`, `a, b` or a list in brackets."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Sequence

import numpy as np

from core.labels.encoding import MISSING, Labels, encode, label_name
from core.labels.label_sets import LabelSets
from inputs.arrow import text_array

LISTS = "["
_SEPARATORS = "|;,"
_LONGEST_LIST = 200_000
_MOST_CELLS = 5000


def bracketed(cell: str) -> list[str] | None:
    """The labels of a JSON, Python or NumPy list, or None if the cell is no such list."""
    if cell == "set()":
        return []
    if cell[:1] + cell[-1:] not in ("[]", "()", "{}") or len(cell) > _LONGEST_LIST:
        return None
    for parse in (json.loads, _python_literal):
        try:
            value = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(value, list | tuple | set):
            flat = all(isinstance(entry, str | int | float) for entry in value)
            return [label_name(entry) for entry in value] if flat else None
    return None


def separator_of(cells: Sequence[str], eager: bool = False) -> str | None:
    """The mark between a cell's labels, given a column's distinct cells. Or `LISTS`.

    Unless `eager`, a mark counts only if the parts recur, so "Arts, Music" can be one class.
    """
    cells = cells[:_MOST_CELLS]
    if cells and all(bracketed(cell.strip()) is not None for cell in cells[:200]):
        return LISTS
    for mark in _SEPARATORS:
        joined = [cell for cell in cells if mark in cell]
        if not joined or all(_is_decimal(cell) for cell in joined):
            continue
        parts = [part for cell in joined for part in set(split(cell, mark))]
        alone = set(cells).intersection(parts)
        distinct = len(set(parts))
        if eager or mark == "|" or 2 * len(alone) > distinct or len(parts) >= 2 * distinct > 0:
            return mark
    return None


def split(cell: str, separator: str) -> list[str]:
    """One cell's labels."""
    parts = bracketed(cell.strip())
    if parts is None:
        parts = [cell] if separator == LISTS else cell.split(separator)
    return [part.strip() for part in parts if part.strip()]


def label_sets(cells: Labels, separator: str) -> LabelSets:
    """Each row's labels, from its cell. Each distinct cell is split once; an empty one has none."""
    parts = [split(cell, separator) for cell in cells.classes]
    if separator == LISTS and are_flags(parts):
        marked = [[str(at) for at, flag in enumerate(row) if flag == "1"] for row in parts]
        classes = tuple(str(at) for at in range(len(parts[0])))
        labels = Labels(encode(text_array(_flat(marked))).among(classes), classes)
        parts = marked
    else:
        labels = encode(text_array(_flat(parts)))
    owners = np.repeat(np.arange(len(parts)), [len(row) for row in parts])
    distinct = LabelSets(len(parts) + 1, owners, labels)
    return distinct.take(np.where(cells.codes == MISSING, len(parts), cells.codes.astype(np.intp)))


def _flat(rows: Iterable[list[str]]) -> list[str]:
    return [label for row in rows for label in row]


def are_flags(rows: Sequence[list[str]]) -> bool:
    """Whether lists are rows of a 0/1 table, and not lists of the classes 0 and 1."""
    same_length = len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
    return same_length and set(_flat(rows)) <= {"0", "1"}


def _is_decimal(cell: str) -> bool:
    whole, _, fraction = cell.partition(",")
    return whole.lstrip("-").isdecimal() and fraction != "" and not fraction.strip("0")


def _python_literal(cell: str) -> object:
    """NumPy prints an array without commas, and breaks a long one over lines."""
    gaps = r"(?<=')\s+(?=')" if "'" in cell else r"(?<=[\d.])\s+(?=[-\d])"
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(re.sub(gaps, ", ", cell))
