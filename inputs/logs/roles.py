"""Which column of a log is the step, which are losses, and which tell runs apart."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow.compute as pc

from core.findings import Finding, Fix, InputError
from core.wording import listed, quoted
from inputs.arrow import float_values
from inputs.logs.naming import (
    guess_losses,
    is_loss,
    is_other_measure,
    is_perplexity,
    is_side,
    is_validation_error,
    loss_name,
)
from inputs.logs.series import SIDES
from inputs.names import find_name, name_key
from inputs.table import Table

_STEPS = (
    *("globalstep", "step", "steps", "trainstep", "trainingstep", "currentsteps", "iteration"),
    *("iterations", "iter", "it", "numupdates", "update", "updates", "epoch", "epochs", "batch"),
    *("round", "tokens"),
)
_RUNS = {"run", "runid", "runname", "model", "modelname", "experiment", "seed", "fold", "dirname"}
_SERIES = {"tag", "metric", "key", "name", "variable", "split", "phase", "mode", "stage", "set"}
_MOST_FIXES = 4
_EARLIEST_CLOCK = 1e9


def guess_roles(table: Table, label: str) -> dict[str, str]:
    """A role for every column. `label` is the file's name, which may say what was measured."""
    if not table.has_header:
        return _by_position(table, label)
    roles = dict.fromkeys(table.names, "ignore")
    roles |= {name: "run" for name in table.names if name_key(name) in _RUNS}
    named = [name for name in table.names if is_loss(name) or is_perplexity(name)]
    losses = guess_losses(name for name in named if table.filled(name).any())
    value = find_name("value", table.names)
    if not losses and value and not is_other_measure(label):
        losses = {value: "training"}
    if len(losses) == 1 and loss_name(only := next(iter(losses))).side is None:
        roles |= dict.fromkeys(_series_columns(table), "series")
        losses = {only: loss_name(label).side or "training"}
    step = _step_column(table, losses)
    roles |= losses
    if step is None:
        return roles
    roles[step] = "step"
    if "run" not in roles.values() and (setting := _swept(table, roles, step)):
        roles[setting] = "run"
    return roles


