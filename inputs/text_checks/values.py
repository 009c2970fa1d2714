"""Telling texts from the other values that a column may hold."""

import re
from collections.abc import Sequence

from inputs.text_checks.sampling import sample

_OBJECT = re.compile(r"""[\s\[]*\{\s*(["'])[^"']+\1\s*:""")
_NUMBERS = re.compile(r"[\s\[(+-]*\d[\d\s\[\](),.e+-]*")


def are_objects(cells: Sequence[str]) -> bool:
    """Whether most cells are objects, or lists of them, as JSON or Python writes them."""
    chosen = sample(cells, 50)
    return sum(bool(_OBJECT.match(cell)) for cell in chosen) * 2 > len(chosen)


def are_numbers(cells: Sequence[str]) -> bool:
    """Whether most cells hold nothing but a number, or several."""
    chosen = sample(cells, 50)
    return sum(bool(_NUMBERS.fullmatch(cell)) for cell in chosen) * 2 > len(chosen)
