"""Logs that are tables: CSV loggers, exports, `trainer_state.json` and JSON Lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Floats
from core.curves.curve import Curve
from core.curves.run import without_gaps
from core.curves.story import Side
from core.findings import Finding, InputError
from core.wording import listed, quoted
from inputs import limits
from inputs.arrow import first_true, float_values, is_filled, text_array
from inputs.logs.naming import guess_losses
from inputs.logs.roles import no_loss_error, unused_losses
from inputs.logs.series import SIDES, Log, Series
from inputs.names import find_name, has_word, name_key
from inputs.table import Table

_NOT_LOGGED = ("NA", "N/A", "n/a", "#N/A", "None", "null", "-", "--", "No log")
_WRAPPED = r"^(?:tensor\(([^,()]+)(?:,.*)?\)|(\d+)/\d+)$"


def logged_rows(table: Table) -> Table:
    """The table less what is no measurement: 'not logged', a repeated header, a Trainer's summary.

    Hugging Face's Trainer ends a run with the mean `train_loss` of all its steps, and may then
    evaluate the best checkpoint again under the last step's number.
    """
    repeats_header = np.full(len(table), table.has_header)
    for name in table.names[:2]:
        repeats_header &= float_values(pc.is_in(table.column(name), text_array([name]))) > 0
    table = table.where(~repeats_header) if repeats_header[:-1].any() else table
    if {"train_runtime", "train_loss", "step"} <= set(table.names):
        summary = table.filled("train_runtime")
        keep = ~summary
        if summary.any() and not summary.all():
            last = int(np.flatnonzero(summary)[-1])
            steps = table.numbers("step")
            if "eval_loss" in table.names and table.filled("eval_loss")[:last].any():
                keep[last:] = steps[last:] != steps[last]
            table = table.where(keep)
    markers, empty = text_array(_NOT_LOGGED), text_array([""])[0]
    columns = (pc.if_else(pc.is_in(cells, markers), empty, cells) for cells in table.columns)
    return replace(table, columns=tuple(map(_unwrapped, columns)))


def _unwrapped(cells: pa.Array) -> pa.Array:
    """Numbers as a script prints them: the epoch '3/20', the loss 'tensor(0.41, device=…)'."""
    start = first_true(is_filled(cells[:1000]))
    if start is None or not re.match(_WRAPPED, cells[start].as_py()):
        return cells
    return pc.replace_substring_regex(cells, _WRAPPED, r"\1\2")


def table_log(table: Table, roles: Mapping[str, str]) -> Log:
    """The losses of a table whose columns have these roles."""
    losses = {name: side for name, role in roles.items() for side in SIDES if role == side}
    if not losses:
        others = [name for name in roles if roles[name] == "ignore" and table.is_numeric(name)]
        raise no_loss_error(table.name, [n for n in others if not has_word(n, {"time", "index"})])
    step = next((name for name, role in roles.items() if role == "step"), None)
    steps = _steps(table, step, losses)
    run_columns = [name for name, role in roles.items() if role == "run"]
    series = [
        Series(run, name, side, _curve(steps, table.numbers(column), rows & in_series))
        for name, side, column, in_series in _measures(table, roles, losses)
        for run, rows in _groups(table, run_columns)
    ]
    epoch = find_name("epoch", table.names)
    by_epoch = step is not None and has_word(step, {"epoch", "epochs"})
    epochs = None
    if epoch and not by_epoch and not run_columns and table.is_numeric(epoch):
        epochs = Curve(steps, table.numbers(epoch)).finite
    drawn = {name: role for name, role in roles.items() if table.filled(name).any()}
    findings = table.findings + _guesses(table, step, losses) + unused_losses(table.name, drawn)
    return Log(
        [s for s in series if len(s.curve)], "epoch" if by_epoch else "step", epochs, findings
    )


def _steps(table: Table, step: str | None, losses: Mapping[str, Side]) -> Floats:
    if step is None:
        numbered = table.index is not None
        return float_values(table.index) if numbered else np.arange(1.0, len(table) + 1)
    steps = table.numbers(step)
    lacking = ~np.isfinite(steps) & np.logical_or.reduce([table.filled(name) for name in losses])
    if lacking.any():
        raise InputError(
            f"{table.place(int(lacking.argmax()), step)}: this row has a loss but no step. "
            "Fill the step in, or delete the row."
        )
    return steps


def _measures(
    table: Table, roles: Mapping[str, str], losses: Mapping[str, Side]
) -> Iterator[tuple[str, Side, str, Bools]]:
    """Each loss's name and side, with the column and the rows that hold it."""
    naming = [name for name, role in roles.items() if role == "series"]
    for column, side in losses.items():
        if not naming:
            yield column, side, column, table.filled(column)
            continue
        groups: dict[str, Bools] = {}
        spellings: dict[str, str] = {}
        for name, rows in _groups(table, naming):
            first = spellings.setdefault(name_key(name), name)
            groups[first] = groups.get(first, rows) | rows
        found = guess_losses(groups)
        if not found:
            raise InputError(
                f"{table.name}: column {quoted(naming[0])} names no loss, only "
                f"{listed(map(quoted, groups))}. Export the loss too."
            )
        for name, named_side in found.items():
            yield name, named_side, column, groups[name] & table.filled(column)


def _groups(table: Table, columns: Sequence[str]) -> Iterator[tuple[str, Bools]]:
    """The rows that share their cells in these columns, with a name made of those cells."""
    if not columns:
        yield "", np.ones(len(table), dtype=bool)
        return
    first, *rest = columns
    encoded = pc.dictionary_encode(table.column(first))
    limits.RUNS.check(f"{table.name}, column {quoted(first)},", len(encoded.dictionary))
    codes = float_values(encoded.indices)
    bare = name_key(first) in ("seed", "fold") or table.is_numeric(first)
    prefix = f"{name_key(first)} " if bare else ""
    for code, cell in enumerate(encoded.dictionary.to_pylist()):
        for others, rows in _groups(table, rest):
            if (shared := rows & (codes == code)).any():
                yield f"{prefix}{cell} {others}".strip(), shared


def _curve(steps: Floats, values: Floats, rows: Bools) -> Curve:
    """Where most steps have several rows, as when only the epoch is logged, spread them out."""
    curve = without_gaps(Curve(steps, values).take(rows))
    gaps = np.diff(curve.steps)
    if (gaps == 0).sum() < max(0.4 * len(gaps), 2):
        return curve
    starts = np.flatnonzero(np.append(True, gaps != 0))
    sizes = np.diff(np.append(starts, len(curve)))
    shares = (np.arange(len(curve)) - np.repeat(starts, sizes)) / np.repeat(sizes, sizes)
    width = gaps[gaps > 0].min() if (gaps > 0).any() else 1.0
    return Curve(curve.steps + shares * width, curve.values)


def _guesses(table: Table, step: str | None, losses: Mapping[str, Side]) -> tuple[Finding, ...]:
    messages = {}
    if step is None and table.index is None:
        messages["no_step_column"] = "has no step or epoch column, so its rows are counted from 1."
    if not table.has_header:
        roles = listed(f"{name} as {side} loss" for name, side in losses.items())
        messages["no_header"] = f"does not name its columns. It was read with {roles}."
    return tuple(
        Finding(kind, "notice", f"{table.name} {text}", table.name)
        for kind, text in messages.items()
    )
