"""A request, or a change of settings, spelled as a command line."""

import shlex
from collections.abc import Mapping
from typing import Any

from jobs import links
from jobs.catalogue import PAGES
from jobs.job import Job
from jobs.request import Request


def command(request: Request) -> str:
    """The command that repeats a request, run in the folder that holds its files."""
    if request.origin != "files":
        return f"scoreglass run --link {links.pack(request)}"
    job = PAGES[request.job].job
    words = ["scoreglass", job.name]
    for slot in sorted(job.slots, key=lambda slot: bool(slot.flag)):
        for source in request.of(slot.role):
            name = f"./{source.name}" if source.name.startswith("-") else source.name
            name = source.data.decode(errors="replace") if slot.short else name
            words += [slot.flag, name] if slot.flag else [name]
    return " ".join([shlex.join(words), flags(job, request.settings)]).strip()


def flags(job: Job[Any], settings: Mapping[str, Any]) -> str:
    """The flags that make these settings."""
    words = []
    for key, value in settings.items():
        flag = job.settings[key].flag
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-", 1))
        elif isinstance(value, Mapping):
            words += [_given(flag, f"{name}={role}") for name, role in value.items()]
        elif isinstance(value, list | tuple):
            words += [_given(flag, entry) for entry in value]
        elif value is not None:
            words.append(_given(flag, str(value)))
        else:
            words.append(f"(no {flag})")
    return " ".join(words)


def _given(flag: str, value: str) -> str:
    return flag + ("=" if value.startswith("-") else " ") + shlex.quote(value)
