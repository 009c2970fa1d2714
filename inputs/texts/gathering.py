"""All of a request's files as one set of aligned texts, with the repairs that were asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from core.findings import Finding, InputError
from core.wording import counted, distinct_names, listed, quoted
from engine.legacy import Run
from inputs.names import find_name
from inputs.source import system_names
from inputs.text_checks.preprocessing import (
    compose,
    detokenize,
    find_subwords,
    looks_tokenized,
    without_special_tokens,
)
from inputs.texts.alignment import aligned
from inputs.texts.reading import read_file
from inputs.texts.texts import Column, Texts
from inputs.texts.wrapping import unwrapped, without_prompts


def gather(run: Run, findings: list[Finding]) -> Texts:
    """Read, align and repair. `findings` receives what there is to say about that."""
    columns: list[Column] = []
    for slot in dict.fromkeys(source.role for source in run.request.sources):
        sources = run.request.of(slot)
        for source, name in zip(sources, system_names(sources), strict=True):
            file = read_file(source, name, run)
            columns += file.columns
            findings += file.findings
    _check_chosen_columns(run)
    columns = _named(columns, run.settings["leave_out"])
    _check_sides(columns, run)
    if run.settings["unwrap"]:
        columns = list(map(unwrapped, columns))
    texts = aligned(columns, run.settings["realign"], findings)
    texts = _without_copies(texts, {source.name for source in run.request.of("reference")})
    texts = _repaired(texts, run.settings)
    return _without_empty(texts, findings) if run.settings["skip_empty"] else texts


def _check_chosen_columns(run: Run) -> None:
    """A role given to a column that no table has is a slip. One for a file since removed is not."""
    names = [name for reading in run.readings for name in reading.roles]
    for wanted in run.settings["column"]:
        spellings = (wanted, f"column {wanted}")
        if names and ":" not in wanted and not any(find_name(s, set(names)) for s in spellings):
            choices = listed(map(quoted, dict.fromkeys(names)), most=12, last="or")
            raise InputError(f"No table has a column {quoted(wanted)}. Choose {choices}.")


def _named(columns: list[Column], left_out: Sequence[str]) -> list[Column]:
    """Give the systems distinct names, and drop those that the user left out."""
    outputs = [column for column in columns if column.role == "output"]
    names = distinct_names(column.name for column in outputs)
    named = [replace(column, name=name) for column, name in zip(outputs, names, strict=True)]
    kept = [column for column in named if column.name not in left_out] or named
    return kept + [column for column in columns if column.role != "output"]


def _check_sides(columns: Sequence[Column], run: Run) -> None:
    roles = {column.role for column in columns}
    in_table = ", or say which column holds them" if run.readings else ""
    if "output" not in roles:
        raise InputError(f"There are no outputs to score. Add a system's outputs{in_table}.")
    if "reference" not in roles:
        raise InputError(
            "There are no references to compare the outputs with. Add what a person wrote for the "
            f"same segments{in_table}."
        )
    chosen, count = run.settings["only_reference"], sum(c.role == "reference" for c in columns)
    if chosen and chosen > count:
        raise InputError(
            f"There is no reference {chosen}: the data has {count}. Choose a lower one."
        )


def _without_copies(texts: Texts, reference_files: set[str]) -> Texts:
    """Each system's own file may repeat the references and the source. One copy is kept."""
    copies = []
    for role in ("reference", "source", "document", "slice"):
        columns = texts.of(role)
        for column in columns:
            earlier = [other for other in columns if other.file == columns[0].file]
            if column.file == columns[0].file:
                continue
            if role == "reference" and column.file in reference_files:
                continue
            if any(column.cells == other.cells for other in earlier):
                copies.append(column)
            elif role == "reference":
                raise _other_references(column, columns[0])
    return texts.without(copies)


def _other_references(column: Column, first: Column) -> InputError:
    pairs = enumerate(zip(column.cells, first.cells, strict=True))
    at = next(at for at, (one, other) in pairs if one != other)
    return InputError(
        f"{column.file}, line {column.line(at):,}: the reference is not the one in {first.file}. "
        "Systems can only be compared on the same segments, in the same order or with ids."
    )


def _repaired(texts: Texts, settings: Mapping[str, Any]) -> Texts:
    if settings["drop_special_tokens"]:
        texts = texts.changed(texts.scored, without_special_tokens)
    if settings["unwrap"]:
        texts = without_prompts(texts)
    if settings["join_subwords"]:
        for column in texts.of("output", "reference", "source"):
            if style := find_subwords(column.cells):
                texts = texts.changed([column], style.join)
    if settings["detokenize"]:
        texts = texts.changed([c for c in texts.scored if looks_tokenized(c.cells)], detokenize)
    return texts.changed(texts.scored, compose) if settings["normalize"] else texts


def _without_empty(texts: Texts, findings: list[Finding]) -> Texts:
    empty = {at for column in texts.outputs for at in texts.blanks[column]}
    kept = [at for at in range(len(texts)) if at not in empty]
    if not empty or not kept:
        return texts
    message = (
        f"As asked, the scores leave out {counted(len(empty), 'segment')} where some system has no "
        "output. They cannot be compared with scores on the whole set."
    )
    findings.append(Finding("skipped_segments", "notice", message))
    return Texts(tuple(column.take(kept) for column in texts.columns))
