"""A file that gives names to numbered classes."""

import re

from core.findings import InputError
from core.wording import quoted
from inputs import limits
from inputs.decoding import sniff, unpack
from inputs.formats.json_values import read_json
from inputs.legacy import read_table
from inputs.names import file_stem, name_key
from inputs.predictions.spelling import class_key
from inputs.table import Table

_USUAL_NAME = re.compile(
    r".*(mapping|id2label|label2id|labelmap|classmap|labelnames|classnames).*|names|classes|config"
)
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def is_names_file(name: str) -> bool:
    """Whether a file's name says that it names the classes."""
    return bool(_USUAL_NAME.fullmatch(name_key(file_stem(name))))


def read_names(name: str, data: bytes, encoding: str | None = None) -> dict[str, str]:
    """Each number's name: from two columns, a name a line, or JSON such as `id2label`."""
    data = unpack(name, data)
    pairs = _json_pairs(name, data, encoding) if sniff(name, data) == "json" else None
    if pairs is None:
        words = ("name", "number", "code")
        pairs = _table_pairs(read_table(name, data, encoding=encoding, header_words=words))
    limits.CLASSES.check(name, len(pairs))
    names: dict[str, str] = {}
    for number, label in pairs:
        if not label.strip():
            raise InputError(f"{name} gives no name to {quoted(number)}. Name it, or delete it.")
        if names.setdefault(class_key(number), label.strip()) != label.strip():
            raise InputError(f"{name} names {quoted(number)} twice. Keep one of its names.")
    return names


def _json_pairs(name: str, data: bytes, encoding: str | None) -> list[tuple[str, str]] | None:
    values = read_json(name, data, encoding=encoding).values
    value = values[0] if len(values) == 1 else None
    if isinstance(value, dict):
        value = next(
            (value[key] for key in ("id2label", "label2id", "names") if key in value), value
        )
    if isinstance(value, list):
        value = dict(enumerate(value))
    if not isinstance(value, dict) or not all(isinstance(v, str | int) for v in value.values()):
        return None
    pairs = [(str(key), str(entry)) for key, entry in value.items()]
    return pairs if _are_numbers([key for key, _ in pairs]) else [(b, a) for a, b in pairs]


def _table_pairs(table: Table) -> list[tuple[str, str]]:
    limits.CLASSES.check(table.name, len(table))
    columns = [cells.to_pylist() for cells in table.columns]
    if table.index is not None:
        columns.append(table.index.to_pylist())
    if len(columns) == 1:
        parts = [re.fullmatch(r"\s*(-?[0-9]+)[\s:=]+(\S.*)", cell) for cell in columns[0]]
        if all(parts):
            return [(part[1], part[2]) for part in parts if part]
        return [(str(at), cell) for at, cell in enumerate(columns[0])]
    numbers = next((cells for cells in columns if _are_numbers(cells)), columns[0])
    names = next(cells for cells in columns if cells is not numbers)
    return list(zip(numbers, names, strict=True))


def _are_numbers(cells: list[str]) -> bool:
    return all(_NUMBER.fullmatch(class_key(cell)) for cell in cells)
