"""Lists as they are pasted from a program, each a column: `y_true = [0, 1, 1]`."""

import re

from core.findings import InputError
from core.labels.encoding import label_name
from core.wording import counted, distinct_names, quoted
from inputs import limits
from inputs.cells import parse_list
from inputs.decoding import strip_code_fence
from inputs.formats.format import Content, Format
from inputs.table import Table, fixed_table

# `name = [`, `name: np.array([` or R's `name <- c(`, perhaps after a prompt.
_START = re.compile(
    r"^[ \t]*(?:>>> )?(?P<name>[^\W\d][\w. -]{0,60}?) *(?:=|:|<-) *"
    r"(?:[\w.]+\((?=\[)|c(?=\())?(?=[\[(])",
    re.MULTILINE,
)
_REMARK = re.compile(r"^[ \t]*(#|import |from \S+ import ).*|(?<=[\])]) +#.*", re.MULTILINE)


def _recognises(content: Content) -> bool:
    first = next((line for line in content.head[:20] if _REMARK.sub("", line).strip("` \t")), "")
    first = content.head[1] if first.startswith("```") and len(content.head) > 1 else first
    return bool(_START.match(first))


def _read(content: Content) -> list[Table]:
    text = _REMARK.sub("", strip_code_fence(content.decoded.text))
    starts = list(_START.finditer(text))
    limits.COLUMNS.check(content.name, len(starts))
    ends = [start.start() for start in starts[1:]] + [len(text)]
    names = distinct_names(start["name"] for start in starts)
    columns = {
        name: _entries(content.name, name, text[start.end() : end])
        for name, start, end in zip(names, starts, ends, strict=True)
    }
    rows = len(columns[names[0]])
    for name, entries in columns.items():
        if len(entries) != rows:
            raise InputError(
                f"{content.name}: the list {quoted(names[0])} has {counted(rows, 'value')}, but "
                f"{quoted(name)} has {len(entries):,}. Give every list one value an item."
            )
    table = fixed_table(content.name, columns, range(1, rows + 1), {}, content.decoded.findings)
    return [Table(table.name, names, table.columns, table.lines, True, table.findings, "item")]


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
