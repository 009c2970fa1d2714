"""From files to runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from core.findings import Finding, Fix, InputError
from core.wording import listed
from inputs.files import InputFiles
from inputs.logs.choosing import policy_reward
from inputs.logs.folders import logs_among
from inputs.logs.messages import (
    direction_fixes,
    nothing_to_draw,
    report_guesses,
    report_missing_reward,
    report_passed_over,
    report_unused_losses,
    unknown_series,
)
from inputs.logs.paths import parse_paths
from inputs.logs.rows import after_training, logged_rows
from inputs.logs.runs import LoggedRun, join_runs, split_runs
from inputs.logs.schema import SCHEMA, LogBinding, series_name
from inputs.logs.series import EPOCH_WORDS, LoggedCurve, logged_curves, logged_epochs
from inputs.logs.tidying import (
    add_up_parts,
    drop_closing_evaluation,
    is_later_evaluation,
    take_logarithms,
)
from inputs.names import has_word
from inputs.source import Source


@dataclass(frozen=True, eq=False)
class Logs:
    """The runs of some files by name. `unknown` has the ways to use each series that was not."""

    runs: dict[str, LoggedRun]
    unknown: dict[str, list[Fix]]
    findings: tuple[Finding, ...]


def read_logs(files: InputFiles[Any], sources: Sequence[Source]) -> Logs:
    """Read logs of any format. Among others, a tool's file with no loss or score is passed over."""
    sources, findings = logs_among(sources)
    logged = {binding: logged_curves(binding) for binding in _bind_all(files, sources)}
    pieces: list[LoggedRun] = []
    for binding, curves in logged.items():
        path, table = binding.context, binding.table
        if not curves:
            if not any(logged.values()) or not (path.is_tagged or path.is_events):
                raise nothing_to_draw(binding)
            findings += report_passed_over(binding)
            continue
        findings += [*table.findings, *report_guesses(binding), *report_unused_losses(binding)]
        for tidy in (take_logarithms, add_up_parts):
            curves, notices = tidy(table.name, curves)
            findings += notices
        own = list(_runs(binding, curves))
        findings += () if any(run.reward for run in own) else report_missing_reward(table)
        pieces += own
    if not pieces:
        names = listed(source.name for source in sources)
        raise InputError(f"{names}: no number has been logged yet. Try again once one has.")
    late = [piece for piece in pieces if is_later_evaluation(piece, pieces)]
    findings += (after_training(piece.files[0], 1) for piece in late)
    runs = join_runs(piece for piece in pieces if piece not in late)
    for name, run in runs.items():
        curves, notices = drop_closing_evaluation(run)
        runs[name] = replace(run, curves=tuple(curves))
        findings += notices
    unknown = {
        series_name(binding, column): direction_fixes(binding, [column])
        for binding in logged
        for column in unknown_series(binding)
    }
    return Logs(runs, unknown, tuple(findings))


def _bind_all(files: InputFiles[Any], sources: Sequence[Source]) -> Iterator[LogBinding]:
    """In the order given, but for event files, whose names say when each was begun."""
    given = list(zip(sources, parse_paths(sources), strict=True))
    places = list(dict.fromkeys(path.run for _, path in given))
    events = [(source, path) for source, path in given if path.is_events]
    events.sort(key=lambda one: (places.index(one[1].run), one[0].path.name))
    for source, path in given:
        if path.is_events:
            source, path = events.pop(0)
        if len(table := files.tables(source, SCHEMA)[0]):
            yield files.bind(source, logged_rows(table), SCHEMA, path)


def _runs(binding: LogBinding, curves: Sequence[LoggedCurve]) -> Iterator[LoggedRun]:
    table, epochs = binding.table, logged_epochs(binding)
    by_epoch = any(has_word(name, EPOCH_WORDS) for name in binding.having("step"))
    for part, own in split_runs(curves).items():
        reward = policy_reward([one.name for one in own], table.names)
        unit = "epoch" if by_epoch else "step"
        yield LoggedRun(part, binding.context, (table.name,), own, unit, epochs, reward)
