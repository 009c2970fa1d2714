"""Which models may be used. Unless a command says otherwise, only those on the operator's list.

A model's name can arrive in a link or in saved work, so the rule is applied where a model is
loaded or downloaded, and not only in the control that offers it.
"""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, TypeAlias

from core.findings import InputError
from core.wording import listed, quoted
from engine.request import Request
from inputs.setting import ModelKind

LIST_VARIABLE = "SCOREGLASS_MODELS"

Access: TypeAlias = Literal["none", "listed", "any"]

_access: ContextVar[Access] = ContextVar("access", default="listed")


def listed_models(kind: ModelKind) -> list[str]:
    """The models of one kind that a page offers."""
    path = Path(os.environ.get(LIST_VARIABLE) or Path(__file__).with_name("models.toml"))
    try:
        names = tomllib.loads(path.read_text("utf-8")).get(kind, [])
    except (OSError, ValueError):
        names = None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(
            f"The list of neural models cannot be read. {LIST_VARIABLE} must name a TOML file "
            f'with a line such as {kind} = ["owner/model"].'
        )
    return names


@contextmanager
def model_access(access: Access) -> Iterator[None]:
    """Within this block, other models than the listed ones may be used."""
    before = _access.set(access)
    try:
        yield
    finally:
        _access.reset(before)


def check_allowed(name: str, kind: ModelKind) -> None:
    """Refuse a model that may not be used here."""
    access = _access.get()
    offered = listed_models(kind) if access == "listed" else []
    if access != "any" and name not in offered:
        choice = f" Choose {listed(offered, last='or')}." if offered else ""
        raise InputError(f"The model {quoted(name)} is not on offer here.{choice}")


def named_models(request: Request) -> Iterator[tuple[str, ModelKind]]:
    """Every model that a request's settings name."""
    for key, value in request.checked().settings.items():
        if (kind := request.task.settings[key].models) and value:
            yield from ((name, kind) for name in ([value] if isinstance(value, str) else value))
