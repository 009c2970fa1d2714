"""The log that fairseq-generate prints: tagged lines, in batches sorted by length."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.findings import Finding, InputError
from core.wording import counted
from inputs.formats.format import Content, Format
from inputs.table import Table, fixed_table

_TAGGED = re.compile(r"([STHD])-(\d{1,12})(?:\t(.*))?", re.DOTALL)
_HYPOTHESIS = re.compile(r"[HD]-\d+\t(?:-?\d|-inf|nan)")
_LINES_OF_PREAMBLE = 500


@dataclass(frozen=True)
class Generation:
    """A log's sentences in the order of their ids. A side that the log lacks is None."""

    ids: list[int]
    outputs: list[str]
    references: list[str] | None
    sources: list[str] | None


def is_fairseq(lines: Sequence[str]) -> bool:
    """Whether these lines are a fairseq-generate or fairseq-interactive log."""
    return any(_HYPOTHESIS.match(line) for line in lines[:_LINES_OF_PREAMBLE])


def read_fairseq(name: str, lines: Sequence[str]) -> Generation:
    """Take each sentence's best hypothesis: its first `D-` line, or its first `H-` line."""
    texts: dict[str, dict[int, str]] = {tag: {} for tag in "STHD"}
    for number, line in enumerate(lines, start=1):
        if not (match := _TAGGED.fullmatch(line)):
            continue
        tag, sentence, text = match[1], int(match[2]), match[3] or ""
        if tag in "HD":
            text = text.partition("\t")[2]
        elif sentence in texts[tag]:
            raise InputError(
                f"{name}, line {number:,}: sentence {sentence} appears a second time, so the file "
                "seems to hold more than one run. Keep one run a file."
            )
        texts[tag].setdefault(sentence, text)
    ids = sorted({sentence for found in texts.values() for sentence in found})
    outputs = _complete(name, "H", texts["H"] | texts["D"], ids)
    references, sources = (
        _complete(name, tag, texts[tag], ids) if texts[tag] else None for tag in "TS"
    )
    return Generation(ids, outputs, references, sources)


def _complete(name: str, tag: str, texts: dict[int, str], ids: list[int]) -> list[str]:
    if len(texts) < len(ids):
        missing = next(sentence for sentence in ids if sentence not in texts)
        raise InputError(
            f"{name} has no {tag}-{missing} line, so the log seems to be cut short. "
            f"Use the whole log, or remove the other lines of sentence {missing}."
        )
    return [texts[sentence] for sentence in ids]


def _read(content: Content) -> list[Table]:
    name = content.name
    log = read_fairseq(name, content.lines)
    sides = {
        "id": list(map(str, log.ids)),
        "H-": log.outputs,
        "T-": log.references,
        "S-": log.sources,
    }
    columns = {tag: cells for tag, cells in sides.items() if cells}
    roles = {"id": "id", "H-": "output", "T-": "reference", "S-": "source"}
    message = (
        f"{name} is a fairseq log. Its {counted(len(log.ids), 'sentence')} were put back in the "
        "order of their ids, and are numbered in that order."
    )
    findings = (*content.decoded.findings, Finding("fairseq_log", "notice", message, name))
    numbers = range(1, len(log.ids) + 1)
    return [fixed_table(name, columns, numbers, {tag: roles[tag] for tag in columns}, findings)]


FAIRSEQ = Format("fairseq", lambda content: is_fairseq(content.head), _read, "texts", "output")
