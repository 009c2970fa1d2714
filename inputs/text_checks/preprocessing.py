"""Traces that a pipeline leaves in text (tokens, subword pieces, decomposed accents), undone."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from inputs.text_checks.sampling import sample, spread

# Only full stops and commas tell: French puts a space before its other marks.
_SPACED_MARK = re.compile(r"[.,](?<=[^\s.] [.,])(?= |$)", re.MULTILINE)
_ATTACHED_MARK = re.compile(r"[.,](?<=\w[.,])(?= |$)", re.MULTILINE)

_MOSES_ESCAPES = {
    "&apos;": "'",
    "&quot;": '"',
    "&lt;": "<",
    "&gt;": ">",
    "&#91;": "[",
    "&#93;": "]",
    "&#124;": "|",
    "&amp;": "&",
    " @-@ ": "-",
}
_QUOTATION = re.compile(r'" ([^"]*?) "')
_LOOSE_SPACE = re.compile(r" (?=[.,;:!?%)\]]|(?:n't|'(?:s|m|d|re|ve|ll))\b)|(?<=[(\[$¿¡]) ")


def looks_tokenized(texts: Sequence[str]) -> bool:
    """Whether full stops and commas mostly stand apart from the word before them."""
    chosen = sample(texts)
    text = "\n".join(chosen)
    spaced = len(_SPACED_MARK.findall(text))
    return spaced > len(chosen) / 20 and spaced > 2 * len(_ATTACHED_MARK.findall(text))


def detokenize(text: str) -> str:
    """Close up punctuation and English contractions, and undo the Moses tokeniser's escapes."""
    for escape, character in _MOSES_ESCAPES.items():
        text = text.replace(escape, character)
    return _LOOSE_SPACE.sub("", _QUOTATION.sub(r'"\1"', text))


@dataclass(frozen=True)
class Subwords:
    """A way of marking subword pieces, and the least share of lines that shows it is in use."""

    mark: str
    pattern: re.Pattern[str]
    least_share: float
    join: Callable[[str], str]


def _joined_at(mark: str) -> Callable[[str], str]:
    """For marks that stand for the space before a word."""
    return lambda text: text.replace(" ", "").replace(mark, " ").strip() if mark in text else text


_BPE = re.compile(r"@@(?<=[^\s@]@@)(?: |$)")
_WORDPIECE = re.compile(r" ##(?=\w)")
_SUBWORDS = (
    Subwords("@@", _BPE, 0.05, lambda text: _BPE.sub("", text)),
    Subwords("▁", re.compile(r"▁\w"), 0.3, _joined_at("▁")),
    Subwords("Ġ", re.compile(r" Ġ[a-z]"), 0.3, _joined_at("Ġ")),
    Subwords("##", _WORDPIECE, 0.15, lambda text: _WORDPIECE.sub("", text)),
)


def find_subwords(texts: Sequence[str]) -> Subwords | None:
    """How the texts mark subword pieces, if they are still in pieces."""
    chosen = sample(texts)
    for style in _SUBWORDS:
        marked = sum(1 for text in chosen if style.mark in text and style.pattern.search(text))
        if marked > style.least_share * len(chosen):
            return style
    return None


SPECIAL_TOKEN = re.compile(r"</?s>|<(?:pad|[bes]os)>|\[(?:CLS|SEP|PAD)\]|<\|\w+\|>")


def has_special_tokens(texts: Sequence[str]) -> bool:
    """Whether most texts begin or end with a model's marker, such as `<pad>` or `</s>`."""
    chosen = [text.strip() for text in sample(texts)]
    last = (text[max(text.rfind("<"), text.rfind("["), 0) :] for text in chosen)
    ends = zip(map(SPECIAL_TOKEN.match, chosen), map(SPECIAL_TOKEN.fullmatch, last), strict=True)
    return sum(map(any, ends)) * 2 > len(chosen)


def without_special_tokens(text: str) -> str:
    """The text less a model's markers."""
    return SPECIAL_TOKEN.sub(" ", text).strip()


@dataclass(frozen=True)
class NormalForms:
    """How a file spells accented letters, from a sample of its lines.

    Attributes:
        decomposed: Lines (from 1) that hold a letter and its accent as separate characters.
        composed_only: Whether some other line holds them only as one character.
    """

    decomposed: tuple[int, ...]
    share_decomposed: float
    composed_only: bool


def normal_forms(texts: Sequence[str]) -> NormalForms:
    """Which Unicode normal forms a file uses."""
    sampled = spread(0, len(texts), 2000).tolist()
    accented = {line + 1: texts[line] for line in sampled if not texts[line].isascii()}
    is_in = unicodedata.is_normalized
    decomposed = tuple(line for line, text in accented.items() if not is_in("NFC", text))
    composed_only = any(not is_in("NFD", text) and is_in("NFC", text) for text in accented.values())
    return NormalForms(decomposed, len(decomposed) / max(len(sampled), 1), composed_only)


def compose(text: str) -> str:
    """The text in Unicode's composed form, NFC."""
    return unicodedata.normalize("NFC", text)
