"""One segment's words, marked with the edits that TER counts."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from core.text.beam import DELETE, INSERT, MATCH, REPLACE
from core.text.shifts import Edits
from core.text.ter import TER, TerSettings, edit_rate, fewest_edits
from core.wording import counted, listed

MOVE = ">"
EDIT_NAMES = {MOVE: "moved", REPLACE: "replaced", DELETE: "removed", INSERT: "added"}


@dataclass(frozen=True)
class EditedSegment:
    """An output and its closest reference, each word with its edit or `MATCH`.

    The output is in its own order, before any phrase is moved.
    """

    output: list[tuple[str, str]]
    reference: list[tuple[str, str]]
    sentence: str


def mark_edits(output: str, references: list[str], settings: TerSettings) -> EditedSegment:
    """Search the segment's edits again, which takes about a millisecond."""
    tokens, wanted = settings.tokens(output), list(map(settings.reference_tokens, references))
    closest, edits = fewest_edits(tokens, wanted)
    order, moved = edits.reorder()
    output_marks = [MATCH] * len(tokens)
    reference_marks, places = [], iter(order)
    for step in edits.steps:
        mark = step
        if step != INSERT:
            place = next(places)
            mark = output_marks[place] = MOVE if step == MATCH and place in moved else step
        if step != DELETE:
            reference_marks.append(mark)
    cased = replace(settings, case_sensitive=True)
    output_words = _as_written(tokens, cased.tokens(output))
    reference_words = _as_written(wanted[closest], cased.reference_tokens(references[closest]))
    return EditedSegment(
        list(zip(output_words, output_marks, strict=True)),
        list(zip(reference_words, reference_marks, strict=True)),
        _sentence(edits, list(map(len, wanted))),
    )


def _as_written(tokens: list[str], cased: list[str]) -> list[str]:
    """With their capitals, unless those change how the text is split."""
    return cased if len(cased) == len(tokens) else tokens


def _sentence(edits: Edits, reference_lengths: list[int]) -> str:
    if not edits.count:
        return "No edit is needed: TER 0."
    counts = Counter(edits.steps) + Counter({MOVE: len(edits.shifts)})
    parts = [
        f"{counted(counts[kind], 'phrase' if kind == MOVE else 'word')} {name}"
        for kind, name in EDIT_NAMES.items()
        if counts[kind]
    ]
    length = sum(reference_lengths) / len(reference_lengths)
    whose = "references of, on average," if len(reference_lengths) > 1 else "a reference of"
    score = float(edit_rate(np.array([edits.count, length])))
    return (
        f"{listed(parts)}. That is {counted(edits.count, 'edit')} for {whose} {length:,g} "
        f"word{'s' * (length != 1)}: TER {TER.show(score)}."
    )
