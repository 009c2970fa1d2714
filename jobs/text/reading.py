"""One file as columns, whether it is plain lines, a table, SGML or a fairseq log."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from core.findings import Finding, Fix, InputError
from core.wording import counted, quoted
from jobs.job import Run
from jobs.outcome import Reading
from jobs.request import Source
from jobs.settings import chosen_roles, chosen_sheet, header_choice
from jobs.text.headings import HEADER_WORDS, names_a_text
from jobs.text.lists import unpacked
from jobs.text.roles import ask, guess_roles, starts_with_heading
from jobs.text.texts import Column
from readers.arrow import float_values
from readers.decoding import sniff, unpack
from readers.fairseq import is_fairseq, read_fairseq
from readers.json_values import read_json
from readers.limits import SEGMENT_LENGTH, SEGMENTS, Limit
from readers.lines import read_lines
from readers.names import find_name
from readers.sgml import is_sgml, read_sgml
from readers.table import Table, read_table

_TABLE_ENDING = re.compile(r"\.(csv|tsv|jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_JSON_ENDING = re.compile(r"\.(jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_LIST_OF_TEXTS = re.compile(rb'\s*\[\s*"')
_SYSTEMS = Limit(200, "systems", "Check that this column holds the names of systems.")
_TEXT_SLOTS = ("output", "reference", "source")


@dataclass(frozen=True)
class File:
    """A file's columns, and what there is to say about how it was read."""

    columns: tuple[Column, ...]
    findings: tuple[Finding, ...]


def read_file(source: Source, name: str, run: Run) -> File:
    """Read a file in its slot. `name` is what its system is called, if it holds only one."""
    data = unpack(source.name, source.data)
    kind = sniff(source.name, data)
    if kind == "text" and _JSON_ENDING.search(source.name):
        return _json_strings(source, data, name, run)
    if source.role not in _TEXT_SLOTS or kind in ("excel", "parquet"):
        return _table_file(_table(source, data, run), source, name, run)
    if _TABLE_ENDING.search(source.name) or (
        kind == "json" and _has_text_fields(source, data, run)
    ):
        return _table_file(_table(source, data, run), source, name, run)
    read = read_lines(source.name, data, encoding=run.settings["encoding"])
    if is_fairseq(read.lines):
        return _fairseq_file(source, read.lines, name, run)
    if is_sgml(read.lines) and not run.settings["plain_lines"]:
        return _sgml_file(source, read.lines, name, read.findings)
    if _looks_tabular(read.lines) and not run.settings["plain_lines"]:
        try:
            return _table_file(_table(source, data, run), source, name, run)
        except InputError as error:
            plain = Fix("It is not a table: score whole lines", {"plain_lines": True})
            raise InputError(str(error), [*error.fixes, plain]) from None
    column = Column(source.role, name, source.name, read.lines, range(1, len(read.lines) + 1))
    if run.settings["unpack_lists"]:
        findings = list(read.findings)
        columns = tuple(unpacked([column], run.settings["reference_sentences"], findings))
        return File(columns, tuple(findings))
    return _without_heading(column, read.findings, run)


def _without_heading(column: Column, findings: tuple[Finding, ...], run: Run) -> File:
    """A column copied out of a table may still start with its name."""
    header = header_choice(run.settings)
    if header is False or run.settings["plain_lines"] or not starts_with_heading(column.cells):
        return File((column,), findings)
    message = f"The first line of {column.file}, {quoted(column.cells[0])}, was read as a heading."
    fix = Fix("Score that line too", {"plain_lines": True})
    heading = Finding("heading_line", "notice", message, column.file, 1, (fix,))
    return File((column.take(range(1, len(column.cells))),), (*findings, heading))


def _json_strings(source: Source, data: bytes, name: str, run: Run) -> File:
    """JSON Lines with no records: one quoted text a line."""
    read = read_json(source.name, data, encoding=run.settings["encoding"])
    if source.role not in _TEXT_SLOTS or not all(isinstance(text, str) for text in read.values):
        return _table_file(_table(source, data, run), source, name, run)
    SEGMENTS.check(source.name, len(read.values))
    SEGMENT_LENGTH.check(source.name, max(map(len, read.values)))
    return File((Column(source.role, name, source.name, read.values, read.lines),), read.findings)


def _has_text_fields(source: Source, data: bytes, run: Run) -> bool:
    """Outputs may be JSON too, so without the ending it takes known fields or one list of texts."""
    with suppress(InputError):
        table = _table(source, data, run)
        return any(map(names_a_text, table.names)) or bool(
            _LIST_OF_TEXTS.match(data) and table.unit == "record"
        )
    return False


def _supplied(run: Run) -> set[str]:
    return {source.role for source in run.request.sources}


def _looks_tabular(lines: list[str]) -> bool:
    """Tabs on every line, or a first line of column names. Commas alone are just prose."""
    head = [line for line in lines[:200] if line.strip()]
    if len(head) < 2:
        return False
    tabs = {line.strip().count("\t") for line in head}
    cells = re.split(r"[\t,;]", head[0].replace('"', ""))
    known = {cell.strip().lower() for cell in cells if names_a_text(cell)}
    named = len(known) >= 2 and all(len(cell.split()) <= 3 for cell in cells)
    return (len(tabs) == 1 and tabs != {0}) or named


