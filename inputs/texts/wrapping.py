"""Cells that hold more than their text, or none: the findings, and the repair that unwraps them."""

from collections.abc import Iterator
from dataclasses import replace

from core.findings import Finding, Fix
from core.wording import quoted
from inputs.text_checks.values import are_numbers, are_objects
from inputs.text_checks.wrappers import Wrapper, find_wrapper, repeats_prompts, without_prompt
from inputs.texts.lists import holds_lists
from inputs.texts.texts import SCORED_ROLES, Column, Texts
from tasks.shared.text.wording import places, severity_of

_UNWRAP = Fix("Score the text alone", {"unwrap": True})
_MOST_LAYERS = 5


def wrapping_findings(texts: Texts) -> Iterator[Finding]:
    """Whatever is scored as part of a text, or as a text, and is not one."""
    yield from _printed_lists(texts)
    yield from _other_values(texts)
    yield from _wrappers(texts)
    if echoes := list(_echoes(texts)):
        message = (
            f"The outputs in {places(echoes)} begin with their prompt. It is scored as if the "
            "system had written it, so the score is not that of the answer."
        )
        yield Finding("repeated_prompt", "warning", message, echoes[0].file, None, (_UNWRAP,))


def unwrapped(column: Column) -> Column:
    """A column less its wrappers. Ids among them become the ids by which files are joined."""
    for _ in range(_MOST_LAYERS):
        if column.role not in SCORED_ROLES or not (wrapper := find_wrapper(column.cells)):
            break
        if wrapper.key and column.ids is None:
            column = replace(column, ids=list(map(wrapper.key, column.cells)))
        column = replace(column, cells=list(map(wrapper.remove, column.cells)))
    return column


def without_prompts(texts: Texts) -> Texts:
    """The texts, less the prompts that outputs begin with."""
    new = {
        output: replace(output, cells=list(map(without_prompt, output.cells, source.cells)))
        for output, source in _echoes(texts).items()
    }
    return Texts(tuple(new.get(column, column) for column in texts.columns))


def _echoes(texts: Texts) -> dict[Column, Column]:
    """Each output's repeated source. Where the references repeat it too, that is the task."""
    return {
        output: source
        for source in texts.of("source")
        if not any(repeats_prompts(column.cells, source.cells) for column in texts.references)
        for output in texts.outputs
        if repeats_prompts(output.cells, source.cells)
    }


def _wrappers(texts: Texts) -> Iterator[Finding]:
    found: dict[Wrapper, list[Column]] = {}
    for column in texts.scored:
        if wrapper := find_wrapper(column.cells):
            found.setdefault(wrapper, []).append(column)
    for wrapper, columns in found.items():
        first = columns[0]
        at = next(at for at, text in enumerate(first.cells) if wrapper.remove(text) != text)
        message = (
            f"The text of {places(columns)} still has {wrapper.what} (first on line "
            f"{first.line(at):,}). It is scored as it stands, so the score is not that of the "
            "finished text."
        )
        severity = severity_of(not wrapper.may_be_meant or len(columns) < len(texts.scored))
        yield Finding(wrapper.kind, severity, message, first.file, first.line(at), (_UNWRAP,))


def _printed_lists(texts: Texts) -> Iterator[Finding]:
    """Where outputs and references are all lists, that may well be the task."""
    printed = [column for column in texts.scored if holds_lists(column.cells)]
    if printed:
        message = (
            f"Every line of {places(printed)} is a list as a program prints it, such as "
            f"{quoted(max(printed[0].cells[:3], key=len))}. The brackets and quotes are scored as "
            "part of the text, so the score is not that of the text inside."
        )
        fix = Fix("Take the texts out of the lists", {"unpack_lists": True})
        severity = severity_of(len(printed) < len(texts.scored))
        yield Finding("printed_lists", severity, message, printed[0].file, None, (fix,))


def _other_values(texts: Texts) -> Iterator[Finding]:
    """Objects or numbers on every side may be the task too."""
    for what, test in (("JSON objects", are_objects), ("numbers", are_numbers)):
        found = [c for c in texts.scored if test(c.cells) and not holds_lists(c.cells)]
        if not found:
            continue
        first, everywhere = found[0], len(found) == len(texts.scored)
        message = (
            f"There are {what} in {places(found)}, such as "
            f"{quoted(next(filter(None, first.cells)))}. They are scored as if they were words"
        )
        message += "." if everywhere else ", so the score means little. Give the texts instead."
        unused = {f"{c.file}:{c.heading}": "ignore" for c in found if c.heading}
        fixes = (Fix("Do not use that column", {"column": unused}),) * bool(unused)
        severity = severity_of(not everywhere)
        yield Finding("not_text", severity, message, first.file, None, () if everywhere else fixes)
