"""Every format, the most particular first."""

from inputs.formats.console import CONSOLE
from inputs.formats.events import EVENTS
from inputs.formats.format import Content, Format
from inputs.formats.tables import TABLE_FORMATS
from inputs.formats.trackers import MLFLOW_METRIC, TENSORBOARD_CSV, TRAINER_STATE

FORMATS: tuple[Format, ...] = (
    # Texts
    # Classifiers
    # Language models
    # Training logs
    EVENTS,
    TRAINER_STATE,
    TENSORBOARD_CSV,
    MLFLOW_METRIC,
    CONSOLE,
    # Harnesses and taggers
    *TABLE_FORMATS,
)


def find_format(content: Content, kind: str, name: str = "") -> Format:
    """The format of that `name`, or else the first that a schema reads and that fits the file."""
    readable = [form for form in FORMATS if form.kind in ("", kind)]
    named = next((form for form in readable if form.name == name), None)
    return named or next(form for form in readable if form.recognises(content))


def tool_format(content: Content, kind: str = "") -> Format | None:
    """The format of the tool that wrote a file, among those of one kind or among all."""
    tools = (form for form in FORMATS if form.slot and kind in ("", form.kind))
    return next((form for form in tools if form.recognises(content)), None)
