"""Bigram counts or probabilities, as a matrix or as rows, and the unigram counts beside them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from core.arrays import Floats
from core.findings import Finding, InputError
from core.wording import quoted
from inputs.language_models.columns import Columns, Options
from inputs.language_models.reshaping import (
    TOTAL,
    turned,
    with_plain_numbers,
    with_plain_words,
    without_total_row,
)
from inputs.names import has_word, name_key
from inputs.numbers import is_number
from inputs.table import Table

_Key = TypeVar("_Key")

_PREVIOUS = {"previous", "prev", "context", "history", "first", "given", "from", "left"}
_PREVIOUS |= {"w1", "word1", "token1"}
_WORD = {"word", "next", "second", "token", "to", "right", "w2", "bigram", "ngram", "unigram"}
_PROBABILITY = {"probability", "prob", "p"}
_COUNT = {"count", "counts", "freq", "frequency", "n", "c", "value"} | _PROBABILITY
_UNIGRAM = {"unigram", "unigrams", "unigramcount", "unigramcounts"}
_MARGIN = TOTAL | {"count", "counts", "freq", "frequency", "n", "cw", "countw", "rowtotal"}
_HEADER_WORDS = {"previous", "prev", "bigram", "freq", "frequency", "w1", "w2"}


@dataclass(frozen=True)
class BigramTable:
    """The cells by (previous word, word), and the unigram counts if the same file has them."""

    bigrams: dict[tuple[str, str], float]
    unigrams: dict[str, float] | None
    findings: tuple[Finding, ...]

    @property
    def holds_probabilities(self) -> bool:
        """Whether no cell is above 1, and some lie between 0 and 1."""
        values = self.bigrams.values()
        return max(values, default=0) <= 1 and any(0 < value < 1 for value in values)


def read_bigrams(name: str, data: bytes, options: Options) -> BigramTable:
    """Read a matrix, `previous, word, count` rows, or `previous word, count` rows."""
    table = _table(name, data, options, options.header)
    if _is_one_wide_row(table) and any(len(title.split()) == 2 for title in table.names):
        table = turned(table)
    guess = _row_roles(table)
    if guess is None and not table.has_header and options.header is None:
        table = _table(name, data, options, True)
    columns = Columns.settled(table, guess or _matrix_roles(table), options)
    if columns.named("next") and not columns.named("count"):
        return _from_matrix(columns)
    return _from_rows(columns) if columns.named("previous") else _from_ngrams(columns)


def read_unigrams(
    name: str, data: bytes, options: Options
) -> tuple[dict[str, float], tuple[Finding, ...]]:
    """Read `word, count` rows, or one row of counts under a row of words."""
    table = _table(name, data, options, options.header)
    if len(table) == 1 and len(table.names) > 2 and not table.is_numeric(table.names[0]):
        table = replace(table, names=table.names[1:], columns=table.columns[1:])
    if _is_one_wide_row(table):
        table = turned(table)
    word = next((c for c in table.names if not table.is_numeric(c)), table.names[0])
    counts = [column for column in table.names if column != word and table.is_numeric(column)]
    guess = dict.fromkeys([c for c in counts if has_word(c, _COUNT)] or counts, "unigram")
    columns = Columns.settled(table, guess | {word: "word"}, options)
    words = _words(table, columns.required("word"))
    return _by_key(table, words, _values(table, columns.required("unigram"))), table.findings


def _table(name: str, data: bytes, options: Options, header: bool | None) -> Table:
    def read(header: bool | None, separator: str | None = None) -> Table:
        return options.table(
            name, data, header=header, header_words=_HEADER_WORDS, separator=separator
        )

    table, separator = read(header), None
    if len(table.names) == 1:
        table, separator = read(header, " "), " "
    # Words such as 'the word' or 'true story' on the first row can pass for column names.
    short = len(table.names) <= 3 and not table.names[0].startswith("column ")
    if header is None and short and is_number(table.names[-1]):
        table = read(False, separator)
    return without_total_row(with_plain_numbers(with_plain_words(table)))


def _is_one_wide_row(table: Table) -> bool:
    return len(table) == 1 and table.has_header and all(map(table.is_numeric, table.names))


def _row_roles(table: Table) -> dict[str, str] | None:
    """The roles if the table has a row a bigram, and None if it is a matrix."""
    numeric = [name for name in table.names if table.is_numeric(name)]
    words = [name for name in table.names if name not in numeric]
    counts = [name for name in numeric if has_word(name, _COUNT)]
    totals = [name for name in counts if has_word(name, _UNIGRAM | _PREVIOUS | TOTAL)]
    totals = totals if len(totals) < len(counts) else [n for n in totals if has_word(n, _UNIGRAM)]
    counts = [name for name in counts if name not in totals]
    previous = [n for n in table.names if has_word(n, _PREVIOUS) or name_key(n) in _PREVIOUS]
    named = previous and counts and table.names[0] != "column 1"
    if len(words) < 2 and len(table.names) == 3 and (named or not table.has_header):
        numeric = counts[-1:] or [table.names[-1]]
        words = [name for name in table.names if name not in numeric]
    counts = [name for name in counts if not has_word(name, _PROBABILITY)] or counts or numeric
    roles = dict.fromkeys(counts, "count")
    if len(words) >= 2 and (counts or len(words) == 2):
        unnamed = min(words, key=lambda name: has_word(name, {"next", "second"}))
        first = next((name for name in previous if name in words), unnamed)
        rest = [name for name in words if name != first]
        second = next((name for name in rest if has_word(name, _WORD)), rest[0])
        own = [name for name in totals if not has_word(name, {"next", "second", "2"})][:1]
        return roles | dict.fromkeys(own, "unigram") | {first: "previous", second: "word"}
    if len(words) == len(counts) == 1 and any(" " in c.strip() for c in table.texts(words[0])):
        return roles | {words[0]: "word"}
    return None


def _matrix_roles(table: Table) -> dict[str, str]:
    texts = [
        name for name in table.names if not table.is_numeric(name) and table.filled(name).all()
    ]
    side = texts[0] if len(texts) == 1 else table.names[0]
    rest = [name for name in table.names if name != side]
    rows = {word.strip() for word in table.texts(side)}
    roles = dict.fromkeys(rest, "next") | {side: "previous"}
    for name in rest:
        margin = name_key(name) in _MARGIN and name in (rest[0], rest[-1]) and name not in rows
        if name_key(name) in _UNIGRAM or (margin and _covers_its_rows(table, rest, name)):
            roles[name] = "unigram"
    return roles


def _covers_its_rows(table: Table, names: Sequence[str], margin: str) -> bool:
    """Whether a column can be the rows' totals, as opposed to the word 'total'."""
    cells = [_values(table, name, empty_is_zero=True) for name in names if name != margin]
    totals = np.array(_values(table, margin, empty_is_zero=True))
    return bool(cells) and bool(np.all(np.sum(cells, axis=0) <= totals + 1e-9))


