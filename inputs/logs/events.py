"""The scalars of a TensorBoard event file.

The file is a series of records: a length (8 bytes), its checksum (4), an `Event` in protocol
buffer format, and its checksum (4). These are the fields that hold scalars:

    Event   2 step, 5 summary
    Summary 1 value, repeated
    Value   1 tag, 2 simple_value, 8 tensor
    Tensor  1 dtype (1 float, 2 double), 4 tensor_content, 5 float_val, 6 double_val
"""

import struct
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core.curves.curve import Curve
from core.findings import Finding, InputError
from inputs import limits

_LENGTH = struct.Struct("<Q")
_FLOAT, _DOUBLE = struct.Struct("<f"), struct.Struct("<d")
_TENSOR_TYPES = {1: _FLOAT, 2: _DOUBLE}
_FIXED_SIZES = {1: 8, 5: 4}


def read_scalars(name: str, data: bytes) -> tuple[dict[str, Curve], tuple[Finding, ...]]:
    """Each scalar's curve by tag, and a notice if the file stops in the middle of a record."""
    starts = _record_starts(name, data)
    points: dict[bytes, list[float]] = defaultdict(list)
    for number in range(1, len(starts)):
        try:
            for tag, step, value in _scalars(data[starts[number - 1] + 12 : starts[number] - 4]):
                points[tag] += (step, value)
        except (IndexError, ValueError, struct.error):
            raise InputError(
                f"{name}, record {number:,}: the event file is damaged here. Copy it again, or "
                "download the curves from TensorBoard as CSV."
            ) from None
    limits.COLUMNS.check(name, len(points))
    curves = {
        tag.decode("utf-8", "replace"): Curve(np.array(pairs[::2]), np.array(pairs[1::2]))
        for tag, pairs in points.items()
    }
    message = (
        f"{name} breaks off after record {len(starts) - 1:,}, as it does while a run is still "
        f"writing. The last {len(data) - starts[-1]:,} bytes were not read."
    )
    cut_short = starts[-1] < len(data)
    return curves, (Finding("unfinished_log", "notice", message, name),) if cut_short else ()


def _record_starts(name: str, data: bytes) -> list[int]:
    """Where each whole record starts, and where the last one ends."""
    starts, at, size = [0], 0, len(data)
    for _ in range(limits.ROWS.most + 1):
        if at + 16 > size or (at := at + 16 + _LENGTH.unpack_from(data, at)[0]) > size:
            return starts
        starts.append(at)
    raise limits.ROWS.refusal(name)


def _scalars(event: bytes) -> Iterator[tuple[bytes, float, float]]:
    fields = dict(_fields(event))
    step, summary = fields.get(2, 0), fields.get(5)
    if not isinstance(summary, bytes) or not isinstance(step, int):
        return
    for number, entry in _fields(summary):
        if number == 1 and isinstance(entry, bytes):
            parts = dict(_fields(entry))
            tag, value = parts.get(1), _value(parts)
            if isinstance(tag, bytes) and value is not None:
                yield tag, float(step - (step >> 63 << 64)), value


def _value(parts: dict[int, int | bytes]) -> float | None:
    content, form = parts.get(2), _FLOAT
    if isinstance(packed := parts.get(8), bytes):
        tensor = dict(_fields(packed))
        kind = tensor.get(1)
        if not isinstance(kind, int) or kind not in _TENSOR_TYPES:
            return None
        content, form = tensor.get(4) or tensor.get(5) or tensor.get(6), _TENSOR_TYPES[kind]
    if isinstance(content, bytes) and len(content) == form.size:
        return float(form.unpack(content)[0])
    return None


def _fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    """Each field's number, with its value as a whole number or as bytes."""
    at, size = 0, len(message)
    while at < size:
        key, at = _varint(message, at)
        wire = key & 7
        if wire == 0:
            number, at = _varint(message, at)
            yield key >> 3, number
            continue
        length, at = _varint(message, at) if wire == 2 else (_FIXED_SIZES.get(wire, size), at)
        if at + length > size:
            raise ValueError("a field runs past its message")
        yield key >> 3, message[at : at + length]
        at += length


def _varint(message: bytes, at: int) -> tuple[int, int]:
    number = message[at]
    if number < 128:
        return number, at + 1
    number &= 127
    for place in range(1, 10):
        byte = message[at + place]
        number |= (byte & 127) << 7 * place
        if byte < 128:
            return number, at + place + 1
    raise ValueError("a number is longer than 64 bits")