def _table(source: Source, data: bytes, run: Run) -> Table:
    return read_table(
        source.name,
        data,
        header=header_choice(run.settings),
        encoding=run.settings["encoding"],
        sheet=chosen_sheet(run.settings, source.name),
        header_words=HEADER_WORDS,
    )


def _fairseq_file(source: Source, lines: list[str], name: str, run: Run) -> File:
    log = read_fairseq(source.name, lines)
    ids, places = list(map(str, log.ids)), range(1, len(log.ids) + 1)
    sides = (("output", "H-", log.outputs), ("reference", "T-", log.references))
    columns = tuple(
        Column(role, name, source.name, cells, places, ids, tag)
        for role, tag, cells in (*sides, ("source", "S-", log.sources))
        if cells and (role == source.role or role not in _supplied(run))
    )
    message = (
        f"{source.name} is a fairseq log. Its {counted(len(ids), 'sentence')} were put back in "
        "the order of their ids, and are numbered in that order."
    )
    return File(columns, (Finding("fairseq_log", "notice", message, source.name),))


def _sgml_file(source: Source, lines: list[str], name: str, findings: tuple[Finding, ...]) -> File:
    sets = read_sgml(source.name, lines)
    columns = [
        Column(source.role, key if len(sets) > 1 else name, source.name, s.texts, s.lines, s.ids)
        for key, s in sets.items()
    ]
    documents = next(iter(sets.values())).documents
    message = f"{source.name} is SGML. The text of each <seg> was read."
    if source.role == "reference" and len(set(documents)) > 1:
        columns.append(replace(columns[0], role="document", name="docid", cells=documents))
        message += " Intervals and tests move whole documents."
    return File(tuple(columns), (*findings, Finding("sgml", "notice", message, source.name)))


def _table_file(table: Table, source: Source, name: str, run: Run) -> File:
    roles, findings = _roles(table, source.role, run), list(table.findings)
    systems = next((heading for heading in roles if roles[heading] == "system"), None)
    if systems is None:
        outputs = [heading for heading in roles if roles[heading] == "output"]
        generic = len(outputs) == 1 and _is_generic(outputs[0], table, run)
        columns = list(_columns(table, roles, name if generic else ""))
    else:
        parts = _by_system(table, systems)
        columns = [c for own in parts for c in _columns(parts[own], roles, own)]
    columns = list(unpacked(columns, run.settings["reference_sentences"], findings))
    return File(tuple(columns), tuple(findings))


def _by_system(table: Table, heading: str) -> dict[str, Table]:
    """A table with one row a system and segment, as if each system had a file of its own."""
    encoded = table.column(heading).dictionary_encode()
    _SYSTEMS.check(f"{table.name}, column {quoted(heading)},", len(encoded.dictionary))
    codes = float_values(encoded.indices)
    return {
        system: replace(table.where(codes == code), name=f"{table.name} ({system})")
        for code, system in enumerate(encoded.dictionary.to_pylist())
    }


def _columns(table: Table, roles: Mapping[str, str], system: str) -> Iterator[Column]:
    """The columns in use. Outputs are called `system` or, without one, by their headings."""
    keys = [table.column(heading) for heading in roles if roles[heading] == "id"]
    key = max(keys, key=lambda cells: len(cells.unique()), default=None)
    ids = None if key is None else [cell.strip() for cell in key.to_pylist()]
    lines = table.lines.tolist()
    for heading, role in roles.items():
        if role in ("id", "system", "ignore"):
            continue
        name = system if system and role == "output" else heading
        if role == "slice" and not table.has_header:
            name = f"{heading} of {PurePath(table.name).name}"
        cells = _scores(table, heading) if role == "score" else table.texts(heading)
        yield Column(role, name, table.name, cells, lines, ids, heading * (len(roles) > 1))


def _is_generic(heading: str, table: Table, run: Run) -> bool:
    """Whether the file's name says more about its one system than the column's heading does."""
    several_files = len(run.request.of("output")) > 1
    unnamed = not table.has_header or heading in ("0", "value", "text")
    return several_files or unnamed or names_a_text(heading)


def _roles(table: Table, slot: str, run: Run) -> dict[str, str]:
    chosen = {}
    for wanted, role in chosen_roles(run.settings, table.name).items():
        numbered = f"column {wanted}" if ":" not in wanted else wanted
        if found := find_name(wanted, table.names) or find_name(numbered, table.names):
            chosen[found] = role
    roles = guess_roles(table, slot, chosen, _supplied(run))
    preview = list(zip(*table.preview(3).values(), strict=True))
    run.readings.append(Reading(table.name, {n: r or "ignore" for n, r in roles.items()}, preview))
    if "" in roles.values():
        raise ask(table, roles, slot, _supplied(run))
    return roles


def _scores(table: Table, heading: str) -> list[str]:
    numbers = table.numbers(heading)
    if not (finite := np.isfinite(numbers)).all():
        raise InputError(
            f"{table.place(int(finite.argmin()), heading)} has no score. Give every segment a "
            "number, or leave the column out.",
            [Fix("Leave the column out", {"column": {f"{table.name}:{heading}": "ignore"}})],
        )
    return list(map(repr, numbers.tolist()))
