"""The one way that rows of several files are matched: by id where both have ids, else in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from core.findings import Finding, Fix, InputError
from core.wording import counted, quoted
from inputs.arrow import bool_values, float_values, index_array, value_codes
from inputs.table import Table

NO_ROW = -1


@dataclass(frozen=True, eq=False)
class Rows:
    """A file's rows as the join sees them: where each stands, and every column of ids by name."""

    file: str
    lines: Sequence[int] | Ints
    ids: Mapping[str, pa.Array] = field(default_factory=dict)
    unit: str = "line"
    part: str = ""
    key: str = "id"
    """What the ids are, for a message."""

    @property
    def origin(self) -> str:
        """The file, and whose rows of it these are if it holds several systems'."""
        return f"{self.file} ({self.part})" if self.part else self.file

    def take(self, rows: Ints) -> "Rows":
        """Only these rows, in this order."""
        ids = {name: cells.take(index_array(rows)) for name, cells in self.ids.items()}
        return replace(self, lines=np.asarray(self.lines)[rows], ids=ids)

    def place(self, row: int) -> str:
        """A row, counted from 0, for a message."""
        return f"{self.file}, {self.unit} {self.lines[row]:,}"


@dataclass(frozen=True)
class Leeway:
    """What a task lets pass in a join, and the fixes that it offers where it does not.

    `missing` is an id of the truth that a file lacks, and `extra` one that only the file has.
    """

    allow_missing: bool = False
    allow_extra: bool = False
    if_missing: Sequence[Fix] = ()
    if_repeated: Sequence[Fix] = ()
    if_disjoint: Sequence[Fix] = ()


@dataclass(frozen=True, eq=False)
class Joined:
    """For each row of the truth, the other file's row or `NO_ROW`."""

    rows: Ints
    findings: tuple[Finding, ...]


def rows_of(table: Table, id_columns: Sequence[str]) -> Rows:
    """A table's rows under its columns of ids."""
    ids = {name: normalise_ids(table.column(name)) for name in id_columns}
    return Rows(table.name, table.lines, ids, table.unit, table.part)


def normalise_ids(cells: pa.Array) -> pa.Array:
    """Ids without stray spaces, or the '.0' that a whole number gains in a column of decimals."""
    cells = pc.utf8_trim_whitespace(cells)
    if not pc.any(pc.ends_with(cells, ".0")).as_py():
        return cells
    return pc.replace_substring_regex(cells, r"^(-?\d+)\.0$", r"\1")


def repeated(ids: pa.Array) -> Bools:
    """Which rows have an id that an earlier row has."""
    highest_so_far = np.maximum.accumulate(value_codes(ids))
    return np.equal(np.diff(highest_so_far, prepend=-1), 0)


def find_rows(wanted: pa.Array, offered: pa.Array) -> Ints:
    """The row of `offered` that has each wanted id, or `NO_ROW`."""
    found = float_values(pc.index_in(wanted, value_set=offered))
    return np.nan_to_num(found, nan=NO_ROW).astype(np.int64)


def shared_ids(truth: Rows, other: Rows) -> tuple[pa.Array, pa.Array] | None:
    """The ids by which two files belong together, where either has several columns of them."""
    pairs = list(product(truth.ids, other.ids))

    def merit(pair: tuple[str, str]) -> tuple[bool, bool, bool, int]:
        ours, theirs = truth.ids[pair[0]].unique(), other.ids[pair[1]].unique()
        shared = int(bool_values(pc.is_in(theirs, ours)).sum())
        tells_rows_apart = len(theirs) == len(other.lines)
        same_name = pair[0] == pair[1] and shared > 0
        return tells_rows_apart, same_name, shared * 2 > len(theirs), len(ours)

    if not pairs:
        return None
    ours, theirs = max(pairs, key=merit) if len(pairs) > 1 else pairs[0]
    return truth.ids[ours], other.ids[theirs]


def join(truth: Rows, other: Rows, leeway: Leeway) -> Joined | None:
    """Match rows by id. None means that they go in order, and the caller checks their number."""
    ids = shared_ids(truth, other)
    if ids is None or ids[0].equals(ids[1]):
        return None
    wanted, offered = ids
    _refuse_repeats(truth, wanted, leeway)
    _refuse_repeats(other, offered, leeway)
    rows = find_rows(wanted, offered)
    missing = rows == NO_ROW
    if missing.all():
        raise InputError(
            f"No id of {other.origin} (such as {quoted(offered[0].as_py())}) is in {truth.origin} "
            f"(such as {quoted(wanted[0].as_py())}). Check that the files belong together, or "
            "mark the id column as not used.",
            leeway.if_disjoint,
        )
    if missing.any() and not leeway.allow_missing:
        raise _unmatched(truth, wanted, missing, other, leeway.if_missing)
    extra = np.ones(len(offered), bool)
    extra[rows[~missing]] = False
    if extra.any() and not leeway.allow_extra:
        raise _unmatched(other, offered, extra, truth, ())
    return Joined(rows, (_account(truth, other, int(extra.sum())),))


def _refuse_repeats(rows: Rows, ids: pa.Array, leeway: Leeway) -> None:
    if (repeats := repeated(ids)).any():
        row = int(repeats.argmax())
        raise InputError(
            f"{rows.place(row)} repeats the id {quoted(ids[row].as_py())}, so the files cannot be "
            "joined by id. Give each row an id of its own, or mark the id column as not used.",
            leeway.if_repeated,
        )


def _unmatched(
    rows: Rows, ids: pa.Array, absent: Bools, lacking: Rows, fixes: Sequence[Fix]
) -> InputError:
    row = int(absent.argmax())
    remedy = (
        "Add those rows, or say what to do without them."
        if fixes
        else f"Give both the same {rows.key}s."
    )
    return InputError(
        f"{lacking.origin} has no row for {counted(int(absent.sum()), rows.key)} of {rows.origin}, "
        f"first {quoted(ids[row].as_py())} ({rows.place(row)}). {remedy}",
        fixes,
    )


def _account(truth: Rows, other: Rows, extra: int) -> Finding:
    if extra:
        message = (
            f"Not scored: {counted(extra, other.key)} of {other.origin} that {truth.origin} lacks."
        )
        return Finding("unmatched_ids", "warning", message, other.file)
    message = f"The rows of {other.origin} were matched to those of {truth.origin} by {other.key}."
    return Finding("joined_by_id", "notice", message, other.file)
