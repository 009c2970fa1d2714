"""Outputs, references and whatever came with them, as columns with one cell a segment."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from core.findings import Finding
from core.wording import quoted

SCORED_ROLES = ("output", "reference")
TEXT_SLOTS = ("output", "reference", "source")


@dataclass(frozen=True, eq=False)
class Column:
    """A text file, or one column of a table.

    Attributes:
        name: A system's name, or the column's heading.
        lines: Each cell's line in its file.
        ids: Each cell's id, where its file has them.
        heading: The column's heading, if its file has several columns.
        keys: Every column of ids in its table, by heading, the most telling first.
    """

    role: str
    name: str
    file: str
    cells: list[str]
    lines: Sequence[int]
    ids: list[str] | None = None
    heading: str = ""
    keys: Mapping[str, list[str]] = field(default_factory=dict)

    @property
    def place(self) -> str:
        """The file or column, for a message."""
        return f"column {quoted(self.heading)} of {self.file}" if self.heading else self.file

    def line(self, position: int) -> int:
        """The line of the cell at `position`, or the line after the last."""
        return self.lines[position] if position < len(self.lines) else self.lines[-1] + 1

    def take(self, positions: Sequence[int]) -> "Column":
        """Only these cells, in this order."""
        return replace(
            self,
            cells=[self.cells[at] for at in positions],
            lines=[self.line(at) for at in positions],
            ids=None,
            keys={},
        )


@dataclass(frozen=True)
class File:
    """A file's columns, and what there is to say about how it was read."""

    columns: tuple[Column, ...]
    findings: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class Texts:
    """Columns of equal length, with at least one output and one reference among them."""

    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.references[0].cells)

    def of(self, *roles: str) -> list[Column]:
        """The columns that have any of these roles."""
        return [column for column in self.columns if column.role in roles]

    @property
    def outputs(self) -> list[Column]:
        """One column a system."""
        return self.of("output")

    @property
    def references(self) -> list[Column]:
        """One column a set of references."""
        return self.of("reference")

    @property
    def scored(self) -> list[Column]:
        """The outputs and the references."""
        return self.of(*SCORED_ROLES)

    def output(self, name: str) -> list[str]:
        """One system's texts."""
        return next(column.cells for column in self.outputs if column.name == name)

    def changed(self, columns: Iterable[Column], change: Callable[[str], str]) -> "Texts":
        """The texts, with `change` made to every cell of some columns."""
        new = {column: replace(column, cells=list(map(change, column.cells))) for column in columns}
        return Texts(tuple(new.get(column, column) for column in self.columns))

    def without(self, columns: Sequence[Column]) -> "Texts":
        """The texts, less some columns."""
        return Texts(tuple(column for column in self.columns if column not in columns))

    def with_only_reference(self, number: int | None) -> "Texts":
        """The texts with one set of references, counted from 1, or with all for None."""
        return self.without(
            [c for at, c in enumerate(self.references, 1) if number not in (None, at)]
        )

    def by_segment(self, keep_blanks: bool = False) -> Sequence[str | Sequence[str]]:
        """The references as the metrics take them. A blank beside another one is missing."""
        if len(self.references) == 1:
            return self.references[0].cells
        rows = zip(*(column.cells for column in self.references), strict=True)
        if keep_blanks or not any(self.blanks[column] for column in self.references):
            return list(rows)
        return [[text for text in row if text.strip()] or [""] for row in rows]

    @cached_property
    def blanks(self) -> dict[Column, list[int]]:
        """Where each output and each reference is empty."""
        return {column: _blanks(column.cells) for column in self.scored}


def _blanks(cells: list[str]) -> list[int]:
    if all(map(str.strip, cells)):
        return []
    return [at for at, text in enumerate(cells) if not text.strip()]
