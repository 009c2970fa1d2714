"""Any table, from any format, as columns of text."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Floats, Ints, frozen
from core.findings import Finding, InputError
from core.wording import distinct_names, listed, quoted
from readers import limits
from readers.arrow import first_true, float_values, is_filled, mask_array
from readers.decoding import decode, sniff, unpack
from readers.json_values import read_json
from readers.names import find_name
from readers.numbers import DecimalMark, decimal_mark, is_number, parse_numbers
from readers.tables.delimited import read_delimited
from readers.tables.grid import Grid
from readers.tables.header import USUAL_WORDS
from readers.tables.records import read_records

_SAMPLE = 40
_UNNAMED = re.compile(r"|Unnamed: 0")


@dataclass(frozen=True, eq=False)
class Table:
    """A file's table. Every cell is text, and only "" is empty.

    Attributes:
        name: The file's name.
        names: The columns' names, all different. A column with none is 'column 1' and so on.
        columns: One Arrow string array a column, with no nulls.
        lines: Each row's position in the file, from 1, counted in `unit`s.
        has_header: Whether the file named its columns.
        unit: 'line', or 'row' or 'record' where the format has no lines.
        index: An unnamed first column of row numbers, which is not among `columns`.
    """

    name: str
    names: tuple[str, ...]
    columns: tuple[pa.Array, ...]
    lines: Ints
    has_header: bool
    findings: tuple[Finding, ...] = ()
    unit: str = "line"
    index: pa.Array | None = None
    _parsed: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, column: str) -> str:
        """A column's exact name, from that name in any case or spacing, or its number from 1."""
        found = find_name(column, self.names)
        if found is None and re.fullmatch("[0-9]{1,5}", column):
            found = dict(enumerate(self.names, 1)).get(int(column))
        if found is None:
            choices = listed(map(quoted, self.names), most=12, last="or")
            raise InputError(f"{self.name} has no column {quoted(column)}. Choose {choices}.")
        return found

    def column(self, column: str) -> pa.Array:
        """A column's cells."""
        return self._by_name[column if column in self._by_name else self.find(column)]

    def texts(self, column: str) -> list[str]:
        """A column's cells as segments to be scored, within the limits on those."""
        cells = self.column(column)
        limits.SEGMENTS.check(self.name, len(cells))
        too_long = float_values(pc.utf8_length(cells)) > limits.SEGMENT_LENGTH.most
        if too_long.any():
            raise limits.SEGMENT_LENGTH.refusal(f"{self.place(int(too_long.argmax()))},")
        return list(cells.to_pylist())

    def filled(self, column: str) -> Bools:
        """Which of a column's cells hold more than white space."""
        return is_filled(self.column(column))

    def numbers(self, column: str) -> Floats:
        """A column as read-only floats, with NaN for an empty cell and 0.85 for '85%'."""
        if column not in self._parsed:
            self._parsed[column] = frozen(
                parse_numbers(self.column(column), lambda row: self.place(row, column), self._mark)
            )
        return self._parsed[column]

    def is_numeric(self, column: str) -> bool:
        """Whether most of a column's first values are numbers. `numbers` names any that is not."""
        cells = self.column(column)
        start = first_true(pc.cast(pc.binary_length(cells), pa.bool_())) or 0
        sample = [cell for cell in cells.slice(start, _SAMPLE).to_pylist() if cell.strip()]
        return sum(map(is_number, sample)) * 2 > len(sample)

    def place(self, row: int, column: str | None = None) -> str:
        """A row or cell for a message: "a.csv, line 12, column 'p'". `row` counts from 0."""
        place = f"{self.name}, {self.unit} {self.lines[row]:,}"
        return place if column is None else f"{place}, column {quoted(column)}"

    def preview(self, rows: int = 5) -> dict[str, list[str]]:
        """The first rows, by column."""
        return {name: cells.slice(0, rows).to_pylist() for name, cells in self._by_name.items()}

    def where(self, keep: Bools) -> "Table":
        """The table of some rows only."""
        mask = mask_array(keep)
        return replace(
            self,
            columns=tuple(cells.filter(mask) for cells in self.columns),
            lines=self.lines[keep],
            index=None if self.index is None else self.index.filter(mask),
        )

    @cached_property
    def _by_name(self) -> dict[str, pa.Array]:
        return dict(zip(self.names, self.columns, strict=True))

    @cached_property
    def _mark(self) -> DecimalMark | None:
        first = (cells.slice(0, _SAMPLE).to_pylist() for cells in self.columns[:_SAMPLE])
        return decimal_mark(cell for cells in first for cell in cells)


