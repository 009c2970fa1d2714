"""Giving the files of a folder their slots, where their names say which."""

from collections.abc import Sequence
from dataclasses import replace

from engine.task import AnyTask
from inputs.names import name_words
from inputs.source import Source, shared_folders

_SHORT_NAMES = {"src": "source", "doc": "document"}


def place_folder(task: AnyTask, files: Sequence[Source], slot: str) -> list[Source]:
    """A folder's files in a slot, but for the likes of `refA.txt` and `references/en-de.txt`.

    That holds for the task's first slot alone. A folder given as references is all references.
    """
    named = {
        name.removeprefix("--").removesuffix("s"): own.role
        for own in task.slots
        for name in (own.role, own.flag)
        if own.flag and not own.typed_only and not own.short and slot == task.slots[0].role
    }
    shared = len(shared_folders(files))

    def role(file: Source) -> str:
        pieces = (*file.path.parts[shared:-1], *file.stem.split("."))
        return next((named[word] for word in map(_sole_word, pieces) if word in named), slot)

    return [replace(file, role=role(file)) for file in files]


def _sole_word(piece: str) -> str:
    """'ref' for `refs`, `refA` and `ref2`, and nothing for `ref-free`."""
    words = [word for word in name_words(piece) if len(word) > 1 and not word.isdigit()]
    word = words[0].removesuffix("s") if len(words) == 1 else ""
    return _SHORT_NAMES.get(word, word)
