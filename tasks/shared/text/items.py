"""Texts as the items that the shared tabs list, slice and resample."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.arrays import Ints
from core.metric import Metric
from core.statistics import Statistics
from core.wording import distinct_names
from inputs.arrow import text_array
from inputs.test_set import Items
from inputs.texts.texts import Column, Texts


def items(texts: Texts, lengths: Ints, noun: str, plural: str, source: str) -> Items:
    """`lengths` are the references' in tokens, and `source` is the heading of the source texts."""
    shown = [*texts.of("source")[:1], *texts.references]
    headings = [source if column.role == "source" else "Reference" for column in shown]
    slices = texts.of("slice")
    documents = next((text_array(column.cells) for column in texts.of("document")), None)
    lines = texts.references[0].lines
    return Items(
        noun,
        len(texts),
        columns=_arrays(headings, shown),
        outputs=_arrays([column.name for column in texts.outputs], texts.outputs),
        lines=None if isinstance(lines, range) else np.array(lines),
        slices=_arrays([column.name for column in slices], slices),
        lengths=lengths,
        documents=documents,
        plural=plural,
    )


def metrics_of(scores: Mapping[str, Mapping[str, Statistics]]) -> tuple[Metric, ...]:
    """The distinct metrics among several systems' statistics."""
    return tuple(dict.fromkeys(s.metric for own in scores.values() for s in own.values()))


def _arrays(headings: Sequence[str], columns: Sequence[Column]) -> dict[str, object]:
    pairs = zip(distinct_names(headings), columns, strict=True)
    return {heading: text_array(column.cells) for heading, column in pairs}
