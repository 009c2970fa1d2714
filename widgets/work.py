"""One visitor's work: what was entered on every page, and each page's latest outcome.

It lives in the visitor's session, so it outlasts a change of page and is never shared.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import streamlit as st

from core.findings import Fix
from engine.recording import with_decisions
from engine.request import Origin, Request
from engine.runner import Runner
from engine.saved import SavedWork
from engine.task import AnyTask, Preset
from tasks.registry import find_task

_Place: TypeAlias = tuple[Origin, str]


@dataclass
class PageWork:
    """One page's requests. Each example, each form and the uploaded files keep their own."""

    task: AnyTask
    origin: Origin = "example"
    chosen: dict[Origin, str] = field(default_factory=dict)
    drafts: dict[_Place, Request] = field(default_factory=dict)
    runner: Runner = field(default_factory=Runner)

    def presets(self, origin: Origin) -> dict[str, Preset]:
        """The examples or forms on offer, with those that a link or saved work brought."""
        declared = {"example": self.task.examples, "typed": self.task.forms, "files": ()}[origin]
        presets = {preset.key: preset for preset in declared}
        for own, key in self.drafts:
            if own == origin != "files" and key not in presets:
                presets[key] = Preset(key, "Your copy", "", ())
        return presets

    @property
    def uploaded(self) -> Request:
        """The request of the uploaded files, on screen or not."""
        return self.drafts.get(("files", ""), Request(self.task))

    @property
    def request(self) -> Request:
        """The request on screen."""
        presets = self.presets(self.origin)
        key = self.chosen.get(self.origin, next(iter(presets), ""))
        if (self.origin, key) in self.drafts:
            return self.drafts[self.origin, key]
        if self.origin == "files":
            return Request(self.task)
        return Request.from_preset(self.task, presets[key], self.origin)

    def show(self, request: Request) -> None:
        """Put a request on screen. The others stay as they were left."""
        self.origin = request.origin
        self.chosen[request.origin] = request.preset
        self.drafts[request.origin, request.preset] = request


def work_on(task: AnyTask) -> PageWork:
    """This visitor's work on one page."""
    pages = _pages()
    if task.name not in pages:
        pages[task.name] = PageWork(task)
    return pages[task.name]


def put(request: Request) -> None:
    """Put a request on its page. Uploaded files go to the partner page too, read the same way."""
    work = work_on(request.task)
    before = work.uploaded
    work.show(request)
    if request.origin != "files" or not work.task.partner:
        return
    partner = work_on(find_task(work.task.partner))
    theirs = _as_read(partner.uploaded, request, work.task, partner.task)
    partner.drafts["files", ""] = theirs
    if theirs.sources and request.sources != before.sources:
        partner.show(theirs)


def _as_read(theirs: Request, ours: Request, own: AnyTask, partner: AnyTask) -> Request:
    """The partner's request with our files, and with the settings that both tasks count by."""
    shared = {
        key for key, s in own.settings.items() if key in partner.settings and s.stage != "display"
    }
    settings = {key: value for key, value in theirs.settings.items() if key not in shared}
    settings |= {key: value for key, value in ours.settings.items() if key in shared}
    roles = {slot.role for slot in partner.slots}
    sources = tuple(
        source.with_settings(
            {key: value for key, value in source.settings.items() if key in shared}
        )
        for source in ours.sources
        if source.role in roles
    )
    return replace(theirs, sources=sources, settings=settings if sources else {})


def change_settings(task: AnyTask, changes: Mapping[str, Any]) -> None:
    """Change settings of the request on screen."""
    apply_fix(task, Fix("", changes))


def apply_fix(task: AnyTask, fix: Fix) -> None:
    """Make a fix to the request on screen."""
    put(work_on(task).request.with_fix(fix).checked())


def gathered(first: AnyTask) -> SavedWork:
    """Everything entered on the pages visited, to be saved. `first` is the page to return to."""
    works = sorted(_pages().values(), key=lambda work: work.task is not first)
    on_screen = [work.request for work in works]
    drafts = [draft for work in works for draft in work.drafts.values() if draft not in on_screen]
    return SavedWork(tuple(map(_as_scored, works)), tuple(drafts))


def _as_scored(work: PageWork) -> Request:
    """The request on screen, with how its files were read if that is at hand."""
    request, runner = work.request, work.runner
    return with_decisions(request, runner.trail) if runner.has_result(request) else request


def restore(saved: SavedWork) -> None:
    """Put saved work on every page that it covers."""
    for request in (*saved.drafts, *saved.open):
        work_on(request.task).show(request)


def _pages() -> dict[str, PageWork]:
    pages: dict[str, PageWork] = st.session_state.setdefault("work", {})
    return pages