def _from_matrix(columns: Columns) -> BigramTable:
    table, unigrams = _without_unigram_row(columns)
    rows = _words(table, columns.required("previous"))
    bigrams: dict[tuple[str, str], float] = {}
    for word in columns.named("next"):
        if len(word.split()) > 1:
            raise InputError(
                f"{table.name}: the column {quoted(word)} is not headed by one word of its own. "
                "Head each column of the matrix with a different word."
            )
        cells = _by_key(table, rows, _values(table, word, empty_is_zero=True))
        # A 0 adds nothing, except that one a row and one a column keep their words known.
        bigrams |= {
            (previous, word): value
            for previous, value in cells.items()
            if value or previous == rows[0] or not bigrams
        }
    if totals := columns.optional("unigram"):
        unigrams |= _by_key(table, rows, _values(table, totals))
    return BigramTable(bigrams, unigrams or None, table.findings)


def _without_unigram_row(columns: Columns) -> tuple[Table, dict[str, float]]:
    """The matrix less a first or last row of unigram counts, and those counts."""
    table, words = columns.table, columns.named("next")
    labels = [label.strip() for label in table.texts(columns.required("previous"))]
    for row in (len(table) - 1, 0) if len(table) > 1 else ():
        key = name_key(labels[row])
        if key not in _UNIGRAM and (key not in _MARGIN or labels[row] in words):
            continue
        cells = np.array([_values(table, word, empty_is_zero=True) for word in words])
        if key in _UNIGRAM or np.all(2 * cells[:, row] >= cells.sum(axis=1)):
            unigrams = dict(zip(words, cells[:, row].tolist(), strict=True))
            return table.where(np.arange(len(table)) != row), unigrams
    return table, {}


