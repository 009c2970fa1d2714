"""Scoring what can be scored of a test set, when one of its files is bad."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from core.findings import InputError
from engine.evaluation import Evaluation
from engine.request import Request
from engine.splitting import Part, outputs_of
from engine.stages import Report, Stages, input_files
from inputs.source import Source


@dataclass(frozen=True)
class Attempt:
    """A part's evaluation, if any file could be scored, and the error of each that could not."""

    evaluation: Evaluation[Any] | None
    errors: Mapping[Source, InputError]


def attempt(stages: Stages, request: Request, part: Part, report: Report) -> Attempt:
    """Evaluate a part, leaving out as few of its systems' files as it takes."""
    outputs = outputs_of(request, part.sources)
    errors: dict[Source, InputError] = {}
    while True:
        sources = tuple(source for source in part.sources if source not in errors)
        kept = [source for source in outputs if source not in errors]
        try:
            return Attempt(
                stages.run(replace(request, sources=sources), part.prepared, report), errors
            )
        except InputError as error:
            bad = _bad_files(request, part, kept, error, alone=not errors)
            errors |= bad
            if len(bad) >= len(kept):
                return Attempt(None, errors or {part.sources[0]: error})


def _bad_files(
    request: Request, part: Part, outputs: Sequence[Source], error: InputError, alone: bool
) -> dict[Source, InputError]:
    """Those that fail alone, or have fewer or more items than most; else the one that is named."""
    if alone and len(outputs) > 1:
        counts = {source: _count_alone(request, part, source) for source in outputs}
        if failed := {s: own for s, own in counts.items() if isinstance(own, InputError)}:
            return failed
        usual = max(Counter(counts.values()).items(), key=lambda entry: entry[::-1])[0]
        if odd := [source for source in outputs if counts[source] != usual]:
            return {source: _odd_length(source, counts[source], usual) for source in odd}
    named = [source for source in outputs if source.name in str(error)]
    first = sorted(named, key=lambda source: str(error).index(source.name))[:1]
    return dict.fromkeys(first or outputs, error)


def _count_alone(request: Request, part: Part, output: Source) -> int | InputError:
    others = set(outputs_of(request, part.sources)) - {output}
    alone = replace(request, sources=tuple(s for s in part.sources if s not in others))
    try:
        items = request.task.read(input_files(alone, prepared=part.prepared)).items
    except InputError as error:
        return error
    return items.count if items else 0


def _odd_length(source: Source, count: object, usual: object) -> InputError:
    return InputError(
        f"{source.name} has {count:,} items where the other systems have {usual:,}. "
        "Check that it is whole, and of the same test set."
    )
