"""What the reader of classifier files is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class File:
    """A file, what to call the model in it, and the column roles and sheet that the user chose."""

    name: str
    system: str
    data: bytes = field(repr=False)
    roles: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to what the files leave open. A `Fix` names these by their field.

    Attributes:
        join: `auto` (by id where there is one), `position` or `index`.
        missing: What to do about an absent label: `ask`, `skip` the row, or count it `wrong`.
        labels_per_row: `auto`, `one` or `several`.
        rename: Models' labels, or the classes that their columns name, to read as others.
        leave_out: True labels whose rows are not scored.
        only: The value that a column must have for its row to be scored.
        needs_scores: Probabilities that cannot be matched to classes are an error.
    """

    header: bool | None = None
    encoding: str | None = None
    join: str = "auto"
    missing: str = "ask"
    labels_per_row: str = "auto"
    merge_spellings: bool = False
    drop_duplicates: bool = False
    rename: Mapping[str, str] = field(default_factory=dict)
    leave_out: Sequence[str] = ()
    only: Mapping[str, str] = field(default_factory=dict)
    needs_scores: bool = False