def _from_rows(columns: Columns) -> BigramTable:
    table = columns.table
    previous, words = (_words(table, columns.required(role)) for role in ("previous", "word"))
    values = _values(table, columns.required("count"))
    bigrams = _by_key(table, zip(previous, words, strict=True), values)
    column = columns.optional("unigram")
    if column is None:
        return BigramTable(bigrams, None, table.findings)
    unigrams: dict[str, float] = {}
    for row, (word, count) in enumerate(zip(previous, _values(table, column), strict=True)):
        if unigrams.setdefault(word, count) != count:
            raise InputError(
                f"{table.place(row, column)}: {quoted(word)} had another unigram count before. "
                "Give the previous word's count here, or give this column the role 'ignore'."
            )
    return BigramTable(bigrams, unigrams, table.findings)


def _from_ngrams(columns: Columns) -> BigramTable:
    """A count file as SRILM writes it: rows of one word are the unigram counts."""
    table, column = columns.table, columns.required("word")
    ngrams = [tuple(cell.split()) for cell in table.texts(column)]
    for row, ngram in enumerate(ngrams):
        if len(ngram) not in (1, 2):
            raise InputError(f"{table.place(row, column)}: give one word or two.")
    cells = _by_key(table, ngrams, _values(table, columns.required("count")))
    bigrams = {(ngram[0], ngram[1]): value for ngram, value in cells.items() if len(ngram) == 2}
    unigrams = {ngram[0]: value for ngram, value in cells.items() if len(ngram) == 1}
    return BigramTable(bigrams, unigrams or None, table.findings)


def _words(table: Table, column: str) -> list[str]:
    words = [cell.strip() for cell in table.texts(column)]
    for row, word in enumerate(words):
        if len(word.split()) != 1:
            problem = f"{quoted(word)} is not one word" if word else "the word is missing"
            raise InputError(f"{table.place(row, column)}: {problem}. Give one word a cell.")
    return words


def _values(table: Table, column: str, empty_is_zero: bool = False) -> Sequence[float]:
    values: Floats = table.numbers(column)
    if empty_is_zero:
        values = np.where(table.filled(column), values, 0.0)
    for row in np.flatnonzero(~((values >= 0) & (values < 1e18)))[:1]:
        found = "the number is missing" if np.isnan(values[row]) else f"it is {values[row]:g}"
        raise InputError(
            f"{table.place(int(row), column)}: {found}. A count or probability cannot be "
            "negative, infinite or missing; give 0 or more."
        )
    return list(values.tolist())


def _by_key(table: Table, keys: Iterable[_Key], values: Sequence[float]) -> dict[_Key, float]:
    found: dict[_Key, float] = {}
    for row, (key, value) in enumerate(zip(keys, values, strict=True)):
        if key in found:
            shown = quoted(" ".join(key) if isinstance(key, tuple) else str(key))
            raise InputError(f"{table.place(row)}: {shown} is listed twice. Merge the two rows.")
        found[key] = value
    return found
