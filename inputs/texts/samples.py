"""What a sample of a column's cells looks like."""

from dataclasses import dataclass
from statistics import mean

from inputs.text_checks.values import are_numbers


@dataclass(frozen=True)
class Sample:
    """A sample of a column."""

    cells: list[str]
    numeric: bool

    @property
    def length(self) -> float:
        return mean(map(len, self.cells))

    @property
    def repeats(self) -> bool:
        return len(set(self.cells)) * 2 <= len(self.cells)

    @property
    def is_constant(self) -> bool:
        return self.repeats and len(set(self.cells)) == 1

    @property
    def is_array(self) -> bool:
        return are_numbers(self.cells) and any(cell.startswith("[") for cell in self.cells)

    @property
    def is_prose(self) -> bool:
        wordy = [len(c.split()) > 2 or (len(c) > 5 and not c.isascii()) for c in self.cells]
        return not self.numeric and mean(wordy) > 0.3 and not (self.repeats and self.length < 25)
