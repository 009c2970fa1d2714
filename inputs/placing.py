"""Giving dropped files their slots. Each file is bound as a column of its first lines would be."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from core.findings import InputError
from core.wording import distinct_names
from inputs.binding import bind
from inputs.formats.format import Content
from inputs.formats.registry import tool_formats
from inputs.schema import Schema
from inputs.source import Source
from inputs.table import fixed_table

_LINES = 200


def place_files(sources: Sequence[Source], slots: Schema[Sequence[Source]]) -> list[Source]:
    """The files, each in a slot. The schema's rules get the files, in the order of the columns."""
    names = distinct_names(source.stem for source in sources)
    heads, by_format = {}, {}
    for name, source in zip(names, sources, strict=True):
        lines, slot = _glimpse(source, slots.labels)
        heads[name] = lines + [""] * (_LINES - len(lines))
        by_format[name] = slot
    table = fixed_table("The files", heads, range(_LINES), by_format)
    roles = bind(table, slots, sources).roles
    return [replace(source, role=roles[name]) for name, source in zip(names, sources, strict=True)]


def _glimpse(source: Source, slots: Collection[str]) -> tuple[list[str], str]:
    """A file's first lines, and the slot that its format gives it. Its page says what is wrong."""
    content = Content(source.name, source.data)
    try:
        fitting = (form.slot for form in tool_formats(content) if form.slot in slots)
        return content.head[:_LINES], next(fitting, "")
    except InputError:
        return [], ""
