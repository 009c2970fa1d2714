"""A table as columns of outputs, references and the rest, by the role of each."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from core.findings import Fix, InputError
from core.wording import quoted
from engine.legacy import Run, chosen_roles
from inputs.arrow import float_values
from inputs.files import Reading
from inputs.limits import Limit
from inputs.names import find_name
from inputs.source import Source
from inputs.table import Table
from inputs.texts.headings import TEXT, names_a_text
from inputs.texts.lists import unpacked
from inputs.texts.objects import opened
from inputs.texts.roles import ask, guess_roles
from inputs.texts.texts import TEXT_SLOTS, Column, File

_SYSTEMS = Limit(200, "systems", "Check that this column holds the names of systems.")


def supplied(run: Run) -> set[str]:
    return {source.role for source in run.request.sources}


def table_file(table: Table, source: Source, name: str, run: Run) -> File:
    if source.role in TEXT_SLOTS and not run.settings["plain_lines"]:
        table = opened(table)
    roles, findings = _roles(table, source.role, run), list(table.findings)
    systems = next((heading for heading in roles if roles[heading] == "system"), None)
    if systems is None:
        outputs = [heading for heading in roles if roles[heading] == "output"]
        generic = len(outputs) == 1 and _is_generic(outputs[0], table, run)
        columns = list(_columns(table, roles, name if generic else ""))
    else:
        parts = _by_system(table, systems)
        columns = [c for own in parts for c in _columns(parts[own], roles, own)]
    columns = list(unpacked(columns, run.settings, findings))
    return File(tuple(columns), tuple(findings))


def _by_system(table: Table, heading: str) -> dict[str, Table]:
    """A table with one row a system and segment, as if each system had a file of its own."""
    encoded = table.column(heading).dictionary_encode()
    _SYSTEMS.check(f"{table.name}, column {quoted(heading)},", len(encoded.dictionary))
    codes = float_values(encoded.indices)
    return {
        system: replace(table.where(codes == code), name=f"{table.name} ({system})")
        for code, system in enumerate(encoded.dictionary.to_pylist())
    }


def _columns(table: Table, roles: Mapping[str, str], system: str) -> Iterator[Column]:
    """The columns in use. Outputs are called `system` or, without one, by their headings."""
    named = [heading for heading in roles if roles[heading] == "id"]
    named.sort(key=lambda heading: -len(table.column(heading).unique()))
    keys = {key: [cell.strip() for cell in table.column(key).to_pylist()] for key in named}
    ids = next(iter(keys.values()), None)
    lines = table.lines.tolist()
    for heading, role in roles.items():
        if role in ("id", "system", "ignore"):
            continue
        name = system if system and role == "output" else heading
        if role == "slice" and not table.has_header:
            name = f"{heading} of {PurePath(table.name).name}"
        cells = _scores(table, heading) if role == "score" else table.texts(heading)
        yield Column(role, name, table.name, cells, lines, ids, heading * (len(roles) > 1), keys)


def _is_generic(heading: str, table: Table, run: Run) -> bool:
    """Whether the file's name says more about its one system than the column's heading does."""
    several_files = len(run.request.of("output")) > 1
    unnamed = not table.has_header or heading.rpartition(".")[2] in TEXT | {"0", "value"}
    return several_files or unnamed or names_a_text(heading)


def _roles(table: Table, slot: str, run: Run) -> dict[str, str]:
    chosen = {}
    for wanted, role in chosen_roles(run.settings, table.name).items():
        numbered = f"column {wanted}" if ":" not in wanted else wanted
        if found := find_name(wanted, table.names) or find_name(numbered, table.names):
            chosen[found] = role
    roles = guess_roles(table, slot, chosen, supplied(run))
    preview = list(zip(*table.preview(3).values(), strict=True))
    run.readings.append(Reading(table.name, {n: r or "ignore" for n, r in roles.items()}, preview))
    if "" in roles.values():
        raise ask(table, roles, slot, supplied(run))
    return roles


def _scores(table: Table, heading: str) -> list[str]:
    numbers = table.numbers(heading)
    if not (finite := np.isfinite(numbers)).all():
        raise InputError(
            f"{table.place(int(finite.argmin()), heading)} has no score. Give every segment a "
            "number, or leave the column out.",
            [Fix("Leave the column out", {"column": {f"{table.name}:{heading}": "ignore"}})],
        )
    return list(map(repr, numbers.tolist()))
