"""Which Windows code page a file that is not Unicode was saved in."""

import re
from itertools import islice

_WESTERN = "cp1252"
_JAPANESE = "cp932"
_OTHERS = [
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "gb18030", "cp949", "cp950"),
]
_ALPHABETS = (
    "äöüßé",
    "àâæçéèêëîïôœùûüÿ",
    "áéíñóúü",
    "áàâãçéêíóôõúü",
    "àèéìíòóù",
    "àçèéíïòóúü",
    "åäæöøé",
    "áæðéíóöúýþ",
)
_NON_ASCII_LINE = re.compile(rb"[^\n\x80-\xff]{0,80}[\x80-\xff][^\n]{0,400}")
_ASCII = bytes(range(128))
_KANA = re.compile("[ぁ-ヿ]")
_FOREIGN = re.compile(r"[^\x00-\x7f\xa0]{4}|[a-z][¹³¿¾¼±£¥][a-z]|\ufffd")


def guess_code_page(data: bytes) -> str:
    """Windows-1252 if the text reads well in it, since detectors often miss it on short files."""
    first = re.search(rb"[\x80-\xff]", data)
    start = max(first.start() - 80, 0) if first else 0
    lines = islice(_NON_ASCII_LINE.finditer(data[start : start + 200_000]), 200)
    sample = b"\n".join(line[0] for line in lines)
    if _reads_as_western(sample.decode(_WESTERN, "replace")):
        return _WESTERN
    if len(_KANA.findall(sample.decode(_JAPANESE, "replace"))) * 8 > len(
        sample.translate(None, _ASCII)
    ):
        return _JAPANESE

    from charset_normalizer import from_bytes

    whole_lines = data[data.rfind(b"\n", 0, start) + 1 :][:200_000].rsplit(b"\n", 1)[0]
    best = from_bytes(whole_lines, cp_isolation=[_WESTERN, *_OTHERS]).best()
    return best.encoding if best else _WESTERN


def _reads_as_western(text: str) -> bool:
    """Accented letters stand among plain ones and, if they are many, fit one language."""
    letters = [char for char in text.lower() if char.isalpha() and not char.isascii()]
    if len(_FOREIGN.findall(text)) * 50 > len(letters):
        return False
    fitting = max(sum(letter in alphabet for letter in letters) for alphabet in _ALPHABETS)
    return len(letters) < 20 or fitting >= 0.9 * len(letters)
