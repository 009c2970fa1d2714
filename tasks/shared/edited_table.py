"""A request made again from texts in memory, as a "what if" needs for Entities and Answers."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.wording import distinct_names
from engine.request import Request
from inputs.gold_files import GOLD, OUTPUT, TEXT
from inputs.source import Source

_ABOUT_FILES = ("column", "header", "sheet", "encoding", "missing", "by_words")


def with_table(
    request: Request,
    texts: Sequence[str],
    gold: Sequence[str],
    outputs: Mapping[str, Sequence[str]],
) -> Request:
    """The request with one table of these columns in place of its inputs."""
    shared = {TEXT: texts, GOLD: gold} if texts else {GOLD: gold}
    headings = distinct_names([*outputs, *shared])
    rows = zip(*outputs.values(), *shared.values(), strict=True)
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_ALL).writerows([headings, *rows])
    roles = dict(zip(headings, [*[OUTPUT] * len(outputs), *shared], strict=True))
    reading = {"column": roles, "header": "yes"}
    source = Source(OUTPUT, f"{headings[0]}.csv", table.getvalue().encode(), reading)
    settings = {key: value for key, value in request.settings.items() if key not in _ABOUT_FILES}
    return replace(request, sources=(source,), settings=settings, origin="typed")
