"""Per-token log-probabilities, from whichever format they came in."""

import re

from core.findings import Finding
from inputs import limits
from inputs.arrow import text_array
from inputs.decoding import decode, sniff, strip_code_fence
from inputs.formats.json_values import read_json
from inputs.formats.lines import with_line_feeds
from inputs.language_models.columns import Options
from inputs.language_models.logprob_json import json_logprobs
from inputs.language_models.logprob_table import HEADER_WORDS, table_logprobs
from inputs.language_models.reshaping import without_total_row
from inputs.language_models.token_values import (
    NUMBER_WRAPPERS,
    TokenValues,
    finished,
    line_place,
    number_lists,
)

_NUMBER_LINE = re.compile(
    rf"""\s*+(?:{NUMBER_WRAPPERS}|"""
    r"""[-−+\d.,;|"'\[\]() \t\xa0]|(?<=[\d.])e|inf(?:inity)?|nan|none|null)++(?:\n|\Z)""",
    re.IGNORECASE,
)
_ID_AND_NUMBER = re.compile(r"(?:\d++[,\t;]-[\d.]++(?:e-?\d+)?(?:\n|\Z))++")


def read_logprobs(name: str, data: bytes, options: Options) -> list[TokenValues]:
    """Read lines of numbers, a table, or JSON. A table may hold several models."""
    kind, found = sniff(name, data), None
    if kind in ("text", "json") and not options.header:
        found = _number_lines(name, data, options.encoding, kind == "json")
    if kind == "json" and found is None:
        found = json_logprobs(read_json(name, data, encoding=options.encoding))
    if found is not None:
        return [finished(found)]
    table = options.table(name, data, header_words=HEADER_WORDS)
    return [finished(model) for model in table_logprobs(without_total_row(table), options)]


def starts_with_numbers(text: str) -> bool:
    """Whether the first line that is not blank holds numbers and nothing else."""
    return bool(_NUMBER_LINE.match(text))


def _number_lines(name: str, data: bytes, encoding: str | None, json: bool) -> TokenValues | None:
    """A line a text. That takes in a list a line, as Python prints them, but no nested JSON."""
    decoded = decode(name, data, encoding=encoding)
    text = with_line_feeds(strip_code_fence(decoded.text))
    if not starts_with_numbers(text) or (json and not re.match(r"\s*\[[^\[\n]*\]", text)):
        return None
    if _ID_AND_NUMBER.fullmatch(text) and re.search(r"\n[1-9]", text):
        return None
    limits.SEGMENTS.check(name, text.count("\n"))
    lines, findings = text.removesuffix("\n").split("\n"), decoded.findings
    skipped = _has_numbered_columns(name, lines)
    if skipped:
        indexed = lines[0].startswith(",")
        lines = [line.partition(",")[2] if indexed else line for line in lines[1:]]
        message = f"{name}: the first line was read as column numbers, as pandas writes them."
        findings += (Finding("numbered_columns", "notice", message, name, 1),)

    def place(line: int) -> str:
        return f"{name}, line {line + 1 + skipped:,}"

    values, offsets = number_lists(text_array(lines), place)
    return TokenValues(name, values, offsets, line_place(offsets, place), findings=findings)


def _has_numbered_columns(name: str, lines: list[str]) -> bool:
    """Whether a CSV file starts with 0,1,2. A lone 0 counts only over numbers with fractions."""
    cells = lines[0].removeprefix(",").split(",")
    numbered = cells == list(map(str, range(len(cells))))
    return numbered and ".csv" in name.lower() and len(lines) > 1 and "." in lines[1]
