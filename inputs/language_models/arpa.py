"""Back-off language models in the ARPA format."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats, Ints
from core.findings import Finding, InputError
from core.language_model.backoff import BackoffModel, Section, backoff_model
from core.language_model.sentences import SPECIAL, UNKNOWN
from core.wording import counted, quoted
from inputs import limits
from inputs.arrow import float_values, text_array
from inputs.decoding import decode, strip_code_fence
from inputs.formats.lines import with_line_feeds
from inputs.language_models.fields import Fields, split_fields
from inputs.numbers import parse_numbers

ORDERS = limits.Limit(20, "orders in an ARPA file", "Prune the longest n-grams.")
DATA_HEADING = re.compile(r"^[ \t]*\\data\\[ \t\r]*$", re.MULTILINE)

_HEADING = re.compile(r"\n[ \t]*\\(?:(\d{1,3})-grams:|end\\)[ \t]*(?=\n|\Z)", re.ASCII)
_DECLARATION = re.compile(r"ngram\s+(\d{1,3})\s*=\s*(\d{1,15})", re.ASCII)
_KENLM_BINARY = b"mmap lm "


@dataclass(frozen=True, eq=False)
class _Block:
    """The lines under one `\\n-grams:` heading."""

    name: str
    order: int
    first_line: int
    fields: Fields

    def place(self, line: int) -> str:
        return f"{self.name}, line {self.first_line + line:,}"

    def entries(self) -> tuple[Ints, Ints]:
        """Where each n-gram's fields begin, and how many it has."""
        widths = np.diff(self.fields.offsets)
        for line in np.flatnonzero(~np.isin(widths, [0, self.order + 1, self.order + 2]))[:1]:
            raise InputError(
                f"{self.place(int(line))}: a {self.order}-gram needs a log10 probability, "
                f"{counted(self.order, 'word')} and at most a back-off. Mend that line."
            )
        return self.fields.offsets[:-1][widths > 0], widths[widths > 0]

    def numbers(self, places: Ints, most: float, what: str) -> Floats:
        cells, line_of = self.fields.at(places)
        values = parse_numbers(cells, lambda cell: self.place(line_of(cell)), ".")
        for cell in np.flatnonzero(~(values <= most))[:1]:
            raise InputError(
                f"{self.place(line_of(int(cell)))}: {values[cell]:g} cannot be {what}. "
                "Mend that line."
            )
        return values


def read_arpa(
    name: str, data: bytes, *, encoding: str | None = None
) -> tuple[BackoffModel, tuple[Finding, ...]]:
    """Read an ARPA file, with tabs or spaces between fields and any prose before `\\data\\`."""
    if data.startswith(_KENLM_BINARY):
        raise InputError(f"{name} is KenLM's binary format. Give the ARPA file it was built from.")
    decoded = decode(name, data, encoding=encoding)
    blocks = _blocks(name, with_line_feeds(strip_code_fence(decoded.text)))
    unigrams, _ = blocks[0].fields.at(blocks[0].entries()[0] + 1)
    words = tuple(dict.fromkeys([*SPECIAL, *unigrams.to_pylist()]))
    vocabulary = text_array(words)
    # KenLM takes either spelling for the unknown word.
    shouted = words.index("<UNK>") if "<UNK>" in words else UNKNOWN

    def numbers(cells: pa.Array) -> Floats:
        found = float_values(pc.index_in(cells, value_set=vocabulary))
        return np.where(found == shouted, UNKNOWN, found)

    sections = [_section(block, numbers) for block in blocks]
    words = tuple("<unk>" if word == "<UNK>" else word for word in words)
    try:
        return backoff_model(words, sections), decoded.findings
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _blocks(name: str, text: str) -> list[_Block]:
    start = DATA_HEADING.search(text)
    if not start:
        raise InputError(f"{name} has no line '\\data\\', so it is not an ARPA file.")
    blocks: list[_Block] = []
    heading = _HEADING.search(text, start.end())
    declared = _DECLARATION.findall(text, start.end(), heading.start() if heading else start.end())
    while heading and heading[1]:
        line = text.count("\n", 0, heading.end()) + 1
        if int(heading[1]) != len(blocks) + 1:
            raise InputError(f"{name}, line {line:,}: the {len(blocks) + 1}-grams must come next.")
        ORDERS.check(name, len(blocks) + 1)
        following = _HEADING.search(text, heading.end())
        body = text[heading.end() : following.start() if following else None]
        lines = pc.split_pattern(text_array([body]), "\n").flatten()
        blocks.append(_Block(name, len(blocks) + 1, line, split_fields(lines)))
        heading = following
    _check_complete(name, blocks, {int(order): int(count) for order, count in declared})
    return blocks


def _check_complete(name: str, blocks: list[_Block], declared: dict[int, int]) -> None:
    held = {block.order: len(block.entries()[0]) for block in blocks}
    for order in sorted(declared.keys() | held.keys()):
        if declared.get(order, 0) != held.get(order, 0):
            raise InputError(
                f"{name} declares {counted(declared.get(order, 0), f'{order}-gram')} but holds "
                f"{held.get(order, 0):,}. If it was cut short, copy it again; if it was edited, "
                f"correct 'ngram {order}=' at its top."
            )
    if not held.get(1):
        raise InputError(f"{name} lists no 1-grams. Check that it was saved in full.")


def _section(block: _Block, numbers: Callable[[pa.Array], Floats]) -> Section:
    starts, widths = block.entries()
    cells, line_of = block.fields.at((starts[:, None] + np.arange(1, block.order + 1)).ravel())
    words = numbers(cells)
    for cell in np.flatnonzero(np.isnan(words))[:1]:
        raise InputError(
            f"{block.place(line_of(int(cell)))}: the word {quoted(cells[cell].as_py())} is not "
            "among the 1-grams. Add it there, or mend that line."
        )
    backoffs, given = np.zeros(len(starts)), widths == block.order + 2
    backoffs[given] = block.numbers(starts[given] + block.order + 1, 1e6, "a back-off weight")
    return Section(
        words.astype(np.int32).reshape(-1, block.order),
        block.numbers(starts, 0.0, "a log10 probability, which is 0 or less"),
        backoffs,
    )
