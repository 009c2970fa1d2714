"""One visitor's work: what was entered on every page, and each page's latest outcome.

It lives in the visitor's session, so it outlasts a change of page and is never shared.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import streamlit as st

from jobs.catalogue import PAGES
from jobs.evaluation import Evaluation
from jobs.job import Job, Preset
from jobs.request import Origin, Request
from jobs.saved import SavedWork

_Place: TypeAlias = tuple[Origin, str]


@dataclass
class PageWork:
    """One page's requests. Each example, each form and the uploaded files keep their own."""

    job: Job[Any]
    origin: Origin = "example"
    chosen: dict[Origin, str] = field(default_factory=dict)
    drafts: dict[_Place, Request] = field(default_factory=dict)
    latest: tuple[Hashable, Evaluation[Any]] | None = None

    def presets(self, origin: Origin) -> dict[str, Preset]:
        """The examples or forms on offer, with those that a link or saved work brought."""
        declared = {"example": self.job.examples, "typed": self.job.forms, "files": ()}[origin]
        presets = {preset.key: preset for preset in declared}
        for own, key in self.drafts:
            if own == origin != "files" and key not in presets:
                presets[key] = Preset(key, "Your copy", "", ())
        return presets

    @property
    def uploaded(self) -> Request:
        """The request of the uploaded files, on screen or not."""
        return self.drafts.get(("files", ""), Request(self.job.name))

    @property
    def request(self) -> Request:
        """The request on screen."""
        presets = self.presets(self.origin)
        key = self.chosen.get(self.origin, next(iter(presets), ""))
        if (self.origin, key) in self.drafts:
            return self.drafts[self.origin, key]
        if self.origin == "files":
            return Request(self.job.name)
        return presets[key].request(self.job.name, self.origin)

    def show(self, request: Request) -> None:
        """Put a request on screen. The others stay as they were left."""
        self.origin = request.origin
        self.chosen[request.origin] = request.preset
        self.drafts[request.origin, request.preset] = request


def work_on(job: str) -> PageWork:
    """This visitor's work on one page."""
    pages = _pages()
    if job not in pages:
        pages[job] = PageWork(PAGES[job].job)
    return pages[job]


def put(request: Request) -> None:
    """Put a request on its page. Uploaded files go to the partner page too, read the same way."""
    work = work_on(request.job)
    before = work.uploaded
    work.show(request)
    if request.origin != "files" or not work.job.partner:
        return
    partner = work_on(work.job.partner)
    theirs = _as_read(partner.uploaded, request, work.job, partner.job)
    partner.drafts["files", ""] = theirs
    if theirs.sources and request.sources != before.sources:
        partner.show(theirs)


def _as_read(theirs: Request, ours: Request, own: Job[Any], partner: Job[Any]) -> Request:
    """The partner's request with our files, and with the settings that both jobs count by."""
    shared = {key for key, s in own.settings.items() if key in partner.settings and not s.redraws}
    settings = {key: value for key, value in theirs.settings.items() if key not in shared}
    settings |= {key: value for key, value in ours.settings.items() if key in shared}
    roles = {slot.role for slot in partner.slots}
    sources = tuple(source for source in ours.sources if source.role in roles)
    return replace(theirs, sources=sources, settings=settings if sources else {})


def change_settings(job: str, changes: Mapping[str, Any]) -> None:
    """Change settings of the request on screen."""
    work = work_on(job)
    put(work.job.checked(work.request.with_settings(changes)))


def gathered(first: str) -> SavedWork:
    """Everything entered on the pages visited, to be saved. `first` is the page to return to."""
    works = sorted(_pages().values(), key=lambda work: work.job.name != first)
    on_screen = [work.request for work in works]
    drafts = [draft for work in works for draft in work.drafts.values() if draft not in on_screen]
    return SavedWork(tuple(on_screen), tuple(drafts))


def restore(saved: SavedWork) -> None:
    """Put saved work on every page that it covers."""
    for request in (*saved.drafts, *saved.open):
        work_on(request.job).show(request)


def _pages() -> dict[str, PageWork]:
    pages: dict[str, PageWork] = st.session_state.setdefault("work", {})
    return pages
