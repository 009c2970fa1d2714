"""Guessing what a table's column holds, from its name and its values."""

import re
from collections.abc import Collection, Mapping, Sequence

from core.findings import Fix, InputError
from core.wording import listed, quoted
from inputs.names import has_word, name_words
from inputs.table import Table
from inputs.text_checks.sampling import spread
from inputs.texts import headings
from inputs.texts.neighbours import among_others
from inputs.texts.samples import Sample

COLUMN_ROLES = {
    "output": "System output",
    "reference": "Reference",
    "source": "Source text",
    "system": "System name",
    "document": "Document",
    "slice": "Slice by",
    "score": "Score computed elsewhere",
    "id": "Id",
    "ignore": "Not used",
}


_SOURCE_TIMES_LONGER = 2.5
_SHARED_WORDS_IN_ONE_LANGUAGE = 0.25
_MOST_COLUMNS_IN_A_FIX = 12


def starts_with_heading(lines: Sequence[str]) -> bool:
    """Whether sentences follow a column's name as programs write it: `prediction`, `ref_text`."""
    if len(lines) < 2 or not re.fullmatch(r"[a-z_]+\d?", lines[0]):
        return False
    return headings.names_a_text(lines[0]) and Sample(list(lines[1:200]), numeric=False).is_prose


def guess_roles(
    table: Table, slot: str, chosen: Mapping[str, str], supplied: Collection[str]
) -> dict[str, str]:
    """Each column's role, or "" where it takes `ask` to know.

    `chosen` are the user's own choices. `supplied` are the slots that other files fill, which
    come before this table's columns of the same role.
    """
    rows = spread(0, len(table), 200).tolist()
    values = {}
    for name in table.names:
        cells = table.column(name)
        values[name] = Sample([cells[row].as_py()[:2000] for row in rows], table.is_numeric(name))
    roles = {name: _role(name, values[name], slot) for name in table.names}
    roles |= _system_names(roles, table, values, slot) | _unnamed_ids(table, values)
    roles |= among_others(roles, values) if slot not in ("groups", "scores") else {}
    roles |= chosen
    if slot == "groups":
        return _with_document(roles, table, chosen)
    if slot == "scores":
        return roles
    free = {name: role for name, role in roles.items() if name not in chosen}
    if slot not in roles.values() and "" not in roles.values():
        roles |= dict.fromkeys(_overlooked(free, values), "")
    roles |= _unnamed_texts(roles, values, slot, supplied)
    if slot == "output" and "reference" not in {*roles.values(), *supplied}:
        outputs = [name for name in free if roles[name] == "output"]
        roles |= dict.fromkeys(outputs if len(outputs) > 1 else [], "")
    overruled = {"output", "reference", "source"}.intersection(supplied) - {slot}
    return {n: "ignore" if r in overruled and n not in chosen else r for n, r in roles.items()}


def _system_names(
    roles: Mapping[str, str], table: Table, values: Mapping[str, Sample], slot: str
) -> dict[str, str]:
    """The role of each column that holds the names of systems, as opposed to their texts."""
    found = {}
    for name in (name for name in roles if has_word(name, headings.SYSTEM | {"engine"})):
        own = values[name]
        plain = set(name_words(name)) <= headings.SYSTEM | {"engine", "name", "id"}
        short = not own.is_prose and not has_word(
            name, headings.SCORE | (headings.OUTPUT - headings.SYSTEM - {"mt"})
        )
        beside_outputs = any(roles[other] == "output" for other in roles if other != name)
        if not (plain or short) or not own.length or roles[name] == "score":
            continue
        if own.is_constant:
            found[name] = "ignore"
        elif own.repeats or (plain and short and beside_outputs):
            shared = slot in ("output", "scores") and _answer_the_same(roles, table, name)
            found[name] = "system" if shared else "slice"
    return found


def _answer_the_same(roles: Mapping[str, str], table: Table, name: str) -> bool:
    """Whether each value of a column has as many rows, or else most segments come up again."""
    if len(table.column(name).value_counts().field("counts").unique()) == 1:
        return True
    keys = (other for other in roles if other != name and roles[other] in ("id", "reference"))
    return any(len(table.column(key).unique()) * 1.5 <= len(table) for key in keys)


def _unnamed_ids(table: Table, values: Mapping[str, Sample]) -> dict[str, str]:
    """With no header, a first column of distinct keys such as 17 or utt17 beside texts is ids."""
    first, *rest = table.names
    if table.has_header or not any(values[name].is_prose for name in rest):
        return {}
    keys = all(re.fullmatch(r"(\S*[^\s\d.,])?\d+", cell.strip()) for cell in values[first].cells)
    return {first: "id"} if keys and len(table.column(first).unique()) == len(table) else {}


def _overlooked(roles: Mapping[str, str], values: Mapping[str, Sample]) -> list[str]:
    """Single words can be texts too, and a file's only text is what its slot says that it is."""
    spare = [n for n in roles if roles[n] in ("ignore", "slice") and not values[n].numeric]
    texts = [n for n in roles if roles[n] in ("output", "reference", "source")]
    if len(roles) == 1:
        return list(roles)
    return texts if len(texts) == 1 and not spare else spare


