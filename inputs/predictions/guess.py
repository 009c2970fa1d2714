"""The role of every column that does not hold the right answers."""

from collections.abc import Mapping, Sequence

from inputs.predictions.families import Family, Known, class_families, score_families
from inputs.predictions.headers import (
    DOCUMENT,
    ID,
    LABEL,
    LOGIT,
    NO_MODEL,
    POSITION,
    PREDICTED,
    ROW,
    SCORE,
    SEQUENCE,
    TEXT,
    TRUE,
    WINNER,
    model_name,
    words,
)
from inputs.predictions.roles import ANSWER_ROLES, Profile, having
from inputs.predictions.spelling import loose_key

_MOST_SLICES = 50


def answer_roles(
    columns: Mapping[str, Profile], taken: Mapping[str, str], known: Known, by_class: bool
) -> dict[str, str]:
    """The columns that hold a model's answers. `by_class`: they may be a 0/1 column a class."""
    roles = dict(taken)
    # Spark saves a vector as {"type": 1, "values": […]}.
    tags = {n for n, c in columns.items() if n.endswith(".type") and c.distinct == ["1"]}

    def free() -> list[Profile]:
        return [c for name, c in columns.items() if name not in roles and name not in tags]

    if by_class:
        flags = [column for column in free() if column.is_flag and not column.words & SCORE]
        for family in class_families(flags, known):
            roles |= dict.fromkeys(family.columns, "predicted_flag")
    families = score_families([c for c in free() if _could_be_scores(c, known)], known)
    families = [family for family in families if _is_plain(family, columns)] + [
        family for family in families if not _is_plain(family, columns)
    ]
    in_family = {name for family in families if family.classes for name in family.columns}
    true = next((columns[name] for name in having(roles, "true")), None)
    labels = [column for column in free() if column.name not in in_family]
    if true and any(_is_plain(family, columns) for family in families):
        labels = [
            c for c in labels if not c.named or c.words & (PREDICTED | LABEL) or c.agrees_with(true)
        ]
    chosen = bool(having(roles, "predicted"))
    roles |= dict.fromkeys(_predictions(labels, true, known, chosen), "predicted")
    answered = bool(having(roles, *ANSWER_ROLES)) or any(_is_plain(f, columns) for f in families)
    for family in families:
        first = columns[family.columns[0]]
        wanted = _is_plain(family, columns) or (first.is_share and not (answered and first.named))
        if wanted and first.name not in roles:
            predicted = bool(having(roles, "predicted"))
            roles |= dict.fromkeys(family.columns, _score_role(family, first, known, predicted))
    return {name: role for name, role in roles.items() if name not in taken}


def lone_answer(columns: Mapping[str, Profile], taken: Mapping[str, str]) -> dict[str, str]:
    """The only column left that could be a model's answer, however little it fits the truth."""
    free = [column for name, column in columns.items() if name not in taken]
    fitting = [c for c in free if c.could_be_labels and not c.words & ID] or [
        c for c in free if c.is_fractional or len(columns) == 1
    ]
    if len(fitting) != 1:
        return {}
    return {fitting[0].name: "logit" if fitting[0].is_fractional else "predicted"}


def other_roles(columns: Mapping[str, Profile], taken: Mapping[str, str]) -> dict[str, str]:
    """Ids, documents, text and slices. The plainest name wins a role that only one may have."""
    free = [column for name, column in columns.items() if name not in taken]
    in_sequences = any(column.words & POSITION for column in free)
    roles: dict[str, str] = {}
    for column in sorted(free, key=lambda column: not column.words <= ID | ROW):
        role = _key_role(column, in_sequences, first=column.name == next(iter(columns)))
        if role is None or role in roles.values() or role in taken.values():
            role = _plain_role(column)
        roles[column.name] = role
    return roles


