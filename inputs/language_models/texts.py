"""A text to train on or to score: one sentence a line, or a table with a column of them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import pyarrow as pa

from core.findings import Finding
from inputs.decoding import sniff
from inputs.formats.lines import read_lines
from inputs.language_models.columns import Columns, Options
from inputs.names import has_word
from inputs.table import Table

_TABLE_NAME = re.compile(r"\.(csv|tsv|jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_MOST_SLICES = 50


@dataclass(frozen=True, eq=False)
class Text:
    """A file's sentences. From a table come their documents and slices too."""

    name: str
    lines: list[str]
    findings: tuple[Finding, ...]
    documents: pa.Array | None = None
    slices: Mapping[str, pa.Array] = field(default_factory=dict)


def read_text(name: str, data: bytes, options: Options) -> Text:
    """Prose can look like CSV or JSON, so only a file's ending or a binary format makes a table."""
    if _TABLE_NAME.search(name) or sniff(name, data) in ("excel", "parquet"):
        return _from_table(options.table(name, data), options)
    read = read_lines(name, data, encoding=options.encoding)
    return Text(name, read.lines, read.findings)


def _from_table(table: Table, options: Options) -> Text:
    columns = Columns.settled(table, _guess(table), options)
    document = columns.optional("document")
    return Text(
        table.name,
        _joined(table.texts(columns.required("text"))),
        table.findings,
        table.column(document) if document else None,
        {name: table.column(name) for name in columns.named("slice")},
    )


def _joined(cells: list[str]) -> list[str]:
    """Where every cell is a JSON list of tokens, those tokens with spaces between them."""
    if all(cell.startswith("[") for cell in cells):
        with suppress(ValueError, TypeError, RecursionError):
            return [" ".join(json.loads(cell)) for cell in cells]
    return cells


def _guess(table: Table) -> dict[str, str]:
    sizes = {name: sum(map(len, cells)) for name, cells in table.preview(200).items()}
    prose = [name for name in table.names if not table.is_numeric(name)] or table.names
    named = [n for n in prose if has_word(n, {"text", "sentence"}) and not has_word(n, {"id"})]
    text = max(named or prose, key=sizes.__getitem__)
    roles = {}
    for name in table.names:
        distinct = len(table.column(name).unique())
        if has_word(name, {"doc", "docid", "document"}):
            roles[name] = "document"
        elif table.has_header and 1 < distinct <= min(_MOST_SLICES, len(table) // 2):
            roles[name] = "slice"
    return roles | {text: "text"}
