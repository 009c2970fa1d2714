"""What a training script prints, by one rule: each number is named by the words before it.

    {'loss': 1.7, 'epoch': 2.0}
    step 600: train loss 1.7, val loss 1.9
    [12]    train-logloss:0.31    eval-logloss:0.42

A line with no step or epoch of its own has the latest, as under Keras's `Epoch 3/10`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from inputs import limits
from inputs.formats.format import Content, Format
from inputs.formats.lines import with_line_feeds
from inputs.logs.naming import SIDE_WORDS, parse_name
from inputs.names import word_set
from inputs.table import Table, fixed_table

# Digits that end a name, as in F1, top-5 and mAP50-95, are no number.
_NUMBER = re.compile(
    r"(?<![\w.@])(?<!\w-)"
    r"(-?(?:\d{1,3}(?:,\d{3})+(?![\d.])|\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|-?inf)\b)"
)
_DECIMAL = re.compile(r"\d\.\d")
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*[A-Za-z]|\x08")
_BEFORE_VALUE = re.compile(r"""(?:[\s:='"\[(#]|\bis\b|\btensor\(|\bnp\.float\d+\()*""")
_CLAUSE_END = re.compile(r"""[,;|\t{}\[\]():=%"*>]|(?<!\w)'| - |\s\s""")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[\[{"])')
_COUNTS = dict.fromkeys(("epoch", "ep"), "epoch") | dict.fromkeys(
    ("step", "global_step", "iter", "iteration", "it", "round", "num_updates"), "step"
)
# A number after these belongs to a remark: 'val_loss improved from 0.5 to 0.4'.
_REMARKS = word_set("from to by of at after than")
_NOT_A_COUNT = word_set("per best num max total from")
_LONGEST_NAME, _MOST_WORDS = 80, 3
_SAMPLE_LINES = 2000


def _is_console(content: Content) -> bool:
    """Lines that name the same numbers again and again, among them a count or a measure."""
    if not content.is_text or _JSON_START.match(content.decoded.text):
        return False
    lines = list(islice(filter(str.strip, content.head), _SAMPLE_LINES))
    shapes = Counter(
        (tuple(filter(None, names)), bool(_DECIMAL.search(lines[number - 1])))
        for number, names, _ in _named_numbers(lines)
    )
    counted = sum(n for (names, _), n in shapes.items() if {"step", "epoch"}.intersection(names))
    for (names, has_decimals), repeats in shapes.items():
        has_measure = has_decimals and any(parse_name(name).is_measure for name in names)
        fills_the_file = has_decimals and 2 * repeats >= len(lines)
        if has_measure + fills_the_file + (counted >= max(repeats, 2) > 1) >= 2 and repeats > 1:
            return True
    return False


def _read(content: Content) -> list[Table]:
    lines = with_line_feeds(content.decoded.text).split("\n")
    limits.ROWS.check(content.name, len(lines))
    columns: dict[str, list[str]] = defaultdict(list)
    counts: dict[str, str] = {}
    numbers: list[int] = []
    seen: set[str] = set()
    for number, names, values in _named_numbers(lines):
        row = dict(zip(reversed(names), reversed(values), strict=True))
        row.pop("", None)
        own: dict[str, str] = {key: row[key] for key in ("epoch", "step") if key in row}
        # Each GPU may print the same line, and LightGBM prints its best round again.
        if "step" in own and lines[number - 1] in seen:
            continue
        seen.add(lines[number - 1])
        counts |= own
        if len(row) == len(own) or not (own or _has_measure(names)):
            continue
        for name, value in reversed((counts | row).items()):
            cells = columns[name]
            cells += [""] * (len(numbers) - len(cells))
            cells.append(value)
        numbers.append(number)
        limits.COLUMNS.check(content.name, len(columns))
    limits.check_shape(content.name, len(numbers), len(columns))
    for name, cells in columns.items():
        cells += [""] * (len(numbers) - len(cells))
        if name in counts:
            cells[:] = [cell.replace(",", "") or "0" for cell in cells]
    table = fixed_table(content.name, columns, numbers, {}, content.decoded.findings)
    return [replace(table, fixed_layout=False)]


def _named_numbers(lines: Iterable[str]) -> Iterator[tuple[int, Sequence[str], Sequence[str]]]:
    """Each line's position, with the names and the values of its numbers, if any has a name."""
    for number, line in enumerate(lines, 1):
        if not line.isprintable():
            # A progress bar draws itself again after each carriage return.
            line = _TERMINAL_CODES.sub("", line.rstrip("\r").rpartition("\r")[2])
        parts = _NUMBER.split(line)
        if any(names := _names(tuple(parts[:-1:2]))):
            yield number, names, parts[1::2]


@lru_cache(maxsize=4096)
def _has_measure(names: Sequence[str]) -> bool:
    return any(parse_name(name).is_measure for name in names)


@lru_cache(maxsize=4096)
def _names(texts: tuple[str, ...]) -> tuple[str, ...]:
    """Each number's name, or ''. A word such as 'Val' holds for the rest of its line."""
    names, side = [], ""
    for text in texts:
        text = text[-_LONGEST_NAME:]
        side = next((w for w in reversed(re.findall(r"[\w/'-]+", text)) if _is_side(w)), side)
        name = _name(text)
        parts = parse_name(name)
        names.append(f"{side} {name}" if side and parts.is_measure and not parts.side else name)
    if texts[:1] == ("[",) and texts[1:2] and texts[1].startswith(("]\t", "]  ")):
        names[0] = "step"
    return tuple(names)


def _is_side(word: str) -> bool:
    return word.lower() in SIDE_WORDS


def _name(text: str) -> str:
    ends = (at for at in range(len(text) + 1) if _BEFORE_VALUE.fullmatch(text, at))
    words = _CLAUSE_END.split(text[: next(ends)])[-1].split()[-_MOST_WORDS:]
    lower = [word.lower() for word in words]
    if not words or lower[-1] in _REMARKS or not any(map(str.isalpha, words[-1])):
        return ""
    if lower[-1] in _COUNTS:
        return _COUNTS[lower[-1]] if _NOT_A_COUNT.isdisjoint(lower) else ""
    return " ".join(words).lstrip("-/. ")


CONSOLE = Format("console", _is_console, _read, "logs", "log")
