"""A typed request or an example, packed into a page's address."""

import base64
import json
import zlib
from collections.abc import Callable
from dataclasses import replace

from core.findings import InputError
from engine.recording import without_stale_columns
from engine.request import Origin, Request
from engine.task import AnyTask
from inputs.source import Source

PARAMETER = "s"
MOST_CHARACTERS = 6_000
"""Proxies and mail programs commonly cut addresses at about 8,000 characters."""

_VERSION = 2
_MOST_UNPACKED = 5_000_000
_DAMAGED = (
    "This link is damaged, perhaps cut short when it was copied. "
    "Ask for the whole address again, or for the saved work."
)


def pack(request: Request) -> str:
    """The request as text for an address. Uploaded files never go into one."""
    if request.origin == "files":
        raise ValueError("Uploaded files do not go into an address.")
    state: dict[str, object] = {"v": _VERSION, "job": request.task.name, "preset": request.preset}
    state["settings"] = dict(request.settings)
    if own := {source.name: source.settings for source in request.sources if source.settings}:
        state["for"] = own
    if request.origin == "typed":
        state["typed"] = [[s.role, s.name, s.data.decode()] for s in request.sources]
    packed = zlib.compress(json.dumps(state, ensure_ascii=False, separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def unpack(text: str, find_task: Callable[[str], AnyTask]) -> Request:
    """The request in a link's text."""
    try:
        unpacker = zlib.decompressobj()
        plain = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), _MOST_UNPACKED)
        state = json.loads(plain) if unpacker.eof else {}
        if state["v"] > _VERSION:
            raise InputError("This link was made by a newer Scoreglass. Upgrade to open it.")
        task = find_task(state["job"])
        settings = dict(state["settings"])
        origin: Origin
        if "typed" not in state:
            example = {example.key: example for example in task.examples}[state["preset"]]
            sources, origin, results = example.sources(), "example", example.kept_results()
        else:
            typed = state["typed"]
            sources = tuple(Source(str(role), str(name), t.encode()) for role, name, t in typed)
            origin, results = "typed", {}
        own = state.get("for", {})
        sources = tuple(replace(s, settings=dict(own.get(s.name, {}))) for s in sources)
        request = Request(task, sources, settings, origin, str(state["preset"]), results).checked()
        return without_stale_columns(request) if state["v"] == 1 else request
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, zlib.error) as error:
        raise InputError(_DAMAGED) from error