def _role(name: str, values: Sample, slot: str) -> str:
    """A column's role by itself: "" for a text whose name does not tell."""
    if not any(cell.strip() for cell in values.cells):
        return "output" if has_word(name, headings.OUTPUT) else "ignore"
    if values.is_array:
        return "ignore"
    if not values.is_prose and (role := _short_role(name, values, slot)):
        return role
    if slot == "scores":
        return "ignore"
    if slot == "groups":
        return "slice" if values.repeats or not values.is_prose else "ignore"
    last = "".join(name_words(name)[-1:])
    if last in headings.REMARKS and not has_word(name, headings.PREDICTION | headings.REFERENCE):
        return "ignore"
    for role, words in headings.TEXT_ROLES:
        # An `original_summary` is not the source.
        if has_word(name, words) and not (
            words is headings.SOURCE and last in headings.EITHER_SIDE
        ):
            return role
    if (values.is_prose and not values.is_constant) or has_word(name, headings.EITHER_SIDE):
        return ""
    return "slice" if values.repeats else "ignore"


def _short_role(name: str, values: Sample, slot: str) -> str:
    """The role of a column of numbers or short words, if it is not a text to be scored."""
    if has_word(name, headings.DOCUMENT):
        return "document"
    if has_word(name, headings.ID) or (
        slot == "scores" and name.lower() in headings.SEGMENT_NUMBER
    ):
        return "id"
    if values.numeric and (slot == "scores" or has_word(name, headings.SCORE)):
        return "score"
    if has_word(name, headings.SLICE):
        return "slice"
    if values.repeats and has_word(name, {"source"}):
        return "slice"
    if values.numeric and len(name_words(name)) > 1:
        return "slice" if values.repeats or slot == "groups" else "ignore"
    return ""


def _with_document(roles: dict[str, str], table: Table, chosen: Collection[str]) -> dict[str, str]:
    """In a file of groups with no header, the column with the most values names the documents."""
    free = [name for name in roles if name not in chosen]
    only_slices = len(free) == 1 and has_word(table.name, headings.SLICE)
    if table.has_header or only_slices or not free or "document" in roles.values():
        return roles
    return roles | {max(free, key=lambda name: len(table.column(name).unique())): "document"}


def _unnamed_texts(
    roles: Mapping[str, str], values: Mapping[str, Sample], slot: str, supplied: Collection[str]
) -> dict[str, str]:
    """Roles for the texts whose names do not tell, from what is still lacking."""
    unknown = [name for name, role in roles.items() if not role]
    texts = [name for name, role in roles.items() if role in ("", "output", "reference")]
    known = set(roles.values())
    found = {}
    if len(texts) > 1 and unknown and "source" not in known:
        longest, second, *_ = sorted(texts, key=lambda name: -values[name].length)
        far_longer = values[longest].length > _SOURCE_TIMES_LONGER * values[second].length
        if far_longer and longest in unknown:
            found[longest] = "source"
            unknown.remove(longest)
    lacks_reference = "reference" not in known and "reference" not in supplied
    if slot == "output" and lacks_reference:
        sides = [name for name in unknown if has_word(name, headings.EITHER_SIDE)] or unknown
        output = next((name for name in texts if roles[name] == "output"), None)
        if output and len(sides) == 1:
            return found | dict.fromkeys(unknown, "ignore") | {sides[0]: "reference"}
        if output and len(unknown) == 2 and "source" not in known and not found:
            alike = {name: _alike(values[name], values[output]) for name in unknown}
            if sum(alike.values()) == 1:
                return {name: "reference" if alike[name] else "source" for name in unknown}
        return found | ({unknown[0]: "output"} if len(unknown) == 1 else {})
    if slot != "output" and slot in known:
        return found | dict.fromkeys(unknown, "ignore")
    anchor = next((name for name in texts if roles[name] == "reference"), None)
    if anchor and len(unknown) > 1:
        foreign = [name for name in unknown if not _alike(values[name], values[anchor])]
        if len(foreign) == 1 and "source" not in known and not found:
            found[foreign[0]] = "source"
    if anchor or all(_alike(values[unknown[0]], values[name]) for name in unknown[1:]):
        return dict.fromkeys(unknown, slot) | found
    return found


def _alike(one: Sample, other: Sample) -> bool:
    """Whether two columns draw on the same words, as texts in one language do."""
    first, second = (set(" ".join(side.cells).lower().split()) for side in (one, other))
    return len(first & second) >= _SHARED_WORDS_IN_ONE_LANGUAGE * min(len(first), len(second))


def ask(table: Table, roles: Mapping[str, str], slot: str, supplied: Collection[str]) -> InputError:
    """The question about columns that could be read in more than one way."""
    unknown = [name for name, role in roles.items() if not role]
    lacks_reference = slot == "output" and "reference" not in supplied
    odd = "reference" if lacks_reference else "source"
    readings = [{name: odd if name == one else slot for name in unknown} for one in unknown[:4]]
    if not lacks_reference:
        readings.append(dict.fromkeys(unknown, slot))
    elif len(unknown) == 3 and "source" not in roles.values():
        readings = [reading | {unknown[0]: "source"} for reading in readings[1:]] + readings
    fixes = [
        Fix(
            ", ".join(f"{name}: {role}" for name, role in reading.items()),
            {"column": {f"{table.name}:{name}": role for name, role in reading.items()}},
        )
        for reading in readings
        if len(reading) <= _MOST_COLUMNS_IN_A_FIX
    ]
    return InputError(
        f"{table.name} does not say what the texts in {listed(map(quoted, unknown))} are. "
        f"Say which is the {odd}.",
        fixes,
    )
