"""Columns set apart by spaces, as conlleval reads them. Only its reader knows to ask for this."""

from dataclasses import replace

from inputs.formats.format import Content, Format
from inputs.formats.tables import read_table
from inputs.table import Table

_SAMPLE_ROWS = 200


def is_spaced(table: Table) -> bool:
    """Whether a table's one column is really several."""
    widths = {len(cell.split()) for cell in table.columns[0][:_SAMPLE_ROWS].to_pylist()} - {0}
    return len(table.names) == len(widths) == 1 and widths != {1}


def _read(content: Content) -> list[Table]:
    return [read_table(replace(content, separator=" "))]


SPACED_COLUMNS = Format("spaced columns", lambda content: False, _read, "predictions")
