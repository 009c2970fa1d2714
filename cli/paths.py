"""From a path on the command line to its bytes."""

import glob
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from core.findings import InputError
from inputs import limits


def expand_wildcards(word: str) -> list[str]:
    """The paths that `out/*.txt` stands for, where the shell left it alone, as Windows's do."""
    if os.path.lexists(word) or glob.escape(word) == word:
        return [word]
    return sorted(glob.glob(word, recursive=True)) or [word]  # noqa: PTH207


def read_file(path: str, limit: limits.Limit = limits.FILE_SIZE) -> bytes:
    """A file's bytes, or standard input for `-`. One past the limit is refused unread."""
    try:
        size = 0 if path == "-" else Path(path).stat().st_size
        limit.check(path, size)
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
            parts = [stream.read(size)]
            # A pipe has no size to ask for, so it is measured as it is read.
            while part := stream.read(limits.MEGABYTE):
                parts.append(part)
                size += len(part)
                limit.check("Standard input" if path == "-" else path, size)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    return b"".join(parts)
