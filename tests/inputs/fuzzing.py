"""Seeded damage to sound files."""

import random
from contextlib import suppress

from core.findings import InputError

_PIECES = [
    *(bytes([byte]) for byte in b'",;\t|\n\r \\[]{}:%-.e0#\x00\x1f\xff\x85'),
    *(b'""', b"\r\n", b"\n\n", b"nan", b"inf", b"1e999", b"\xef\xbb\xbf", b"\xff\xfe", b"```"),
    *(b"sep=;\n", b"null", b'"\\ud800"', "é²٣".encode(), b"|---|---|\n"),
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        end = at + rng.choice([0, 0, 1, 1, 3, 12, len(data)])
        piece = rng.choice([*_PIECES, b"", rng.randbytes(2), data[at : at + 30] * 2])
        data = data[:at] + piece + data[end:]
    return data


def fuzz(read, sample, times):
    """How many damaged copies `read` took. Anything but a result or an `InputError` escapes."""
    rng, taken = random.Random(0), 0
    for _ in range(times):
        data = damaged(sample, rng)
        try:
            with suppress(InputError):
                read(data)
                taken += 1
        except Exception as error:
            error.add_note(f"on {data[:400]!r}")
            raise
    return taken
