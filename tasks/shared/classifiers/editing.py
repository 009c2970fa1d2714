"""A request whose files are replaced by one table that says what each of its columns is."""

from collections.abc import Mapping
from typing import Any

from engine.request import Request
from engine.what_if import TableColumn, with_table

_OF_THE_OLD_FILES = ("threshold",)


def with_predictions(
    request: Request, name: str, columns: list[TableColumn], **settings: Any
) -> Request:
    """The rows are as they were read, so no repair of the old files applies any more."""
    declared = request.task.settings
    kept: Mapping[str, Any] = {
        key: value
        for key, value in request.settings.items()
        if not declared[key].per_file and key not in _OF_THE_OLD_FILES
    }
    return with_table(request, "predictions", name, columns, {**kept, **settings})
