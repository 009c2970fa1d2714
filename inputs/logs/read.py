"""One log file of any format, and the runs of several."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from core.curves.curve import Curve
from core.curves.story import Side
from core.findings import InputError
from core.wording import distinct_names
from inputs import limits
from inputs.decoding import sniff, unpack
from inputs.legacy import read_table
from inputs.logs.events import read_scalars
from inputs.logs.naming import HEADER_WORDS, guess_losses, loss_name, run_of_file
from inputs.logs.perplexities import as_losses
from inputs.logs.roles import guess_roles, no_loss_error, unused_losses, with_choices
from inputs.logs.series import SIDES, Columns, Log, Series
from inputs.logs.tabular import logged_rows, table_log

_PREVIEW_ROWS = 5
_KERAS_VALIDATION = "evaluation_loss_vs_iterations"


@dataclass(frozen=True, eq=False)
class LoggedRun:
    """One run's curves, in the order in which they were logged."""

    name: str
    file: str
    curves: dict[Side, Curve]
    unit: str
    epochs: Curve | None


def read_log(
    name: str,
    data: bytes,
    *,
    roles: Mapping[str, str] | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    on_columns: Callable[[Columns], None] = lambda columns: None,
) -> Log:
    """Read a log. `on_columns` learns the roles of its columns even if reading then fails."""
    data = unpack(name, data)
    if sniff(name, data) == "events":
        log = _event_log(name, data, roles or {}, on_columns)
    else:
        table = read_table(
            name, data, header=header, encoding=encoding, sheet=sheet, header_words=HEADER_WORDS
        )
        table = logged_rows(table)
        final = with_choices(guess_roles(table, _label(name)), roles or {})
        on_columns(Columns(final, list(zip(*table.preview(_PREVIEW_ROWS).values(), strict=True))))
        log = table_log(table, final)
    if not log.series:
        raise InputError(f"{name}: its loss columns are empty. Choose other columns.")
    return as_losses(name, log)


def gather_runs(logs: Sequence[tuple[str, str, Log]]) -> list[LoggedRun]:
    """The runs of several logs, each given with its file's name and a label for that file.

    A training curve and a validation curve that came in files of their own are one run if the
    labels differ only in saying so, or if they are the only two files and are event files.
    """
    runs: list[LoggedRun] = []
    for file, label, log in logs:
        for key, curves in _runs_of(log).items():
            name = f"{label}: {key}" if key and _clashes(key, log, logs) else key or label
            run = LoggedRun(name, file, curves, log.unit, log.epochs)
            halves = (at for at, other in enumerate(runs) if _are_halves(other, run, len(logs)))
            if (at := next(halves, None)) is None:
                runs.append(run)
            else:
                runs[at] = _joined(runs[at], run)
            limits.RUNS.check(file, len(runs))
    names = distinct_names(run.name for run in runs)
    return [replace(run, name=name) for run, name in zip(runs, names, strict=True)]


def _label(name: str) -> str:
    """The file's own name, or its folder's if that is 'train' or 'validation', as in Keras."""
    *folders, file = name.replace("\\", "/").split("/")
    return f"{folders[-1]} {file}" if folders and not run_of_file(folders[-1]) else file


def _event_log(
    name: str, data: bytes, chosen: Mapping[str, str], on_columns: Callable[[Columns], None]
) -> Log:
    curves, findings = read_scalars(name, data)
    # Keras writes the same tag, epoch_loss, to one file for training and one for validation.
    keras_validation = "epoch_loss" in curves and curves.pop(_KERAS_VALIDATION, None) is not None
    guessed = guess_losses(curves)
    if len(guessed) == 1 and loss_name(tag := next(iter(guessed))).side is None:
        side = "validation" if keras_validation else loss_name(_label(name)).side
        guessed = {tag: side or "training"}
    roles = with_choices(dict.fromkeys(curves, "ignore") | guessed, chosen)
    first = (
        [f"{value:.6g}" for value in curve.values[:_PREVIEW_ROWS]] for curve in curves.values()
    )
    on_columns(Columns(roles, list(zip_longest(*first, fillvalue=""))))
    series = [
        Series("", tag, side, curves[tag]) for tag in roles for side in SIDES if roles[tag] == side
    ]
    if not series:
        raise no_loss_error(name, list(curves))
    unit = "epoch" if all(one.name.startswith("epoch_") for one in series) else "step"
    return Log(series, unit, curves.get("epoch"), findings + unused_losses(name, roles))


def _runs_of(log: Log) -> dict[str, dict[Side, Curve]]:
    """A log's series by run. Their own words tell them apart only where their sides do not."""
    named = [(one, loss_name(one.name)) for one in log.series]
    places = [(one.run, parts.run, one.side) for one, parts in named]
    crowded = len(set(places)) < len(places)
    runs: dict[str, dict[Side, Curve]] = {}
    for one, parts in named:
        key = " ".join(filter(None, [one.run, parts.run, parts.rest if crowded else ""]))
        runs.setdefault(one.name if one.side in runs.get(key, {}) else key, {})[one.side] = (
            one.curve
        )
    return runs


def _clashes(key: str, log: Log, logs: Sequence[tuple[str, str, Log]]) -> bool:
    """Whether another file has a run of this name that is not its other half."""
    sides = _runs_of(log)[key].keys()
    return any(
        other is not log and sides & _runs_of(other).get(key, {}).keys() for *_, other in logs
    )


def _are_halves(first: LoggedRun, second: LoggedRun, files: int) -> bool:
    if first.curves.keys() & second.curves.keys() or first.unit != second.unit:
        return False
    unnamed = files == 2 and "tfevents" in first.file and "tfevents" in second.file
    return unnamed or run_of_file(first.name) == run_of_file(second.name)


def _joined(first: LoggedRun, second: LoggedRun) -> LoggedRun:
    name = first.name if first.name == second.name else run_of_file(first.name) or "run"
    return replace(first, name=name, curves=first.curves | second.curves)
