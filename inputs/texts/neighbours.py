"""The roles that only a column's neighbours in its table can tell."""

import re
from collections.abc import Mapping

from inputs.names import has_word
from inputs.text_checks.values import are_objects
from inputs.texts import headings
from inputs.texts.samples import Sample

_NESTED = re.compile(r"[a-z_]\.[a-z_]")


def among_others(roles: Mapping[str, str], values: Mapping[str, Sample]) -> dict[str, str]:
    """The roles that a column's neighbours change."""
    actual = [n for n in roles if roles[n] == "reference" and has_word(n, {"actual"})]
    expected = any(role == "reference" and name not in actual for name, role in roles.items())
    found = {
        name: "output"
        for name in actual
        if expected and (has_word(name, headings.OUTPUT) or "output" not in roles.values())
    }
    both_named = {"output", "reference"} <= {*roles.values(), *found.values()}
    for name, role in roles.items():
        # Beside named sides, a nested field or a metric's arguments are not further systems.
        extra = _NESTED.search(name) or name.lower() in headings.METRIC
        unnamed = not role and (are_objects(values[name].cells) or (both_named and extra))
        if unnamed or (role == "output" and f"filtered_{name}" in roles):
            found[name] = "ignore"
    return found | dict.fromkeys(_metadata(roles, values), "ignore")


def _metadata(roles: Mapping[str, str], values: Mapping[str, Sample]) -> list[str]:
    """Short fields that share an object with a text: `response.model` beside `response.text`."""
    nested = [n for n in roles if roles[n] in ("output", "reference") and _NESTED.search(n)]
    texts = [n for n in nested if values[n].is_prose or n.rpartition(".")[2] in headings.TEXT]
    objects = {name.partition(".")[0] for name in texts}
    return [name for name in nested if name not in texts and name.partition(".")[0] in objects]
