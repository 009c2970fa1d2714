"""N-grams, places and severities in the visitor's language."""

from collections.abc import Sequence
from typing import Literal

from core.text.rouge import rouge_order
from core.wording import listed
from inputs.texts.texts import Column

_NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six"}


def ngram_name(order: int, unit: str = "word") -> str:
    """'words', 'word pairs', 'three-word runs'."""
    if order <= 2:
        return f"{unit}s" if order == 1 else f"{unit} pairs"
    return f"{_NUMBERS.get(order, order)}-{unit} runs"


def kind_name(rouge_type: str) -> str:
    """What a ROUGE type counts: 'word pairs'."""
    if order := rouge_order(rouge_type):
        return ngram_name(order)
    return "words in order" if rouge_type == "rougeL" else "words in order by sentence"


def unit_of(tokenizer: str) -> str:
    """What a tokeniser's tokens are, roughly."""
    return "character" if tokenizer in ("zh", "char") else "word"


def severity_of(matters: bool) -> Literal["warning", "notice"]:
    """A fault is a warning once there is enough of it to move the score."""
    return "warning" if matters else "notice"


def places(columns: Sequence[Column], most: int = 3) -> str:
    """Several files or columns, for a message."""
    return listed(dict.fromkeys(column.place for column in columns), most)
