"""The roles that columns have in a language model's tables, guessed or chosen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.findings import InputError
from core.wording import listed, quoted
from inputs.legacy import read_table
from inputs.names import find_name
from inputs.table import Table

ROLES = {
    "previous": "Previous word",
    "word": "Word or token",
    "count": "Count or probability of a bigram",
    "next": "Counts of this next word",
    "unigram": "Unigram count",
    "logprob": "Log-probability",
    "probability": "Probability of a token",
    "loss": "Loss of a token",
    "mask": "Mask (0 for padding)",
    "length": "Number of tokens",
    "model": "Model name",
    "sequence": "Sentence id",
    "position": "Position in the sentence",
    "text": "Text",
    "document": "Document",
    "slice": "Slice by",
    "ignore": "Not used",
}


@dataclass(frozen=True)
class Options:
    """The user's say in reading a table. `announce` hears each table's roles once they are set."""

    encoding: str | None = None
    header: bool | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    announce: Callable[[Table, Mapping[str, str]], None] = lambda table, roles: None
    sheet: str | None = None

    def table(self, name: str, data: bytes, **how: Any) -> Table:
        """A file's table as the user would have it read. `how` goes to `read_table`."""
        how.setdefault("header", self.header)
        return read_table(name, data, encoding=self.encoding, sheet=self.sheet, **how)


@dataclass(frozen=True, eq=False)
class Columns:
    """A table with a role for each column."""

    table: Table
    roles: Mapping[str, str]

    @classmethod
    def settled(cls, table: Table, guess: Mapping[str, str], options: Options) -> "Columns":
        """The guess, overruled by the user's choices for the columns that this table has."""
        roles = {name: guess.get(name, "ignore") for name in table.names}
        for wanted, role in options.roles.items():
            if name := find_name(wanted, table.names):
                roles[name] = role
        options.announce(table, roles)
        return cls(table, roles)

    def named(self, *roles: str) -> list[str]:
        """The columns that have one of these roles."""
        return [name for name, role in self.roles.items() if role in roles]

    def optional(self, role: str) -> str | None:
        """The column with this role, if there is one."""
        names = self.named(role)
        if len(names) > 1:
            raise InputError(
                f"{self.table.name}: {listed(map(quoted, names))} could each be the column for "
                f"'{ROLES[role]}'. Set all but one to the role 'ignore'."
            )
        return names[0] if names else None

    def required(self, role: str) -> str:
        """The one column with this role."""
        if name := self.optional(role):
            return name
        raise InputError(
            f"{self.table.name} has no column for '{ROLES[role]}' among "
            f"{listed(map(quoted, self.table.names))}. Add one, or give one the role '{role}'."
        )
