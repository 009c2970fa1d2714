"""BERTScore's picture: two rows of tokens, and a line from each to its closest match."""

import math
from collections.abc import Sequence
from html import escape
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

from core.text.bertscore import Closest, Matching

# In pixels. The places are computed here, so the widths of letters are generous estimates.
_LETTER, _PADDING, _NARROWEST, _GAP = 7.5, 8, 27, 56


def token_links(matching: Matching) -> str:
    """HTML, with the output above and the reference below. Wide ones scroll sideways."""
    output, reference = matching.output, matching.reference
    above, below = _widths(output.tokens), _widths(reference.tokens)
    width = max(sum(above), sum(below))
    above, below = ([own * width / sum(row) for own in row] for row in (above, below))
    tops, bottoms = _centres(above), _centres(below)
    down = {(at, place) for at, place in enumerate(output.places) if place is not None}
    up = {(place, at) for at, place in enumerate(reference.places) if place is not None}
    mutual = down & up
    lines = "".join(
        _line(tops[top], bottoms[bottom], (top, bottom) in mutual)
        for top, bottom in sorted(down | up)
    )
    return (
        f'<div class="sg-links" tabindex="0" dir="ltr"><div style="width:{width:.0f}px">'
        f'<div class="sg-above">{_tokens(output, reference, above)}</div>'
        f'<div class="sg-lines" style="height:{_GAP}px" aria-hidden="true">{lines}</div>'
        f'<div class="sg-below">{_tokens(reference, output, below)}</div></div></div>'
    )


def _widths(tokens: Sequence[str]) -> list[float]:
    letters = (sum(1 + (east_asian_width(c) in "WF") for c in token.strip()) for token in tokens)
    return [max(_LETTER * count + _PADDING, _NARROWEST) for count in letters]


def _centres(widths: Sequence[float]) -> list[float]:
    return [(left + right) / 2 for left, right in pairwise([0, *accumulate(widths)])]


def _line(top: float, bottom: float, is_mutual: bool) -> str:
    length, angle = math.hypot(bottom - top, _GAP), math.atan2(_GAP, bottom - top)
    style = f"left:{top:.0f}px;width:{length:.0f}px;rotate:{angle:.4f}rad"
    return f'<i class="{"sg-mutual" if is_mutual else "sg-one-way"}" style="{style}"></i>'


def _tokens(side: Closest, other: Closest, widths: Sequence[float]) -> str:
    cells = []
    rows = zip(side.tokens, side.places, side.similarities, widths, strict=True)
    for at, (token, place, similarity, width) in enumerate(rows):
        match = "the text's start or end" if place is None else other.tokens[int(place)].strip()
        tip = escape(f"Closest: {match} ({similarity:.3f})")
        is_piece = at > 0 and token[:1].isalnum() and side.tokens[at - 1][-1:].isalnum()
        number = f"{similarity:.2f}".replace("0.", ".").replace("1.00", "1")
        cells.append(
            f'<span style="width:{width:.1f}px" title="{tip}"><small>{number}</small>'
            f"<b{' class=sg-piece' * is_piece}>{escape(token.strip())}</b></span>"
        )
    return "".join(cells)
