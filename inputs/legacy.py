"""For the readers that do not yet go through `InputFiles`. It goes with the last of them."""

from collections.abc import Collection
from typing import Any

from inputs.formats import tables
from inputs.formats.format import Content
from inputs.table import Table


def read_table(name: str, data: bytes, header_words: Collection[str] = (), **how: Any) -> Table:
    return tables.read_table(Content(name, data, header_words=frozenset(header_words), **how))
