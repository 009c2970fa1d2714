"""Confusion matrices as SVG. Plotly takes half a second to draw one of twenty classes."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from charts import theme
from charts.names import abridged_apart
from core.arrays import Floats, Ints
from core.labels.confusion import Confusion, Shares
from core.wording import shortened

READABLE_CLASSES = 20
"""How many classes a matrix shows unless more are asked for."""

MOST_NUMBERED = READABLE_CLASSES + 2
"""The most rows with room for numbers. Entities add two to their types, for kinds of error."""
_LONGEST_LABEL = 20
_FAINTEST, _DEEPEST = 0.06, 0.5
_LEAST_SCALE = 0.72
"""A drawing shrinks this far to fit, and then scrolls."""
_SLANTED, _UPRIGHT = 45, 90
# Lengths in pixels.
_TITLE_ROOM, _GAP, _SMALL_CELL = 26, 6, 12
_USUAL_WIDTH, _USUAL_HEIGHT = 560, 360
_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class _Cell:
    row: int
    column: int
    text: str
    hint: str
    shade: str


@dataclass(frozen=True)
class _Layout:
    """Where the cells begin, the size of each, and by how many degrees the headings turn."""

    left: int
    top: int
    width: int
    height: int
    font: int
    turn: int

    def box(self, row: int, column: int) -> dict[str, int]:
        x, y = self.left + column * self.width, self.top + row * self.height
        return {"x": x, "y": y, "width": self.width - 1, "height": self.height - 1}

    def centre(self, row: float, column: float) -> dict[str, float]:
        return {
            "x": self.left + (column + 0.5) * self.width,
            "y": self.top + (row + 0.5) * self.height,
        }


def confusion_matrix(
    confusion: Confusion,
    classes: Sequence[str],
    shares: Shares = "counts",
    selected: tuple[str, str] | None = None,
) -> str:
    """True classes down, predicted across. A cell's `data-value` is its row and its column."""
    values = confusion.grid(classes, shares)
    write = _count if shares == "counts" else _share
    cells = _cells(values, write, confusion.grid(classes), "Rows: {:,.0f}", theme.ACCENT)
    is_shown = selected and set(selected) <= set(classes)
    place = tuple(map(list(classes).index, selected)) if selected and is_shown else None
    return _drawn(classes, classes, list(cells), place)


def matrix_difference(old: Confusion, new: Confusion, classes: Sequence[str]) -> str:
    """The new matrix less the old: green where that is a gain, orange where it is a loss."""
    change = new.grid(classes) - old.grid(classes)
    cells = _cells(change, _change, change, "Change: {:+,.0f}", theme.GOOD)
    return _drawn(classes, classes, list(cells))


def type_confusion(counts: Ints, rows: Sequence[str], columns: Sequence[str]) -> str:
    """True entity types down and predicted across, with the other kinds of error at the edges."""
    values = counts.astype(np.float64)
    cells = _cells(values, _count, values, "Entities: {:,.0f}", theme.ACCENT)
    return _drawn(rows, columns, [cell for cell in cells if counts[cell.row, cell.column]])


def _count(value: float) -> str:
    return f"{value:,.0f}"


def _share(value: float) -> str:
    return "<1%" if 0 < value < 0.005 else f"{value:.0%}"


def _change(value: float) -> str:
    return f"{value:+,.0f}".replace("-", "−") if value else "0"


def _cells(
    values: Floats, write: Callable[[float], str], counts: Floats, hint: str, good: str
) -> Iterator[_Cell]:
    """Shaded by the root of each value, so that a few mistakes show beside many hits."""
    roomy = len(values) <= MOST_NUMBERED
    depths = _FAINTEST + (_DEEPEST - _FAINTEST) * np.sqrt(abs(values) / (abs(values).max() or 1))
    for row, column in np.argwhere((values != 0) | roomy).tolist():
        value = values[row, column]
        colour = good if (value > 0) == (row == column) else theme.BAD
        shade = theme.translucent(colour, round(depths[row, column], 2) if value else 0)
        text = write(value) if roomy else ""
        yield _Cell(row, column, text, hint.format(counts[row, column]), shade)


