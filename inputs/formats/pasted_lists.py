"""Lists as they are pasted from a program, each a column: `y_true = [0, 1, 1]`."""

import re
from dataclasses import replace

from core.findings import Finding, InputError
from core.labels.encoding import label_name
from core.wording import distinct_names, quoted
from inputs.cells import parse_list
from inputs.decoding import strip_code_fence
from inputs.formats.format import Content, Format
from inputs.formats.lines import with_line_feeds
from inputs.formats.sideways import columns_table
from inputs.predictions.headers import ROLE_WORDS, words
from inputs.predictions.label_lists import parse_labels
from inputs.table import Table

# `name = [`, `name: np.array([` or R's `name <- c(`, perhaps after a prompt.
_START = re.compile(
    r"^[ \t]*(?:>>> )?(?P<name>[^\W\d][\w. -]{0,60}?) *(?P<sign>=|:|<-) *"
    r"(?:[\w.]+\((?=\[)|c(?=\())?(?=[\[(])",
    re.MULTILINE,
)
_LINES_SEARCHED = 200
_FEWEST_BARE = 3
_REMARK = re.compile(r"^[ \t]*(#|import |from \S+ import ).*|(?<=[\])]) +#.*", re.MULTILINE)


def _recognises(content: Content) -> bool:
    """A text that begins 'Re: [ticket]', or lines such as 'Answer: (B)', are no lists."""
    starts = [start for line in content.head[:_LINES_SEARCHED] if (start := _START.match(line))]
    names = [start["name"] for start in starts]
    if not starts or len(set(names)) < len(names):
        return bool(_two_bare_lists(content))
    said = [name for name in names if words(name) & ROLE_WORDS and len(words(name)) <= 3]
    assigned = starts[0].string == content.head[0] and starts[0]["sign"] != ":"
    return assigned or len(said) > 1 or (bool(said) and len(content.head) == 1)


def _two_bare_lists(content: Content) -> list[list[str]]:
    """Two lists of labels, as two `print`s leave them. Rows of probabilities are not these."""
    lines = [line for line in content.head[:4] if line.strip()]
    lists = [parse_labels(line) or [] for line in lines] if len(lines) == 2 else [[]]
    recurring = all(len(set(labels)) * 2 <= len(labels) > _FEWEST_BARE for labels in lists)
    whole = not any("." in label for labels in lists for label in labels)
    return lists if recurring and whole and len(content.head) < 4 else []


def _read(content: Content) -> list[Table]:
    if lists := _two_bare_lists(content):
        return [columns_table(content, {"column 1": lists[0], "column 2": lists[1]}, named=False)]
    text = _REMARK.sub("", with_line_feeds(strip_code_fence(content.decoded.text)))
    starts = list(_START.finditer(text))
    if not starts:
        raise InputError(f"{content.name} has no list such as y_true = [0, 1, 1].")
    ends = [start.start() for start in starts[1:]] + [len(text)]
    names = distinct_names(start["name"] for start in starts)
    columns = {
        name: _entries(content.name, name, text[start.end() : end])
        for name, start, end in zip(names, starts, ends, strict=True)
    }
    table = columns_table(content, columns)
    if title := text[: starts[0].start()].strip():
        message = f"{content.name}: {quoted(title)}, above the lists, was read as a title."
        notice = Finding("title_rows", "notice", message, content.name)
        table = replace(table, findings=(*table.findings, notice))
    return [table]


def _entries(file: str, name: str, text: str) -> list[str]:
    end = text.rfind("]" if text.startswith("[") else ")")
    entries = parse_list(f"[{text[1:end]}]")
    if not entries or re.search(r"\n\s*\S", text[end:]):
        raise InputError(
            f"{file}: the list {quoted(name)} cannot be read. Give nothing but whole lists, such "
            "as y_true = [0, 1, 1], with quotes round any text."
        )
    return [label_name(entry) for entry in entries]


PASTED_LISTS = Format("pasted lists", _recognises, _read, "predictions")
