"""A setting, declared once for the settings control, the flags, links and saved work."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal

from core.findings import InputError
from core.wording import listed, quoted


@dataclass(frozen=True)
class Setting:
    """One choice that a job offers. Its flag is the key with hyphens: `--max-order`.

    Attributes:
        kind: `bool`, `int`, `float`, `str`, `list` (of strings) or `dict` (of strings).
        default: `None` stands for "not set" or "automatic".
        choices: The allowed values, each with its label. Choices that depend on the data
            (a class, a system) come from `Outcome.choices` instead.
        place: `settings` is the settings control. `fix` is for a repair that a finding offers:
            it joins the control only while it is on. `page` is drawn by the page itself.
        redraws: The setting changes only what is shown, so nothing is read or counted again.
    """

    key: str
    label: str
    kind: type
    default: Any = None
    help: str = ""
    choices: Mapping[Any, str] = field(default_factory=dict)
    least: float | None = None
    most: float | None = None
    place: Literal["settings", "fix", "page"] = "settings"
    redraws: bool = False

    @property
    def flag(self) -> str:
        """The setting's name on the command line."""
        return "--" + self.key.replace("_", "-")

    def checked(self, value: Any) -> Any:
        """The value as this setting holds it, or an `InputError` that says what is allowed."""
        if value is None and self.default is None:
            return None
        if self.kind is float and type(value) is int and abs(value) < 1e300:
            value = float(value)
        if self.kind is list and isinstance(value, tuple):
            value = list(value)
        if not self._allows(value):
            raise InputError(
                f"The setting '{self.label}' ({self.flag}) cannot be {quoted(str(value))}. "
                f"Use {self._allowed()}."
            )
        return value

    def _allows(self, value: Any) -> bool:
        if type(value) is not self.kind:
            return False
        if isinstance(value, list | dict):
            entries = list(value.values()) if isinstance(value, dict) else value
            return all(isinstance(entry, str) and self._offers(entry) for entry in entries)
        if isinstance(value, int | float):
            least = -math.inf if self.least is None else self.least
            most = math.inf if self.most is None else self.most
            return least <= value <= most and abs(value) < math.inf and self._offers(value)
        return self._offers(value)

    def _offers(self, value: Any) -> bool:
        return not self.choices or value in self.choices

    def _allowed(self) -> str:
        if self.choices:
            return listed(self.choices, most=20, last="or")
        if self.kind not in (int, float):
            return "on or off" if self.kind is bool else "text"
        number = "a whole number" if self.kind is int else "a number"
        least = "" if self.least is None else f" from {self.least:g}"
        return number + least + ("" if self.most is None else f" up to {self.most:g}")


_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "cp1252": "Windows, Western European",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp1253": "Windows, Greek",
    "cp1254": "Windows, Turkish",
    "cp1255": "Windows, Hebrew",
    "cp1256": "Windows, Arabic",
    "cp1257": "Windows, Baltic",
    "cp1258": "Windows, Vietnamese",
    "cp874": "Windows, Thai",
    "cp932": "Windows, Japanese",
    "gb18030": "Windows, Simplified Chinese",
    "cp949": "Windows, Korean",
    "cp950": "Windows, Traditional Chinese",
    "mac-roman": "Classic Mac",
}

READING = (
    Setting(
        "column",
        "Column roles",
        dict,
        {},
        "A column's role, where the guess is wrong: NAME=ROLE, or FILE:NAME=ROLE for one file.",
        place="page",
    ),
    Setting(
        "header",
        "First row of a table",
        str,
        help="Whether tables start with a row of column names. Left alone, it is guessed.",
        choices={"yes": "Column names", "no": "Data"},
        place="page",
    ),
    Setting(
        "encoding",
        "Text encoding",
        str,
        help="The encoding of files that are not UTF-8. Left alone, it is guessed.",
        choices=_ENCODINGS,
        place="fix",
    ),
    Setting(
        "sheet",
        "Sheets",
        dict,
        {},
        "The sheet to read, where the guess is wrong: its title, or FILE=TITLE for one workbook.",
        place="page",
    ),
)
"""How files are read. Every job has these."""

COMPARING = (
    Setting("metric", "Rank by", str, help="The score that decides.", place="page", redraws=True),
    Setting(
        "baseline",
        "Baseline",
        str,
        help="The system that the others are measured from. By default, the first.",
        place="page",
        redraws=True,
    ),
    Setting(
        "test",
        "Significance test",
        str,
        "auto",
        "Automatic is paired randomisation, or McNemar's exact test for accuracy. The paired "
        "bootstrap is there for papers that ask for it; it names more false winners.",
        {"auto": "Automatic", "randomisation": "Paired randomisation", "bootstrap": "Bootstrap"},
        redraws=True,
    ),
)
"""How systems are compared. Every job that ranks systems has these."""


def header_choice(settings: Mapping[str, Any]) -> bool | None:
    """The `header` setting as the table reader takes it."""
    return None if settings["header"] is None else bool(settings["header"] == "yes")


def chosen_roles(settings: Mapping[str, Any], file: str) -> dict[str, str]:
    """The roles that the user gave to columns of one file, by column name."""
    chosen: Mapping[str, str] = settings["column"]
    prefix = f"{file}:"
    own = {key.removeprefix(prefix): role for key, role in chosen.items() if key.startswith(prefix)}
    return {**chosen, **own}


def chosen_sheet(settings: Mapping[str, Any], file: str) -> str | None:
    """The sheet that the user chose for one workbook, or for all."""
    chosen: Mapping[str, str] = settings["sheet"]
    return next((chosen[key] for key in (file, PurePath(file).name, "") if key in chosen), None)
