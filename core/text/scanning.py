"""Finding tokens in many texts at once, in one array of their UTF-8 bytes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat

import numpy as np
import pyarrow as pa

from ..arrays import Ints, offsets_of
from .numbering import number_tokens
from .sequences import Sequences

# The kinds of character. Those after SPACE belong to tokens.
EDGE, SPACE, LETTER, DIGIT, STOP, HYPHEN, ALONE, MARK = range(1, 9)

_CODE_POINTS = 0x110000
_WIDTH_BY_FIRST_BYTE = np.repeat([1, 0, 2, 3, 4], [0x80, 0x40, 0x20, 0x10, 0x10])


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def decoded(tokens: pa.Array) -> list[str]:
    return [token.decode("utf-8", "surrogatepass") for token in tokens.to_pylist()]


@dataclass(frozen=True, eq=False)
class Scan:
    """Texts between line feeds: the bytes, and the kind of the character that each belongs to.

    The line feeds around texts, at `edges`, are of kind EDGE.
    """

    data: Ints
    kinds: Ints
    edges: Ints

    def find(self, kind: int) -> Ints:
        """Where each character of this kind begins."""
        places = np.flatnonzero(self.kinds == kind)
        return places[self.after(places) > places]

    def after(self, places: Ints) -> Ints:
        """Where the characters that begin at `places` end."""
        widths: Ints = _WIDTH_BY_FIRST_BYTE.take(self.data.take(places))
        return places + widths


@dataclass(frozen=True, eq=False)
class Tokens:
    """Tokenised texts.

    Attributes:
        bounds: Each token's first byte in `scan.data` and the byte after its last.
        sequences: Each text's token ids.
        dictionary: The bytes that each id stands for.
    """

    scan: Scan
    bounds: Ints
    sequences: Sequences
    dictionary: pa.Array

    @property
    def words(self) -> list[str]:
        """The token that each id stands for."""
        return decoded(self.dictionary)

    def as_lists(self) -> list[list[str]]:
        """Each text's tokens as strings."""
        words = self.words
        flat = [words[number] for number in self.sequences.ids.tolist()]
        return [flat[start:stop] for start, stop in pairwise(self.sequences.offsets.tolist())]

    @property
    def line_offsets(self) -> Ints:
        """The first token of every line that has one, and the number of tokens."""
        before = _tokens_before(np.flatnonzero(self.scan.data == ord("\n")), self.bounds)
        return before[np.diff(before, prepend=-1) > 0]


def _tokens_before(places: Ints, bounds: Ints) -> Ints:
    """How many tokens come before each of these places between tokens."""
    return np.searchsorted(bounds, places, side="right") // 2


@dataclass(frozen=True, eq=False)
class Tokeniser:
    """A way to split text.

    Attributes:
        prepare: What is done to each text first.
        kind_of: The kind of one character. A token is a run of characters that are not SPACE...
        cuts: ...cut at these places as well.
    """

    prepare: Callable[[str], str]
    kind_of: Callable[[str], int]
    cuts: Callable[[Scan], list[Ints]]

    def __call__(self, texts: Iterable[str], lowercase: bool = False) -> Tokens:
        scan = self._scan(map(self.prepare, map(str.lower, texts) if lowercase else texts))
        bounds = self._bounds(scan)
        ids, dictionary = number_tokens(scan.data, bounds)
        sequences = Sequences(ids, _tokens_before(scan.edges, bounds), len(dictionary))
        return Tokens(scan, bounds, sequences, dictionary)

    def _bounds(self, scan: Scan) -> Ints:
        inside = scan.kinds > SPACE
        changes = np.zeros_like(inside)
        np.not_equal(inside[1:], inside[:-1], out=changes[1:])
        bounds = np.flatnonzero(changes)
        cuts = np.concatenate([bounds[:0], *self.cuts(scan)])
        cuts = np.sort(cuts[inside[cuts] & inside[cuts - 1]])
        if len(cuts):
            cuts = cuts[np.diff(cuts, prepend=0) > 0]
            bounds = np.concatenate([bounds, cuts, cuts])
            bounds.sort(kind="stable")  # Merges the three sorted runs in one pass.
        return bounds

    def _scan(self, texts: Iterable[str]) -> Scan:
        encoded = list(map(str.encode, texts, repeat("utf-8"), repeat("surrogatepass")))
        joined = bytearray(b"\n").join([b"", *encoded, b""])
        data = np.frombuffer(joined, dtype=np.uint8)
        kinds = np.frombuffer(joined.translate(self._ascii_kinds), dtype=np.uint8)
        wide = np.flatnonzero(data >= 0x80)
        if len(wide):
            kinds[wide] = self._wide_kinds(data[wide])
        edges = offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1)
        kinds[edges] = EDGE
        return Scan(data, kinds, edges)

    def _wide_kinds(self, data: Ints) -> Ints:
        """The kind for each byte of characters beyond ASCII, looking each one up only once."""
        codes = code_points(data.tobytes().decode("utf-8", "surrogatepass"))
        known = self._known_kinds
        for code in set(codes[known.take(codes) == 0].tolist()):
            known[code] = self.kind_of(chr(code))
        return np.repeat(known.take(codes), _WIDTH_BY_FIRST_BYTE.take(data[data >= 0xC0]))

    @cached_property
    def _ascii_kinds(self) -> bytes:
        return bytes(self.kind_of(chr(code)) for code in range(0x80)).ljust(0x100, b"\0")

    @cached_property
    def _known_kinds(self) -> Ints:
        return np.zeros(_CODE_POINTS, dtype=np.uint8)
