"""Saved work: a ZIP file with `scoreglass.json` and each input under its checksum. Data only."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from core.findings import InputError
from core.version import VERSION
from jobs.catalogue import PAGES
from jobs.request import Origin, Request, Source

FORMAT = 1
ENDING = ".scoreglass"

_MANIFEST = "scoreglass.json"
_MOST_MANIFEST = 5_000_000
_MOST_UNPACKED = 2_000_000_000
_UNREADABLE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError,
    ValueError, KeyError, TypeError, AttributeError, OverflowError,
)  # fmt: skip


@dataclass(frozen=True)
class SavedWork:
    """`open` is each page's request on screen, the page to return to first.

    `drafts` is what else had been entered: typed text behind an upload, say.
    """

    open: tuple[Request, ...]
    drafts: tuple[Request, ...] = ()


def is_saved_work(name: str, data: bytes) -> bool:
    """Whether a file is meant as saved work, whole or not."""
    return name.lower().endswith(ENDING) or data[30 : 30 + len(_MANIFEST)] == _MANIFEST.encode()


def save(work: SavedWork) -> bytes:
    """The file's bytes."""
    manifest = {
        "format": FORMAT,
        "scoreglass": VERSION,
        "open": [_entry(request) for request in work.open],
        "drafts": [_entry(request) for request in work.drafts],
    }
    inputs = {s.checksum: s.data for request in work.open + work.drafts for s in request.sources}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
        for checksum, data in inputs.items():
            archive.writestr(f"inputs/{checksum}", data)
    return buffer.getvalue()


def load(name: str, data: bytes) -> SavedWork:
    """The whole of the work in a file, or an `InputError`: never a part of it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _work(archive)
    except InputError as error:
        raise InputError(f"{name} cannot be opened. {error}") from error
    except _UNREADABLE as error:
        raise InputError(
            f"{name} is damaged, or is not work saved by Scoreglass. "
            "Fetch the file again, or save the work anew."
        ) from error


def _entry(request: Request) -> dict[str, object]:
    return {
        "job": request.job,
        "origin": request.origin,
        "preset": request.preset,
        "settings": dict(request.settings),
        "inputs": [{"role": s.role, "name": s.name, "sha256": s.checksum} for s in request.sources],
    }


def _work(archive: zipfile.ZipFile) -> SavedWork:
    members = archive.infolist()
    too_big = sum(member.file_size for member in members) > _MOST_UNPACKED
    if too_big or archive.getinfo(_MANIFEST).file_size > _MOST_MANIFEST:
        raise InputError(
            f"It unpacks to over {_MOST_UNPACKED // 10**9} GB. Save fewer files in one."
        )
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("unknown compression")
    manifest = json.loads(_read(archive, _MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(
            f"It was saved by a newer Scoreglass, in format {manifest['format']}, and this "
            f"version reads up to format {FORMAT}. Upgrade Scoreglass."
        )
    entries = [*manifest["open"], *manifest["drafts"]]
    checksums = {item["sha256"] for entry in entries for item in entry["inputs"]}
    inputs = {checksum: _read(archive, f"inputs/{checksum}") for checksum in checksums}
    if not manifest["open"] or any(Source("", "", inputs[c]).checksum != c for c in checksums):
        raise ValueError("incomplete")
    return SavedWork(_requests(manifest["open"], inputs), _requests(manifest["drafts"], inputs))


def _read(archive: zipfile.ZipFile, member: str) -> bytes:
    """No more than the declared size is unpacked, whatever the packed data holds."""
    with archive.open(member) as stream:
        return stream.read(archive.getinfo(member).file_size)


def _requests(entries: Sequence[Any], inputs: dict[str, bytes]) -> tuple[Request, ...]:
    requests = []
    for entry in entries:
        if entry["origin"] not in get_args(Origin):
            raise ValueError("unknown origin")
        sources = tuple(
            Source(str(item["role"]), str(item["name"]), inputs[item["sha256"]])
            for item in entry["inputs"]
        )
        if entry["origin"] == "typed":
            for source in sources:
                source.data.decode()
        job = PAGES[entry["job"]].job
        settings, preset = dict(entry["settings"]), str(entry["preset"])
        requests.append(job.checked(Request(job.name, sources, settings, entry["origin"], preset)))
    return tuple(requests)
