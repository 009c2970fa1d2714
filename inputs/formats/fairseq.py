"""The log that fairseq-generate prints: tagged lines, in batches sorted by length."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.findings import InputError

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
