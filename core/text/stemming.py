"""Porter stemming as rouge-score applies it."""

from collections.abc import Callable
from functools import cache

_LONGEST_UNSTEMMED = 3


def stemmer() -> Callable[[str], str]:
    """A function from a token to its stem, which stems each distinct token once."""
    from nltk.stem.porter import PorterStemmer  # Slow to import, and needed only here.

    porter = PorterStemmer()

    @cache
    def stem(token: str) -> str:
        return str(porter.stem(token)) if len(token) > _LONGEST_UNSTEMMED else token

    return stem
