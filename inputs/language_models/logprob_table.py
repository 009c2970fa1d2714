"""Log-probabilities in a table: a row a token, or a row a text with its numbers in one cell."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core.arrays import Ints
from core.findings import Finding, InputError
from core.wording import listed, quoted
from inputs.arrow import float_values
from inputs.language_models.columns import Columns, Options
from inputs.language_models.masks import holds_mask, masked_in_table
from inputs.language_models.token_values import TokenValues, line_place, number_lists
from inputs.limits import ROWS, Limit
from inputs.names import has_word, name_key, name_words
from inputs.table import Table

HEADER_WORDS = ("logprob", "logprobs", "logp", "nll", "surprisal", "position", "sequence")
KINDS = ("logprob", "loss", "probability")

_LOG = re.compile(r"(log|ln)(2|10|e)?(p$|ps$|prob|lik)|^(lp|ll)$")
_LOSS = {"nll", "nlls", "loss", "losses", "surprisal", "surprisals", "surprise", "neg", "negative"}
_TEXTS = {"sequence", "seq", "sentence", "sent", "line", "doc", "document", "text", "example"}
_TOKENS = {"token", "tokens", "word", "piece", "subword", "target"}
_DERIVED = {"cumulative", "cum", "running", "total", "sum", "mean", "avg", "average"}
_LENGTH = re.compile(r"(n|num|numberof)tok(en)?s|tokens?count")
_BASE = re.compile(r"log(2|10)|(bits|nats)$")
_MODELS = Limit(200, "models", "Check that this column holds the names of models.")
_LIST = re.compile(r"\s*\[|\s*-\S+[\s;,|]+-\d")


def table_logprobs(table: Table, options: Options) -> list[TokenValues]:
    """One model for each column of numbers, and for each name in a column of models."""
    columns = Columns.settled(table, _guess(table), options)
    models = columns.named(*KINDS)
    if not models:
        raise InputError(
            f"{table.name} has no column of log-probabilities among "
            f"{listed(map(quoted, table.names))}. Name one 'logprob', or give one that role."
        )
    return [
        replace(
            _read(part, model),
            column=" ".join(filter(None, [name, model * (len(models) > 1)])),
            kind=columns.roles[model],
            base=_base(model),
        )
        for name, part in _by_model(columns).items()
        for model in models
    ]


def _by_model(columns: Columns) -> dict[str, Columns]:
    table, column = columns.table, columns.optional("model")
    if column is None:
        return {"": columns}
    names, codes = table.column(column).unique(), _codes(table, column)
    _MODELS.check(f"{table.name}, column {quoted(column)},", len(names))
    return {
        name: replace(columns, table=table.where(codes == code))
        for code, name in enumerate(names.to_pylist())
    }


def _base(column: str) -> str | None:
    found = _BASE.search(name_key(column))
    return found and (found[1] or {"bits": "2", "nats": "e"}[found[2]])


def _read(columns: Columns, model: str) -> TokenValues:
    if _holds_lists(columns.table, model):
        read = _by_text(columns, model)
    elif columns.named("length") and not columns.named("word"):
        read = _by_total(columns, model)
    else:
        read = _by_token(columns, model)
    return replace(read, findings=columns.table.findings + read.findings)


def _guess(table: Table) -> dict[str, str]:
    roles = {name: _role(table, name) for name in table.names}
    derived = [name for name in roles if roles[name] in KINDS and has_word(name, _DERIVED)]
    if len(derived) < sum(role in KINDS for role in roles.values()):
        roles |= dict.fromkeys(derived, "ignore")
    best = next((kind for kind in KINDS if kind in roles.values()), None)
    roles = {n: "ignore" if role in KINDS and role != best else role for n, role in roles.items()}
    spare = [name for name, role in roles.items() if role == "ignore"]
    if best is None:
        roles |= {name: "logprob" for name in spare if _is_negative(table, name)}
    words = [name for name in spare if roles[name] == "ignore" and not table.is_numeric(name)]
    if not table.has_header and len(words) == 1:
        roles[words[0]] = "word"
    if not table.has_header and roles[table.names[0]] == "ignore":
        roles[table.names[0]] = "sequence"
    ids = [name for name, role in roles.items() if role == "sequence"]
    named = [name for name in ids if has_word(name, _TEXTS)] or ids
    return roles | {name: "ignore" for name in ids if name != named[0]}


def _role(table: Table, name: str) -> str:
    numbered = table.is_numeric(name) or has_word(name, {"id", "idx", "index", "number", "no"})
    if has_word(name, {"top"}):
        return "ignore"
    if holds_mask(table, name):
        return "mask"
    if _LENGTH.fullmatch(name_key(name)):
        return "length"
    if name_key(name) in ("model", "modelname", "system") and not table.is_numeric(name):
        return "model"
    if has_word(name, _LOSS):
        return "loss"
    if _LOG.search(name_key(name)):
        return "logprob"
    if has_word(name, {"p", "prob", "probs", "probability", "probabilities"}):
        return "probability"
    if has_word(name, {"position", "pos"}) and numbered:
        return "position"
    if has_word(name, _TOKENS):
        return "word" if not numbered or len(name_words(name)) == 1 else "ignore"
    if has_word(name, _TEXTS):
        return "sequence" if numbered or has_word(name, {"sequence", "seq", "doc"}) else "text"
    return "sequence" if name_key(name) == "id" and _repeats(table, name) else "ignore"


def _repeats(table: Table, name: str) -> bool:
    return len(table.column(name).unique()) < len(table)


def _is_negative(table: Table, name: str) -> bool:
    if _holds_lists(table, name):
        return True
    return table.is_numeric(name) and bool((table.numbers(name) < 0).any())


def _holds_lists(table: Table, name: str) -> bool:
    return any(_LIST.match(cell) for cell in table.column(name).slice(0, 20).to_pylist())


def _by_text(columns: Columns, model: str) -> TokenValues:
    table, text = columns.table, columns.optional("text")

    def place(row: int) -> str:
        return table.place(row, model)

    values, offsets = number_lists(table.column(model), place)
    texts = table.texts(text) if text else None
    masked = masked_in_table(table, columns.named("mask"), np.diff(offsets))
    return TokenValues(
        table.name, values, offsets, line_place(offsets, place), texts=texts, masked=masked
    )


def _by_total(columns: Columns, model: str) -> TokenValues:
    """One number a text beside its number of tokens, which is all that perplexity needs."""
    table, length, text = columns.table, columns.required("length"), columns.optional("text")
    counts = table.numbers(length)
    for row in np.flatnonzero(~((counts >= 1) & (counts == np.floor(counts))))[:1]:
        raise InputError(f"{table.place(int(row), length)}: give a whole number of 1 or more.")
    ROWS.check(f"{table.name}, with a row a token,", int(min(counts.sum(), 1e18)))
    if columns.roles[model] == "probability":
        raise InputError(f"{table.name}: give each text's log-probability, not its probability.")
    is_mean = has_word(model, {"mean", "avg", "average", "loss"})
    is_mean &= not has_word(model, {"total", "sum"})
    rows = np.repeat(np.arange(len(table)), counts.astype(int))
    message = (
        f"{table.name} has one number a text. {quoted(model)} was read as the "
        f"{'mean' if is_mean else 'sum'} over its tokens, which all show the same surprise. If it "
        f"is not, put '{'total' if is_mean else 'mean'}' in the column's name."
    )
    return TokenValues(
        table.name,
        (table.numbers(model) / (1 if is_mean else counts))[rows],
        np.concatenate([[0], np.cumsum(counts.astype(int))]),
        lambda value: table.place(int(rows[value]), model),
        texts=table.texts(text) if text else None,
        findings=(Finding("text_totals", "notice", message, table.name),),
    )


def _by_token(columns: Columns, model: str) -> TokenValues:
    table, word, text = columns.table, columns.optional("word"), columns.optional("text")
    groups = _groups(columns)
    position = columns.optional("position")
    rows = np.lexsort([table.numbers(position), groups] if position else [groups])
    offsets = np.concatenate([[0], np.cumsum(np.bincount(groups))])
    masked = masked_in_table(table, columns.named("mask"), np.ones(len(table), int))

    def cells(column: str | None, chosen: Ints) -> list[str] | None:
        every = table.column(column).to_pylist() if column else None
        return None if every is None else [every[row] for row in chosen]

    return TokenValues(
        table.name,
        table.numbers(model)[rows],
        offsets,
        lambda value: table.place(int(rows[value]), model),
        cells(word, rows),
        cells(text, rows[offsets[:-1]]),
        masked=None if masked is None else masked[rows],
    )


def _groups(columns: Columns) -> Ints:
    """Each row's text: by its id, by its position starting again, or by its text changing."""
    table = columns.table
    if sequence := columns.optional("sequence"):
        return _codes(table, sequence)
    if position := columns.optional("position"):
        starts = np.diff(table.numbers(position)) <= 0
    elif text := columns.optional("text"):
        starts = np.diff(_codes(table, text)) != 0
    else:
        starts = np.zeros(len(table) - 1, bool)
    return np.concatenate([[0], np.cumsum(starts)])


def _codes(table: Table, column: str) -> Ints:
    return float_values(pc.dictionary_encode(table.column(column)).indices).astype(np.int64)
