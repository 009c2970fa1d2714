"""Guessing from a file's name which slot it belongs in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from inputs.names import has_word
from inputs.source import Source
from inputs.texts import headings


def place(sources: Sequence[Source]) -> list[Source]:
    """Give each file a slot by its name. With no reference so named, a `dataset` is one."""
    placed = [replace(source, role=source.role or _slot(source)) for source in sources]
    if len(placed) > 1 and not any(source.role == "reference" for source in placed):
        sets = [s for s in placed if has_word(s.stem, {"dataset", "data", "test", "dev", "valid"})]
        sets = [s for s in sets if s.role == "output" and not has_word(s.stem, headings.OUTPUT)]
        if len(sets) == 1:
            return [replace(s, role="reference") if s is sets[0] else s for s in placed]
    return placed


def _slot(source: Source) -> str:
    name = re.sub(r"(?i)\bref(?=[a-z]\b)", "ref ", source.stem)
    if has_word(name, headings.SCORE - {"human", "da"}):
        return "scores"
    if has_word(name, headings.REFERENCE) and not has_word(name, headings.OUTPUT):
        return "reference"
    if has_word(name, headings.DOCUMENT | {"domain", "domains", "meta", "metadata"}):
        return "groups"
    return (
        "source"
        if has_word(name, headings.SOURCE) and not has_word(name, headings.OUTPUT)
        else "output"
    )
