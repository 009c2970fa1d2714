"""Per-token log-probabilities, from whichever format they came in."""

import re

from readers import limits
from readers.arrow import text_array
from readers.decoding import decode, sniff, unfenced
from readers.json_values import read_json
from readers.language_models.columns import Options
from readers.language_models.logprob_json import json_logprobs
from readers.language_models.logprob_table import HEADER_WORDS, table_logprobs
from readers.language_models.reshaping import without_total_row
from readers.language_models.token_values import TokenValues, finished, line_place, number_lists
from readers.lines import with_line_feeds
from readers.table import read_table

_NUMBER_LINE = re.compile(
    r"""\s*+(?:[-−+\d.,;|"'\[\]() \t\xa0]|(?<=[\d.])e|inf(?:inity)?|nan|none|null)++(?:\n|\Z)""",
    re.IGNORECASE,
)


def read_logprobs(name: str, data: bytes, options: Options) -> list[TokenValues]:
    """Read lines of numbers, a table, or JSON. A table may hold several models."""
    kind, found = sniff(name, data), None
    if kind in ("text", "json") and not options.header:
        found = _number_lines(name, data, options.encoding, kind == "json")
    if kind == "json" and found is None:
        found = json_logprobs(read_json(name, data, encoding=options.encoding))
    if found is not None:
        return [finished(found)]
    table = read_table(
        name, data, header=options.header, encoding=options.encoding, header_words=HEADER_WORDS
    )
    return [finished(model) for model in table_logprobs(without_total_row(table), options)]


def starts_with_numbers(text: str) -> bool:
    """Whether the first line that is not blank holds numbers and nothing else."""
    return bool(_NUMBER_LINE.match(text))


def _number_lines(name: str, data: bytes, encoding: str | None, json: bool) -> TokenValues | None:
    """A line a text. That takes in a list a line, as Python prints them, but no nested JSON."""
    decoded = decode(name, data, encoding=encoding)
    text = with_line_feeds(unfenced(decoded.text))
    if not starts_with_numbers(text) or (json and not re.match(r"\s*\[[^\[\n]*\]", text)):
        return None
    limits.SEGMENTS.check(name, text.count("\n"))

    def place(line: int) -> str:
        return f"{name}, line {line + 1:,}"

    values, offsets = number_lists(text_array(text.removesuffix("\n").split("\n")), place)
    return TokenValues(name, values, offsets, line_place(offsets, place), findings=decoded.findings)
