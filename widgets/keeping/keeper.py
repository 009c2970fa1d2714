"""The server's side of keeping: it hands one session's work to its browser, and takes it back.

The bytes go over HTTP in the background, so no click waits for them. Nothing touches the disk.
"""

import gzip
import os
import secrets
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.findings import InputError
from engine import saved
from inputs.decoding import unpack
from inputs.limits import MEGABYTE, SAVED_WORK_SIZE
from tasks.registry import find_task
from widgets.page_work import PageWork
from widgets.work import entered_work, summarise

LIMIT_VARIABLE = "SCOREGLASS_KEEP_MB"

_USUAL_MEGABYTES = "100"
_MANIFEST = "manifest"
_NAME = "The work kept in this browser"
_PRIVATE = {"Cache-Control": "no-store"}


@dataclass(eq=False)
class Keeper:
    """One session's part in keeping. Its secret `token` is the only way to it.

    Attributes:
        running: The page is being drawn, so the work may yet change.
        arrived: Work from the browser, until the next run puts it on the pages.
        problem: Why the browser has no copy, in its script's word for it.
        others: Other tabs' work in the browser, each with `id`, `time` and `summary`.
        order: What the script is to do once: `clear`, or `open` another tab's work.
    """

    pages: dict[str, PageWork]
    token: str = field(default_factory=secrets.token_urlsafe)
    runs: int = 0
    running: bool = False
    received: dict[str, bytes] = field(default_factory=dict)
    arrived: saved.SavedWork | None = None
    restored: bool = False
    problem: str = ""
    others: list[dict[str, str]] = field(default_factory=list)
    order: dict[str, object] = field(default_factory=dict)
    offered: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _KEEPERS[self.token] = self


_KEEPERS: WeakValueDictionary[str, Keeper] = WeakValueDictionary()


def most_bytes() -> int:
    """How much a browser keeps, compressed. 0, or anything but a number, turns keeping off."""
    megabytes = os.environ.get(LIMIT_VARIABLE, "").strip() or _USUAL_MEGABYTES
    return int(megabytes) * MEGABYTE if megabytes.isdecimal() else 0


async def _serve(request: HttpRequest) -> Response:
    keeper = _KEEPERS.get(request.headers.get("Scoreglass-Token", ""))
    part = request.path_params["part"]
    if keeper is None:
        return Response(status_code=404)
    if request.method != "PUT":
        return await run_in_threadpool(_give, keeper, part)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes():
            return Response(status_code=413)
    try:
        await run_in_threadpool(_take, keeper, part, bytes(body))
    except InputError as error:
        keeper.received.clear()
        return Response(str(error), 422, media_type="text/plain")
    return Response(status_code=204)


def _give(keeper: Keeper, part: str) -> Response:
    if part == _MANIFEST:
        return JSONResponse(_state(keeper), headers=_PRIVATE)
    if (data := keeper.offered.get(part)) is None:
        return Response(status_code=404)
    return Response(gzip.compress(data, 1), headers=_PRIVATE, media_type="application/gzip")


def _state(keeper: Keeper) -> dict[str, object]:
    waiting, running = keeper.arrived is not None, keeper.running
    work = entered_work(keeper.pages)
    manifest, keeper.offered = saved.to_parts(work) if work.open else (None, {})
    return {
        "waiting": waiting,
        "running": running,
        "run": keeper.runs,
        "manifest": manifest,
        "inputs": list(keeper.offered),
        "summary": "; ".join(summarise(keeper.pages).values()),
    }


def _take(keeper: Keeper, part: str, body: bytes) -> None:
    """The inputs come first, each under its checksum, and then the manifest."""
    if part == _MANIFEST:
        inputs, keeper.received = keeper.received, {}
        keeper.arrived = saved.from_parts(_NAME, body, inputs, find_task)
    else:
        keeper.received[part] = unpack(_NAME, body)
        SAVED_WORK_SIZE.check(_NAME, sum(map(len, keeper.received.values())))


ROUTES = [Route("/{base:path}kept-work/{part}", _serve, methods=["GET", "PUT"])]
