"""One file as columns, whether it is plain lines, a table or a fairseq log."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from core.findings import Finding, Fix, InputError, counted
from jobs.job import Run
from jobs.outcome import Reading
from jobs.request import Source
from jobs.settings import chosen_roles, header_choice
from jobs.text.roles import HEADER_WORDS, ask, guess_roles, names_a_text
from jobs.text.texts import SCORED_ROLES, Column
from readers.decoding import sniff, unpack
from readers.fairseq import is_fairseq, read_fairseq
from readers.lines import read_lines
from readers.names import find_name
from readers.table import Table, read_table

_TABLE_ENDING = re.compile(r"\.(csv|tsv|jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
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
    named_table = _TABLE_ENDING.search(source.name)
    if source.role not in _TEXT_SLOTS or kind in ("excel", "parquet") or named_table:
        return _table_file(_table(source, data, run), source, name, run)
    if kind == "json":
        # Outputs may themselves be JSON, so here only known field names make a table.
        with suppress(InputError):
            table = _table(source, data, run)
            if any(map(names_a_text, table.names)):
                return _table_file(table, source, name, run)
    read = read_lines(source.name, data, encoding=run.settings["encoding"])
    if is_fairseq(read.lines):
        return _fairseq_file(source, read.lines, name, run)
    if _looks_tabular(read.lines):
        return _table_file(_table(source, data, run), source, name, run)
    column = Column(source.role, name, source.name, read.lines, range(1, len(read.lines) + 1))
    return File((column,), read.findings)


def _supplied(run: Run) -> set[str]:
    return {source.role for source in run.request.sources}


def _looks_tabular(lines: list[str]) -> bool:
    """Tabs on every line, or a first line of column names. Commas alone are just prose."""
    head = [line for line in lines[:200] if line.strip()]
    if len(head) < 2:
        return False
    tabs = {line.strip().count("\t") for line in head}
    cells = re.split(r"[\t,;]", head[0].replace('"', ""))
    named = sum(map(names_a_text, cells)) >= 2 and all(len(cell.split()) <= 3 for cell in cells)
    return (len(tabs) == 1 and tabs != {0}) or named


def _table(source: Source, data: bytes, run: Run) -> Table:
    return read_table(
        source.name,
        data,
        header=header_choice(run.settings),
        encoding=run.settings["encoding"],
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


def _table_file(table: Table, source: Source, name: str, run: Run) -> File:
    roles = _roles(table, source.role, run)
    ids = next((table.texts(column) for column in roles if roles[column] == "id"), None)
    one_system = list(roles.values()).count("output") == 1
    lines, findings = table.lines.tolist(), list(table.findings)
    columns: list[Column] = []
    for heading, role in roles.items():
        if role in ("id", "ignore"):
            continue
        by_file = role == "output" and one_system and _is_generic(heading, table, run)
        column = Column(
            role,
            name if by_file else heading,
            table.name,
            _scores(table, heading) if role == "score" else table.texts(heading),
            lines,
            ids and [cell.strip() for cell in ids],
            heading if len(roles) > 1 else "",
        )
        lists = _lists(column.cells) if role in SCORED_ROLES else None
        columns += _unpacked(column, lists, findings) if lists else [column]
    return File(tuple(columns), tuple(findings))


def _is_generic(heading: str, table: Table, run: Run) -> bool:
    """Whether the file's name says more about its one system than the column's heading does."""
    several_files = len(run.request.of("output")) > 1
    return several_files or not table.has_header or names_a_text(heading)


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


def _lists(cells: list[str]) -> list[list[str]] | None:
    """The cells as lists of texts, if each is one, as JSON or pandas writes them."""
    lists = []
    for cell in cells:
        if not re.match(r"""\[\s*["'\]]|$""", cell):
            return None
        try:
            texts = json.loads(cell or "[]")
        except (ValueError, RecursionError):
            texts = _python_literal(cell)
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            return None
        lists.append(texts)
    return lists if any(lists) else None


def _python_literal(cell: str) -> object:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(cell)
    return None


def _unpacked(column: Column, lists: list[list[str]], findings: list[Finding]) -> Iterator[Column]:
    """A list of references is several references; a list in an output is its sentences."""
    several = column.role == "reference"
    if max(map(len, lists)) > 1:
        meaning = "several references" if several else "the sentences of one output"
        message = f"The cells of {column.place} are lists. Each was read as {meaning}."
        findings.append(Finding("list_cells", "notice", message, column.file))
    if several:
        for cells in zip_longest(*lists, fillvalue=""):
            yield replace(column, cells=list(cells))
    else:
        yield replace(column, cells=["\n".join(texts) for texts in lists])
