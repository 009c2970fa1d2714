"""Porter stemming as rouge-score applies it."""

from collections.abc import Callable
from functools import cache

_LONGEST_UNSTEMMED = 3
_ENDINGS = (*"eisy", "al", "ed", "er", "ic", "ing", "ion", "ism", "ll", "nt", "or", "ou", "ul")
"""Every suffix in Porter's rules ends in one of these. Other words need not go through them."""


def stemmer() -> Callable[[str], str]:
    """A function from a token to its stem, which stems each distinct token once."""
    from nltk.stem.porter import PorterStemmer  # Slow to import, and needed only here.

    porter = PorterStemmer()

    @cache
    def stem(token: str) -> str:
        can_change = len(token) > _LONGEST_UNSTEMMED and token.endswith(_ENDINGS)
        return str(porter.stem(token)) if can_change else token

    return stem
