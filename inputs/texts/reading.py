"""One file as columns, whether it is plain lines, a table, SGML or a decoder's log."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from core.findings import Finding, Fix, InputError
from core.wording import counted, quoted
from engine.legacy import Run, chosen_sheet, header_choice
from inputs.decoding import sniff, unpack
from inputs.formats.fairseq import is_fairseq, read_fairseq
from inputs.formats.json_values import read_json
from inputs.formats.lines import read_lines
from inputs.formats.sgml import is_sgml, read_sgml
from inputs.legacy import read_table
from inputs.limits import SEGMENT_LENGTH, SEGMENTS
from inputs.source import Source
from inputs.table import Table
from inputs.texts.headings import HEADER_WORDS, names_a_text
from inputs.texts.lists import unpacked
from inputs.texts.objects import keyed_records
from inputs.texts.roles import starts_with_heading
from inputs.texts.tables import supplied, table_file
from inputs.texts.texts import TEXT_SLOTS, Column, File

_TABLE_ENDING = re.compile(r"\.(csv|tsv|jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_JSON_ENDING = re.compile(r"\.(jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_ONE_JSON = re.compile(r"\.json(\.gz)?$", re.IGNORECASE)
_OBJECT = re.compile(rb"(\xef\xbb\xbf)?\s*\{")
_LIST_OF_TEXTS = re.compile(rb'\s*\[\s*"')
_N_BEST = re.compile(r"(\d{1,9}) \|\|\|(.*?)\|\|\| [^|]*\|\|\| *-?\d")


def read_file(source: Source, name: str, run: Run) -> File:
    """Read a file in its slot. `name` is what its system is called, if it holds only one."""
    data = unpack(source.name, source.data)
    kind = sniff(source.name, data)
    if source.role in TEXT_SLOTS and _ONE_JSON.search(source.name) and _OBJECT.match(data):
        first, *rest = read_json(source.name, data, encoding=run.settings["encoding"]).values
        if not rest and (records := keyed_records(first)):
            data = json.dumps(records).encode()
    if kind == "text" and _JSON_ENDING.search(source.name):
        return _json_strings(source, data, name, run)
    if source.role not in TEXT_SLOTS or kind in ("excel", "parquet"):
        return table_file(_table(source, data, run), source, name, run)
    if _TABLE_ENDING.search(source.name) or (
        kind == "json" and _has_text_fields(source, data, run)
    ):
        return table_file(_table(source, data, run), source, name, run)
    read = read_lines(source.name, data, encoding=run.settings["encoding"])
    if formatted := _formatted(source, read.lines, name, run):
        return File(formatted.columns, (*read.findings, *formatted.findings))
    if _looks_tabular(read.lines) and not run.settings["plain_lines"]:
        try:
            return table_file(_table(source, data, run), source, name, run)
        except InputError as error:
            plain = Fix("It is not a table: score whole lines", {"plain_lines": True})
            raise InputError(str(error), [*error.fixes, plain]) from None
    column = Column(source.role, name, source.name, read.lines, range(1, len(read.lines) + 1))
    if run.settings["unpack_lists"]:
        findings = list(read.findings)
        columns = tuple(unpacked([column], run.settings, findings))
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
    if source.role not in TEXT_SLOTS or not all(isinstance(text, str) for text in read.values):
        return table_file(_table(source, data, run), source, name, run)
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


def _formatted(source: Source, lines: list[str], name: str, run: Run) -> File | None:
    """The texts of a decoder's log or of SGML, if the lines are one."""
    if is_fairseq(lines):
        return _fairseq_file(source, lines, name, run)
    if run.settings["plain_lines"]:
        return None
    return _sgml_file(source, lines, name) if is_sgml(lines) else _n_best_file(source, lines, name)


def _fairseq_file(source: Source, lines: list[str], name: str, run: Run) -> File:
    log = read_fairseq(source.name, lines)
    ids, places = list(map(str, log.ids)), range(1, len(log.ids) + 1)
    sides = (("output", "H-", log.outputs), ("reference", "T-", log.references))
    columns = tuple(
        Column(role, name, source.name, cells, places, ids, tag)
        for role, tag, cells in (*sides, ("source", "S-", log.sources))
        if cells and (role == source.role or role not in supplied(run))
    )
    message = (
        f"{source.name} is a fairseq log. Its {counted(len(ids), 'sentence')} were put back in "
        "the order of their ids, and are numbered in that order."
    )
    return File(columns, (Finding("fairseq_log", "notice", message, source.name),))


def _n_best_file(source: Source, lines: list[str], name: str) -> File | None:
    """Lines of `number ||| text ||| features ||| score`, as Moses and Marian write them."""
    best: dict[int, tuple[str, int]] = {}
    for at, line in enumerate(lines, 1):
        if found := _N_BEST.match(line):
            best.setdefault(int(found[1]), (found[2].strip(), at))
        elif line.strip():
            return None
    if not best:
        return None
    cells, places = zip(*(best[number] for number in sorted(best)), strict=True)
    message = f"{source.name} is an n-best list. The first text of each sentence was read."
    fix = Fix("Score whole lines", {"plain_lines": True})
    finding = Finding("n_best", "notice", message, source.name, None, (fix,))
    return File((Column(source.role, name, source.name, list(cells), places),), (finding,))


def _sgml_file(source: Source, lines: list[str], name: str) -> File:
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
    return File(tuple(columns), (Finding("sgml", "notice", message, source.name),))
