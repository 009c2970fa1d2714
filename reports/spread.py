"""One system's scores under many conventions: a row of dots for each score."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from engine.outcome import Convention
from reports.bars import Axis
from reports.markup import piece

# Perplexity by word can be thousands of times that by byte, and would crowd the others together.
_LEAST_FOR_LOGARITHM, _RATIO_FOR_LOGARITHM = 200, 50


@dataclass(frozen=True)
class _Dot:
    percent: float | None
    hint: str
    matches: bool


@dataclass(frozen=True)
class _Row:
    label: str
    ends: str
    dots: Sequence[_Dot]
    logarithmic: bool


def spread_table(tried: Sequence[Convention], matching: Collection[Convention]) -> str:
    """Percentages share an axis, and any other score has its own. Stars mark the `matching`."""
    panels: dict[str, list[Convention]] = {}
    for convention in tried:
        if math.isfinite(convention.value):
            metric = convention.metric
            panels.setdefault("%" if metric.percent else metric.label, []).append(convention)
    rows = [row for panel in panels.values() for row in _rows(panel, matching)]
    return piece("bars.html", "spread_table", rows)


def _rows(panel: Sequence[Convention], matching: Collection[Convention]) -> Iterator[_Row]:
    # Values that print alike must not be drawn apart.
    places = [round(c.value * c.metric.scale, c.metric.digits) for c in panel]
    low, high = min(places), max(places)
    logarithmic = low > 0 and high > max(_LEAST_FOR_LOGARITHM, _RATIO_FOR_LOGARITHM * low)
    if logarithmic:
        places = [math.log(place) for place in places]
    axis = Axis.around(places)
    for label, metric in {c.metric.label: c.metric for c in panel}.items():
        own = [(c, at) for c, at in zip(panel, places, strict=True) if c.metric.label == label]
        values = [c.value for c, _ in own]
        ends = " to ".join(dict.fromkeys(map(metric.show, (min(values), max(values)))))
        dots = [
            _Dot(axis.percent(at), f"{metric.show(c.value)}: {c.description}", c in matching)
            for c, at in own
        ]
        yield _Row(label, ends, dots, logarithmic)
