"""Bringing the ways in which people write small tables of counts to one form."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from readers.arrow import text_array
from readers.numbers import is_number
from readers.table import Table

_FRACTION = r"^ *(\d{1,15}) */ *([1-9]\d{0,15}) *$"


def turned(table: Table) -> Table:
    """One row of counts under their words, as a row for each word."""
    columns = (text_array(table.names), pa.concat_arrays(table.columns))
    places = np.arange(1, len(table.names) + 1)
    return Table(table.name, ("word", "count"), columns, places, True, table.findings, "entry")


def with_decimals(table: Table) -> Table:
    """Fractions such as 2/3 as decimals, in every column but the first that holds only numbers."""
    first, *rest = table.columns
    return replace(table, columns=(first, *map(_decimals, rest)))


def _decimals(column: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(column, _FRACTION)).as_py():
        return column
    cells = [
        re.sub(_FRACTION, lambda parts: repr(int(parts[1]) / int(parts[2])), cell)
        for cell in column.to_pylist()
    ]
    return text_array(cells) if all(is_number(c) for c in cells if c.strip()) else column
