"""Which runs of tags are entities: as conlleval reads them, or strictly by a scheme.

Every reading is three questions about each step from one tag to the next: does the second open
an entity, does it continue one, and may an entity close between them? The answers are seqeval's.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arrays import Bools, Ints
from ..labels.encoding import Labels
from .spans import Spans, match_spans
from .tags import BEGIN, END, INSIDE, OUTSIDE, PREFIXES, SINGLE, Tags, split_tag

_SHAPE = (len(PREFIXES), len(PREFIXES), 2)
_SAME_TYPE = {">": (0, 1), "=": (1,), "≠": (0,)}


def _steps(patterns: str) -> Bools:
    """A table by prefix before, prefix after and sameness of type.

    `BI=I` is B or I, then I of the same type. `≠` is another type, `>` either, `*` any prefix.
    """
    table = np.zeros(_SHAPE, bool)
    for pattern in patterns.replace("*", PREFIXES).split():
        sign = next(sign for sign in _SAME_TYPE if sign in pattern)
        before, after = pattern.split(sign)
        for first, second, same in product(before, after, _SAME_TYPE[sign]):
            table[PREFIXES.index(first), PREFIXES.index(second), same] = True
    return table.ravel()


@dataclass(frozen=True, eq=False)
class Scheme:
    """The steps that open, continue and close an entity, and the prefixes that may occur."""

    prefixes: str
    opens: Bools
    continues: Bools
    closes: Bools


def _scheme(prefixes: str, opens: str, continues: str, closes: str) -> Scheme:
    return Scheme(prefixes, _steps(opens), _steps(continues), _steps(closes))


CONLLEVAL = _scheme(PREFIXES, opens="*>BIES", continues="BI=IE", closes="*>*")
_BIOES = _scheme(PREFIXES, opens="*>BS", continues="BI=IE", closes="ES>*")
SCHEMES = {
    "IOB2": _scheme("OBI", opens="*>B", continues="BI=I", closes="BI>OB BI≠I"),
    "IOB1": _scheme("OBI", opens="OB>I I≠I BI=B", continues="BI=I", closes="BI>O BI≠I I>B B=B"),
    "BIOES": _BIOES,
    "BILOU": _BIOES,
    "IOE2": _scheme("OIE", opens="OE>IE I≠IE", continues="I=IE", closes="E>*"),
}


def decode_tags(tags: Tags, scheme: Scheme = CONLLEVAL) -> Spans:
    """The entities that the tags mark under a scheme."""
    into, out_of = _steps_around(tags)
    continued = scheme.continues[into]
    last_of_run = np.flatnonzero(~scheme.continues[out_of])
    # A run of tags that continue one another is an entity from its first tag that may open one.
    openers = np.flatnonzero(scheme.opens[into])
    run = (np.cumsum(~continued, dtype=np.int32) - 1)[openers]
    earliest = np.diff(run, prepend=-1) > 0
    first, last = openers[earliest], last_of_run[run[earliest]]
    closed = scheme.closes[out_of[last]]
    first, last = first[closed], last[closed]
    sentences = np.searchsorted(tags.bounds, first, "right") - 1
    origin = tags.bounds[sentences]
    types = Labels(tags.types.codes[first], tags.types.classes)
    return Spans(sentences, first - origin, last + 1 - origin, types, tags.size)


def detect_scheme(tags: Tags, true_scheme: str | None = None) -> str:
    """The scheme that the tags are written in.

    Predictions that open most entities with `I-` are IOB1 only if the true tags are. Otherwise a
    tagger that breaks IOB2 often enough would be excused.
    """
    used = {part[0] for part in map(split_tag, tags.written.classes) if part}
    if any(name[:2] in ("L-", "U-", "L", "U") for name in tags.written.classes):
        return "BILOU"
    if SINGLE in used or {BEGIN, END} <= used:
        return "BIOES"
    if END in used:
        return "IOE2"
    spans = decode_tags(tags)
    opening = tags.prefixes[tags.bounds[spans.sentences] + spans.starts]
    mostly_inside = 2 * np.count_nonzero(opening == INSIDE) > len(opening)
    return "IOB1" if mostly_inside and true_scheme in (None, "IOB1") else "IOB2"


def find_impossible(tags: Tags, scheme: Scheme) -> tuple[Ints, Ints]:
    """The sentence and first token of each entity that conlleval counts and the scheme forbids."""
    lenient = decode_tags(tags)
    allowed, _ = match_spans(lenient, decode_tags(tags, scheme))
    return np.delete(lenient.sentences, allowed), np.delete(lenient.starts, allowed)


def _steps_around(tags: Tags) -> tuple[Ints, Ints]:
    """For each tag, the step into it and the step out of it. Beyond a sentence lies `O`."""
    prefixes, types = tags.prefixes, tags.types.codes
    filled = np.diff(tags.bounds) > 0
    firsts, lasts = tags.bounds[:-1][filled], tags.bounds[1:][filled] - 1
    into = _step(np.roll(prefixes, 1), prefixes, np.roll(types, 1) == types)
    out_of = np.roll(into, -1)
    into[firsts] = _step(OUTSIDE, prefixes[firsts], False)
    out_of[lasts] = _step(prefixes[lasts], OUTSIDE, False)
    return into, out_of


def _step(before: Ints | int, after: Ints | int, same_type: Bools | bool) -> Ints:
    """A step's place in the tables."""
    return np.asarray((before * len(PREFIXES) + after) * 2 + same_type, np.int8)
