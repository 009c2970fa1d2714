"""Japanese and Korean words, found by MeCab with the dictionaries that sacreBLEU uses."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from threading import Lock
from typing import Any

from ..extras import JA, KO, Extra

_ONE_AT_A_TIME = Lock()
"""A tagger works in a buffer of its own, and texts are counted on several threads."""


@dataclass(frozen=True)
class Mecab:
    """One language's tokeniser. Its extra's modules are the tagger and the dictionary."""

    name: str
    extra: Extra
    dictionary: str

    @property
    def signature(self) -> str:
        return f"{self.name}-{self._tagger.version()}-{self.dictionary}"

    def space_words(self, text: str) -> str:
        """The text with a space between its words."""
        valid = text.strip().encode("utf-8", "replace").decode("utf-8")
        with _ONE_AT_A_TIME:
            return str(self._tagger.parse(valid))

    @cached_property
    def _tagger(self) -> Any:
        self.extra.require(f"The tokeniser {self.name}")
        mecab, dictionary = map(import_module, self.extra.modules)
        return mecab.Tagger(f"{dictionary.MECAB_ARGS} -Owakati")


MECAB = {mecab.name: mecab for mecab in [Mecab("ja-mecab", JA, "IPA"), Mecab("ko-mecab", KO, "KO")]}