def with_choices(guessed: Mapping[str, str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The guess under the user's choices. A chosen step or loss replaces the guessed one."""
    own = {name: role for key, role in chosen.items() if (name := find_name(key, guessed))}
    taken = {(role, loss_name(name).run) for name, role in own.items() if role != "run"}
    single = {key for key in taken if list(guessed.values()).count(key[0]) == 1 or key[1]}
    kept = {
        name: "ignore" if (role, loss_name(name).run) in single else role
        for name, role in guessed.items()
    }
    return kept | own


def no_loss_error(file: str, candidates: Sequence[str]) -> InputError:
    """The error for a log in which no series is named as a loss."""
    if not candidates:
        return InputError(
            f"{file} has no series of numbers to draw. A log needs a step or epoch and a loss, "
            "as in 'step,train_loss,val_loss'."
        )
    return InputError(
        f"{file}: nothing in it is named as a loss. It has {listed(map(quoted, candidates), 8)}. "
        "Choose the one that is a loss, where lower is better.",
        _uses(file, candidates),
    )


def unused_losses(file: str, roles: Mapping[str, str]) -> tuple[Finding, ...]:
    """A notice of the losses that the log has beside those drawn, or of what could be one."""
    errors = [
        name for name, role in roles.items() if role == "ignore" and is_validation_error(name)
    ]
    if errors and {"validation", "series"}.isdisjoint(roles.values()):
        message = (
            f"{file} has no validation loss, so it is judged on training loss, which cannot show "
            f"overfitting. It does have {listed(map(quoted, errors))}."
        )
        return (Finding("unused_validation", "notice", message, file, fixes=_uses(file, errors)),)
    unused = [quoted(name) for name, role in roles.items() if role == "ignore" and is_loss(name)]
    used = [quoted(name) for name, role in roles.items() if role in SIDES]
    message = (
        f"{file} has several losses. It was read by {listed(used)}, and not by {listed(unused)}. "
        "Change the columns' roles to use another."
    )
    return (Finding("several_losses", "notice", message, file),) if unused else ()


def _uses(file: str, names: Sequence[str]) -> tuple[Fix, ...]:
    return tuple(
        Fix(f"Use {quoted(name)} as the {side} loss", {"column": {f"{file}:{name}": side}})
        for name in names[:_MOST_FIXES]
        for side in [loss_name(name).side or "training"]
    )


def _series_columns(table: Table) -> list[str]:
    """The column that says what each row measures, and the one that says on which data."""
    found: dict[str, str] = {}
    for name in table.names:
        if name_key(name) not in _SERIES and (name_key(name) in _RUNS or table.is_numeric(name)):
            continue
        values = [cell for cell in pc.unique(table.column(name))[:200].to_pylist() if cell]
        if values and all(map(is_side, values)):
            found.setdefault("data", name)
        elif name_key(name) in _SERIES and any(
            is_loss(value) or is_perplexity(value) or is_other_measure(value) for value in values
        ):
            found.setdefault("measure", name)
    return list(found.values())


def _step_column(table: Table, losses: Iterable[str]) -> str | None:
    """The finest count that every row with a loss has, unless it starts again with each epoch."""
    keys = {name: name_key(name.rsplit("/", 1)[-1]) for name in table.names}
    counts = [name for key in _STEPS for name in keys if keys[name] == key]
    rows = np.any([table.filled(name) for name in losses], axis=0)
    whole = [name for name in counts if not (rows & ~table.filled(name)).any()] or counts
    epoch = next((name for name in whole if keys[name].startswith("epoch")), None)
    if epoch and table.is_numeric(epoch) and table.is_numeric(whole[0]):
        steps = table.numbers(whole[0])
        starts = np.flatnonzero(np.diff(table.numbers(epoch)) > 0) + 1
        # The row before an epoch's first may be an evaluation, with a count of its own.
        restarts = (steps[starts] < steps[starts - 1]) | (np.diff(steps[np.append(0, starts)]) == 0)
        if restarts.sum() * 2 > len(starts):
            return epoch
    return next(iter(whole), None)


def _swept(table: Table, roles: Mapping[str, str], step: str) -> str | None:
    """A setting such as `lr` that has a new value just where the steps start from the top again."""
    cells = table.column(step)
    first = float_values(pc.equal(cells, cells[0])) > 0
    restarts = first[1:] & ~first[:-1]
    if not restarts.any():
        return None
    for name in (name for name in roles if roles[name] == "ignore" and table.filled(name).all()):
        codes = float_values(pc.dictionary_encode(table.column(name)).indices)
        if np.array_equal(np.diff(codes), restarts):
            return name
    return None


def _by_position(table: Table, label: str) -> dict[str, str]:
    """With no header: the step if the first column counts up, then training, then validation."""
    numeric = [name for name in table.names if table.is_numeric(name)]
    roles = dict.fromkeys(table.names, "ignore")
    if len(numeric) == 3 and (clocked := _clocked(table, numeric, label)):
        return roles | clocked
    if len(numeric) > 1:
        first = table.numbers(numeric[0])
        if (np.diff(first) > 0).sum() >= 0.8 * (len(first) - 1):
            roles[numeric.pop(0)] = "step"
    if len(numeric) == 1:
        return roles | {numeric[0]: loss_name(label).side or "training"}
    return roles | dict(zip(numeric, SIDES, strict=True)) if len(numeric) == 2 else roles


def _clocked(table: Table, numeric: Sequence[str], label: str) -> dict[str, str]:
    """A clock time, then a value and its step in either order, as in MLflow's metric files."""
    clock, *others = numeric
    counts = [name for name in others if (table.numbers(name).round() == table.numbers(name)).all()]
    if not counts or not (table.numbers(clock) > _EARLIEST_CLOCK).all():
        return {}
    step = counts[-1]
    (value,) = (name for name in others if name != step)
    # MLflow writes step 0 throughout where none was given.
    return {
        step: "step" if table.numbers(step).any() else "ignore",
        value: "ignore" if is_other_measure(label) else loss_name(label).side or "training",
    }
