"""Downloading the neural models that a command names."""

import sys
from contextlib import suppress
from functools import partial

from cli.progress import progress_bar
from core.findings import InputError
from core.wording import quoted
from engine.neural import hub
from engine.neural.catalogue import named_models
from engine.request import Request


def download_models(request: Request) -> None:
    """Say each missing model's size, and fetch it. In a terminal, ask first."""
    examples = (own for own in request.task.examples if own.results and own.key == request.preset)
    recorded = [value for example in examples for value in example.settings.values()]
    plans = [
        hub.plan_download(name, kind)
        for name, kind in dict.fromkeys(named_models(request))
        if name not in recorded and hub.find_folder(name, kind) is None
    ]
    for plan in plans:
        print(f"scoreglass: {plan.name} is a download of {plan.size}.", file=sys.stderr, flush=True)
        if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
            print("Download it? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError(f"{quoted(plan.name)} was not downloaded, so nothing was scored.")
        with progress_bar() as report:
            hub.download(plan, partial(report, f"Downloading {plan.name}"))


def download_hint(request: Request) -> list[str]:
    """What to add to an error, where saved work or a link names a model that is not here."""
    with suppress(InputError):
        if any(hub.find_folder(name, kind) is None for name, kind in named_models(request)):
            return ["Add --download to fetch it."]
    return []