def read_table(
    name: str,
    data: bytes,
    *,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_words: Collection[str] = (),
    separator: str | None = None,
) -> Table:
    """Read CSV, TSV, pasted cells, Excel, JSON, JSON Lines or Parquet, gzipped or not.

    Args:
        header: Whether the first row names the columns. Guessed if None.
        encoding: The encoding of a file that is not Unicode. Guessed if None.
        sheet: The title of a workbook's sheet. Guessed if None.
        header_words: Lower-case words that mark a header, beyond the usual ones.
        separator: One character, with " " for any run of spaces. Guessed if None.

    Empty rows are passed over, except inside a single column, where they are empty cells.
    """
    data = unpack(name, data)
    words = USUAL_WORDS.union(header_words)
    match sniff(name, data):
        case "parquet":
            from readers.tables.parquet import read_parquet

            return _table(name, read_parquet(name, data))
        case "excel":
            from readers.tables.excel import read_excel

            return _table(name, read_excel(name, data, header, words, sheet))
        case "json" if not _has_list_cells(data):
            return _table(
                name, read_records(read_json(name, data, encoding=encoding), header, words)
            )
    decoded = decode(name, data, encoding=encoding)
    grid = read_delimited(name, decoded.text, header, words, separator)
    return _table(name, replace(grid, findings=decoded.findings + grid.findings))


def _has_list_cells(data: bytes) -> bool:
    """Tab-separated cells that start as JSON does: `["a", "b"]<tab>["a"]`."""
    return bool(re.match(rb"\[[^\n\t]*\]\t\S", data[:5000]))


def _table(name: str, grid: Grid) -> Table:
    """Name the columns, and leave out what a spreadsheet or pandas adds round the data."""
    written = [" ".join(title.split()) for title in grid.names or [""] * len(grid.columns)]
    columns = [
        (title, cells)
        for title, cells in zip(written, grid.columns, strict=True)
        if title or is_filled(cells).any()
    ]
    keep = _rows_to_keep([cells for _, cells in columns], grid)
    if not keep.any():
        raise InputError(f"{name} has no rows of data. Check that it was saved in full.")
    index = None
    if grid.names and _is_index(columns, keep):
        index = columns.pop(0)[1]
    names = distinct_names(title or f"column {at}" for at, (title, _) in enumerate(columns, 1))
    cells = tuple(cells for _, cells in columns)
    table = Table(name, names, cells, grid.lines, bool(grid.names), grid.findings, grid.unit, index)
    return table if keep.all() else table.where(keep)


def _rows_to_keep(columns: list[pa.Array], grid: Grid) -> Bools:
    keep = np.zeros(len(grid.lines), dtype=bool)
    for cells in columns:
        if not keep.all():
            keep |= is_filled(cells)
    if len(columns) == 1:
        return np.logical_or.accumulate(keep[::-1])[::-1]
    return keep


def _is_index(columns: list[tuple[str, pa.Array]], keep: Bools) -> bool:
    """Distinct whole numbers with no name, unless they name the columns too, as in a matrix."""
    title, cells = columns[0]
    if len(columns) < 2 or not _UNNAMED.fullmatch(title):
        return False
    cells = cells.filter(mask_array(keep))
    if not pc.all(pc.ascii_is_decimal(cells)).as_py() or len(cells.unique()) < len(cells):
        return False
    titles = {title for title, _ in columns[1:]}
    return len(cells) > len(titles) or not titles.issuperset(cells.to_pylist())
