"""`--for FILE:SETTING[=VALUE]`: a setting for one file alone."""

from typing import Any

from core.findings import Fix, InputError
from core.wording import listed, quoted
from engine.request import Request
from inputs.setting import Setting
from inputs.source import Source


def with_file_setting(request: Request, entry: str) -> Request:
    """The request with one more setting for one of its files."""
    source, rest = _split_file(request, entry)
    name, has_value, text = rest.partition("=")
    settings = {s.flag[2:]: s for s in request.task.settings.values() if s.per_file}
    name = name.lstrip("-").replace("_", "-")
    turned_off = name not in settings and name.startswith("no-")
    setting = settings.get(name.removeprefix("no-") if turned_off else name)
    if setting is None:
        choices = listed(settings, most=40, last="or")
        raise InputError(f"--for {entry}: one file cannot have {quoted(name)}. Choose {choices}.")
    needs_value = setting.kind is not bool and not turned_off
    if bool(has_value) != needs_value:
        remedy = "Add =VALUE." if needs_value else "It takes no value."
        raise InputError(f"--for {entry} is not how {quoted(name)} is set. {remedy}")
    if needs_value:
        value = _parse_value(setting, text, source)
    else:
        value = not turned_off if setting.kind is bool else setting.default
    return request.with_fix(Fix("", {setting.key: value}, (source.name,)))


def _split_file(request: Request, entry: str) -> tuple[Source, str]:
    """A path may hold a colon, so the file is found by its name: as given, or without folders."""
    as_given = {source.name: source for source in request.sources}
    last_parts = [source.path.name for source in as_given.values()]
    bare = {s.path.name: s for s in as_given.values() if last_parts.count(s.path.name) == 1}
    for name, source in (as_given | bare).items():
        if entry.startswith(f"{name}:"):
            return source, entry.removeprefix(f"{name}:")
    files = listed(as_given, most=12, last="or")
    raise InputError(f"--for {entry} names no file of this command. Begin with {files}, and ':'.")


def _parse_value(setting: Setting, text: str, source: Source) -> Any:
    if setting.kind is dict:
        name, _, value = text.rpartition("=")
        return {name: value}
    if setting.kind is list:
        return [*source.settings.get(setting.key, ()), text]
    try:
        return setting.kind(text)
    except ValueError:
        return text  # `Setting.checked` says what is allowed.
