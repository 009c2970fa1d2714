"""The one function that gives columns, and files, their roles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Generic

from core.findings import Finding, Fix, InputError
from core.wording import listed, quoted
from inputs.profile import Profile, profiles
from inputs.schema import Context, Evidence, Room, Schema
from inputs.table import Table

MOST_READINGS = 3
"""A question offers no more ways to read a table than a person can weigh at a glance."""


@dataclass(frozen=True, eq=False)
class Binding(Generic[Context]):
    """A table with its columns' roles, so far as they are settled, and the evidence for each.

    Attributes:
        context: What the schema's rules need to know of the other files.
        supplied: The roles that other files fill already.
        question: Set where two readings remain. The roles are then no more than a start.
    """

    table: Table
    schema: Schema[Context]
    context: Context
    columns: Mapping[str, Profile] = field(repr=False)
    supplied: Collection[str] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    question: InputError | None = None

    @property
    def free(self) -> list[Profile]:
        """The columns that have no role yet."""
        return [column for name, column in self.columns.items() if name not in self.roles]

    def having(self, *roles: str) -> list[str]:
        """The names of the columns with any of these roles, in the table's order."""
        return [name for name in self.table.names if self.roles.get(name) in roles]

    def is_filled(self, role: str) -> bool:
        """Whether a column, or another file, has this role."""
        return role in self.supplied or role in self.roles.values()

    def given(self, roles: Mapping[str, str], evidence: Evidence) -> "Binding[Context]":
        """The binding with more roles settled. A column that has one keeps it."""
        new = {name: role for name, role in roles.items() if name not in self.roles}
        return replace(
            self,
            roles={**self.roles, **new},
            evidence={**self.evidence, **dict.fromkeys(new, evidence)},
        )

    def answered(self) -> "Binding[Context]":
        """The binding itself, or else its question as an error."""
        if self.question:
            raise self.question
        return self

    def fix(self, roles: Mapping[str, str], label: str = "") -> Fix:
        """The fix that gives some of this table's columns these roles."""
        labels = self.schema.labels
        said = ", ".join(f"{quoted(name)}: {labels[role].lower()}" for name, role in roles.items())
        return Fix(label or said, {"column": dict(roles)}, (self.table.name,))

    def ask(self, message: str, readings: Iterable[Mapping[str, str]]) -> InputError:
        """The question for a rule to raise, with the most sensible readings first."""
        return InputError(message, [self.fix(roles) for roles in list(readings)[:MOST_READINGS]])


def bind(
    table: Table,
    schema: Schema[Context],
    context: Context,
    chosen: Mapping[str, str] = MappingProxyType({}),
    supplied: Collection[str] = (),
) -> Binding[Context]:
    """Give every column a role, the strongest evidence first. `chosen` is what the user said."""
    known = {name: role for name, role in table.roles.items() if role in schema.labels}
    binding = Binding(table, schema, context, profiles(table), supplied)
    binding = binding.given(chosen, Evidence.USER)
    binding = _offer(binding, known, Evidence.FORMAT)
    try:
        for evidence in (Evidence.NAME, Evidence.WORD, Evidence.CONTENT):
            for rule in schema.rules:
                if rule.evidence is evidence:
                    binding = _offer(binding, rule.propose(binding), evidence)
            binding = _offer(binding, _by_cue(binding, evidence), evidence)
    except InputError as question:
        return replace(_completed(binding), question=question)
    binding = _completed(binding)
    return replace(binding, findings=tuple(f for check in schema.checks for f in check(binding)))


def _by_cue(binding: Binding[Context], evidence: Evidence) -> dict[str, str]:
    cues = {column.name: binding.schema.cue(column) for column in binding.free}
    return {name: role for name, (role, rank) in cues.items() if role and rank is evidence}


def _offer(
    binding: Binding[Context], proposed: Mapping[str, str], evidence: Evidence
) -> Binding[Context]:
    """Take the proposals that there is room for."""
    by_role: dict[str, list[str]] = {}
    for name, role in proposed.items():
        if name not in binding.roles:
            by_role.setdefault(role, []).append(name)
    taken: dict[str, str] = {}
    for role, names in by_role.items():
        room = binding.schema.role(role).room
        welcome = room is Room.ANY or (room is Room.NAMED and evidence >= Evidence.NAME)
        if not welcome and binding.is_filled(role):
            continue
        if room is Room.ONE and len(names) > 1:
            raise which_column(binding, names, role)
        taken |= dict.fromkeys(names, role)
    return binding.given(taken, evidence)


def which_column(binding: Binding[Context], names: Sequence[str], role: str) -> InputError:
    """The question where several columns could each have one role."""
    return binding.ask(
        f"{binding.table.name}: {listed(map(quoted, names), last='or')} could each be the "
        f"{binding.schema.labels[role].lower()}. Say which it is.",
        ({name: role} for name in names),
    )


def _completed(binding: Binding[Context]) -> Binding[Context]:
    names = binding.table.names
    whole = binding.given(dict.fromkeys(names, binding.schema.default), Evidence.NONE)
    return replace(whole, roles={name: whole.roles[name] for name in names})
