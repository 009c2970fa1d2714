"""CoNLL columns: a token a line with its tags, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from core.entities.tags import split_tag
from core.findings import InputError
from core.wording import counted, distinct_names
from inputs import limits
from inputs.arrow import text_array
from inputs.formats.format import Content, Format
from inputs.formats.lines import with_line_feeds
from inputs.table import Table

_SAMPLE_LINES = 2000
_SPACES = re.compile(r"[ \t]+")
TYPED_TAG = re.compile(r"[BIESLUM][-_]\S+|\S+-[BIES]")
# A stray value must not hide a column of tags: reading it names the line.
_SHARE_OF_TAGS = 0.9


def are_tags(cells: Sequence[str]) -> bool:
    """Whether words are tags: nearly all with a prefix or else, as in Few-NERD, mostly `O`."""
    if sum(split_tag(cell) is not None for cell in cells) >= _SHARE_OF_TAGS * len(cells):
        return "O" in cells or any(map(TYPED_TAG.fullmatch, cells))
    return cells.count("O") * 2 > len(cells) and not any(" " in cell for cell in cells)


def _recognises(content: Content) -> bool:
    if content.container != "text":
        return False
    rows = [cells for _, cells in _rows(content.head[:_SAMPLE_LINES])]
    if not rows:
        return False
    width = len(rows[len(rows) // 2])
    regular = [cells for cells in rows if len(cells) == width]
    if len(regular) < _SHARE_OF_TAGS * len(rows) or all(map(_is_csv, regular)):
        return False
    columns = list(zip(*regular[len(regular) > 1 :], strict=True))
    sentence_of_tags = width > 2 and all(map(are_tags, columns)) and "" not in content.head
    return any(map(are_tags, columns)) and not sentence_of_tags


def _is_csv(cells: Sequence[str]) -> bool:
    return cells[0].endswith((",", ";")) and len(cells[0]) > 1


def _read(content: Content) -> list[Table]:
    name, lines = content.name, with_line_feeds(content.decoded.text).split("\n")
    limits.ROWS.check(name, len(lines))
    numbers, rows = zip(*_rows(lines), strict=True)
    width = len(rows[len(rows) // 2])
    for number, cells in zip(numbers, rows, strict=True):
        if len(cells) != width:
            raise InputError(
                f"{name}, line {number:,} has {counted(len(cells), 'column')}, where other lines "
                f"have {width}. Give every token its tags, after a tab if the token has a space."
            )
    limits.check_shape(name, len(rows), width)
    header = _is_header(rows) if content.header is None else content.header and len(rows) > 1
    names = distinct_names(rows[0] if header else (f"column {at + 1}" for at in range(width)))
    columns = tuple(map(text_array, zip(*rows[header:], strict=True)))
    findings = content.decoded.findings
    return [Table(name, names, columns, np.array(numbers[header:]), header, findings)]


def _rows(lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """The lines that hold a token, numbered. `#` starts a remark, unless tags follow it."""
    filled = [line for line in lines[:_SAMPLE_LINES] if line.strip()]
    tabbed = sum("\t" in line.strip() for line in filled) * 2 > len(filled)
    for number, line in enumerate(lines, 1):
        line = line.strip(" \t")
        if not line or line.startswith("-DOCSTART-"):
            continue
        cells = [cell.strip(" ") for cell in line.split("\t")] if tabbed else _SPACES.split(line)
        if not line.startswith("# ") or any(map(split_tag, cells[-1:])):
            yield number, cells


def _is_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row has no tag where the others do."""
    columns = zip(*rows[:_SAMPLE_LINES], strict=True)
    tops = [(top, below) for top, *below in columns if below and are_tags(below)]
    return bool(tops) and not any(split_tag(top) or top in below for top, below in tops)


CONLL = Format("conll", _recognises, _read, kind="entities")
