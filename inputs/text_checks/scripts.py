"""Recognising writing that a tokeniser made for English would mishandle."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from inputs.text_checks.sampling import sample


@dataclass(frozen=True)
class Script:
    """A way of writing, the BLEU tokeniser that suits it, and any MeCab one that papers use."""

    name: str
    tokenizer: str
    mecab: str = ""


CHINESE = Script("Chinese", "zh")
JAPANESE = Script("Japanese", "char", "ja-mecab")
KOREAN = Script("Korean", "char", "ko-mecab")

_UNSPACED = {
    Script(name, "char"): regex.compile(rf"\p{{{script}}}+")
    for name, script in [
        ("Thai", "Thai"),
        ("Lao", "Lao"),
        ("Khmer", "Khmer"),
        ("Burmese", "Myanmar"),
        ("Tibetan", "Tibetan"),
    ]
}
_HAN = regex.compile(r"\p{Han}+")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]+")
_HANGUL = regex.compile(r"\p{Hangul}+")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_LETTERS_BEYOND_ASCII = regex.compile(r"[[\p{L}\p{M}]--[\x00-\x7f]]+", regex.V1)

# One such character stands for several Latin letters, so far less than half is already most.
_SHARE_OF_LETTERS = 0.25
_KANA_SHARE_IN_JAPANESE = 0.1


def special_script(texts: Sequence[str]) -> Script | None:
    """The texts' script, if splitting it at spaces does not give words."""
    text = _joined(texts)
    if text.isascii():
        return None
    han, kana, hangul = (_count(pattern, text) for pattern in (_HAN, _KANA, _HANGUL))
    counts = {script: _count(pattern, text) for script, pattern in _UNSPACED.items()}
    counts[KOREAN] = hangul
    counts[JAPANESE if kana > _KANA_SHARE_IN_JAPANESE * (han + kana) else CHINESE] = han + kana
    script = max(counts, key=counts.__getitem__)
    return script if counts[script] > _SHARE_OF_LETTERS * _count(_LETTERS, text) else None


def letters_beyond_ascii(texts: Sequence[str]) -> tuple[float, str]:
    """The share of letters outside a to z, and the first few of them."""
    text = _joined(texts)
    beyond = "".join(_LETTERS_BEYOND_ASCII.findall(text))
    return len(beyond) / max(_count(_LETTERS, text), 1), "".join(dict.fromkeys(beyond))[:5]


def _joined(texts: Sequence[str]) -> str:
    return " ".join(text[:200] for text in sample(texts))


def _count(pattern: "regex.Pattern[str]", text: str) -> int:
    return sum(map(len, pattern.findall(text)))
