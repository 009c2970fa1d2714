"""Giving equal tokens equal ids, without making a string of any."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Ints

_EVERY_OTHER_BIT = 0b01010101
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_POOL = pa.system_memory_pool()
"""NumPy's allocator too. Arrow's own would claim and clear fresh memory on every thread."""


def number_tokens(data: Ints, bounds: Ints) -> tuple[Ints, pa.Array]:
    """Each token's id, and the bytes that each id stands for.

    `bounds` holds each token's first byte in `data` and the byte after its last. Arrow reads
    them in place, as the offsets of strings of which every other one, a gap, is null.
    """
    offsets = bounds if len(bounds) else np.zeros(1, dtype=np.int64)
    is_token = np.full(len(offsets) // 8 + 1, _EVERY_OTHER_BIT, dtype=np.uint8)
    buffers = [pa.py_buffer(part) for part in (is_token, offsets, data)]
    tokens_and_gaps = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
    ids, dictionary = number_strings(tokens_and_gaps)
    return ids[::2].copy(), dictionary


def number_strings(strings: pa.Array) -> tuple[Ints, pa.Array]:
    """Each string's id, and the string that each id stands for."""
    encoded = pc.dictionary_encode(strings, memory_pool=_POOL)
    return np.frombuffer(encoded.indices.buffers()[1], np.int32, len(strings)), encoded.dictionary


def number_keys(keys: Ints) -> tuple[Ints, Ints]:
    """Each key's id, and the key that each id stands for. No key is −1.

    A hash table keeps one key a slot. Only the keys that lose theirs are sorted.
    """
    bits = min(len(keys).bit_length() + 1, 16)
    slots = (keys.view(np.uint64) * _MIXER >> np.uint64(64 - bits)).view(np.int64)
    table = np.full(1 << bits, -1, dtype=np.int64)
    table[slots] = keys
    used = np.flatnonzero(table != -1)
    numbers = np.empty(len(table), dtype=np.int32)
    numbers[used] = np.arange(len(used))
    ids = numbers.take(slots)
    lost = np.flatnonzero(table.take(slots) != keys)
    others, places = np.unique(keys[lost], return_inverse=True)
    ids[lost] = len(used) + places
    return ids, np.concatenate([table[used], others])
