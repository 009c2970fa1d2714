"""The numbers in a line that a script printed, each named by the words before it."""

import re
from functools import lru_cache

from inputs.logs.naming import SIDE_WORDS, parse_name
from inputs.names import word_set

# Digits that end a name, as in F1, top-5 and mAP50-95, are no number.
_NUMBER = re.compile(
    r"(?<![\w.@])(?<!\w-)"
    r"(-?(?:\d{1,3}(?:,\d{3})+(?![\d.])|\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|-?inf)\b)"
)
_BEFORE_VALUE = re.compile(r"""(?:[\s:='"\[(#]|\bis\b|\btensor\(|\bnp\.float\d+\()*""")
_CLAUSE_END = re.compile(r"""[,;|\t{}\[\]():=%"*>]|(?<!\w)'| - |\s\s""")
_COUNTS = dict.fromkeys(("epoch", "ep"), "epoch") | dict.fromkeys(
    ("step", "global_step", "iter", "iteration", "round", "num_updates"), "step"
)
# A number after these belongs to a remark: 'val_loss improved from 0.5 to 0.4'.
_REMARKS = word_set("from to by of at after than")
_NOT_A_COUNT = word_set("per best num max total from")
# XGBoost starts a line with `[12]`, and CatBoost with `12:`.
_LEADING_COUNT = re.compile(r"(\[0\]|0:)\s")
_LONGEST_NAME, _MOST_WORDS = 80, 3


def split_line(line: str) -> tuple[tuple[str, ...], list[str]]:
    """The texts before, between and after a line's numbers, and the numbers."""
    parts = _NUMBER.split(line)
    return tuple(parts[::2]), parts[1::2]


@lru_cache(maxsize=4096)
def name_numbers(texts: tuple[str, ...]) -> tuple[str, ...]:
    """Each number's name, or ''. A word such as 'Val' holds for the rest of its line."""
    names, side = [], ""
    for text in texts[:-1]:
        text = text[-_LONGEST_NAME:]
        side = next((w for w in reversed(re.findall(r"[\w/'-]+", text)) if _is_side(w)), side)
        name = _name(text)
        parts = parse_name(name)
        names.append(f"{side} {name}" if side and parts.is_measure and not parts.side else name)
    if _LEADING_COUNT.match("0".join(texts[:2])) and not {"step", "epoch"}.intersection(names):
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
