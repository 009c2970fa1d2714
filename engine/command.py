"""A request, or a fix, spelled as a command line."""

import shlex
from collections.abc import Mapping
from typing import Any

from core.findings import Fix
from engine import links
from engine.request import Request
from engine.task import AnyTask

FOR = "--for"


def command(request: Request) -> str:
    """The command that repeats a request, run in the folder that holds its files."""
    if request.origin != "files":
        return f"scoreglass run --link {links.pack(request)}"
    task = request.task
    words = ["scoreglass", task.name, *_inputs(request)]
    own = {source.name: _file_flags(source.name, source.settings) for source in request.sources}
    return " ".join(filter(None, [shlex.join(words), flags(task, request.settings), *own.values()]))


def fix_flags(request: Request, fix: Fix) -> str:
    """The flags to add to a request's command to make a fix."""
    if fix.task:
        return shlex.join(["scoreglass", fix.task, *_inputs(request)])
    for_every_file = set(fix.files) >= {source.name for source in request.sources}
    if not fix.files or (for_every_file and "column" not in fix.settings):
        return flags(request.task, fix.settings)
    return " ".join(_file_flags(file, fix.settings) for file in fix.files)


def flags(task: AnyTask, settings: Mapping[str, Any]) -> str:
    """The flags that make these settings for all files."""
    words = []
    for key, value in settings.items():
        flag = task.settings[key].flag
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-", 1))
        elif value is None:
            words.append(f"(no {flag})")
        else:
            words += [_given(flag, entry) for entry in _entries(value)]
    return " ".join(words)


def _inputs(request: Request) -> list[str]:
    words = []
    for slot in sorted(request.task.slots, key=lambda slot: bool(slot.flag)):
        for source in request.of(slot.role):
            name = f"./{source.name}" if source.name.startswith("-") else source.name
            name = source.data.decode(errors="replace") if slot.short else name
            words += [slot.flag, name] if slot.flag else [name]
    return words


def _file_flags(file: str, settings: Mapping[str, Any]) -> str:
    words = []
    for key, value in settings.items():
        name = key.replace("_", "-")
        if key == "column":
            words += [_given("--column", f"{file}:{entry}") for entry in _entries(value)]
        elif value is True:
            words.append(_given(FOR, f"{file}:{name}"))
        elif value is False or value is None:
            words.append(_given(FOR, f"{file}:no-{name}"))
        else:
            words += [_given(FOR, f"{file}:{name}={entry}") for entry in _entries(value)]
    return " ".join(words)


def _entries(value: object) -> list[str]:
    """What follows a flag, each time that it is given."""
    if isinstance(value, Mapping):
        return [f"{name}={entry}" if name else entry for name, entry in value.items()]
    return list(value) if isinstance(value, list | tuple) else [str(value)]


def _given(flag: str, value: str) -> str:
    return flag + ("=" if value.startswith("-") else " ") + shlex.quote(value)
