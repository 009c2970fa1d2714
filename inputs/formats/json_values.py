"""JSON and JSON Lines as Python values."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.findings import Finding, InputError
from inputs import limits
from inputs.decoding import Decoded, decode, strip_code_fence
from inputs.formats.lines import with_line_feeds

_DECODER = json.JSONDecoder(strict=False)
_CONTENT = re.compile(r"[^\s\ufeff]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_DEPTH_CHANGE = np.zeros(256, dtype=np.int8)
_DEPTH_CHANGE[list(b"[{")] = 1
_DEPTH_CHANGE[list(b"]}")] = -1


@dataclass(frozen=True)
class JsonValues:
    """The top-level values of a file: one for JSON, one a line for JSON Lines.

    `lines` gives the line on which each value starts.
    """

    name: str
    values: list[Any]
    lines: Sequence[int]
    findings: tuple[Finding, ...] = ()


def read_json(name: str, data: bytes, *, encoding: str | None = None) -> JsonValues:
    """Read JSON or JSON Lines. `NaN` and `Infinity` are numbers, as Python writes them."""
    return parse_json(name, decode(name, data, encoding=encoding))


def parse_json(name: str, decoded: Decoded) -> JsonValues:
    """The same, from a file that is decoded already."""
    text = with_line_feeds(strip_code_fence(decoded.text))
    _check_size(name, text)
    limits.ROWS.check(name, text.count("\n{"))
    if records := _one_a_line(text):
        return JsonValues(name, records, range(1, len(records) + 1), decoded.findings)
    values, lines = [], []
    line, counted_to, end = 1, 0, 0
    while content := _CONTENT.search(text, end):
        start = content.start()
        line += text.count("\n", counted_to, start)
        counted_to = start
        value, end = _value_at(name, text, start, line)
        values.append(value)
        lines.append(line)
        limits.ROWS.check(name, len(values))
    if not values:
        raise InputError(f"{name} is empty. Check that it was saved in full.")
    return JsonValues(name, values, lines, decoded.findings)


def _one_a_line(text: str) -> list[Any]:
    """Tidy JSON Lines in one call, which is several times faster. Nothing for any other text."""
    text = text.rstrip()
    breaks = text.count("\n")
    if not breaks or text.count("}\n{") != breaks:
        return []
    try:
        values: list[Any] = _DECODER.decode("[" + text.replace("\n", ",") + "]")
    except (ValueError, RecursionError):
        return []
    return values if len(values) == breaks + 1 else []


def _value_at(name: str, text: str, start: int, line: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        one_a_line = line > 1 and error.lineno > line and text.startswith('{"', start)
        raise InputError(
            f"{name}, line {line if one_a_line else error.lineno:,}: this is not valid JSON "
            f"({problem[0].lower()}{problem[1:]}). Mend that line, or export the file again."
        ) from None
    except RecursionError:
        raise limits.JSON_DEPTH.refusal(name) from None
    except ValueError:
        raise InputError(
            f"{name}, from line {line:,}: a number has thousands of digits. Put it in quotes."
        ) from None


def _check_size(name: str, text: str) -> None:
    """Find the depth, and a list's records, from the brackets alone, before any value is built."""
    plain = text.encode("utf-8", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = plain.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    depth, records, in_string = 0, 0, False
    for start in range(0, len(marks), limits.MEGABYTE):
        block = np.frombuffer(marks[start : start + limits.MEGABYTE], dtype=np.uint8)
        inside = np.logical_xor.accumulate(block == ord('"')) ^ in_string
        depths = depth + np.cumsum(np.where(inside, 0, _DEPTH_CHANGE[block]))
        limits.JSON_DEPTH.check(name, int(depths.max()))
        if marks.startswith(b"["):
            records += int(((block == ord("{")) & (depths == 2) & ~inside).sum())
            limits.ROWS.check(name, records)
        depth, in_string = int(depths[-1]), bool(inside[-1])
