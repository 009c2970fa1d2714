"""Cutting long lines into windows that a neural model can read, and packing those into batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# Up to this share of padding costs less than the smaller batches that would avoid it.
_MOST_PADDING = 0.1


@dataclass(frozen=True)
class Window:
    """Tokens that are read together. The last `scored` are scored, and the rest are context.

    `first` is the first scored token's place in its line, not counting the start token.
    """

    line: int
    first: int
    scored: int
    ids: list[int]

    @property
    def targets(self) -> list[int]:
        """The tokens that are scored."""
        return self.ids[-self.scored :]


def sliding_windows(line: int, ids: list[int], window: int, stride: int) -> Iterator[Window]:
    """Windows that score each of a line's tokens once. `ids` begin with the start token."""
    begin, done = 0, 1
    while done < len(ids):
        end = min(begin + window, len(ids))
        yield Window(line, done - 1, end - done, ids[begin:end])
        begin, done = begin + stride, end


def batches(windows: Iterable[Window], most_tokens: int) -> Iterator[list[Window]]:
    """Windows of like length together, so that there is little padding. The longest come first.

    A batch that is a third full is closed early, rather than take a much shorter window.
    """
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: -len(window.ids)):
        width = len(batch[0].ids) if batch else 0
        is_full = (len(batch) + 1) * width > most_tokens
        is_unlike = len(window.ids) < (1 - _MOST_PADDING) * width
        if is_full or (is_unlike and 3 * len(batch) * width >= most_tokens):
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
