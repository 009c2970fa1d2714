"""What there is to say, or to ask, about the roles of a log's columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.curves.series import SIDES
from core.findings import Finding, Fix, InputError
from core.wording import listed, quoted
from inputs.binding import MOST_READINGS
from inputs.logs.choosing import HIGHER, policy_losses
from inputs.logs.naming import Quantity, parse_name
from inputs.logs.schema import LogBinding, file_side, series_name
from inputs.schema import IGNORE, Evidence
from inputs.table import Table


def unknown_series(binding: LogBinding) -> list[str]:
    """The unused columns of numbers that could be a loss or a score."""
    return [
        name
        for name in binding.having(IGNORE)
        if binding.evidence[name] is Evidence.NONE
        and binding.table.is_numeric(name)
        and parse_name(series_name(binding, name)).quantity is not Quantity.BOOKKEEPING
    ]


def direction_fixes(binding: LogBinding, columns: Sequence[str]) -> list[Fix]:
    """For each of a few columns: it is a loss, or it is a score."""
    fixes = []
    for column in columns[: MOST_READINGS - 1]:
        name = series_name(binding, column)
        side = parse_name(name).side or file_side(binding) or "training"
        fixes.append(binding.fix({column: side}, f"{quoted(name)} is a loss: lower is better"))
        fixes.append(binding.fix({column: HIGHER}, f"{quoted(name)} is a score: higher is better"))
    return fixes


def report_guesses(binding: LogBinding) -> Iterator[Finding]:
    """What was assumed for want of a name: the steps, the losses, or which way is better."""
    table, losses = binding.table, binding.having(*SIDES)
    file = table.name
    if not binding.is_filled("step") and table.index is None:
        message = f"{file} has no step or epoch column, so its rows are counted from 1."
        yield Finding("no_step_column", "notice", message, file)
    guessed = [name for name in losses if binding.evidence[name] is Evidence.CONTENT]
    if guessed and not table.has_header and not binding.context.is_tagged:
        roles = listed(f"{name} as {binding.roles[name]} loss" for name in losses)
        message = f"{file} does not name its columns. It was read with {roles}."
        yield Finding("no_header", "notice", message, file)
    elif guessed:
        message = (
            f"{file}: its name does not say whether higher or lower is better. It falls from "
            "its first value, so it was read as a loss."
        )
        fixes = tuple(direction_fixes(binding, guessed))
        notice = Finding("unknown_direction", "notice", message, file, fixes=fixes)
        yield replace(notice, severity="warning") if binding.context.is_tagged else notice


def report_unused_losses(binding: LogBinding) -> Iterator[Finding]:
    """A notice of the losses that a log has beside those drawn."""
    file = binding.table.name
    used = binding.having(*SIDES)
    alike = {Quantity.LOSS, *(parse_name(name).quantity for name in used)} - {Quantity.UNKNOWN}
    unused = [name for name in unknown_series(binding) if parse_name(name).quantity in alike]
    if used and unused:
        message = (
            f"{file} has several losses. It was read by {listed(map(quoted, used))}, and not by "
            f"{listed(map(quoted, unused))}. Change the columns' roles to use another."
        )
        yield Finding("several_losses", "notice", message, file)


def report_missing_reward(table: Table) -> Iterator[Finding]:
    """A warning, if a log that has no reward has a policy-gradient loss."""
    if losses := policy_losses(table.names):
        message = (
            f"{table.name} has {quoted(losses[0])} but no reward. A policy-gradient loss is not "
            "meant to fall, so it says little of how the run went. Log the reward too."
        )
        yield Finding("no_reward", "warning", message, table.name)


def nothing_to_draw(binding: LogBinding) -> InputError:
    """The error for a log with no loss or score, which says what it does have."""
    table, unknown = binding.table, unknown_series(binding)
    if unknown:
        names = listed((quoted(series_name(binding, name)) for name in unknown), 8)
        return InputError(
            f"{table.name}: nothing in it is named as a loss or a known score. It has {names}. "
            "Say which to draw, and whether lower or higher is better.",
            direction_fixes(binding, unknown),
        )
    numeric = [quoted(series_name(binding, n)) for n in table.names if table.is_numeric(n)]
    found = f"only {listed(numeric, 8)}" if numeric else "no series of numbers"
    return InputError(
        f"{table.name} has {found}, and no loss or score with any values. A log needs a step or "
        "epoch and a loss, as in 'step,train_loss,val_loss' or 'step 600: val loss 1.9'."
    )


def report_passed_over(binding: LogBinding) -> Iterator[Finding]:
    """A notice of the series of unknown direction in a file that was not used."""
    if unknown := unknown_series(binding):
        file = binding.table.name
        names = listed(quoted(series_name(binding, name)) for name in unknown)
        message = f"{file} was passed over: {names} is not known as a loss or a score."
        fixes = tuple(direction_fixes(binding, unknown))
        yield Finding("unknown_series", "notice", message, file, fixes=fixes)
