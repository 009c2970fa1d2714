"""Keeping a request's numbers as they are from one release to the next."""

from contextlib import suppress
from dataclasses import replace

from core.findings import InputError
from engine.request import Request
from engine.runner import input_files
from inputs.files import Trail


def with_decisions(request: Request, trail: Trail | None = None) -> Request:
    """The request with how each file is read written into it. Without a `trail`, it is read now."""
    if trail is None:
        try:
            files = input_files(request)
            request.task.read(files)
        except InputError:
            return request  # There is no number to keep, and an open question must stay open.
        trail = files.trail
    sources = tuple(
        replace(source, recorded=trail.decisions.get((source.role, source.name)))
        for source in request.sources
    )
    return replace(request, sources=sources)


def without_stale_columns(request: Request) -> Request:
    """Format 1 could hold a role for a column that no file has. It had no effect then."""
    if not request.values.column:
        return request
    with suppress(InputError):
        files = input_files(request)
        request.task.read(files)
        stale = files.unknown_columns()
        kept = {key: role for key, role in request.values.column.items() if key not in stale}
        return replace(request, settings={**request.settings, "column": kept}).checked()
    return request
