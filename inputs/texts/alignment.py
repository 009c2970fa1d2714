"""Bringing every column into step with the references, by id or by line, or saying why not."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from core.findings import Finding, Fix, InputError
from core.wording import counted, quoted
from inputs.limits import Limit
from inputs.text_checks.shifts import Shift, find_shift, realign
from inputs.texts.joining import with_shared_ids
from inputs.texts.texts import SCORED_ROLES, Column, Texts

REALIGN = Fix("Put the lines back in step", {"realign": True})
_REFERENCES = Limit(200, "references for one id", "Check that the id column holds ids.")


def aligned(columns: Sequence[Column], mend: bool, findings: list[Finding]) -> Texts:
    """Columns with one cell for each reference. `mend` allows lines to be added and left out."""
    columns = _with_references_by_id(with_shared_ids(columns), findings)
    anchor = next(column for column in columns if column.role == "reference")
    findings += _repeated_ids(anchor)
    columns = _without_trailing_blanks([_by_id(c, anchor, findings) for c in columns], findings)
    anchor = next(column for column in columns if column.role == "reference")
    if mend:
        columns = [_realigned(column, anchor, findings) for column in columns]
    for column in columns:
        if len(column.cells) != len(anchor.cells):
            raise _unequal(column, anchor)
    return Texts(tuple(columns))


def shift_findings(texts: Texts, effect: Callable[[Column, list[str]], str]) -> Iterator[Finding]:
    """Lines out of step although the counts agree. `effect` words what mending would change."""
    anchor, *others = texts.references
    shifts = {c: find_shift(c.cells, anchor.cells) for c in [*texts.outputs, *others]}
    everywhere = len(shifts) > 1 and all(shifts.values())
    for column, shift in shifts.items():
        if shift is None:
            continue
        message = (
            f"The lines of {column.place} are out of step. {_described(shift, column, anchor)}"
        )
        if column.role == "output":
            message += " " + effect(column, realign(column.cells, anchor.cells).outputs)
        if everywhere:
            message += f" Every file slips, so the fault may lie in {anchor.place}."
        line = column.line(shift.line - 1)
        yield Finding("shifted_lines", "warning", message, column.file, line, (REALIGN,))


def _described(shift: Shift, column: Column, anchor: Column) -> str:
    lines = counted(abs(shift.offset), "line")
    cause = f"{lines} missing" if shift.offset > 0 else f"{lines} too many"
    return (
        f"From line {column.line(shift.line - 1):,} on, each fits the reference {lines} "
        f"{'later' if shift.offset > 0 else 'earlier'} in {anchor.place} better than its own, "
        f"as if there were {cause} at that point."
    )


def _unequal(column: Column, anchor: Column) -> InputError:
    size, wanted = len(column.cells), len(anchor.cells)
    message = (
        f"There {'is' if size == 1 else 'are'} {counted(size, 'line')} in {column.place} but "
        f"{wanted:,} in {anchor.place}. "
    )
    if column.role not in SCORED_ROLES:
        return InputError(message + "Give it one line for each reference line, in the same order.")
    if column.role == "output":
        message += "Each output line needs one reference line, in the same order. "
    else:
        message += "Leave a line blank where a segment has no further reference. "
    if shift := find_shift(column.cells, anchor.cells):
        return InputError(message + _described(shift, column, anchor), [REALIGN])
    shorter = column if size < wanted else anchor
    label = "Count the missing lines as empty" if size < wanted else "Leave out the extra lines"
    return InputError(
        f"{message}Check whether {shorter.file} was cut short.", [replace(REALIGN, label=label)]
    )


def _realigned(column: Column, anchor: Column, findings: list[Finding]) -> Column:
    if column is anchor or column.role not in SCORED_ROLES:
        return column
    mended = realign(column.cells, anchor.cells)
    if mended.outputs == column.cells:
        return column
    changes = [
        f"{counted(abs(shift.offset), 'line')} {'added empty' if shift.offset > 0 else 'left out'} "
        f"at line {anchor.line(shift.line - 1):,}"
        for shift in mended.shifts
    ]
    added = len(anchor.cells) - len(column.cells) - sum(shift.offset for shift in mended.shifts)
    if added:
        changes.append(
            f"{counted(abs(added), 'line')} {'added empty' if added > 0 else 'left out'} at the end"
        )
    message = f"As asked, {column.place} was put in step with {anchor.place}: {'; '.join(changes)}."
    findings.append(Finding("realigned", "notice", message, column.file))
    return replace(column, cells=mended.outputs, lines=anchor.lines)


def _with_references_by_id(columns: Sequence[Column], findings: list[Finding]) -> list[Column]:
    """A file with a row for each reference of an id, as caption sets have, is several sets."""
    ids = next(column.ids for column in columns if column.role == "output")
    references = [column for column in columns if column.role == "reference"]
    column = references[0]
    if (
        not ids
        or not column.ids
        or len(references) > 1
        or _repeats(ids)
        or not _repeats(column.ids)
    ):
        return list(columns)
    rows: dict[str, list[int]] = {}
    for at, key in enumerate(column.ids):
        rows.setdefault(key, []).append(at)
    _REFERENCES.check(column.file, max(map(len, rows.values())))
    first = replace(column.take([own[0] for own in rows.values()]), ids=list(rows))
    texts = ([column.cells[at] for at in own] for own in rows.values())
    sets = [replace(first, cells=list(cells)) for cells in zip_longest(*texts, fillvalue="")]
    message = f"In {column.file}, rows with the same id were read as several references."
    findings.append(Finding("references_by_id", "notice", message, column.file))
    return [other for other in columns if other is not column] + sets


def _repeats(ids: Sequence[str]) -> bool:
    return len(set(ids)) < len(ids)


def _repeated_ids(column: Column) -> Iterator[Finding]:
    """Ids may start again in each document, so it takes the same reference under the same id."""
    seen = set()
    for at, row in enumerate(zip(column.ids or (), column.cells, strict=False)):
        if row in seen and all(row):
            message = (
                f"{column.file}, line {column.line(at):,}: the id {quoted(row[0])} and its "
                "reference occur a second time, and every row is scored. Remove the repeats or, "
                "if they come from several systems, say which column names the system."
            )
            yield Finding("duplicate_ids", "warning", message, column.file, column.line(at))
            return
        seen.add(row)


def _by_id(column: Column, anchor: Column, findings: list[Finding]) -> Column:
    """The column in the references' order, where both files have ids."""
    if column.ids is None or anchor.ids is None or column.ids == anchor.ids:
        return column
    for one, other in ((column, anchor), (anchor, column)):
        _check_ids(one, other)
    position = {key: at for at, key in enumerate(column.ids)}
    message = f"The rows of {column.file} were matched to those of {anchor.file} by their ids."
    if (joined := Finding("joined_by_id", "notice", message, column.file)) not in findings:
        findings.append(joined)
    return column.take([position[key] for key in anchor.ids])


def _check_ids(column: Column, other: Column) -> None:
    counts, theirs = Counter(column.ids), set(other.ids or ())
    for at, key in enumerate(column.ids or ()):
        if counts[key] > 1 or key not in theirs:
            fault = "occurs more than once" if counts[key] > 1 else f"is not in {other.file}"
            raise InputError(
                f"{column.file}, line {column.line(at):,}: the id {quoted(key)} {fault}. Give both "
                "files the same ids, once each, or mark the id column as not used."
            )


def _without_trailing_blanks(columns: list[Column], findings: list[Finding]) -> list[Column]:
    """Drop the empty lines that end some files, if nothing else makes the counts differ."""
    size = min(len(column.cells) for column in columns)
    longer = [column for column in columns if len(column.cells) > size]
    if not longer or any(cell.strip() for column in longer for cell in column.cells[size:]):
        return columns
    for column in longer:
        extra = counted(len(column.cells) - size, "empty line")
        message = f"Not scored: {extra} at the end of {column.file}, past the other files' last."
        findings.append(
            Finding("trailing_lines", "notice", message, column.file, column.line(size))
        )
    return [column.take(range(size)) if column in longer else column for column in columns]
