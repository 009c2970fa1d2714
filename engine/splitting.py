"""Splitting a request into parts, one for each test set and seed, by folders and by columns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from core.findings import Finding, Fix, InputError
from core.wording import distinct_names
from engine.request import Request
from engine.stages import input_files
from inputs import limits
from inputs.files import InputFiles, Prepared
from inputs.layouts import Files, find_layout, other_layouts
from inputs.parts import PartedTable, PartName, part_alike, part_table
from inputs.source import Source, system_names
from inputs.table import Table
from inputs.test_set import Items, TestSet

_Tables: TypeAlias = Mapping[tuple[str, str], Sequence[PartedTable]]

# An offer is not worth reading large files a second time.
_FILES_READ_AGAIN, _MOST_READ_AGAIN = 2, 10 * limits.MEGABYTE


@dataclass(frozen=True)
class Part:
    """The files of one test set and seed. `prepared` is None until their columns were looked at.

    `seeded` are the files that have seeds of their own.
    """

    sources: tuple[Source, ...]
    prepared: Prepared | None = None
    seeded: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Split:
    """A request's parts by name, and what there is to say about how they were found."""

    parts: Mapping[PartName, Part]
    findings: tuple[Finding, ...] = ()


def split_by_folders(request: Request) -> Split:
    """A part for each test set that the files' paths show, or else one of all the files."""
    whole = Split({PartName(): Part(request.sources)})
    if not request.task.ranks or request.origin == "typed":
        return whole
    files = _files(request)
    if not files.outputs and len(files.truths) > 1 and files.others:
        return Split(dict(_text_by_text(files)))
    layout = find_layout(files, request.comparing.layout, partial(_items_alone, request))
    parts = {PartName(name): Part(sources) for name, sources in layout.test_sets.items()}
    return Split(parts or whole.parts, layout.findings)


def split_by_columns(request: Request, split: Split) -> Split:
    """The parts split further, by the columns of their tables that hold test sets and seeds."""
    parts, folders = {}, [name.test_set for name in split.parts]
    for folder, part in split.parts.items():
        own = dict(_by_columns(request, part.sources, folder.test_set, folders))
        several = len({name.test_set for name in own}) > 1
        for name, smaller in own.items():
            names = (folder.test_set, name.test_set if several or not folder.test_set else "")
            parts[PartName("/".join(filter(None, names)), name.seed)] = smaller
    limits.TEST_SETS.check("The input", len({name.test_set for name in parts}))
    return replace(split, parts=parts)


def layout_fixes(request: Request) -> list[Fix]:
    """Layouts to offer where a request's files cannot be read as one test set."""
    size = sum(len(source.data) for source in request.sources[:_FILES_READ_AGAIN])
    if not request.task.ranks or request.origin == "typed" or size > _MOST_READ_AGAIN:
        return []
    return other_layouts(_files(request), partial(_items_alone, request))


def outputs_of(request: Request, sources: Sequence[Source]) -> list[Source]:
    """The files that hold systems."""
    return [source for source in sources if request.task.slot(source.role).side == "outputs"]


def _files(request: Request) -> Files:
    def side(name: str) -> list[Source]:
        return [s for s in request.sources if request.task.slot(s.role).side == name]

    return Files(side("outputs"), side("truths"), side("others"))


def _items_alone(request: Request, source: Source) -> Items | None:
    try:
        test_set: TestSet[Any, Any] = request.task.read(
            input_files(replace(request, sources=(source,)))
        )
    except InputError:
        return None
    return test_set.items


def _text_by_text(files: Files) -> Iterator[tuple[PartName, Part]]:
    """Models that are not yet run on any text are run on each."""
    limits.TEST_SETS.check("The input", len(files.truths))
    names = distinct_names(truth.stem for truth in files.truths)
    for name, truth in zip(names, files.truths, strict=True):
        yield PartName(name), Part((truth, *files.others))


def _by_columns(
    request: Request, sources: Sequence[Source], folder: str, folders: Sequence[str]
) -> Iterator[tuple[PartName, Part]]:
    files = replace(input_files(replace(request, sources=())), sources=tuple(sources))
    in_folder = {
        key: list(filter(None, (table.within(folder, folders) for table in parted)))
        for key, parted in _parted_tables(request, files).items()
    }
    tables = _parted_alike(in_folder)
    found = dict.fromkeys(name for own in tables.values() for t in own for name in t.names)
    outputs = [(source.role, source.name) for source in outputs_of(request, sources)]
    if outputs and not any(key in tables for key in outputs) and len(found) > 1:
        raise InputError(
            f"{next(iter(tables))[1]} has several test sets or seeds, but {outputs[0][1]} cannot "
            "be divided likewise. Give it that column too, or the same column of ids, or one row "
            "for each row."
        )
    # Rows with a test set but no seed, such as the references, make no part of their own.
    names = [name for name in found if all(name) or sum(map(name.covers, found)) == 1]
    sources = _named_apart(request, sources, tables, names)
    seeded = tuple(
        source
        for source in sources
        if any(own.names[0].seed for own in tables.get((source.role, source.name), ()))
    )
    for name in names or [PartName()]:
        kept, prepared = [], {}
        for source in sources:
            key = source.role, source.name
            rows = [
                own for table in tables.get(key, ()) if (own := table.rows_of(name)) is not None
            ]
            if rows:
                prepared[key] = rows, files.trail.decisions[key]
            if rows or key not in tables:
                kept.append(source)
        if outputs_of(request, kept) or not outputs_of(request, sources):
            yield name, Part(tuple(kept), prepared, seeded)


def _named_apart(
    request: Request, sources: Sequence[Source], tables: _Tables, names: Sequence[PartName]
) -> Sequence[Source]:
    """Files that each hold several parts, but not the same, are systems named after the files.

    A file that is alone in a part would otherwise have its system named after its column.
    """
    outputs = outputs_of(request, sources)
    by_file = [tables.get((source.role, source.name), ()) for source in outputs]
    from_a_tool = any(parted.table.fixed_layout for own in by_file for parted in own)
    held = ({name for parted in own for name in parted.names} for own in by_file)
    counts = (sum(any(one.covers(part) for one in own) for part in names) for own in held)
    uneven = any(1 < count < len(names) for count in counts)
    if from_a_tool or not uneven or any(source.system for source in outputs):
        return sources
    named = dict(zip(outputs, system_names(outputs), strict=True))
    return [s.for_system(named[s], has_rivals=True) if s in named else s for s in sources]


def _parted_tables(request: Request, files: InputFiles[Any]) -> _Tables:
    """Every file's tables with each row's part. A file that gives none is left to its reader."""
    tables = {}
    for source in files.sources:
        with suppress(InputError):
            schema = request.task.slot(source.role).schema or request.task.schema
            tables[source] = files.tables(source, schema)
    return {
        (source.role, source.name): [part_table(t, _part_roles(files, source, t)) for t in own]
        for source, own in tables.items()
    }


def _parted_alike(tables: _Tables) -> _Tables:
    """The files that can be split, by columns of their own or as another file is."""
    guide = next((t for own in tables.values() for t in own if len(t.names) > 1), None)
    parted = {
        key: [part_alike(t.table, guide) if guide and t.codes is None else t for t in own]
        for key, own in tables.items()
    }
    return {k: own for k, own in parted.items() if not own or any(t.codes is not None for t in own)}


def _part_roles(files: InputFiles[Any], source: Source, table: Table) -> dict[str, str]:
    return {name: role for name, (role, _) in files.part_columns(source, table).items()}
