"""Which page some files belong on, from their names and their first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.findings import InputError
from engine.request import Request
from inputs.decoding import decode, sniff, unpack
from inputs.formats.arpa import ARPA
from inputs.formats.fairseq import is_fairseq
from inputs.formats.format import Content
from inputs.formats.registry import tool_format
from inputs.legacy import read_table
from inputs.logs.schema import is_log
from inputs.names import name_words
from inputs.source import Source
from inputs.table import Table
from tasks.registry import PAGES

_HEAD_BYTES = 400_000
_ROWS = 200
_PREDICTIONS = {"pred", "predicted", "prediction"}
_TRUTHS = {
    "expected", "gold", "highlights", "label", "labels", "ref", "reference", "references", "refs",
    "target", "true", "truth",
}  # fmt: skip
_SUMMARY_WORDS = re.compile(r"summ|rouge|article|abstract|highlight|headline|<n>|<q>|<t>", re.I)
_LOG_PROBABILITIES = re.compile(r"(\s*(-\d*\.?\d+(e[-+]?\d+)?|-inf|-?0(\.0*)?)(?!\S))+\s*", re.I)
_SURE, _LIKELY, _FAINT = 3, 2, 1


@dataclass(frozen=True)
class _Clue:
    """The task that one file points to, how strongly, and its columns of running text."""

    task: str
    weight: int
    texts: tuple[Sequence[str], ...] = ()
    headings: str = ""


def route(files: Sequence[Source]) -> list[Request]:
    """A request for the page that the files most likely belong on, and one for any training logs.

    Logs part from the files dropped with them, which would otherwise be misread as losses.
    """
    clues = [(file, _clue(file)) for file in files]
    logs = [file for file, clue in clues if clue.task == "curves"]
    others = [(file, clue) for file, clue in clues if clue.task != "curves"]
    requests = [placed("curves", logs)] if logs else []
    if others:
        rest, own = zip(*others, strict=True)
        task = max(own, key=lambda clue: clue.weight).task
        requests.insert(0, placed(_text_job(rest, own) if task == "bleu" else task, rest))
    return requests


def placed(task: str, files: Sequence[Source]) -> Request:
    """The files on a given page, each in the slot that its task guesses."""
    bare = [Source("", file.name, file.data) for file in files]
    return Request(PAGES[task].task, tuple(PAGES[task].task.place(bare)))


def _clue(file: Source) -> _Clue:
    data = unpack(file.name, file.data)
    form = sniff(file.name, data)
    if tool_format(Content(file.name, file.data), "logs"):
        return _Clue("curves", _SURE)
    if form in ("excel", "parquet"):
        return _table_clue(read_table(file.name, data))
    text = _head(file.name, data)
    lines = text.splitlines()[:_ROWS]
    if ARPA.recognises(Content(file.name, data)) or (
        form == "json" and re.search(r'logprobs?"\s*:', text)
    ):
        return _Clue("perplexity", _SURE)
    if is_fairseq(lines):
        return _Clue("bleu", _SURE)
    if "." in text and all(_LOG_PROBABILITIES.fullmatch(line) for line in lines if line.strip()):
        return _Clue("perplexity", _SURE)
    if form == "json" or re.search(r"\.(csv|tsv|log)(\.gz)?$", file.name, re.I) or _tabular(lines):
        try:
            return _table_clue(read_table(file.name, data if form == "json" else text.encode()))
        except InputError:
            pass  # It is judged as lines of text, and its page says what is wrong with it.
    return _Clue("bleu", _FAINT, (lines,)) if _running(lines) else _Clue("classify", _LIKELY)


def _head(name: str, data: bytes) -> str:
    """The file's first whole lines."""
    end = data.rfind(b"\n", 0, _HEAD_BYTES) + 1
    whole = len(data) <= _HEAD_BYTES or not end or b"\0" in data[:_HEAD_BYTES]
    return decode(name, data if whole else data[:end]).text[:_HEAD_BYTES]


def _tabular(lines: Sequence[str]) -> bool:
    filled = [line for line in lines if line.strip()]
    counts = ({line.count(separator) for line in filled} for separator in "\t,;")
    return len(filled) > 1 and any(len(found) == 1 and 0 not in found for found in counts)


def _running(cells: Sequence[str]) -> bool:
    """Sentences, rather than labels or numbers: long, or of several words and seldom repeated."""
    filled = [cell for cell in cells if cell.strip()]
    wordy = [c for c in filled if (" " in c.strip() or not c.isascii()) and len(c) > 9]
    lettered = sum(any(map(str.isalpha, cell)) and cell[0] != "[" for cell in wordy)
    return lettered * 2 > len(filled) and len(set(filled)) * 2 > len(filled)


def _table_clue(table: Table) -> _Clue:
    named = {name: set(name_words(name)) if table.has_header else set() for name in table.names}
    words: set[str] = set().union(*named.values())
    texts = {name: cells for name, cells in table.preview(_ROWS).items() if _running(cells)}
    if is_log(table):
        return _Clue("curves", _SURE)
    if words & {"logprob", "logprobs", "logp", "surprisal", "count"} and not words & _TRUTHS:
        return _Clue("perplexity", _SURE)
    if "<s>" in table.preview(_ROWS)[table.names[0]] or "gram" in table.name.lower():
        return _Clue("perplexity", _LIKELY)
    truths = {name for name in named if named[name] & _TRUTHS}
    if truths & set(texts) or (len(texts) > 1 and not truths):
        return _Clue("bleu", _SURE, tuple(texts.values()), " ".join(table.names))
    scores_only = words & {"prob", "probability", "logit", "p"} and not words & _PREDICTIONS
    if words & {"sequence", "seq"} or (truths and scores_only):
        return _Clue("loss", _SURE)
    # A table with no truth in it may only describe the segments of a text evaluation.
    return _Clue("classify", _SURE if truths else 0, tuple(texts.values()))


def _text_job(files: Sequence[Source], clues: Sequence[_Clue]) -> str:
    if any("train" in name_words(file.stem) for file in files):
        return "perplexity"
    texts = [cells for clue in clues for cells in clue.texts]
    names = " ".join([*(file.name for file in files), *(clue.headings for clue in clues)])
    marks = (cells[0] for cells in texts if cells and "<" in cells[0])
    if _SUMMARY_WORDS.search(names) or any(re.search("<[nqt]>", text) for text in marks):
        return "rouge"
    return "rouge" if _free_in_length(texts) else "bleu"


def _free_in_length(texts: Sequence[Sequence[str]]) -> bool:
    """A translation's length follows its reference's closely. A summary's does not."""
    rows = min(map(len, texts), default=0)
    lengths = np.array([[len(cell) for cell in cells[:rows]] for cells in texts])
    if len(texts) < 2 or rows < 10 or not lengths.std(axis=1).all():
        return False
    return float(np.median(np.corrcoef(lengths)[np.triu_indices(len(texts), 1)])) < 0.6