def _drawn(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[_Cell],
    selected: tuple[int, ...] | None = None,
) -> str:
    down, across = (abridged_apart(names, _LONGEST_LABEL) for names in (rows, columns))
    layout = _layout(down, across, [cell.text for cell in cells])
    overhang = layout.top - _TITLE_ROOM - layout.width // 2 if layout.turn == _SLANTED else 0
    width = layout.left + len(columns) * layout.width + max(overhang, _GAP)
    height = layout.top + len(rows) * layout.height + _GAP
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    _set(svg, width=width, height=height, style=f"min-width: {_LEAST_SCALE * width:.0f}px")
    _set(svg, fill="currentColor", font_family="sans-serif", font_size=layout.font)
    _set(svg, text_anchor="middle", dominant_baseline="central")
    _add_labels(svg, layout, down, across)
    for cell in cells:
        group = _add(svg, "g", data_value=f"{cell.row} {cell.column}")
        true, predicted = shortened(rows[cell.row], 60), shortened(columns[cell.column], 60)
        _add(group, "title", f"True: {true} · Predicted: {predicted} · {cell.hint}")
        _add(group, "rect", fill=cell.shade, **layout.box(cell.row, cell.column))
        if cell.text:
            _add(group, "text", cell.text, **layout.centre(cell.row, cell.column))
    if selected:
        outline = {"fill": "none", "stroke": "currentColor", "stroke_width": 2}
        _add(svg, "rect", **outline, **layout.box(*selected))
    return tostring(svg, "unicode")


def _layout(down: Sequence[str], across: Sequence[str], numbers: Sequence[str]) -> _Layout:
    size = len(down)
    if size > MOST_NUMBERED:
        width = height = max(_SMALL_CELL, _USUAL_WIDTH // size)
        font = min(height - 2, 13)
    else:
        font = 15 if size <= 6 else 13
        width = max(min(_USUAL_WIDTH // size, 110), _widest(numbers, font) + _GAP)
        height = max(min(_USUAL_HEIGHT // size, 70), 2 * font)
    heading = _widest(across, font)
    turn = 0 if heading <= width - _GAP else _SLANTED if width >= 2 * font else _UPRIGHT
    left = _TITLE_ROOM + _widest(down, font) + _GAP
    top = _TITLE_ROOM + font + _GAP + round(heading * math.sin(math.radians(turn)))
    return _Layout(left, top, width, height, font, turn)


def _widest(texts: Sequence[str], font: int) -> int:
    """About how wide the longest text is."""
    return round(font * max((sum(map(_ems, text)) for text in set(texts)), default=0))


def _ems(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 1.1
    return 0.72 if character.isupper() else 0.55


def _add_labels(svg: Element, layout: _Layout, down: Sequence[str], across: Sequence[str]) -> None:
    middle = layout.centre((len(down) - 1) / 2, (len(across) - 1) / 2)
    title = {"font_size": 14, "font_weight": 600}
    _add(svg, "text", "Predicted", x=middle["x"], y=10, **title)
    _add(svg, "text", "True", transform=f"translate(10 {middle['y']}) rotate(-90)", **title)
    for row, label in enumerate(down):
        y = layout.centre(row, 0)["y"]
        _add(svg, "text", label, x=layout.left - _GAP, y=y, text_anchor="end")
    anchor = "start" if layout.turn else "middle"
    for column, label in enumerate(across):
        x, y = layout.centre(0, column)["x"], layout.top - _GAP - layout.font // 3
        place = f"translate({x} {y}) rotate({-layout.turn})"
        _add(svg, "text", label, transform=place, text_anchor=anchor)


def _add(parent: Element, tag: str, text: str = "", /, **attributes: object) -> Element:
    element = SubElement(parent, tag)
    element.text = _NOT_IN_XML.sub(" ", text)
    _set(element, **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), str(value))
