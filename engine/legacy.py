"""Runs the tasks that do not yet read through `InputFiles`. It goes with the last of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, make_dataclass, replace
from pathlib import PurePath
from typing import Any

from engine.outcome import Detail, Outcome
from engine.request import Request
from engine.settings import ComparingSettings
from engine.task import Task
from inputs.files import InputFiles, Reading
from inputs.schema import Role, Schema
from inputs.setting import Setting
from inputs.settings import ReadingSettings
from inputs.source import Decisions
from inputs.test_set import TestSet


@dataclass(frozen=True)
class Run:
    request: Request
    settings: Mapping[str, Any]
    progress: Callable[[float], None] = lambda share: None
    readings: list[Reading] = field(default_factory=list)


def old_task(
    name: str,
    about: str,
    slots: Any,
    own_settings: Sequence[Setting],
    examples: Any,
    forms: Any,
    score: Callable[[Run], Outcome[Detail]],
    place: Any,
    column_roles: Mapping[str, str],
    working: Any = None,
    conventions: Any = None,
    ranks: bool = True,
    partner: str = "",
) -> Task[Any, Any, Detail]:
    types: Any = {list: tuple[str, ...], dict: Mapping[str, str]}

    def declare(s: Setting) -> Any:
        return field(default_factory=lambda: s.default, metadata={Setting: s})

    own = [(s.key, types.get(s.kind, s.kind), declare(s)) for s in own_settings]
    bases = (ComparingSettings, ReadingSettings) if ranks else (ReadingSettings,)
    settings_class = make_dataclass("OldSettings", own, bases=bases, frozen=True)

    def read(files: InputFiles[Any]) -> TestSet[Any, Any]:
        values: dict[str, Any] = {
            k: list(v) if isinstance(v, tuple) else v for k, v in vars(files.settings).items()
        }
        for source in files.sources:
            mine = dict(source.settings)
            roles = {f"{source.name}:{k}": v for k, v in mine.pop("column", {}).items()}
            sheets = {source.name: mine.pop("sheet")[""]} if "sheet" in mine else {}
            values |= mine | {"column": values["column"] | roles, "sheet": values["sheet"] | sheets}
        changed = {k: v for k, v in values.items() if k in task.settings}
        changed = {k: v for k, v in changed.items() if v != task.settings[k].default}
        request = Request(task, files.sources, changed, "files" if files.uploaded else "typed")
        run = Run(request, values, files.progress)
        try:
            outcome = score(run)
        finally:
            for reading in run.readings:
                files.trail.readings["", reading.file] = reading
                files.trail.decisions["", reading.file] = Decisions("", roles=reading.roles)
        worked = replace(outcome, working=lambda system: working(outcome, system))
        return TestSet(truth=worked, outputs={}, items=outcome.items)

    schema: Schema[Any] = Schema("", tuple(Role(*role) for role in column_roles.items()))
    task: Task[Any, Any, Detail] = Task(
        name=name,
        about=about,
        slots=slots,
        settings_class=settings_class,
        schema=schema,
        place=place,
        read=read,
        scorers=(),
        review=lambda counted: counted.test_set.truth,
        examples=examples,
        forms=forms,
        conventions=conventions,
        partner=partner,
    )
    return task


def header_choice(settings: Mapping[str, Any]) -> bool | None:
    return None if settings["header"] is None else bool(settings["header"] == "yes")


def chosen_roles(settings: Mapping[str, Any], file: str) -> dict[str, str]:
    chosen: Mapping[str, str] = settings["column"]
    prefix = f"{file}:"
    own = {key.removeprefix(prefix): role for key, role in chosen.items() if key.startswith(prefix)}
    return {**chosen, **own}


def chosen_sheet(settings: Mapping[str, Any], file: str) -> str | None:
    chosen: Mapping[str, str] = settings["sheet"]
    return next((chosen[key] for key in (file, PurePath(file).name, "") if key in chosen), None)