def _could_be_scores(column: Profile, known: Known) -> bool:
    if (
        column.numbers is None
        or column.words & ID
        or (column.words & LABEL and _are_labels(column, known))
    ):
        return False
    if column.words & SCORE:
        return column.is_fractional or column.is_share or column.words & SCORE != {"score"}
    if column.is_fractional:
        return not _are_labels(column, known)
    return column.named and known.find(column.name) is not None


def _are_labels(column: Profile, known: Known) -> bool:
    if column.words & SCORE:
        return False
    return all(known.find(cell) for cell in column.distinct[:50])


def _is_plain(family: Family, columns: Mapping[str, Profile]) -> bool:
    """Whether the names alone say that these are a model's scores."""
    return bool(family.classes or columns[family.columns[0]].words & (SCORE | PREDICTED))


def _score_role(family: Family, first: Profile, known: Known, predicted: bool) -> str:
    said = words(family.title)
    if said & LOGIT:
        return "logit"
    if family.classes:
        return "probability"
    if said & (TRUE | {"correct"}) or not known.classes:
        return "true_probability"
    if said & WINNER and predicted:
        return "confidence"
    if len(known.classes) <= 2:
        return "probability"
    return "confidence" if predicted or first.words & {"confidence", "conf"} else "true_probability"


def _predictions(
    free: Sequence[Profile], true: Profile | None, known: Known, chosen: bool
) -> list[str]:
    keys = {loose_key(spelling) for spelling in known.spellings}
    free = [c for c in free if c.filled and (not c.is_fractional or _are_labels(c, known))]
    free = [column for column in free if not column.words & SCORE]
    fitting = [column for column in free if column.overlap(keys) >= 0.5]
    named = [column for column in free if column.words & PREDICTED and not column.is_prose]
    found = [column for column in named if column in fitting] or ([] if chosen else named)
    unnamed = [
        column
        for column in fitting
        if column not in named
        and not column.words & (NO_MODEL | ID | TRUE | POSITION)
        and column.words not in ({"seed"}, {"run"}, {"epoch"})
        and not (column.named and true and column.cells == true.cells and column.words & LABEL)
    ]
    if found or chosen:
        unnamed = [c for c in unnamed if true and not c.words & TEXT and c.agrees_with(true)]
    elif len(unnamed) > 1:
        unnamed = [c for c in unnamed if c.overlap(keys) >= 0.9 and c.could_be_labels] or unnamed
        unnamed = unnamed if true else [c for c in unnamed if c.words & LABEL] or unnamed
    twins = {model_name(column.name) for column in found}
    unnamed = [c for c in unnamed if not c.named or model_name(c.name) not in twins - {""}]
    return [column.name for column in free if column in found or column in unnamed]


def _key_role(column: Profile, in_sequences: bool, first: bool) -> str | None:
    """The role of a column that identifies rows or their groups, if it is one."""
    found, repeats = column.words, not column.is_unique
    if column.is_fractional or column.is_prose or not column.filled:
        return None
    if found & POSITION:
        return "position"
    if found & SEQUENCE and repeats and found <= SEQUENCE | ID | {"no", "number"}:
        return "sequence"
    if found & DOCUMENT and repeats and found <= DOCUMENT | ID | {"name"}:
        return "document"
    if found and found <= ID | ROW:
        return "sequence" if in_sequences and repeats else "id"
    is_id = found & ID and not found & (LABEL | PREDICTED | TRUE)
    return "id" if not repeats and (is_id or (first and not column.named)) else None


def _plain_role(column: Profile) -> str:
    if column.is_prose or (
        column.words & TEXT and not column.words & ID and column.numbers is None
    ):
        few = len(column.distinct) * 10 <= len(column.filled) and not column.words <= TEXT
        return "slice" if few else "text"
    if column.is_fractional or column.words & (PREDICTED | SCORE | TRUE):
        return "ignore"
    few = 1 < len(column.distinct) <= _MOST_SLICES and not column.is_unique
    return "slice" if few else "ignore"
